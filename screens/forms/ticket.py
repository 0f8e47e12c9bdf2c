"""One ticket for a trade: its terms, and the documents that the person relies on. The app writes the citations.

Making the trade says that each of its conditions is met. Nothing here works out whether that is so.
"""

from collections.abc import Collection, Iterator
from itertools import starmap
from string import ascii_lowercase
from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from engine.core.batches.batch import Action, Need
from engine.core.book.relations import Verdict
from engine.core.documents import Document
from engine.core.grading.checks import knowable
from screens.forms import pickers
from screens.forms.actions import ActionForm
from screens.forms.evidence import citable
from screens.open_run.batch_rows import DONE, TO_DO
from screens.open_run.draft import DraftConclusion
from screens.open_run.run import OpenRun
from screens.rows.actions import plain_words
from screens.rows.documents import document_rows, name
from screens.widgets.dialog import Dialog, ask
from screens.widgets.rows import Row, Rows, aside
from screens.widgets.text import BAD, GOOD, HEADING, MUTED, WARNING, clickable, joined, text, titled

_MOST_LINES = 9
_ANSWERS = {"holds": "yes", "fails": "no", "unresolved": "not known yet"}


def assertions(open_run: OpenRun, action: Action) -> dict[Need, Verdict]:
    """The finding that the action asserts on each of its conditions. It is empty if it takes no ticket."""
    return {} if open_run.problem_with(action) else open_run.lens.assertions(action, open_run.book)


def _cite(open_run: OpenRun, need: Need, finding: Verdict, relied: Collection[str]) -> None:
    premises = knowable(open_run.book, (each for each in citable(open_run, need) if each[0] in relied))
    open_run.draft.put_conclusion(DraftConclusion.citing(need, finding, premises))


def _is_answered(open_run: OpenRun, need: Need) -> bool:
    """What the person has already answered to one of today's questions stands as they gave it."""
    return need in open_run.asked and open_run.draft.concludes(need)


def _unanswered(open_run: OpenRun, action: Action) -> dict[Need, Verdict]:
    return {need: each for need, each in assertions(open_run, action).items() if not _is_answered(open_run, need)}


def takes_a_ticket(open_run: OpenRun, action: Action) -> bool:
    """Whether there is anything to choose: a finding, or a paper that the action does not itself name."""
    book, own = open_run.book, action.subject_ids()
    for need in _unanswered(open_run, action):
        kinds = {book[each].kind for each in need.subject}
        has_rivals = any(book[source].kind in kinds and source not in own for source, _ in citable(open_run, need))
        if has_rivals or need.relation not in open_run.lens.routine or need in open_run.asked:
            return True
    return False


def cite_own_papers(open_run: OpenRun, action: Action) -> None:
    for need, finding in _unanswered(open_run, action).items():
        _cite(open_run, need, finding, action.subject_ids())


