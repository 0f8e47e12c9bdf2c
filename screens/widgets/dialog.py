"""The frame that every dialog shares, and the two simplest: a page to read and a question."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from screens.text import text
from screens.widgets.hints import Hints
from screens.widgets.rows import Row, Rows, said

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None]):
    """A titled frame with its keys along the foot. Escape leaves it, with None."""

    HELP = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave", "Back", id="back"),
        Binding("question_mark,f1", "app.help", "Help", show=False, id="help"),
    ]

    def __init__(self, title: str, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.heading = title

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = text(self.heading)
            yield from self.body()
            yield Hints()

    def finish(self, result: Result | None) -> None:
        """Close, unless an earlier key in the same burst has done so."""
        if self.is_active:
            self.dismiss(result)

    def action_leave(self) -> None:
        self.finish(None)


class Page(Dialog[bool]):
    """Something to read. Enter gives True."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Close")]

    def __init__(self, title: str, rows: Sequence[Row], *, classes: str | None = None) -> None:
        super().__init__(title, classes=classes)
        self.rows = rows

    def body(self) -> ComposeResult:
        yield Rows(self.rows, wrap=True)

    def action_accept(self) -> None:
        self.finish(True)


class Confirm(Page):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Go ahead")]

    def __init__(self, title: str, question: str) -> None:
        super().__init__(title, [said(question)], classes="-small")
