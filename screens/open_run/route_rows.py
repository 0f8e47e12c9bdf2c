"""A matter's routes as lines of a table, for the board and for a refusal."""

from collections.abc import Collection, Iterable, Sequence

from textual.content import Content

from screens.domains.lens import Cell, Route
from screens.widgets.rows import Row
from screens.widgets.text import FACT, HEADING, MUTED, WARNING, TextPart, clickable, text

USUAL_ORDER = "All-in"
# By heading, the narrowest table that has room for the column.
_COLUMNS = {"Route": 0, "From": 104, "Form": 0, "Spread": 92, "Fee": 92, "All-in": 0, "Left": 0, "Lands": 0}
_COLUMNS |= {"Expires": 125}
_MOST_CELLS = 20
_EMPTY = Cell("", None)


def _cell(route: Route, heading: str) -> Cell:
    if heading == "Route":
        return Cell(route.document.id, f"{route.document.id:>12}")
    words, order = route.cells.get(heading, _EMPTY)
    return Cell(text(words).truncate(_MOST_CELLS, ellipsis=True).plain, order)


class RouteTable:
    """The same columns serve all the `routes`, so that those of different matters line up."""

    def __init__(self, routes: Sequence[Route], width: int, order: str = USUAL_ORDER) -> None:
        self.order = order
        self.widths = {
            heading: max([len(heading) + 1, *(text(_cell(each, heading).words).cell_length for each in routes)]) + 1
            for heading, least in _COLUMNS.items()
            if width >= least
        }

    def headings(self, last: str, action: str = "") -> Row:
        """With an `action`, a click on a heading runs it with that heading."""
        cells = []
        for heading, width in self.widths.items():
            is_order = heading == self.order
            cell = text((f"{heading}{'↓' * is_order}".ljust(width), HEADING if is_order else MUTED))
            cells.append(clickable(cell, f"{action}({heading!r})") if action else cell)
        return Row(text(*cells, (last, MUTED)), mark=text("   "))

    def in_order(self, routes: Iterable[Route]) -> list[Route]:
        """A hidden figure sorts last, or its place would give it away."""

        def place(route: Route) -> tuple[object, ...]:
            order = _cell(route, self.order).order
            return not route.is_live, order is None, 0 if order is None else order

        return sorted(routes, key=place)

    def row(self, route: Route, last: Content, changed: Collection[str], *, drafted: bool = False) -> Row:
        def cell(heading: str, width: int) -> Content:
            style = MUTED if not route.is_live else FACT if heading == self.order else ""
            return text((_cell(route, heading).words, style)).truncate(width, pad=True)

        sign: TextPart = ("!", WARNING) if route.document.id in changed else " "
        mark = text(("»" if drafted else " ", FACT), sign, " ")
        return Row(text(*(cell(*each) for each in self.widths.items()), last), route, mark)
