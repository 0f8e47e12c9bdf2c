"""A risk's `then`: what it brings if it happens, and the clauses that tell the desk so in advance."""

import re
from collections.abc import Iterator

from engine.core.book import Book
from engine.core.book.draw import Consequences, delivered
from engine.core.documents import Document
from engine.core.documents.document import prose
from engine.core.documents.fields import RATE
from engine.core.values import EARLIEST, Day, date_words
from engine.funding.documents import Flow, Obligation, Quote, Request
from scenarios.files.deals import deal_event
from scenarios.files.effects import Places
from scenarios.files.reader import authored_id
from scenarios.files.references import Arrivals
from scenarios.files.risks import RiskEntry
from scenarios.files.source import FileEntry

THEN_KEYS = ("notices", "documents", "amend", "deals")
# For each kind of document that is over at a set time, the field that gives the time.
_OVER_AT = ((Obligation, Obligation.due), (Flow, Flow.settles), (Request, Request.deadline), (Quote, Quote.expires))


def read_consequences(risk: RiskEntry, desk: Arrivals, places: Places) -> Consequences:
    """Only this risk's own events may name a document that it brings, since that may never arrive."""
    then, reader, arrivals = risk.entry.table("then").only(*THEN_KEYS), desk.reader, desk.supposed()
    documents, amendments, deals = (
        [each for each in then.entries(key) if reader.applies(each)] for key in ("documents", "amend", "deals")
    )
    brought = [arrivals.arrive(each) for each in documents]
    for entry, drawn in zip(documents, brought, strict=True):
        arrivals.check_references(entry, reader.domain.kinds[drawn["kind"]], drawn["fields"])
        _refuse_if_over(entry, arrivals.book[drawn["id"]], reader.timeline.day(risk.day))
        desk.brought_by[drawn["id"]] = authored_id(risk.entry)
    places[risk.id, "amend"] = [each.place for each in amendments]
    places[risk.id, "deals"] = [each.place for each in deals]
    return Consequences(
        notices=reader.sentences(then, "notices"),
        documents=sorted(brought, key=lambda each: each["id"]),
        amendments=[arrivals.amendment(each) for each in amendments],
        deals=[deal_event(each, arrivals) for each in deals],
    )


def _refuse_if_over(entry: FileEntry, document: Document, known_on: Day) -> None:
    for kind, attribute in _OVER_AT:
        if isinstance(document, kind) and document[key := attribute.name] < known_on.opening:
            raise entry.mistake(key, f"{key}: this is before the risk is known, on {date_words(known_on)}.")


def named_by(brings: Consequences, book: Book) -> set[str]:
    """The documents on the desk that the events name."""
    after = _with_documents(book, brings)
    named = {name for each in brings["documents"] for name in after[each["id"]].mentions()}
    for each in brings["amendments"]:
        named |= {each["id"], *after[each["id"]].next_version(each["fields"], EARLIEST, amends=False).mentions()}
    return {each for each in (*named, *(event["about"] for event in brings["deals"])) if each in book}


def clauses_for(brings: Consequences, book: Book) -> list[str]:
    """Braces are dropped, because a clause would read them as quoting one of the risk's own fields."""
    return [re.sub("[{}]", "", f"If it happens, {each}") for each in _events(brings, _with_documents(book, brings))]


def _with_documents(book: Book, brings: Consequences) -> Book:
    return book.supposing(map(delivered, brings["documents"]))


def _events(brings: Consequences, book: Book) -> Iterator[str]:
    for drawn in brings["documents"]:
        yield f"{drawn['id']} ({drawn['title']}) arrives. {' '.join(prose(book[drawn['id']], book.bank, book.name_of))}"
    for amendment in brings["amendments"]:
        document = book[amendment["id"]]
        specs = document.schema.fields
        terms = [f"{name} {specs[name].words(value)}" for name, value in amendment["fields"].items()]
        yield f"{document.id} ({document.title}) changes to: {', '.join(terms) or 'no new terms'}."
    for event in brings["deals"]:
        terms = [f"a spread of {RATE.words(event['spread'])}"] if "spread" in event else []
        terms += [f"settlement on {date_words(event['settles'])}"] if "settles" in event else []
        fate = f"changes to {' and '.join(terms)}" if terms else "is cancelled"
        yield f"a financing that involves {book.name_of(event['about'])}, and has yet to land, {fate}."
