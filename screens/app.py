"""The app that a person opens."""

from scenarios.run import Run
from screens.play.board import Board
from screens.sitting import Sitting
from screens.typeahead import TypeAheadApp


class DeskApp(TypeAheadApp):
    def __init__(self, run: Run | None = None) -> None:
        super().__init__()
        self._first = run

    def on_mount(self) -> None:
        if self._first:
            self.open_run(self._first)

    def open_run(self, run: Run) -> None:
        self.push_screen(Board(Sitting(run)))
