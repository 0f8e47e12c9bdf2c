"""One list widget for every pane. It draws only the lines in view, so length costs nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, overload

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from screens.widgets.text import HEADING, MUTED, TextPart, text

# Notes are dropped, last first, before a row's own text is cut below this many cells.
_LEAST_TEXT = 24
_SPACIOUS = 42


class Row(NamedTuple):
    text: Content
    # What the row stands for. The cursor skips a row that has none.
    value: Any = None
    # Shown before the text, which hangs from it when wrapped.
    mark: Content = Content()
    # Columns at the right edge, the most useful first.
    notes: tuple[Content, ...] = ()


BLANK = Row(Content())


def said(*parts: TextPart, mark: TextPart = "") -> Row:
    return Row(text(*parts), mark=text(mark))


def heading(words: str) -> Row:
    return said((words, HEADING))


def aside(words: str) -> Row:
    return said((words, MUTED))


def section(title: str, rows: Sequence[Row]) -> list[Row]:
    """Rows under a heading, with a gap after; nothing if there are none."""
    return [heading(title), *rows, BLANK] if rows else []


class LazyRows(Sequence[Row]):
    """Rows that are built only when they come into view."""

    def __init__(self, items: Sequence[Any], write: Callable[[Any], Row]) -> None:
        self._items, self._write = items, write

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        if isinstance(index, slice):
            return LazyRows(self._items[index], self._write)
        return self._write(self._items[index])


class Rows(ScrollView, can_focus=True):
    """A list with a cursor, or a page that scrolls if no row has a value."""

    # Whether, given the room, a column is left clear beside the scrollbar.
    spaced_out: ClassVar[bool] = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    DEFAULT_CSS = """
    Rows {
        overflow-x: hidden; overflow-y: auto; scrollbar-size-vertical: 1; scrollbar-gutter: stable;
        background: transparent; text-wrap: nowrap;
        & > .rows--cursor { background: $foreground 7%; }
        &:focus > .rows--cursor, &.-led > .rows--cursor { background: $primary 30%; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Up", show=False, id="up"),
        Binding("down", "move(1)", "Down", show=False, id="down"),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("home", "end(-1)", "First row", show=False),
        Binding("end", "end(1)", "Last row", show=False),
    ]

    @dataclass
    class Moved(Message):
        rows: "Rows"

    @dataclass
    class Clicked(Message):
        """A click on the row that the cursor was already on, or on any row's tick box."""

        rows: "Rows"

    def __init__(
        self, rows: Sequence[Row] = (), *, wrap: bool = False, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.rows, self.wrap = rows, wrap
        self.cursor = self._selectable(0, 1)
        # When wrapping: each line, with the place of the row that it belongs to.
        self._lines: list[tuple[int, Content]] = []
        self._strips: dict[tuple[int, bool], Strip] = {}
        self._width = 0

    @property
    def value(self) -> Any:
        return None if self.cursor is None else self.rows[self.cursor].value

    def show(self, rows: Sequence[Row], *, keep_place: bool = False) -> None:
        place = min((self.cursor or 0) * keep_place, len(rows) - 1)
        self.rows = rows
        found = self._selectable(max(place, 0), 1)
        self.cursor = self._selectable(place, -1) if found is None else found
        self._lay_out()
        if not keep_place:
            self.scroll_to(y=0, animate=False, immediate=True, force=True)
        self._follow_cursor()

    def go_to(self, value: object) -> None:
        if value is not None:
            self.put_cursor(next((place for place, row in enumerate(self.rows) if row.value == value), None))

    def action_move(self, step: int) -> None:
        place = None if self.cursor is None else self._selectable(self.cursor + step, step)
        if place is None:
            self.scroll_to(y=self.scroll_y + step, animate=False, immediate=True)
        self.put_cursor(place)

    def action_page(self, step: int) -> None:
        lines = step * max(1, self.size.height - 1)
        self.scroll_to(y=self.scroll_y + lines, animate=False, immediate=True)
        if self.cursor is not None:
            place = max(0, min(len(self.rows) - 1, self.cursor + lines))
            found = self._selectable(place, step)
            self.put_cursor(self._selectable(place, -step) if found is None else found)

    def action_end(self, step: int) -> None:
        self.scroll_to(y=0 if step < 0 else self.max_scroll_y, animate=False, immediate=True)
        if self.cursor is not None:
            self.put_cursor(self._selectable(0 if step < 0 else len(self.rows) - 1, -step))

    def read_on(self) -> None:
        """Scroll down a page, or back to the top from the end."""
        self.action_end(-1) if self.scroll_y >= self.max_scroll_y else self.action_page(1)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        place = None if offset is None else self._place_at(offset.y + self.scroll_offset.y)
        if offset is None or place is None or self.rows[place].value is None:
            return
        mark = self.rows[place].mark
        acts = place == self.cursor or ("[" in mark.plain and offset.x <= mark.cell_length)
        self.put_cursor(place)
        if acts:
            self.post_message(self.Clicked(self))

    def on_resize(self) -> None:
        self._fit_width()
        self._follow_cursor()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._fit_width()  # Textual sends no resize event when only the border changes.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = y + self.scroll_offset.y
        place = self._place_at(line)
        if place is None:
            return Strip.blank(self.size.width, self.visual_style.rich_style)
        key = (line, place == self.cursor)
        if key not in self._strips:
            content = self._lines[line][1] if self.wrap else _fitted(self.rows[place], self._room)
            if self.cursor is not None:
                content = text(("▌", "$primary") if key[1] else " ", content)
            style = self.get_visual_style("rows--cursor") if key[1] else self.visual_style
            self._strips[key] = Visual.to_strips(self, content, max(1, self._width), 1, style, pad=True)[0]
        return self._strips[key]

    @property
    def _room(self) -> int:
        gap = self.spaced_out and self._width > _SPACIOUS
        return max(8, self._width - (self.cursor is not None) - gap)

    def _place_at(self, line: int) -> int | None:
        if self.wrap:
            return self._lines[line][0] if line < len(self._lines) else None
        return line if line < len(self.rows) else None

    def _selectable(self, start: int, step: int) -> int | None:
        places = range(start, len(self.rows) if step > 0 else -1, step)
        return next((place for place in places if self.rows[place].value is not None), None)

    def put_cursor(self, place: int | None) -> None:
        if place is not None and place != self.cursor:
            self.cursor = place
            self._follow_cursor()
            self.refresh()
            self.post_message(self.Moved(self))

    def _follow_cursor(self) -> None:
        if self.cursor is None or not self.size.height:
            return
        own = [line for line, (place, _) in enumerate(self._lines) if place == self.cursor] or [self.cursor]
        # A heading stays in view with the first row under it.
        first = own[0] - (self.cursor > 0 and self.rows[self.cursor - 1].value is None and self.size.height > 1)
        top = min(max(self.scroll_y, own[-1] + 1 - self.size.height), first)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def _fit_width(self) -> None:
        """Lines that are already drawn are kept, unless the width has changed."""
        if self._width != max(0, self.size.width - 1):
            self._lay_out()

    def _lay_out(self) -> None:
        self._width = max(0, self.size.width - 1)
        self._strips.clear()
        rows = self.rows if self.wrap and self._width else ()
        self._lines = [(place, line) for place, row in enumerate(rows) for line in _wrapped(row, self._room)]
        self.virtual_size = Size(self._width, len(self._lines if self.wrap else self.rows))
        self.refresh()


def _fitted(row: Row, width: int) -> Content:
    room, kept = width - row.mark.cell_length, list(row.notes)
    while len(kept) > 1 and room - sum(note.cell_length + 1 for note in kept) < _LEAST_TEXT:
        kept.pop()
    notes = Content.assemble(*(" " + note for note in kept))
    own = row.text.first_line.truncate(max(1, room - notes.cell_length), ellipsis=True, pad=True)
    return Content.assemble(row.mark, own, notes).truncate(width)


def _wrapped(row: Row, width: int) -> Iterator[Content]:
    indent, notes = row.mark.cell_length, Content.assemble(*(" " + note for note in row.notes))
    room = max(4, width - indent - notes.cell_length)
    first, *rest = row.text.wrap(room) or [row.text]
    yield Content.assemble(row.mark, first.truncate(room, pad=True), notes)
    yield from (line.pad_left(indent) for line in rest)
