"""The dialog for a conclusion: pick a finding and the facts that decide it. It never works the finding out."""

from collections.abc import Iterator, Sequence
from string import ascii_letters
from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from engine.core.batches.batch import Need
from engine.core.book.relations import Verdict
from engine.core.documents import Fact
from engine.core.grading.checks import knowable
from screens.forms import pickers
from screens.open_run.batch_rows import meaning, need_words
from screens.open_run.draft import DraftConclusion
from screens.open_run.run import OpenRun
from screens.rows.documents import document_rows, fact_words, name
from screens.widgets.dialog import Dialog, ask
from screens.widgets.rows import Row, Rows
from screens.widgets.text import BAD, FACT, GOOD, HEADING, MUTED, WARNING, TextPart, clickable, text, titled

FINDINGS = {"holds": "Yes: holds", "fails": "No: fails", "unresolved": "Not known yet: unresolved"}


def citable(open_run: OpenRun, need: Need) -> list[Fact]:
    """Every fact of a type that the relation can cite, deciding or not, from the papers of the matter in hand."""
    relation, bears = open_run.domain.relations[need.relation], open_run.lens.bearing_on(need, open_run.book)
    subject = relation.subjects.bind(open_run.book, need.subject)
    others = [each for kind in relation.takes for each in open_run.of_kinds((kind,)) if bears(each)]
    others.sort(key=lambda each: each.dated, reverse=True)
    documents = dict.fromkeys((*subject, *pickers.nearest_first(open_run, others, need.subject)))
    return [(each.id, field) for each in documents for field in each.fields if relation.admits(each, field, subject)]


class Evidence(Dialog[bool]):
    """Writes to the draft at every step, so leaving loses nothing. It closes with True once it is complete."""

    HELP = (
        "Decide with 1, 2 or 3, then press the letter of each fact that shows it. To show that it holds, cite "
        "everything that it compares. One failed comparison shows that it fails."
    )
    AUTO_FOCUS = "#facts"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "find('holds')", "Finding", key_display="1-3"),
        Binding("2", "find('fails')", "Fails", show=False),
        Binding("3", "find('unresolved')", "Unresolved", show=False),
        Binding("space", "tick", "Cite", key_display="a-z, space"),
        Binding("enter", "done", "Done"),
        Binding("plus", "whole", "Whole paper", id="whole", tooltip="Cite every fact of this document that is listed"),
        Binding("slash", "other", "Other facts", id="search", tooltip="Offer every fact of any document"),
    ]

    def __init__(self, open_run: OpenRun, need: Need, step: str = "", reasons: Sequence[Verdict] = ()) -> None:
        """For a refusal, `reasons` are the findings that would support it, and the first is taken as given."""
        super().__init__(f"{need_words(need)}{step}", footing=open_run.now)
        self.open_run, self.need, self.reasons = open_run, need, reasons
        given = open_run.draft.conclusion_on(need)
        self.finding = (given.finding if given else None) or next(iter(reasons), None)
        self.cited: list[Fact] = [(each.source, each.field) for each in given.premises] if given else []
        self.facts = list(dict.fromkeys((*citable(open_run, need), *self.cited)))
        self.list = Rows(list(self._rows()), wrap=True, id="facts", classes="main")

    def body(self) -> ComposeResult:
        yield Static(meaning(self.open_run, self.need.relation), id="above")
        finding = Static(self._finding_line(), id="finding")
        finding.auto_links = False
        yield finding
        side = Rows(wrap=True, classes="side")
        yield Horizontal(self.list, side)
        yield Static(id="status")

    def on_mount(self) -> None:
        for change in ("virtual_size", "scroll_y"):
            self.watch(self.list, change, lambda: self._say(""))
        self.on_rows_moved()

    def _finding_line(self) -> Content:
        choices = []
        for key, (finding, words) in enumerate(FINDINGS.items(), 1):
            button: TextPart = (f"(●) {words}", FACT) if finding == self.finding else f"( ) {words}"
            choices.append(clickable(text((f"{key} ", HEADING), button), f"screen.find('{finding}')"))
        return Content("   ").join(choices)

    def _rows(self) -> Iterator[Row]:
        book, last = self.open_run.book, None
        for place, (source, field) in enumerate(self.facts):
            document = book[source]
            if source != last:
                yield Row(name(document).stylize(MUTED))
                last = source
            words = fact_words(document, field, document.get(field), book, self.open_run.domain)
            box = ("[x] ", GOOD) if (source, field) in self.cited else ("[ ] ", MUTED)
            mark = text((f"{ascii_letters[place : place + 1] or ' '} ", HEADING), box)
            style = WARNING if field in (document.superseded or ()) else FACT
            yield Row(text(f"{titled(field)}: ", (words, style)), (source, field), mark)

    def on_rows_moved(self) -> None:
        if self.list.value:
            source, field = self.list.value
            document = self.open_run.book[source]
            rows = document_rows(document, self.open_run.book, self.open_run.domain, [field])
            self.query_one(".side", Rows).show(rows)

    def on_key(self, event: events.Key) -> None:
        place = ascii_letters.find(event.character) if event.character else -1
        if 0 <= place < len(self.facts):
            self.list.go_to(self.facts[place])
            self.action_tick()

    def on_rows_clicked(self) -> None:
        self.action_tick()

    def action_tick(self) -> None:
        if fact := self.list.value:
            self.cited = [each for each in self.cited if each != fact] + [fact] * (fact not in self.cited)
            self.list.show(list(self._rows()), keep_place=True)
            self.open_run.note_read(self.open_run.book[fact[0]])
            self._write()

    def action_whole(self) -> None:
        if fact := self.list.value:
            self.cited = list(dict.fromkeys((*self.cited, *(each for each in self.facts if each[0] == fact[0]))))
            self.list.show(list(self._rows()), keep_place=True)
            self.open_run.note_read(self.open_run.book[fact[0]])
            self._write()

    def action_find(self, finding: Verdict) -> None:
        self.finding = finding
        self.query_one("#finding", Static).update(self._finding_line(), layout=False)
        self._write()

    def _write(self) -> None:
        premises = knowable(self.open_run.book, self.cited)
        self.open_run.draft.put_conclusion(DraftConclusion.citing(self.need, self.finding, premises))
        self.open_run.save()
        self._say("")

    def _say(self, fault: str) -> None:
        below = self.list.max_scroll_y > self.list.scroll_y
        more: TextPart = ("↓ More facts below. ", WARNING) if below else ""
        count = f"{len(self.cited)} cited. Yes needs all it compares; no, one failure."
        status = text((fault, BAD)) if fault else text(more, (count, MUTED))
        self.query_one("#status", Static).update(status, layout=False)

    def action_done(self) -> None:
        if not self.finding:
            self._say("✗ Give your finding first: 1, 2 or 3.")
        elif self.reasons and self.finding not in self.reasons:
            self._say("✗ That finding is no reason to refuse. Change it, or go back.")
        elif not self.cited:
            self._say("✗ Cite the facts that decide it: press their letters.")
        else:
            self.finish(True)

    @work
    async def action_other(self) -> None:
        if source := await ask(pickers.search(self.open_run, "Cite from another document", self.need.subject)):
            more = [(source, field) for field in self.open_run.book[source].fields if field != "then"]
            self.facts = list(dict.fromkeys((*self.facts, *more)))
            self.list.show(list(self._rows()), keep_place=True)
            self.list.go_to(more[0])
