"""A dialog for choosing one or several rows of a list that typing narrows."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from screens.widgets.dialog import Dialog
from screens.widgets.line_input import LineInput
from screens.widgets.rows import Row, Rows, aside
from screens.widgets.text import GOOD, MUTED, text

Preview = Callable[[Any], Sequence[Row]]


def _is_given(value: object) -> bool:
    return value is not None


def ticked(row: Row, on: bool) -> Row:
    return row._replace(mark=text(("[x] ", GOOD) if on else ("[ ] ", MUTED)))


class Chooser(Dialog[Any]):
    """Closes with the chosen row's value. If `several` lists the values ticked at first, it closes with a list."""

    HELP = "Type to narrow the list, move with the arrows, and press Enter. Where there are boxes, Space ticks one."
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Choose", priority=True),
        Binding("space", "tick", "Tick", priority=True),
        Binding("plus", "tick_group", "Tick its group", priority=True, tooltip="Every row under the same heading"),
        Binding("up", "move(-1)", "Up", show=False),
        Binding("down", "move(1)", "Down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
    ]

    def __init__(
        self,
        title: str,
        rows: Sequence[Row],
        preview: Preview | None = None,
        *,
        several: Iterable[Any] | None = None,
        start_at: object = None,
        words_of: Callable[[Any], str] | None = None,
    ) -> None:
        super().__init__(title, classes=None if preview else "-small")
        self.rows, self.preview, self.start_at, self.words_of = rows, preview, start_at, words_of
        self.chosen = None if several is None else list(several)
        self.untouched = not self.chosen
        self.list = Rows(self._listed(""), classes="-led", id="options")
        self.list.can_focus = False

    def body(self) -> ComposeResult:
        with Horizontal():
            with Vertical(classes="main"):
                yield LineInput(
                    placeholder="Type to search", passes="?" + " +" * (self.chosen is not None), id="search"
                )
                yield self.list
            if self.preview:
                yield Rows(wrap=True, classes="side")

    def on_mount(self) -> None:
        self.list.go_to(self.start_at)
        self.on_rows_moved()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not action.startswith("tick") or self.chosen is not None

    def _listed(self, query: str) -> list[Row]:
        rows = list(self.rows)
        if words := query.lower().split():
            rows = [row for row in rows if row.value is not None]
            named = [row for row in rows if all(word in row.text.plain.lower() for word in words)]
            rows = named + [row for row in rows if self._mentions(row, words) and not any(row is n for n in named)]
        if (chosen := self.chosen) is not None:
            rows = [row if row.value is None else ticked(row, row.value in chosen) for row in rows]
        return rows or [aside("Nothing matches." if words else "There is nothing to choose from.")]

    def _mentions(self, row: Row, words: list[str]) -> bool:
        whole = self.words_of(row.value).lower() if self.words_of else ""
        return all(word in whole for word in words)

    def on_input_changed(self, event: Input.Changed) -> None:
        self.list.show(self._listed(event.value))
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        if self.preview:
            self.query_one(".side", Rows).show(() if self.list.value is None else self.preview(self.list.value))

    def on_rows_clicked(self) -> None:
        if self.chosen is None:
            self.action_choose()
        else:
            self.action_tick()

    def action_move(self, step: int) -> None:
        self.list.action_move(step)

    def action_page(self, step: int) -> None:
        self.list.action_page(step)

    def action_tick(self) -> None:
        if self.chosen is None or (value := self.list.value) is None:
            return
        self.untouched = False
        self.chosen = [each for each in self.chosen if each != value] + [value] * (value not in self.chosen)
        search = self.query_one(Input)
        if search.value:
            with search.prevent(Input.Changed):
                search.clear()
        self.list.show(self._listed(""), keep_place=True)
        self.list.go_to(value)
        self.list.action_move(1)

    def action_tick_group(self) -> None:
        if self.chosen is None or (here := self.list.cursor) is None:
            return
        values = [row.value for row in self.list.rows]
        group = [*takewhile(_is_given, reversed(values[:here])), *takewhile(_is_given, values[here:])]
        self.untouched, self.chosen = (
            False,
            self.chosen + [each for each in values if each in group and each not in self.chosen],
        )
        self.list.show(self._listed(self.query_one(Input).value), keep_place=True)

    def action_choose(self) -> None:
        if self.chosen is not None:
            # Enter also takes the row that was searched for, or the one under the cursor if none was ticked.
            meant = (self.untouched or self.query_one(Input).value) and self.list.value not in (None, *self.chosen)
            self.finish(self.chosen + [self.list.value] * bool(meant))
        elif self.list.value is not None:
            self.finish(self.list.value)
