"""The packet: a snapshot built from the book alone, and the way back from a packet to facts."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.book.draw import bank_of
from engine.core.book.relations import Relation
from engine.core.documents import Document
from engine.core.documents.document import prose
from engine.core.domain import Domain
from engine.core.log.state import State
from engine.core.revisions import RULES
from engine.core.values import EARLIEST, MERIDIAN, Bank, Calendar, Day, Json, Moment, cents, copied, money_text

# Receipts that every day has, and that say nothing. A packet leaves them out.
ROUTINE = ("day_opened", "day_closed", "held", "accrual", "marks", "reserve", "statement")
PRACTICE_AIDS = {"practice": "Also read 'feedback' or 'run'. 'hint', 'working' and 'future' can mark the run assisted."}
SECTIONS = ("requests", "quotes", "approvals", "documents", "ledger", "panels")


def packet(state: State, domain: Domain, *, full: bool = False) -> Json:
    book = state.book
    on_desk = domain.on_desk(book)
    sections: dict[str, list[Document]] = {section: [] for section in SECTIONS}
    # In the order of kinds and ids, so that position says nothing about the right choice.
    by_kind: dict[str, list[Document]] = {name: [] for name in domain.kinds}
    for document in sorted(on_desk, key=attrgetter("id")):
        if document.kind != "panel" or not (document.closed or state.finished):
            by_kind[document.kind].append(document)
    for name, documents in by_kind.items():
        sections[domain.kinds[name].section] += documents
    view: Json = {
        "state_hash": state.state_hash,
        "title": state.draw["title"],
        "kind": domain.name,
        "mode": "protected" if state.header.protected else "practice",
        "checkpoint": book.checkpoint,
        "checkpoints": state.header.checkpoints,
        "clock": str(book.clock),
        "holidays": sorted(book.calendar.holidays),
        "finished": state.finished is not None,
        "finish_reason": state.finished,
        "claimed": state.claimed,
        "submissions_left": state.submissions_left,
        "receipts": [receipt.brief() for receipt in state.recent if receipt.type not in ROUTINE],
    }
    if state.header.signposts:
        view["failed_premises"] = _failed_premises(domain.superseded_terms(book, on_desk))
    view["rules"] = RULES
    if book.bank != MERIDIAN:
        view |= {"bank": book.bank.name, "currency": book.bank.currency}
    if days := _irregular_days(state):
        view["days"] = days
    for name, documents in sections.items():
        view[name] = [in_full(each, book) if full else each.brief() for each in documents]
    view["balances"] = {account: money_text(amount) for account, amount in sorted(book.balances.items()) if amount}
    if on_settlement := {each.id: copied(each["then"]) for each in sections["ledger"] if "then" in each.fields}:
        view["on_settlement"] = on_settlement
    parts = _guide(domain, book.bank, domain.not_in_use(on_desk))
    guide = {name: part if isinstance(part, str) else part.copy() for name, part in parts.items()}
    view["guide"] = guide | ({} if state.header.protected else PRACTICE_AIDS)
    return view


def _irregular_days(state: State) -> list[str]:
    """The dates of today and of each day to come, if the period skips any business day."""
    book, days = state.book, state.draw["days"]
    if book.calendar.add(Day(days[0]["date"]), len(days) - 1) == days[-1]["date"]:
        return []
    return [script["date"] for script in days[book.checkpoint - 1 :]]


def in_full(document: Document, book: Book) -> Json:
    """A document with its date and its clauses in prose."""
    text = prose(document, book.bank, book.name_of)
    return document.entry() | {"dated": str(document.dated), "text": text}


def _failed_premises(documents: Iterable[Document]) -> list[Json]:
    return [
        {
            "source": each.id,
            "version": each.version,
            "field": name,
            "was": copied(was),
            "now": copied(each.get(name)),
            "since": str(day),
        }
        for each in sorted(documents, key=lambda each: each.id)
        for name, (was, day) in (each.superseded or {}).items()
    ]


@lru_cache(maxsize=32)
def _guide(domain: Domain, bank: Bank, left_out: frozenset[str]) -> Json:
    relations = dict(_relation_help(each for each in domain.relations.values() if each.name not in left_out))
    actions = {name: _action_help(action) for name, action in domain.actions.items() if name not in left_out}
    briefing = {name: bank.filled(words) for name, words in domain.briefing.items()}
    return {**briefing, "actions": actions, "relations": relations}


def _relation_help(relations: Iterable[Relation]) -> Iterator[tuple[str, str]]:
    """It does not repeat the subjects or fields of the relation before, or a field that its meaning says to cite."""
    before: list[str] = []
    subjects_before = ""
    for relation in relations:
        fields = list(dict.fromkeys(name for names in relation.takes.values() for name in names))
        builds_on_it = len(before) > 8 and set(before) <= set(fields)
        to_cite = " ".join(re.findall(r"[Cc]ite [^.;]*", relation.meaning))
        said = {*re.findall(r"\w+", to_cite), *(before if builds_on_it else ())}
        listed = ["as above,"] * builds_on_it + [name for name in fields if name not in said]
        subjects = "same" if relation.subjects.pattern == subjects_before else relation.subjects.pattern
        before, subjects_before = fields, relation.subjects.pattern
        yield relation.name, f"({subjects}) {relation.meaning} Takes {' '.join(listed)}".rstrip(",")


def _action_help(action: type[Action]) -> str:
    def spelt(name: str) -> str:
        info = action.model_fields[name]
        versioned = any(getattr(marker, "versioned", False) for marker in info.metadata)
        many = "tuple" in str(info.annotation)
        return name + "[]" * many + "@" * versioned + "?" * (not info.is_required())

    fields = ", ".join(spelt(name) for name in action.model_fields if name != "type")
    by_subject = groupby(action.comes_with, key=action.comes_with.__getitem__)
    needs = "; ".join(f"{' '.join(relations)} on {subject}" for subject, relations in by_subject)
    return f"({fields}) {' '.join((action.__doc__ or '').split())}" + (f" Needs {needs}" if needs else "")


def rebuild(view: Json, domain: Domain) -> Book:
    """The book in a packet, for whoever plays from packets alone: the app and the shipped agents."""
    calendar = Calendar(frozenset(view["holidays"]))
    book = Book(domain.kinds, calendar, Moment(view["clock"]), view["checkpoint"], bank_of(view))
    book.balances = {account: cents(amount) for account, amount in view["balances"].items()}
    on_settlement = view.get("on_settlement", {})
    for entry in sorted((each for section in SECTIONS for each in view[section]), key=lambda each: arrival(each["id"])):
        then = {"then": on_settlement[entry["id"]]} if entry["id"] in on_settlement else {}
        make, fields = domain.kinds[entry["kind"]].document, entry["fields"] | then
        book.hold(make(entry["id"], entry["title"], fields, Day(entry.get("dated", EARLIEST)), entry["version"]))
    return book


def arrival(document_id: str) -> tuple[list[int], str]:
    """Sorts the scenario's documents first, and then those made in play (`OB-12.1`) by day and serial."""
    numbers = document_id.rpartition("-")[2].split(".")
    return [int(each) for each in numbers if each.isdigit()] if len(numbers) > 1 else [], document_id
