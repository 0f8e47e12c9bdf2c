"""The quotes for one request, side by side."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from engine.core.documents import Document
from screens.domains.lens import QuoteLine, QuoteTable
from screens.open_run.run import OpenRun
from screens.rows.documents import name
from screens.widgets.dialog import Dialog
from screens.widgets.rows import Row, Rows, aside
from screens.widgets.text import FACT, HEADING, MUTED, WARNING, joined, text

# The action to start, the request, and the quote.
Choice = tuple[str, Document, Document]


class Compare(Dialog[Choice]):
    HELP = "All-in is the spread plus the fee shared over the years. Lands is when it arrives, if traded today."
    AUTO_FOCUS = "Rows"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "act('execute_financing')", "Take it"),
        Binding("e", "act('escalate')", "Ask approval", id="escalate"),
        Binding("f", "act('enquire')", "Enquire", id="enquire", tooltip="Ask for an indicative quote to be made firm"),
        Binding("s", "sort", "Sort", id="sort", tooltip="By the next column; or click a heading"),
        Binding("right", "turn(1)", "Next request", priority=True),
        Binding("left", "turn(-1)", "Previous request", show=False, priority=True),
    ]

    def __init__(self, open_run: OpenRun, tables: Sequence[QuoteTable], pointed: Document | None) -> None:
        super().__init__("Compare the quotes", footing=open_run.now)
        self.open_run, self.tables, self.pointed, self.column = open_run, tables, pointed, 0
        places = [place for place, each in enumerate(tables) if each.about is pointed] + [
            place for place, each in enumerate(tables) if any(offer.quote is pointed for offer in each.offers)
        ]
        self.place = places[0] if places else 0
        self.terms, self.headings, self.detail = Static(id="terms"), Static(id="headings"), Static(id="detail")
        self.headings.auto_links = False
        self.list = Rows()

    @property
    def table(self) -> QuoteTable:
        return self.tables[self.place]

    def body(self) -> ComposeResult:
        yield from (self.terms, self.headings, self.list, self.detail)

    def on_mount(self) -> None:
        self._draw(self.pointed)

    def _draw(self, keep: Document | None) -> None:
        table, column = self.table, self.column
        # A hidden figure sorts last, or its place would give it away.
        offers = sorted(
            table.offers, key=lambda each: (each.cells[column].order is None, each.cells[column].order or 0)
        )
        widths = [
            max(len(heading) + 1, *(len(each.cells[place].words) for each in offers), 0) + 1
            for place, heading in enumerate(table.headings)
        ]
        headings = (
            text((f"{heading}{'↓' * (place == column)}".ljust(width), HEADING if place == column else MUTED)).stylize(
                Style.from_meta({"@click": f"screen.sort({place})"})
            )
            for place, (heading, width) in enumerate(zip(table.headings, widths, strict=True))
        )
        count = f"  ({self.place + 1} of {len(self.tables)})" * (len(self.tables) > 1)
        self.terms.update(joined([text(name(table.about), (count, MUTED)), text(table.terms)]))
        self.headings.update(Content.assemble("  ", *headings))
        self.list.show([self._row(each, widths) for each in offers] or [aside("Nobody has quoted for it.")])
        self.list.go_to(keep)
        self.on_rows_moved()

    def _row(self, offer: QuoteLine, widths: Sequence[int]) -> Row:
        cells = (
            (cell.words.ljust(width), FACT if place == self.column else "")
            for place, (cell, width) in enumerate(zip(offer.cells, widths, strict=True))
        )
        return Row(text(*cells), offer.quote, text(("!" if offer.quote.id in self.open_run.changed else " ", WARNING)))

    def on_rows_moved(self) -> None:
        offer = next((each for each in self.table.offers if each.quote is self.list.value), None)
        self.detail.update(joined([name(offer.quote), text((offer.note, MUTED))]) if offer else "")
        self.refresh_bindings()
        if offer:
            self.open_run.note_read(offer.quote)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if parameters == ("enquire",):
            return any(each.may_firm and each.quote is self.list.value for each in self.table.offers)
        return action != "turn" or len(self.tables) > 1

    def action_sort(self, column: int | None = None) -> None:
        self.column = (self.column + 1) % len(self.table.headings) if column is None else column
        self._draw(self.list.value)

    def action_turn(self, step: int) -> None:
        self.place = (self.place + step) % len(self.tables)
        self._draw(None)

    def on_rows_clicked(self) -> None:
        self.action_act("execute_financing")

    def action_act(self, action: str) -> None:
        if self.list.value is not None:
            self.finish((action, self.table.about, self.list.value))
