"""One ticket for a trade: its terms, and the documents that the person relies on. The app writes the citations.

Making the trade says that each of its conditions is met. Nothing here works out whether that is so.
"""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from engine.core.batches.batch import Action, Need
from engine.core.book.relations import Verdict
from engine.core.grading.checks import knowable
from screens.forms import pickers
from screens.forms.actions import ActionForm
from screens.forms.evidence import citable
from screens.open_run.batch_rows import DONE, TO_DO
from screens.open_run.draft import DraftConclusion
from screens.open_run.run import OpenRun
from screens.rows.actions import action_words
from screens.rows.documents import document_rows, name
from screens.widgets.dialog import Dialog, ask
from screens.widgets.rows import Row, Rows, aside
from screens.widgets.text import BAD, GOOD, HEADING, MUTED, joined, text, titled

_MOST_LINES = 9
_ANSWERS = {"holds": "yes", "fails": "no", "unresolved": "not known yet"}


def assertions(open_run: OpenRun, action: Action) -> dict[Need, Verdict]:
    """The finding that the action asserts on each of its conditions. It is empty if it takes no ticket."""
    return {} if open_run.problem_with(action) else open_run.lens.assertions(action, open_run.book)


class Ticket(Dialog[Action]):
    """Closes with the action, having put its conclusions in the draft."""

    HELP = "Press the letter of each document that you rely on, then Enter. The app cites their terms for you."
    AUTO_FOCUS = "#papers"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Rely on", key_display="a-z"),
        Binding("enter", "done", "Add to batch"),
        Binding("tab", "terms", "Change terms", priority=True, id="terms"),
        *(
            Binding(str(place + 1), f"flip({place})", "Yes or no", show=False, tooltip="Change that line" * (not place))
            for place in range(_MOST_LINES)
        ),
        Binding("pagedown", "read_on", "Read on", show=False, priority=True, tooltip="The document beside the list"),
    ]

    def __init__(self, open_run: OpenRun, action: Action, key: str = "") -> None:
        super().__init__("Ticket", footing=open_run.now)
        self.open_run, self.key = open_run, key and f"ticket {key}"
        self._take(action, editing=not key)
        begun = filter(None, map(open_run.draft.conclusion_on, self.findings))
        cited = {premise.source for each in begun for premise in each.premises}
        self.relied = set(open_run.draft.unfinished.get(self.key, ())) if key else cited
        self.list = Rows(list(self._rows()), id="papers", classes="main")

    def _take(self, action: Action, *, editing: bool = False) -> None:
        open_run = self.open_run
        self.action = action
        self.findings = assertions(open_run, action)
        # What the person has already answered to one of today's questions stands as they gave it.
        self.answered = {need for need in self.findings if need in open_run.asked and open_run.draft.concludes(need)}
        for need in self.findings.keys() - self.answered if editing else ():
            if (given := open_run.draft.conclusion_on(need)) and given.finding:
                self.findings[need] = given.finding
        self.facts = {need: citable(open_run, need) for need in self.findings if need not in self.answered}
        papers = dict.fromkeys(open_run.book[source] for facts in self.facts.values() for source, _ in facts)
        subjects = [each for need in self.findings for each in need.subject]
        self.rules = open_run.lens.rules_on(action, open_run.book)
        own = (each for each in papers if each.id in subjects or not each.is_a("any_quote"))
        nearest = pickers.nearest_first(open_run, own, subjects)
        self.papers = sorted(nearest, key=lambda each: (each.id not in subjects, each not in self.rules))

    def body(self) -> ComposeResult:
        yield Static(id="above")
        yield Horizontal(self.list, Rows(wrap=True, classes="side"))
        yield Static(id="status")

    def on_mount(self) -> None:
        self._draw()
        self.on_rows_moved()

    def _rows(self) -> Iterator[Row]:
        if not self.papers:
            yield aside("Your answer is the evidence.")
        for place, paper in enumerate(self.papers):
            box = ("[x] ", GOOD) if paper.id in self.relied else ("[ ] ", MUTED)
            yield Row(name(paper), paper, text((f"{ascii_lowercase[place : place + 1] or ' '} ", HEADING), box))

    def _evidence_missing(self, need: Need) -> str:
        """What must still be pointed at. Only the kinds of document count, so a wrong trade looks like a right one."""
        if need in self.answered:
            return ""
        book, rests_on = self.open_run.book, self.open_run.domain.relations[need.relation].rests_on
        kinds = {book[source].kind for source, _ in self.facts[need] if source in self.relied}
        if rests_on and not kinds.intersection(rests_on).difference(["mandate"] * bool(self.rules)):
            return self._authority
        return "" if kinds else "a document that shows it"

    @property
    def _authority(self) -> str:
        return "each rule on this kind of deal, and any approval" if self.rules else "the mandate"

    def _draw(self, fault: str = "") -> None:
        lens, lines = self.open_run.lens, []
        for number, (need, finding) in enumerate(self.findings.items(), 1):
            given = self.open_run.draft.conclusion_on(need) if need in self.answered else None
            said = f"you answered “{given.finding}”" if given else _ANSWERS[finding]
            lines.append(
                text(
                    (f"{number} ", HEADING),
                    TO_DO if self._evidence_missing(need) else DONE,
                    lens.question(need.relation),
                    (f" {titled(said)}.", MUTED),
                )
            )
        raised = lens.raised([self.action], self.open_run)
        top = [action_words(self.action, self.open_run.domain), *([text(raised)] if raised else [])]
        self.query_one("#above", Static).update(
            joined([*top, text(("In doing this, you say:", HEADING), (" (a line's number changes it)", MUTED)), *lines])
        )
        on_authority = any(self.open_run.domain.relations[each.relation].rests_on for each in self.facts)
        asks = (
            "Point at the papers that show it"
            + f", with {self._authority}" * on_authority
            + ". ● means cited, not right."
        )
        asks = asks if self.papers else "Press Enter to add it."
        self.query_one("#status", Static).update(text((f"✗ {fault}", BAD) if fault else (asks, MUTED)))
        self.list.show(list(self._rows()), keep_place=True)

    def on_rows_moved(self) -> None:
        if paper := self.list.value:
            fields = {field for facts in self.facts.values() for source, field in facts if source == paper.id}
            self.query_one(".side", Rows).show(document_rows(paper, self.open_run.book, self.open_run.domain, fields))

    def on_key(self, event: events.Key) -> None:
        place = ascii_lowercase.find(event.character) if event.character else -1
        if 0 <= place < len(self.papers):
            self.list.go_to(self.papers[place])
            self.action_tick()

    def on_rows_clicked(self) -> None:
        self.action_tick()

    def action_flip(self, place: int) -> None:
        """For a trade that is made knowing that it falls short, such as a partial hedge."""
        for need in list(self.findings)[place : place + 1]:
            self.findings[need] = "fails" if self.findings[need] == "holds" else "holds"
        self._draw()

    def action_read_on(self) -> None:
        self.query_one(".side", Rows).read_on()

    def action_tick(self) -> None:
        if paper := self.list.value:
            self.relied ^= {paper.id}
            self.open_run.note_read(paper)
            if self.key:
                self.open_run.draft.unfinished[self.key] = dict.fromkeys(sorted(self.relied), True)
                self.open_run.save()
            self._draw()

    @work
    async def action_terms(self) -> None:
        if action := await ask(ActionForm.editing(self.open_run, self.action)):
            self._take(action)
            self._draw()
            self.on_rows_moved()

    def action_done(self) -> None:
        if lacking := next(filter(None, map(self._evidence_missing, self.findings)), ""):
            return self._draw(f"Point at {lacking}.")
        for need, facts in self.facts.items():
            premises = knowable(self.open_run.book, (each for each in facts if each[0] in self.relied))
            self.open_run.draft.put_conclusion(DraftConclusion.citing(need, self.findings[need], premises))
        self.open_run.draft.unfinished.pop(self.key, None)
        return self.finish(self.action)
