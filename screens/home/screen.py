"""Where the app opens."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Static

from engine.core.errors import DeskError
from engine.core.grading.checks import FOUR_MODES, FailureMode
from scenarios.runs.run import resume
from screens.base_app.app import DISCLAIMER
from screens.base_app.navigator import Navigator
from screens.home import listings
from screens.home.listings import GuidedDrill, ListedDemo, ListedScenario, Mistakes, PathStep, SavedRun, UnreadableRun
from screens.teaching import progress
from screens.widgets.key_bar import KeyBar
from screens.widgets.rows import Row, Rows, aside
from screens.widgets.terminal import fit
from screens.widgets.text import HEADING, MUTED, joined, text

_SEEDS = 1_000_000
_RUNS_AT_ONCE, _MOST_RUNS = 3, 200


class HomeScreen(Screen[None]):
    HELP = "Your path lists the drills, easiest first. Left goes to the other shelves. Every run saves itself."
    AUTO_FOCUS = "#shelf"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", id="open", tooltip="Start, continue or watch what is under the cursor"),
        Binding("right", "shelf", "To the shelf", show=False),
        Binding("left,escape", "menu", "Other shelves"),
        Binding("n", "new_draw", "New draw", id="new-draw", tooltip="The same case with other names, dates and sums"),
        Binding("v", "replay", "Replay", id="replay", tooltip="Step through this run, day by day"),
        Binding("q", "app.quit", "Quit", id="leave"),
    ]

    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        self.navigator = navigator
        self.progress = self._read_progress()
        self.runs = listings.saved_runs(_RUNS_AT_ONCE)
        self.cases: list[ListedScenario] | None = None
        self.menu = Rows(self._menu_rows(), id="menu", classes="pane")
        self.shelf = Rows(id="shelf", classes="pane")
        self.about = Rows(wrap=True, id="about", classes="pane")

    def _read_progress(self) -> progress.PathProgress:
        try:
            found = progress.read()
        except DeskError as error:
            self.navigator.warn(f"Your results are not shown. {error}")
            return progress.PathProgress({})
        if found.damaged is not None:
            self.navigator.warn(f"{progress.FILE} is damaged. Your path shows the results that could be read.")
        return found

    def compose(self) -> ComposeResult:
        fit(self)
        banner = joined([text(("FUNDING DESK", HEADING)), text("Do the facts still support the plan?")])
        with Vertical(id="home"):
            yield Static(banner, id="banner")
            yield Horizontal(self.menu, Vertical(self.shelf, self.about))
            yield Static(text((DISCLAIMER, MUTED)), id="disclaimer")
        yield KeyBar()

    def on_mount(self) -> None:
        self._fill_shelf()
        self.call_after_refresh(self._read_the_rest)

    @work(thread=True)
    def _read_the_rest(self) -> None:
        """Drawing every scenario and grading every run takes a moment, so it waits for the first frame."""
        self.call_later(self._take_the_rest, listings.cases(), listings.saved_runs(_MOST_RUNS))

    def _take_the_rest(self, cases: list[ListedScenario], runs: list[SavedRun | UnreadableRun]) -> None:
        self.cases, self.runs, chosen = cases, runs, self.menu.value
        self.menu.show(self._menu_rows())
        with self.prevent(Rows.Moved):
            self.menu.go_to(chosen)
        self._fill_shelf(keep_place=True)

    def _unfinished(self) -> list[Row]:
        return [listings.run_row(each) for each in self.runs if isinstance(each, UnreadableRun) or each.report is None]

    def _menu_rows(self) -> list[Row]:
        names = ["Guided drill", "Drills", "Full books", "Your results", "Demos"]
        return [Row(text(name), name) for name in ["Your path", *["Continue"] * bool(self._unfinished()), *names]]

    def _on_shelf(self) -> Sequence[Row]:
        match self.menu.value:
            case "Continue":
                return self._unfinished()
            case "Your path":
                return listings.path_rows(self.cases or (), self.progress.bests)
            case "Guided drill":
                return [Row(text("Start a short drill, with a guide to the keys"), GuidedDrill())]
            case "Your results":
                return listings.result_rows(self.runs)
            case "Demos":
                return listings.demo_rows()
        if self.cases is None:
            return [aside("Reading the scenarios…")]
        return listings.case_rows(self.cases, full=self.menu.value == "Full books")

    def _fill_shelf(self, *, keep_place: bool = False) -> None:
        self.shelf.border_title = text(self.menu.value)
        self.shelf.show(self._on_shelf(), keep_place=keep_place)
        if not keep_place and (step := self.progress.next_step()):
            self.shelf.go_to(PathStep(step))
        self._show_about()

    def _case_of(self, value: object) -> object:
        """A step's scenario, once it has been read. Anything else stays as it is."""
        found = (each for each in self.cases or () if isinstance(value, PathStep) and each.id == value.scenario)
        return next(found, value)

    def _show_about(self) -> None:
        self.about.show(listings.about_rows(self._case_of(self.shelf.value)))
        self.refresh_bindings()

    def on_rows_moved(self, event: Rows.Moved) -> None:
        self._fill_shelf() if event.rows is self.menu else self._show_about()

    def on_rows_clicked(self) -> None:
        self.action_open()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        value = self._case_of(self.shelf.value) if self.focused is self.shelf else None
        if action == "new_draw":
            return isinstance(value, ListedScenario) and value.seeded
        return action != "replay" or isinstance(value, SavedRun)

    def action_menu(self) -> None:
        self.set_focus(self.menu)

    def action_shelf(self) -> None:
        self.set_focus(self.shelf)

    def action_open(self) -> None:
        if self.focused is self.menu and not isinstance(self.shelf.value, GuidedDrill):
            self.action_shelf()
        else:
            self._open_entry(self.shelf.value)

    def action_new_draw(self) -> None:
        self._open_entry(self.shelf.value, seed=secrets.randbelow(_SEEDS))

    def action_replay(self) -> None:
        self._open_entry(self.shelf.value.path)

    def _open_entry(self, value: Any, seed: int | None = None) -> None:
        try:
            match value:
                case ListedScenario():
                    self.navigator.show_run(self.navigator.new_run(value.id, seed))
                case GuidedDrill(scenario):
                    self.navigator.show_run(self.navigator.new_run(scenario), guided=True)
                case PathStep(scenario):
                    self._take_step(scenario, seed)
                case SavedRun(path) | UnreadableRun(path):
                    self.navigator.show_run(resume(path))
                case ListedDemo(mode) | Mistakes(mode) if mode in FOUR_MODES:
                    self._watch(FailureMode(mode))
                case Path():
                    self._watch(value)
        except DeskError as error:
            self.navigator.warn(str(error))

    @work
    async def _watch(self, what: FailureMode | Path) -> None:
        from scenarios.teaching.demos.demo import DemoRequest
        from screens.teaching.trainer.launch import demo_screen, replay_when_read

        try:
            if screen := await (replay_when_read(what) if isinstance(what, Path) else demo_screen(DemoRequest(), what)):
                self.app.push_screen(screen)
        except DeskError as error:
            self.navigator.warn(str(error))

    def _take_step(self, scenario: str, seed: int | None) -> None:
        """Continue the scenario's latest run if it is unfinished. Someone with no result yet gets the guide."""
        latest = next((each for each in self.runs if isinstance(each, SavedRun) and each.scenario == scenario), None)
        if seed is None and latest and latest.report is None:
            self.navigator.show_run(resume(latest.path))
        else:
            guided = not self.progress.bests and scenario == GuidedDrill().scenario
            self.navigator.show_run(self.navigator.new_run(scenario, seed), guided=guided)
