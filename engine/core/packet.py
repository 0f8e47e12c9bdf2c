"""The packet: a snapshot built from the book alone, and the way back from a packet to facts."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from engine.core.batch import Action
from engine.core.book import Book
from engine.core.calendar import Calendar
from engine.core.documents import Document, prose
from engine.core.domain import Domain
from engine.core.plain import copied
from engine.core.receipts import brief
from engine.core.relations import Relation
from engine.core.state import State
from engine.core.values import Json, cents, money_text

# Receipts that every day has, and that say nothing. A packet leaves them out.
ROUTINE = ("day_opened", "day_closed", "held", "accrual", "reserve", "statement")
PRACTICE_AIDS = {"practice": "Also read 'feedback' or 'run'. 'working' and 'future' can mark the run assisted."}
SECTIONS = ("requests", "quotes", "approvals", "documents", "ledger", "panels")


def packet(state: State, domain: Domain, *, full: bool = False) -> Json:
    book = state.book
    on_desk = domain.on_desk(book)
    sections: dict[str, list[Document]] = {section: [] for section in SECTIONS}
    # In the order of kinds and ids, so that position says nothing about the right choice.
    order = {name: place for place, name in enumerate(domain.kinds)}
    for document in sorted(on_desk, key=lambda each: (order[each.kind], each.id)):
        if document.kind != "panel" or not (document.closed or state.finished):
            sections[domain.kinds[document.kind].section].append(document)
    view: Json = {
        "state_hash": state.state_hash,
        "title": state.draw["title"],
        "kind": domain.name,
        "mode": "protected" if state.header["protected"] else "practice",
        "checkpoint": book.checkpoint,
        "checkpoints": state.header["limits"]["checkpoints"],
        "clock": book.clock,
        "holidays": sorted(book.calendar.holidays),
        "finished": state.finished is not None,
        "finish_reason": state.finished,
        "claimed": state.claimed,
        "submissions_left": state.submissions_left,
        "receipts": [brief(receipt) for receipt in state.recent if receipt["type"] not in ROUTINE],
        "failed_premises": _failed_premises(domain.superseded_terms(book, on_desk)),
    }
    for name, documents in sections.items():
        view[name] = [in_full(each, book, domain) if full else each.entry() for each in documents]
    view["balances"] = {account: money_text(amount) for account, amount in sorted(book.balances.items()) if amount}
    view["guide"] = copied(_guide(domain)) | ({} if state.header["protected"] else PRACTICE_AIDS)
    return view


def in_full(document: Document, book: Book, domain: Domain) -> Json:
    """A document with its date and its clauses in prose."""
    text = prose(document, domain.kinds[document.kind], book.name_of)
    return document.entry() | {"dated": document.dated, "text": text}


def _failed_premises(documents: Iterable[Document]) -> list[Json]:
    return [
        {
            "source": each.id,
            "version": each.version,
            "field": name,
            "was": copied(was),
            "now": copied(each.get(name)),
            "since": day,
        }
        for each in sorted(documents, key=lambda each: each.id)
        for name, (was, day) in (each.superseded or {}).items()
    ]


@cache
def _guide(domain: Domain) -> Json:
    relations = dict(_relation_help(domain.relations.values()))
    actions = {name: _action_help(action) for name, action in domain.actions.items()}
    return {**domain.briefing, "actions": actions, "relations": relations}


def _relation_help(relations: Iterable[Relation]) -> Iterator[tuple[str, str]]:
    """A long list of fields that the relation before it has just given is not spelt out again."""
    before: list[str] = []
    for relation in relations:
        fields = list(dict.fromkeys(name for names in relation.takes.values() for name in names))
        listed = fields
        if len(before) > 8 and set(before) <= set(fields):
            listed = ["as above,", *(name for name in fields if name not in before)]
        before = fields
        yield relation.name, f"({relation.subjects.pattern}) {relation.meaning} Takes {' '.join(listed)}".rstrip(",")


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


def book_of(view: Json) -> Book:
    """The facts in a packet, for whoever plays from packets alone: the app and the shipped agents."""
    book = Book(Calendar(frozenset(view["holidays"])), view["clock"], view["checkpoint"])
    book.balances = {account: cents(amount) for account, amount in view["balances"].items()}
    for section in SECTIONS:
        for entry in view[section]:
            book.hold(document_of(entry))
    return book


def document_of(entry: Json) -> Document:
    dated = entry.get("dated", "")
    return Document(entry["id"], entry["kind"], entry["title"], entry["fields"], dated, entry["version"])