class Ticket(Dialog[Action]):
    """Closes with the action, having put its conclusions in the draft."""

    HELP = "Press the letter of each other paper that you rely on, then Enter. The app cites their terms for you."
    AUTO_FOCUS = "#papers"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Rely on", key_display="a-z"),
        Binding("enter", "done", "Add to batch"),
        Binding("plus", "tick_sort", "All such", id="whole", tooltip="Rely on every paper of this sort"),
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
        own = action.subject_ids()
        self.relied = set(open_run.draft.unfinished.get(self.key, own)) if key else {*cited, *own}
        self.list = Rows(list(self._rows()), id="papers", classes="main")

    def _take(self, action: Action, *, editing: bool = False) -> None:
        open_run = self.open_run
        self.action = action
        self.findings = assertions(open_run, action)
        self.answered = {need for need in self.findings if _is_answered(open_run, need)}
        for need in self.findings.keys() - self.answered if editing else ():
            if (given := open_run.draft.conclusion_on(need)) and given.finding:
                self.findings[need] = given.finding
        self.facts = {need: citable(open_run, need) for need in self.findings if need not in self.answered}
        papers = dict.fromkeys(open_run.book[source] for facts in self.facts.values() for source, _ in facts)
        subjects = [each for need in self.findings for each in need.subject]
        nearest = pickers.nearest_first(open_run, papers, subjects)
        self.papers = sorted(nearest, key=lambda each: (each.id not in subjects, each.kind != "mandate_rule"))

    def body(self) -> ComposeResult:
        (above := Static(id="above")).auto_links = False
        yield above
        yield Horizontal(self.list, Rows(wrap=True, classes="side"))
        yield Static(id="status")

    def on_mount(self) -> None:
        self._draw()
        self.list.go_to(next((each for each in self.papers if each.id not in self.relied), None))
        self.on_rows_moved()

    def _rows(self) -> Iterator[Row]:
        if not self.papers:
            yield aside("Your answer is the evidence.")
        for place, paper in enumerate(self.papers):
            box = ("[x] ", GOOD) if paper.id in self.relied else ("[ ] ", MUTED)
            yield Row(name(paper), paper, text((f"{ascii_lowercase[place : place + 1] or ' '} ", HEADING), box))

    def _lacking(self, need: Need) -> str:
        """What must still be pointed at. Only the sorts of paper count, so a wrong trade looks like a right one."""
        sources = dict.fromkeys(source for source, _ in self.facts.get(need, ()))
        lacking = [each for each in need.subject if each in sources and each not in self.relied]
        papers = [self.open_run.book[each] for each in sources]
        return " and ".join(lacking + (self.open_run.lens.lacking(need, papers, self.relied) if papers else []))

    def _line(self, place: int, need: Need) -> Content:
        given = self.open_run.draft.conclusion_on(need) if need in self.answered else None
        said = f"you answered “{given.finding}”" if given else _ANSWERS[self.findings[need]]
        lacking = self._lacking(need)
        return text(
            (f"{place + 1} ", HEADING),
            TO_DO if lacking else DONE,
            self.open_run.lens.question(need.relation),
            " ",
            clickable(text((f"{titled(said)}.", MUTED)), f"screen.flip({place})"),
            (f" Needs {lacking}." * bool(lacking), WARNING),
        )

    def _draw(self, fault: str = "") -> None:
        open_run = self.open_run
        raised = open_run.lens.raised([self.action], open_run)
        top = [plain_words(self.action, open_run.book, open_run.domain, fits=True).stylize("bold")]
        top += [text(raised)] * bool(raised)
        claim = text(("In doing this, you say:", HEADING), (" (a line's number changes its answer)", MUTED))
        self.query_one("#above", Static).update(joined([*top, claim, *starmap(self._line, enumerate(self.findings))]))
        asks = (
            "Tick the papers that you rely on. ● means cited, not right." if self.papers else "Press Enter to add it."
        )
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
            self._turn_over([paper])

    def action_tick_sort(self) -> None:
        if paper := self.list.value:
            self._turn_over([each for each in self.papers if each.kind == paper.kind and each.id not in self.relied])

    def _turn_over(self, papers: list[Document]) -> None:
        """Tick those that are not ticked, and untick the rest."""
        for paper in papers:
            self.relied ^= {paper.id}
            self.open_run.note_read(paper)
        if self.key:
            self.open_run.draft.unfinished[self.key] = dict.fromkeys(sorted(self.relied), True)
            self.open_run.save()
        self._draw()

    @work
    async def action_terms(self) -> None:
        if action := await ask(ActionForm.editing(self.open_run, self.action)):
            self.relied = self.relied.difference(self.action.subject_ids()).union(action.subject_ids())
            self._take(action)
            self._draw()
            self.on_rows_moved()

    def action_done(self) -> None:
        if lacking := next(filter(None, map(self._lacking, self.findings)), ""):
            return self._draw(f"Point at {lacking}.")
        for need in self.facts:
            _cite(self.open_run, need, self.findings[need], self.relied)
        self.open_run.draft.unfinished.pop(self.key, None)
        return self.finish(self.action)
