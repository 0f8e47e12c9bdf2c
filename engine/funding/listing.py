"""Which documents a packet lists, and which superseded terms still matter."""

from collections.abc import Iterator, Sequence

from engine.core.book import Book
from engine.core.documents import Document
from engine.funding.kinds import KINDS


def _concluded(book: Book, document: Document) -> bool:
    """Whether it was only ever about requests, and they have all closed."""
    if document.kind == "funding_quote":
        return "request" in document.fields and book.documents[document.fields["request"]].closed
    if document.kind not in ("approval", "escalation", "memo"):
        return False
    requests = [book[each] for each in document.mentions(KINDS) if book[each].kind == "request"]
    return bool(requests) and all(request.closed for request in requests)


def _is_current(book: Book, document: Document) -> bool:
    if document.kind == "funding_quote":
        return not _concluded(book, document)
    if document.kind == "party":
        return False  # Listed when something current names it.
    if document.kind == "limit":
        return bool(book.today <= document.get("applies_until", book.today))
    if "expires" in document.fields:
        return bool(document["status"] != "taken" and book.calendar.add(document["expires"], 1) >= book.today)
    return not _concluded(book, document)


def on_desk(book: Book) -> list[Document]:
    """What is current, and all that it names, so that every relation can be decided from a packet."""
    listed = {each.id: each for each in book.live() if _is_current(book, each)}
    bills = {each["payee"] for each in book.live("obligation") if "reference" in each.fields}
    if bills:  # Earlier bills from the same payees, to tell a new one from one sent again.
        listed |= {
            each.id: each for each in book.every("obligation") if each["payee"] in bills and "reference" in each.fields
        }
    waiting = list(listed.values())
    while waiting:
        document = waiting.pop()
        names = document.mentions(KINDS)
        if document.kind == "panel":
            names += (*document.get("suppose", ()), *_bearing_on(book, document))
        for name in names:
            if name not in listed:
                listed[name] = book[name]
                waiting.append(book[name])
    return list(listed.values())


def _bearing_on(book: Book, panel: Document) -> Iterator[str]:
    """A panel can ask about a matter that has closed, which brings its papers back to the desk."""
    about = set(panel["about"])
    for each in book.live("approval", "escalation"):
        if about.intersection(each["subject"]):
            yield each.id
    if any(book[name].kind in ("obligation", "lot") for name in about):
        payees = {book[name].get("payee") for name in about}
        yield from (
            each.id for each in book.every("obligation") if each["payee"] in payees and "reference" in each.fields
        )
    if panel["ask"] == "monetisable":
        yield from (each.id for each in book.live("sale_quote", "repo_quote"))


def superseded_terms(book: Book, on_desk: Sequence[Document]) -> Iterator[Document]:
    """A request's own papers matter until it closes. Other terms matter while anything is open, or today."""
    anything_open = bool(book.live("request", "obligation"))
    for document in on_desk:
        if not document.superseded or document.closed or _concluded(book, document):
            continue
        moved_today = any(day == book.today for _, day in document.superseded.values())
        if moved_today or (anything_open and document.kind not in ("curve", "lot")):
            yield document
