"""The app that a person opens: the home screen, and the desk on top of it."""

import gc

from scenarios.runs.run import Run
from screens.play.screen import PlayScreen
from screens.sitting import Sitting
from screens.typeahead import TypeAheadApp
from screens.widgets.dialog import GUIDING


class DeskApp(TypeAheadApp):
    def __init__(self, run: Run | None = None) -> None:
        super().__init__()
        self._first = Sitting(run) if run else None

    def on_ready(self) -> None:
        if not gc.isenabled():  # `open_app` pauses it.
            gc.freeze()
            gc.enable()

    def on_mount(self) -> None:
        if self._first:
            self.push_screen(PlayScreen(self._first))
        else:
            self.go_home()

    def open_run(self, run: Run, *, guided: bool = False) -> None:
        sitting = Sitting(run)
        sitting.draft.guided |= guided
        sitting.save()
        self._clear()
        self.push_screen(PlayScreen(sitting))

    def go_home(self) -> None:
        from screens.home.screen import HomeScreen

        self._clear()
        self.push_screen(HomeScreen())

    def _clear(self) -> None:
        self.remove_class(GUIDING)
        while len(self.screen_stack) > 1:
            self.pop_screen()
