"""The person's own notes."""

from textual.app import ComposeResult
from textual.widgets import TextArea

from screens.open_run import KEEP_EVERY_S, OpenRun
from screens.text import harmless
from screens.widgets.dialog import Dialog


class Notes(Dialog[None]):
    HELP = "Your notes save themselves, stay with the run, and are never graded."
    AUTO_FOCUS = "TextArea"

    def __init__(self, open_run: OpenRun) -> None:
        super().__init__("Notes")
        self.open_run = open_run
        self.saved = harmless(open_run.session.notes()["notes"].replace("\r\n", "\n").expandtabs())
        self.area = TextArea(self.saved, compact=True, placeholder=self.HELP)
        self.area.cursor_blink = False

    def body(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        self.area.move_cursor(self.area.document.end)
        self.set_interval(KEEP_EVERY_S, self._save)

    def on_unmount(self) -> None:
        self._save()

    def _save(self) -> None:
        if self.area.text != self.saved:
            self.saved = self.area.text
            self.open_run.keep_notes(self.saved)
