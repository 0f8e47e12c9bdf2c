"""The documents behind a finding, as they stood that day, with the deciding facts picked out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.core.batches.batch import Need
from engine.core.book import Book
from engine.core.book.panels import Panel, case_of
from engine.core.documents import Document, Kind
from engine.core.documents.document import PLACEHOLDER, clauses_of, filled_in
from engine.core.documents.fields import parse_reference, split_reference
from engine.core.domain import Domain
from engine.core.grading.support import label
from engine.core.log.played_day import PlayedDay
from engine.core.values import Json, date_words

ID = re.compile(r"\b[A-Z][A-Z0-9]*(?:[-.][A-Z0-9]+)+")


class Piece(NamedTuple):
    """A stretch of a clause, and whether it states a deciding fact."""

    text: str
    decides: bool


@dataclass(frozen=True)
class Exhibit:
    id: str
    version: int
    title: str
    clauses: list[list[Piece]]
    # Each deciding field in words, with its old value if it was amended.
    facts: list[str]
    # The deciding fields that no clause states in full.
    unstated: list[str]
    # Whether the candidate had opened or cited it; empty for a record that it only left behind.
    seen: str

    @property
    def heading(self) -> str:
        return f"{self.id} v{self.version}, {self.title}"

    @property
    def deciding(self) -> list[list[Piece]]:
        """The clauses that state its facts; all of them if it has none to pick out."""
        return [each for each in self.clauses if not self.facts or any(piece.decides for piece in each)]


class Reading:
    """Which version of each document the candidate had opened, as the days go by."""

    def __init__(self, trace: Sequence[Json]) -> None:
        self._traced: dict[tuple[int, str], list[str]] = {}
        self._opened: dict[str, dict[int, int]] = {}
        for entry in trace:
            self._traced.setdefault((entry["checkpoint"], entry["op"]), []).append(entry["what"])

    def traced(self, day: PlayedDay, operation: str) -> list[str]:
        return self._traced.get((day.checkpoint, operation), [])

    def follow(self, day: PlayedDay) -> None:
        for what in self.traced(day, "read"):
            try:
                name, version = split_reference(parse_reference(what))
            except ValueError:
                continue
            if name in day.opening:
                self._opened.setdefault(name, {})[version or day.opening[name].version] = day.checkpoint

    def of(self, document: Document, day: PlayedDay) -> str:
        opened = self._opened.get(document.id, {})
        if document.version in opened:
            read = f"Opened on day {opened[document.version]}"
        elif opened:
            read = f"Opened on day {opened[max(opened)]} at version {max(opened)}, never at this one"
        else:
            read = "On the desk, never opened"
        premises = (premise for each in day.conclusions.values() for premise in each.premises)
        cited = {premise.version for premise in premises if premise.source == document.id}
        if document.version in cited:
            return f"{read}; cited that day."
        return f"{read}; cited that day at version {max(cited)}." if cited else f"{read}."


def distinct(shown: Iterable[Exhibit]) -> list[Exhibit]:
    """Each document once, with every fact that was picked out in it."""
    kept: dict[tuple[str, ...], Exhibit] = {}
    for each in shown:
        key = (each.heading, *(piece.text for clause in each.clauses for piece in clause))
        first = kept.get(key, each)
        kept[key] = replace(
            first,
            clauses=[list(map(max, *pair)) for pair in zip(first.clauses, each.clauses, strict=True)],
            facts=list(dict.fromkeys(first.facts + each.facts)),
            unstated=list(dict.fromkeys(first.unstated + each.unstated)),
        )
    return list(kept.values())


def exhibits(finding: Json, day: PlayedDay, domain: Domain, reading: Reading) -> Iterator[Exhibit]:
    """The documents that the grader says were knowable. With none, those that its message names, at the close."""
    book = day.opening
    if finding["check"] in book and book[finding["check"]].kind == "panel":
        book = case_of(book[finding["check"]], book)
    fields: dict[str, list[str]] = {}
    for fact in finding["knowable"]:
        fields.setdefault(fact["source"], []).extend([fact["field"]] if "field" in fact else [])
    for name, deciding in fields.items():
        if name in book:
            seen = reading.of(day.opening[name], day)
            yield exhibit(book[name], book, domain, deciding, seen)
        elif name in day.closing:
            yield exhibit(day.closing[name], day.closing, domain, deciding)
    if not fields:
        for name in dict.fromkeys(ID.findall(finding["message"])):
            if name in day.closing:
                document = day.closing[name]
                yield exhibit(document, day.closing, domain, ["status"] * ("status" in document.fields))


class Doubt(NamedTuple):
    """One of the day's questions that the candidate found did not hold, with what it cited."""

    words: str
    exhibits: list[Exhibit]


def doubts(day: PlayedDay, domain: Domain) -> Iterator[Doubt]:
    book = day.opening
    for panel in book.live(Panel):
        given = day.conclusions.get(Need.of(panel["ask"], *panel["about"])) if panel["type"] == "conclusion" else None
        if given and given.finding != "holds":
            cited: dict[str, list[str]] = {}
            for premise in given.premises:
                cited.setdefault(premise.source, []).append(premise.field)
            case = case_of(panel, book)
            shown = [exhibit(case[name], case, domain, fields) for name, fields in cited.items() if name in case]
            yield Doubt(
                f"{label(given.need).replace('_', ' ')} {'fails' if given.finding == 'fails' else 'is unresolved'}",
                shown,
            )


def exhibit(document: Document, book: Book, domain: Domain, deciding: Sequence[str] = (), seen: str = "") -> Exhibit:
    kind = domain.kinds[document.kind]
    clauses = [list(_pieces(clause, document, book, deciding)) for clause in clauses_of(document, book.bank)]
    facts = {name: _fact(name, document, kind, book) for name in deciding if name in kind.fields}
    stated = {match[1] for clause in clauses_of(document, book.bank) for match in PLACEHOLDER.finditer(clause)}
    unstated = [fact for name, fact in facts.items() if name not in stated or name in (document.superseded or ())]
    return Exhibit(document.id, document.version, document.title, clauses, list(facts.values()), unstated, seen)


def _pieces(clause: str, document: Document, book: Book, deciding: Sequence[str]) -> Iterator[Piece]:
    done = 0
    for match in PLACEHOLDER.finditer(clause):
        yield Piece(clause[done : match.start()], False)
        yield Piece(filled_in(match[0], document, book.name_of), match[1] in deciding)
        done = match.end()
    yield Piece(clause[done:], False)


def _fact(name: str, document: Document, kind: Kind, book: Book) -> str:
    def words(value: object) -> str:
        if value is None:
            return "not stated"
        return book.name_of(str(value)) if kind.fields[name].type == "ref" else kind.fields[name].words(value)

    fact = f"{name.replace('_', ' ')}: {words(document.get(name))}"
    if change := (document.superseded or {}).get(name):
        return f"{fact} (was {words(change[0])} until {date_words(change[1])})"
    return fact
