"""Documents as rows: one line in a list, the whole text, and what changed between versions."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from textual.content import Content

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.documents.document import PLACEHOLDER, clauses_of
from engine.core.documents.fields import Field
from engine.core.domain import Domain
from engine.core.values import cents, date_words, decimal_text, exact, spaced
from screens.widgets.rows import BLANK, Row, aside, heading, said
from screens.widgets.text import BAD, FACT, GOOD, MUTED, WARNING, TextPart, short_date, short_money, text, titled

# A list shows the first three of these fields that a document has.
_LISTED_FIELDS = (
    *("odds", "known_on", "amount", "face", "spread", "premium", "price", "limit", "due", "balance", "undrawn"),
    *("rate", "interest", "notional", "settlement", "capacity", "deadline", "at", "minimum", "maximum", "floor"),
    *("days", "answer_due", "valid_until"),
)
_WIDTHS = {"moment": 12, "date": 11, "lag": 9}
# Fields that are for the engine, or that the clauses already tell in words.
_UNLISTED = ("then", "brings", "given", "approves", "on_time", "firms", "confirms", "shortfall_price")
_STATES = ("status", "decision")
_USUAL_STATES = ("open", "firm", "scheduled", "active")


def name(document: Document) -> Content:
    return text((document.id, "bold"), " ", document.title)


def fact_words(document: Document, field: str, value: Any, book: Book, domain: Domain) -> str:
    """A value as a person would write it. A party goes by its name."""
    spec = domain.kinds[document.kind].fields[field]
    if value is None:
        return "not stated"
    if spec.type in ("ref", "refs"):
        return " and ".join(map(book.name_of, [value] if spec.type == "ref" else value)) or "none"
    if spec.type == "rates":
        return ", ".join(f"{spaced(each)} {decimal_text(exact(rate) * 100)}%" for each, rate in value.items())
    return _data_words(value) if spec.type == "data" else spec.words(value)


def _data_words(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{spaced(key)} {_data_words(each)}" for key, each in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_data_words, value)) or "none"
    whole, point, part = str(value).partition(".")
    return (
        f"{int(whole):,}{point}{part}"
        if point and whole.removeprefix("-").isdecimal() and len(whole) > 4
        else str(value)
    )


def document_row(document: Document, book: Book, domain: Domain, *, changed: bool = False) -> Row:
    """One line: `!` for terms that have been superseded, `+` for a document that came today."""
    new = document.version == 1 and document.dated == book.today and book.checkpoint > 1
    mark: TextPart = ("! ", WARNING) if changed else ("+ ", GOOD) if new else "  "
    states = [spaced(document[each]) for each in _STATES if document.get(each, "open") not in _USUAL_STATES]
    state = f"({', '.join(states)}) " if states else ""
    line = text((document.id, WARNING if changed else "bold"), " ", (state, "italic"), document.title)
    return Row(line, document, text(mark), tuple(_columns(document, domain)))


def _columns(document: Document, domain: Domain) -> Iterator[Content]:
    specs = domain.kinds[document.kind].fields
    # A swap's face and notional are usually one figure.
    telling = [
        each for each in _LISTED_FIELDS if each in document.fields and (each, "notional" in specs) != ("face", True)
    ]
    for field in telling[:3]:
        bound = f"{field[:3]} " * (field in ("minimum", "maximum"))
        words = (bound + _brief(specs[field], document[field])).rjust(_WIDTHS.get(specs[field].type, 6))
        yield text((words, WARNING if field in (document.superseded or ()) else MUTED))


def _brief(spec: Field, value: Any) -> str:
    if spec.type in ("money", "balance"):
        return short_money(cents(value))
    return short_date(value) if spec.type == "moment" else spec.words(value)


def grouped(documents: Iterable[Document], book: Book, domain: Domain, changed: Iterable[str] = ()) -> list[Row]:
    """A list with a heading for each kind."""
    order, moved = list(domain.kinds), set(changed)
    rows = []
    for kind, group in groupby(sorted(documents, key=lambda each: order.index(each.kind)), lambda each: each.kind):
        rows.append(aside(domain.kinds[kind].label))
        rows += (document_row(each, book, domain, changed=each.id in moved) for each in group)
    return rows


def document_rows(document: Document, book: Book, domain: Domain, pointed: Iterable[str] = ()) -> list[Row]:
    """The whole document in clauses, with its facts in bold and the `pointed` fields picked out."""
    kind, marked = domain.kinds[document.kind], set(pointed)
    dated = f", {date_words(document.dated)}" if document.dated else ""
    rows = [said(name(document)), aside(f"{kind.label}, version {document.version}{dated}")]
    for field, (was, day) in (document.superseded or {}).items():
        change = _change(document, field, was, book, domain)
        rows.append(said((f"Changed {short_date(day)}: ", WARNING), change, mark=("! ", WARNING)))
    rows.append(BLANK)
    clauses = list(clauses_of(document, book.bank))
    for number, clause in enumerate(clauses, 1):
        rows.append(said(*_clause(clause, document, book, domain, marked), mark=(f"{number:<2} ", MUTED)))
    quoted = {match[1] for clause in clauses for match in PLACEHOLDER.finditer(clause)}
    if rest := [field for field in document.fields if field not in quoted and field not in _UNLISTED]:
        rows.append(BLANK)
    for field in rest:
        words = fact_words(document, field, document[field], book, domain)
        rows.append(said((f"{titled(field)}: ", MUTED), (words, _style(document, field, marked))))
    return rows


def _style(document: Document, field: str, pointed: set[str]) -> str:
    style = WARNING if field in (document.superseded or ()) else FACT
    return f"{style} reverse" if field in pointed else style


def _clause(clause: str, document: Document, book: Book, domain: Domain, pointed: set[str]) -> Iterator[TextPart]:
    done = 0
    for match in PLACEHOLDER.finditer(clause):
        field, value = match[1], document[match[1]]
        words = fact_words(document, field, value, book, domain) if match[2] is None else match[2 if value else 3]
        yield from (clause[done : match.start()], (words, _style(document, field, pointed)))
        done = match.end()
    yield clause[done:]


def _change(document: Document, field: str, was: Any, book: Book, domain: Domain) -> Content:
    before, now = (fact_words(document, field, each, book, domain) for each in (was, document.get(field)))
    return text(f"{spaced(field)} ", (before, "strike"), " → ", (now, "bold"))


def failed_premise(document: Document, field: str, was: Any, book: Book, domain: Domain, *, roomy: bool) -> Row:
    """Without the room for both, it is the title that is cut short and not the change."""
    change = _change(document, field, was, book, domain)
    told = text(f"{document.title}: ", change) if roomy else text(change, (f", {document.title}", MUTED))
    return Row(text((f"{document.id} ", WARNING), told), document, text(("! ", WARNING)))


def diff_rows(document: Document, book: Book, domain: Domain) -> list[Row]:
    """Each version against the one before it, newest first."""
    rows = [said(name(document)), BLANK]
    newer = document
    while older := newer.previous:
        rows.append(heading(f"Version {newer.version}, {date_words(newer.dated)}, against version {older.version}"))
        for field in dict.fromkeys((*older.fields, *newer.fields)):
            if older.get(field) != newer.get(field) and field != "then":
                for version, sign in ((older, ("- ", BAD)), (newer, ("+ ", GOOD))):
                    words = fact_words(version, field, version.get(field), book, domain)
                    rows.append(said(f"{titled(field)}: ", (words, sign[1]), mark=sign))
        rows.append(BLANK)
        newer = older
    return rows if document.previous else [*rows, aside("This is its first version.")]


def words_of(rows: Iterable[Row]) -> str:
    """The text of some rows as one string, for searching."""
    return " ".join(row.text.plain for row in rows)


def clause_on(document: Document, fields: Iterable[str], book: Book, domain: Domain) -> list[Content]:
    """The clauses that state these fields, with each picked out. A field that no clause states stands alone."""
    pointed, found = set(fields), []
    unstated = set(pointed)
    for clause in clauses_of(document, book.bank):
        if stated := unstated & {match[1] for match in PLACEHOLDER.finditer(clause)}:
            unstated -= stated
            found.append(text(*_clause(clause, document, book, domain, pointed)))
    for field in sorted(unstated & domain.kinds[document.kind].fields.keys()):
        found.append(text(f"{titled(field)}: ", (fact_words(document, field, document.get(field), book, domain), FACT)))
    return found
