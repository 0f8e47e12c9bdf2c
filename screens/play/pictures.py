"""The pictures, a tab for each."""

from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from screens.open_run.run import OpenRun
from screens.play.ledger_dialogs import offer_working
from screens.rows.cues import Cue
from screens.widgets.dialog import Dialog
from screens.widgets.rows import Row
from screens.widgets.tabs import Tabbed


class Pictures(Dialog[None]):
    HELP = "Left and right turn from one picture to the next."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "working", "Open the working")]

    def __init__(self, open_run: OpenRun) -> None:
        super().__init__("Pictures")
        self.open_run = open_run
        self.tabs = Tabbed(wrap=True)

    def body(self) -> ComposeResult:
        yield self.tabs

    def on_mount(self) -> None:
        self.call_after_refresh(self._draw)

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def _draw(self) -> None:
        """A picture is drawn to the width that it has."""
        pictures = self.open_run.lens.pictures(self.open_run)
        self.tabs.set_pages({title: partial(self._drawn, title) for title in pictures})

    def _drawn(self, title: str) -> list[Row]:
        return self.open_run.lens.pictures(self.open_run)[title](max(54, self.tabs.size.width - 2))

    def on_rows_moved(self) -> None:
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "working" or self.tabs.value is Cue.WORKING

    @work
    async def action_working(self) -> None:
        await offer_working(self.open_run)
        self._draw()
        self.refresh_bindings()
