"""The app that a person opens: the home screen, and the desk on top of it."""

import gc

from textual import events

from scenarios.catalogue.lookup import load
from scenarios.runs.run import Run
from scenarios.runs.saved import start_for_person
from screens.base_app.typeahead import TypeAheadApp
from screens.open_run.autosave.stopwatch import SAVE_EVERY_S, Stopwatch
from screens.open_run.run import OpenRun
from screens.play.screen import PlayScreen
from screens.widgets.dialog import GUIDING


class DeskApp(TypeAheadApp):
    confined = False

    def __init__(self, run: Run | None = None) -> None:
        super().__init__()
        self._first = OpenRun(run) if run else None
        self._timed: tuple[OpenRun, Stopwatch] | None = None

    def on_ready(self) -> None:
        if not gc.isenabled():  # `open_app` pauses garbage collection until this first frame.
            gc.freeze()
            gc.enable()

    def on_mount(self) -> None:
        self.set_interval(SAVE_EVERY_S, self._save_time)
        if self._first:
            self._start_timing(self._first)
            self.push_screen(PlayScreen(self._first, self))
        else:
            self.go_home()

    def on_unmount(self) -> None:
        self._save_time()

    async def on_event(self, event: events.Event) -> None:
        if self._timed and isinstance(event, events.Key | events.MouseDown) and not self._timed[0].claimed:
            self._timed[1].note_activity(self._timed[0].checkpoint)
        await super().on_event(event)

    def _start_timing(self, open_run: OpenRun | None) -> None:
        self._save_time()
        self._timed = (open_run, Stopwatch(open_run.play.store)) if open_run else None

    def _save_time(self) -> None:
        if self._timed:
            self._timed[1].save()

    def show_run(self, run: Run, *, guided: bool = False) -> None:
        open_run = OpenRun(run)
        open_run.draft.guided |= guided
        open_run.save()
        self._start_timing(open_run)
        self._clear()
        self.push_screen(PlayScreen(open_run, self))

    def new_run(self, scenario: str, seed: int | None = None) -> Run:
        return start_for_person(load(scenario), seed=seed)

    def why_report_is_withheld(self) -> str | None:
        return None

    def go_home(self) -> None:
        from screens.home.screen import HomeScreen  # Late, so that opening a run does not load it.

        self._start_timing(None)
        self._clear()
        self.push_screen(HomeScreen(self))

    def _clear(self) -> None:
        self.remove_class(GUIDING)
        while len(self.screen_stack) > 1:
            self.pop_screen()
