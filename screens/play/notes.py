"""The person's own notes."""

from textual.app import ComposeResult
from textual.widgets import TextArea

from engine.core.text.harmless import harmless
from screens.open_run.run import KEEP_EVERY_S, OpenRun
from screens.widgets.dialog import Dialog
from screens.widgets.keypad import Keypad


class Notes(Dialog[None]):
    HELP = "Your notes save themselves, stay with the run, and are never graded."
    AUTO_FOCUS = "TextArea"

    def __init__(self, open_run: OpenRun) -> None:
        super().__init__("Notes")
        self.open_run = open_run
        self.stored: str = open_run.session.notes()["notes"]
        # The editor's text when it was last loaded or saved, and when saving it last failed.
        self.saved = harmless(self.stored, keep_lines=True)
        self.failed: str | None = None
        self.area = TextArea(self.saved, compact=True, placeholder=self.HELP)
        self.area.cursor_blink = False

    def body(self) -> ComposeResult:
        yield from (self.area, Keypad())

    def on_mount(self) -> None:
        self.area.move_cursor(self.area.document.end)
        self.set_interval(KEEP_EVERY_S, self._save)

    def on_unmount(self) -> None:
        if self.area.text != self.saved:
            self.open_run.save_notes(self.stored, self.area.text)

    def _save(self) -> None:
        if (typed := self.area.text) in (self.saved, self.failed):
            return
        if (stored := self.open_run.save_notes(self.stored, typed)) is None:
            self.failed = typed
            return
        if stored != typed:
            self.area.load_text(harmless(stored, keep_lines=True))
            self.area.move_cursor(self.area.document.end)
        self.stored, self.saved, self.failed = stored, self.area.text, None
