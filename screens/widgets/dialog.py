"""The frame that every dialog shares, and the two simplest: a page to read and a question."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from screens.widgets.key_bar import KeyBar
from screens.widgets.rows import Row, Rows, said
from screens.widgets.terminal import fit
from screens.widgets.text import text

Result = TypeVar("Result")
# The app has this class during the guided first day, when each dialog shows its help unasked.
GUIDING = "-guiding"


class Dialog(ModalScreen[Result | None]):
    """A titled frame with its keys along the foot. Escape leaves it, with None."""

    HELP = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave", "Back", id="back"),
        Binding("question_mark,f1", "app.help", "Help", id="help"),
        Binding("ctrl+g", "app.glossary", "Glossary", show=False, id="glossary-anywhere", tooltip="The terms here"),
    ]

    def __init__(self, title: str, *, classes: str | None = None, footing: str = "") -> None:
        super().__init__(classes=classes)
        self.heading, self.footing = title, footing

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        fit(self)
        with Vertical(id="frame") as frame:
            frame.border_title, frame.border_subtitle = text(self.heading), text(self.footing)
            if self.HELP and self.app.has_class(GUIDING):
                yield Static(text(self.HELP), classes="coach")
            yield from self.body()
            yield KeyBar()

    def finish(self, result: Result | None) -> None:
        """Close, unless an earlier key in the same burst has done so."""
        if self.is_active:
            self.dismiss(result)

    def action_leave(self) -> None:
        self.finish(None)


async def ask(dialog: Dialog[Result]) -> Result | None:
    """Open a dialog and wait for it. Only a worker can."""
    return await dialog.app.push_screen_wait(dialog)


class Page(Dialog[bool]):
    """A page to read. Enter closes it with True."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "Close"),
        Binding("space", "more", "More below", id="more"),
    ]

    def __init__(self, title: str, rows: Sequence[Row], *, classes: str | None = None) -> None:
        super().__init__(title, classes=classes)
        self.page = Rows(rows, wrap=True)

    def body(self) -> ComposeResult:
        yield self.page

    def on_mount(self) -> None:
        self.watch(self.page, "virtual_size", self.refresh_bindings, init=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "more" or self.page.max_scroll_y > 0

    def action_more(self) -> None:
        self.page.read_on()

    def action_accept(self) -> None:
        self.finish(True)


class Confirm(Page):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Go ahead")]

    def __init__(self, title: str, question: str) -> None:
        super().__init__(title, [said(question)], classes="-small")
