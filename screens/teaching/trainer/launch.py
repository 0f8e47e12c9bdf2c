"""Opening the trainers' screens, from the home screen or from a command."""

from pathlib import Path

from textual.screen import Screen

from engine.core.errors import DeskError
from engine.core.grading.checks import FailureMode
from scenarios.agents import AGENTS
from scenarios.teaching.demos.demo import USUAL_CASTS, DemoRequest
from scenarios.teaching.demos.story import MEANINGS
from scenarios.teaching.demos.watching import Follower
from screens.base_app.typeahead import TypeAheadApp
from screens.teaching.trainer.demo import DemoScreen
from screens.teaching.trainer.replay import ReplayScreen
from screens.widgets.chooser import Chooser
from screens.widgets.rows import BLANK, Row, aside, heading, said
from screens.widgets.text import text, titled


def demo_screen(mode: str) -> DemoScreen:
    return DemoScreen(DemoRequest().demo(FailureMode(mode)))


def replay_screen(path: Path) -> ReplayScreen:
    if not path.exists():
        raise DeskError(f"There is no file {path}. To wait for one, use `desk watch`.")
    follower = Follower(path)
    return ReplayScreen(follower.news(), follower)


def watch_screen(path: Path) -> ReplayScreen:
    if not path.parent.is_dir():
        raise DeskError(f"There is no folder {path.parent}, so no run will appear in it.")
    follower = Follower(path)
    return ReplayScreen(follower.news(), follower, latest=True)


class StepperApp(TypeAheadApp):
    """An app that shows one demo, replay or class, and quits when the person leaves it."""

    def __init__(self, stepper: Screen[None]) -> None:
        super().__init__()
        self.stepper = stepper

    def on_mount(self) -> None:
        self.push_screen(self.stepper, lambda _: self.exit())


class DemosApp(TypeAheadApp):
    """A list of the failure modes, to come back to after each demo."""

    def __init__(self, case: DemoRequest) -> None:
        super().__init__()
        self.case = case

    def on_mount(self) -> None:
        self._offer()

    def _offer(self, last: FailureMode | None = None) -> None:
        rows = [Row(text(titled(mode)), mode) for mode in MEANINGS]
        self.push_screen(Chooser("Choose a failure mode to watch", rows, _about, start_at=last), self._open)

    def _open(self, mode: FailureMode | None) -> None:
        if mode is None:
            self.exit()
            return
        try:
            self.push_screen(DemoScreen(self.case.demo(mode)), lambda _: self._offer(mode))
        except DeskError as error:
            self.warn(str(error))
            self._offer(mode)


def _about(mode: FailureMode) -> list[Row]:
    return [heading(titled(mode)), BLANK, said(MEANINGS[mode]), BLANK, aside(AGENTS[USUAL_CASTS[mode].agent].summary)]
