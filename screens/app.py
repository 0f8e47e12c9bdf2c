"""The app that a person opens: the home screen, and the desk on top of it."""

import gc

from scenarios.catalogue.lookup import load_for_person
from scenarios.runs.run import Run
from scenarios.runs.saved import start_for_person
from screens.open_run import OpenRun
from screens.play.screen import PlayScreen
from screens.typeahead import TypeAheadApp
from screens.widgets.dialog import GUIDING


class DeskApp(TypeAheadApp):
    def __init__(self, run: Run | None = None, rules: int | None = None) -> None:
        super().__init__()
        self._rules = rules
        self._first = OpenRun(run) if run else None

    def on_ready(self) -> None:
        if not gc.isenabled():  # `open_app` pauses it.
            gc.freeze()
            gc.enable()

    def on_mount(self) -> None:
        if self._first:
            self.push_screen(PlayScreen(self._first, self))
        else:
            self.go_home()

    def show_run(self, run: Run, *, guided: bool = False) -> None:
        open_run = OpenRun(run)
        open_run.draft.guided |= guided
        open_run.save()
        self._clear()
        self.push_screen(PlayScreen(open_run, self))

    def new_run(self, scenario: str, seed: int | None = None) -> Run:
        return start_for_person(load_for_person(scenario, self._rules), seed=seed)

    def go_home(self) -> None:
        from screens.home.screen import HomeScreen  # Late, so that opening a run does not load it.

        self._clear()
        self.push_screen(HomeScreen(self))

    def _clear(self) -> None:
        self.remove_class(GUIDING)
        while len(self.screen_stack) > 1:
            self.pop_screen()
