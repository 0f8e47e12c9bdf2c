"""The morning on one screen: the questions, then each open matter with its routes and what is drafted for it."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Size

from engine.core.book.panels import Panel
from engine.core.documents import Document
from screens.domains.lens import Matter, Route, Start
from screens.open_run import today_rows
from screens.open_run.batch_rows import DraftedAction, due_row, panel_row
from screens.open_run.route_rows import USUAL_ORDER, RouteTable
from screens.open_run.run import OpenRun
from screens.play.board import DeskPane
from screens.rows.actions import plain_words
from screens.rows.cues import Cue
from screens.rows.documents import document_row
from screens.widgets.key_bar import key_for
from screens.widgets.rows import BLANK, Row, aside, said
from screens.widgets.text import BAD, FACT, MUTED, WARNING, clickable, counted, short_date, text

_HELP = (
    "Each open matter, the most urgent first, with its routes under it. All-in is the spread plus the fee shared over "
    "the years. Lands is when the money arrives, if traded today. ! marks changed terms, and » what is in your batch."
)
# What is kept in view below the matters before any is spent on gaps.
_LINES_OF_NEWS = 6


class MorningPane(DeskPane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.act", "Act", id="act"),
        Binding("e", "screen.start('ask')", "Ask approval", id="escalate"),
        Binding(
            "f", "screen.start('enquire')", "Enquire", id="enquire", tooltip="About an indicative quote or a condition"
        ),
        Binding("N", "screen.start('decline')", "Decline", id="decline", tooltip="The matter under the cursor"),
        Binding("right", "jump(1)", "Next matter", show=False, id="next-tab", tooltip="Or the next question"),
        Binding(
            "left", "jump(-1)", "Previous matter", show=False, id="previous-tab", tooltip="From the first, the last"
        ),
        Binding("o", "sort", "Order", show=False, id="sort", tooltip="Routes by the next column; or click a heading"),
    ]

    def __init__(self, open_run: OpenRun) -> None:
        super().__init__("morning", "The morning", _HELP)
        self.open_run, self.order = open_run, USUAL_ORDER
        self.matters: list[Matter] = []
        # For each matter, the places of its first row and of the row on which the cursor lands.
        self._spans: list[tuple[int, int]] = []
        self._drawn_to = Size()

    def draw(self) -> None:
        open_run, pointed = self.open_run, self.value
        self.matters = open_run.lens.matters(open_run, open_run.dues)
        self._drawn_to = self.size
        self.show(self._rows(), keep_place=True)
        self.go_to(pointed)
        drafted = len(open_run.draft.actions)
        waiting = sum(not open_run.answered(each) for each in open_run.panels)
        notes = [counted(len(open_run.dues), "matter"), *[f"{waiting} to answer"] * bool(waiting)]
        self.border_title = text(" · ".join([self.label, *notes, *[f"{drafted} in your batch"] * bool(drafted)]))
        turns = clickable(text("← "), "jump(-1)"), clickable(text("→ next matter"), "jump(1)")
        self.border_subtitle = text(
            *turns, " · ", clickable(text(f"{key_for(self.screen, 'back')} all panes"), "screen.back")
        )

    def on_resize(self) -> None:
        if self.size.width and self.size != self._drawn_to:
            self.draw()

    def _rows(self) -> list[Row]:
        open_run = self.open_run
        routes = [route for each in self.matters for route in each.routes]
        table = self.table = RouteTable(routes, self.size.width, self.order)
        rows = [
            Cue.BRIEF.row,
            *today_rows.known_rows(open_run),
            *map(self._question, open_run.panels),
            # An answer that is awaited is shown on its route.
            *(each for each in today_rows.unknown_rows(open_run) if each.value.is_a("risk", "stress")),
            *[table.headings("Waits on", "sort")] * bool(routes),
        ]
        unplaced, self._spans = list(range(len(open_run.draft.actions))), []
        # A blank line parts the matters, if they all still fit.
        gap = [BLANK] * (len(rows) + len(routes) + 4 * len(self.matters) + _LINES_OF_NEWS <= self.size.height)
        for matter in self.matters:
            own = [place for place in unplaced if self._serves(place, matter)]
            unplaced = [place for place in unplaced if place not in own]
            first = len(rows)
            rows += [*self._heading(matter), *map(self._drafted, own)]
            self._spans.append((first, len(rows) if matter.routes else first))
            for route in table.in_order(matter.routes):
                rows.append(
                    table.row(
                        route,
                        route.remarks,
                        open_run.changed,
                        drafted=any(map(route.is_used_by, open_run.draft.actions)),
                    )
                )
            rows += [*self._memos(matter, rows), *gap]
        return rows + list(self._rest(unplaced, {row.value for row in rows if isinstance(row.value, Document)}))

    def _question(self, panel: Panel) -> Row:
        row, lens = panel_row(self.open_run, panel), self.open_run.lens
        asks = lens.question(panel.ask) if panel.type == "conclusion" else lens.figure_question(panel.get("ask"))
        return row._replace(text=text(row.text, "  ", (asks, MUTED)))

    def _serves(self, place: int, matter: Matter) -> bool:
        """An action goes under the matter that it names or, if it names none, under the one whose route it takes."""
        action = self.open_run.draft.actions[place]
        named = action.subject_ids()
        if any(each.document.id in named for each in self.open_run.dues):
            return isinstance(matter.subject, Document) and matter.subject.id in named
        return any(each.is_used_by(action) for each in matter.routes)

    def _heading(self, matter: Matter) -> list[Row]:
        if isinstance(matter.subject, Cue):
            style = BAD if " short " in matter.terms else MUTED
            return [matter.subject.row._replace(text=text((matter.subject.value, "bold"), " ", (matter.terms, style)))]
        due = next(each for each in self.open_run.dues if each.document is matter.subject)
        row = due_row(self.open_run, due)
        is_later = matter.subject.kind != "limit" and due.at.day > self.open_run.book.today
        title, when = row.text.stylize("bold"), text((f"by {short_date(due.at)}", FACT)) if is_later else row.notes[0]
        fits = title.cell_length + len(matter.terms) + when.cell_length + 8 <= self.size.width
        if fits or matter.subject.kind != "request":
            return [row._replace(text=title, notes=(text(matter.terms, "  ", when),))]
        return [row._replace(text=title, notes=(when,)), said(matter.terms, mark="   ")]

    def _drafted(self, place: int) -> Row:
        open_run, action = self.open_run, self.open_run.draft.actions[place]
        words = plain_words(action, open_run.book, open_run.domain, fits=action in open_run.drafted, titles=False)
        lacks = any(not open_run.covered(each) for each in open_run.grounds(action))
        fault = "stopped" if place in open_run.stopped_actions() else "lacks evidence" * lacks
        return Row(words.stylize(FACT), DraftedAction(place), text(("»  ", FACT)), (text((fault, WARNING)),))

    def _memos(self, matter: Matter, above: Sequence[Row]) -> Iterator[Row]:
        for memo in self.open_run.of_kinds(("memo",)):
            is_about_it = isinstance(matter.subject, Document) and matter.subject.id in memo.mentions()
            if is_about_it and all(each.value is not memo for each in above):
                yield Row(text((f"{memo.id} {memo['says']}", MUTED)), memo, text("   "))

    def _rest(self, unplaced: Sequence[int], shown: set[Document]) -> Iterator[Row]:
        open_run = self.open_run
        papers = dict.fromkeys((*open_run.of_kinds(("memo",)), *today_rows.arrivals(open_run)))
        routed = {route.document for each in self.matters for route in each.routes}
        unread = [document_row(each, open_run.book, open_run.domain) for each in papers if each not in shown | routed]
        yield from today_rows.group("Also in your batch", list(map(self._drafted, unplaced)))
        yield from today_rows.group("Limits", today_rows.kept_limit_rows(open_run))
        yield from today_rows.group("Notices", today_rows.notices(open_run))
        yield from today_rows.group("Changed", today_rows.changed_rows(open_run, roomy=True))
        yield from today_rows.group("Memos, and new today", unread)
        yield aside(f"Standing contracts and the ledger are in the panes: {key_for(self.screen, 'back')}.")

    @property
    def matter(self) -> Matter | None:
        """The one that the cursor is in."""
        value = self.value
        subject = value.matter if isinstance(value, Route) else value
        return next((each for each in self.matters if each.subject is subject), None)

    def start(self, command: str) -> Start | None:
        """What a command would begin on the row under the cursor."""
        value, matter = self.value, self.matter
        if command == "decline":
            subject = matter.subject if matter else None
            can_refuse = isinstance(subject, Document) and self.open_run.lens.suits("decline", subject)
            return Start("decline", subject, {}) if isinstance(subject, Document) and can_refuse else None
        if isinstance(value, Route):
            return value.starts.get(command)
        return matter.start if matter and command == "take" else None

    def _stops(self) -> list[int]:
        waiting = [each for each in self.open_run.panels if not self.open_run.answered(each)]
        questions = [place for place, row in enumerate(self.rows) if row.value in waiting]
        return questions + [landing for _, landing in self._spans]

    def stop_after(self, place: int, step: int) -> int:
        """Where a jump from a row lands. It goes round at each end."""
        here = next((landing for first, landing in reversed(self._spans) if first <= place), place)
        stops = self._stops()[::step] or [place]
        return next((each for each in stops if (each - here) * step > 0), stops[0])

    def action_jump(self, step: int) -> None:
        self._land_on(self.stop_after(self.cursor or 0, step))

    def _land_on(self, place: int) -> None:
        """Bring as much of the matter into view as will fit."""
        firsts = [first for first, _ in self._spans]
        first = max((each for each in firsts if each <= place), default=0)
        end = min((each for each in firsts if each > place), default=place + self.size.height)
        if self.size.height and not (self.scroll_y <= first and end <= self.scroll_y + self.size.height):
            top = first if first < self.scroll_y else min(first, end - self.size.height)
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.put_cursor(place)

    def go_to_first(self) -> None:
        """To the first question that is unanswered, or else to the most urgent matter."""
        for place in self._stops()[:1]:
            self._land_on(place)

    def move_on(self) -> None:
        """To the next client, bill or limit, if there is one."""
        here, pairs = self.cursor or 0, zip(self._spans, self.matters, strict=True)
        later = [landing for (first, landing), each in pairs if first > here and isinstance(each.subject, Document)]
        for place in later[:1]:
            self._land_on(place)

    def go_to_paper(self, document: Document | None) -> None:
        """To a matter or a route, if the board has it. Otherwise to the most urgent matter."""
        places = [
            landing for (_, landing), each in zip(self._spans, self.matters, strict=True) if each.subject is document
        ]
        places += (
            at for at, row in enumerate(self.rows) if isinstance(row.value, Route) and row.value.document is document
        )
        routed = (landing for (_, landing), each in zip(self._spans, self.matters, strict=True) if each.routes)
        self._land_on(next(iter(places), next(routed, 0)))

    def action_sort(self, heading: str | None = None) -> None:
        headings = list(self.table.widths)
        after = headings.index(self.order) + 1 if self.order in headings else 0
        self.order = heading or headings[after % len(headings)]
        self.draw()
