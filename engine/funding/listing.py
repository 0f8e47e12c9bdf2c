"""Which documents a packet lists, and which superseded terms still matter."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import cast

from engine.core.book import Book
from engine.core.book.panels import Panel
from engine.core.documents import Document
from engine.funding.documents import (
    KINDS,
    Approval,
    Closure,
    Curve,
    Debt,
    Escalation,
    FundingQuote,
    LenderLimit,
    Limit,
    Lot,
    Memo,
    Obligation,
    Party,
    Quote,
    RepoQuote,
    Request,
    Risk,
    SaleQuote,
    Stress,
)
from engine.funding.finance import lenders

_ABOUT_REQUESTS = (FundingQuote.kind, Approval.kind, Escalation.kind, Memo.kind)
_OTHER_QUOTES = [each for each in Quote.kind_names if each != FundingQuote.kind]
_DATED = (Limit.kind, LenderLimit.kind, Closure.kind)
_ALWAYS_CURRENT = [each for each in KINDS if each not in (*_ABOUT_REQUESTS, *_DATED, *Quote.kind_names, Party.kind)]


def _is_over(book: Book, request: Request) -> bool:
    """One that is agreed keeps its papers while a risk could cancel the deal."""
    return request.closed and not (request.status == "agreed" and _deals_are_at_risk(book))


def _deals_are_at_risk(book: Book) -> bool:
    return any(each.brings["deals"] for each in book.live(Risk))


def _concluded(book: Book, document: Document) -> bool:
    """Whether the document was only ever about requests that have all closed."""
    if isinstance(document, FundingQuote):
        return document.request is not None and _is_over(book, book[document.request])
    if not isinstance(document, Approval | Escalation | Memo):
        return False
    if isinstance(document, Memo) and document.has(Memo.stands_until):
        return document.stands_until < book.today
    requests = [each for name in document.mentions() if isinstance(each := book[name], Request)]
    return bool(requests) and all(_is_over(book, request) for request in requests)


def _current(book: Book) -> Iterator[Document]:
    """Of the kinds that can go out of date. A party is listed only when something current names it."""
    yield from [each for each in book.live(Limit) if book.today <= each.applies_until]
    yield from (each for each in book.live(LenderLimit) if each.in_force_on(book.today))
    if book.live_named(Stress.kind) and book.live(
        Risk
    ):  # Whether a stress covers a path depends on all that has happened.
        yield from (each for each in book.every(Risk) if each.status == "happened")
    yield from (each for each in book.live(Closure) if book.today <= each.closed_on)
    # Quotes and memos pile up over a long period, so each gets one quick test.
    agreed = [each for each in book.every(Request) if each.status == "agreed"] if _deals_are_at_risk(book) else []
    today, wanted = book.today, {None, *(each.id for each in (*book.live(Request), *agreed))}
    yield from [each for each in book.live(FundingQuote) if each.request in wanted]
    memos = [each for each in book.live(Memo) if each.stands_until >= today]
    clients = {each.id for each in book.every(Request)}
    for paper in (*book.live(Approval), *book.live(Escalation), *memos):
        names = paper.mentions()
        if not wanted.isdisjoint(names) or clients.isdisjoint(names) or Memo.stands_until.name in paper.fields:
            yield paper
    yesterday = book.calendar.add(book.calendar.add(today, 0), -1)
    others = cast("list[Quote]", book.live_named(*_OTHER_QUOTES))
    yield from [each for each in others if each.expires.day >= yesterday and each.status != "taken"]


def on_desk(book: Book) -> Sequence[Document]:
    """What is current, and all that it names, so that every relation can be decided from a packet."""
    return book.remembered(_on_desk, KINDS)


def _on_desk(book: Book) -> Sequence[Document]:
    listed: dict[str, Document] = {each.id: each for each in (*book.live_named(*_ALWAYS_CURRENT), *_current(book))}
    listed |= {
        each.id: each for each in _earlier_bills(book, (each for each in book.live(Obligation) if each.billed_for))
    }
    names = set[str]().union(*map(Document.mentions, listed.values()))
    for panel in book.live(Panel):
        names.update(panel.suppose or (), (each.id for each in _bearing_on(book, panel)))
    _add(book, listed, names)
    _add(book, listed, {each.id for each in _counted_debts(book, listed)})
    return list(listed.values())


def _add(book: Book, listed: dict[str, Document], names: set[str]) -> None:
    """List these documents, and all that they name in turn."""
    while new := [book[name] for name in sorted(names - listed.keys())]:
        listed |= {each.id: each for each in new}
        names = set[str]().union(*map(Document.mentions, new))


def _counted_debts(book: Book, listed: Container[str]) -> Iterator[Debt]:
    """Debts that have passed on and count toward a lender limit, or would if a lender on the desk changed group."""
    limits = [each for each in book.live(LenderLimit) if each.in_force_on(book.today)]
    risks = book.live(Risk)  # One of them may bring a limit.
    for debt in lenders.passed_on(book) if limits or risks else ():
        if debt.lender in listed or any(lenders.is_named(each, book[debt.lender].group) for each in limits):
            yield debt


def _earlier_bills(book: Book, bills: Iterable[Obligation]) -> list[Obligation]:
    """Every bill from the same payees, so that a new one can be told from one that was sent again."""
    payees = {each.payee for each in bills}
    return [each for each in book.every(Obligation) if each.payee in payees and each.billed_for] if payees else []


def _bearing_on(book: Book, panel: Panel) -> Iterator[Document]:
    """A question can be about a matter that has closed, which brings its papers back to the desk."""
    about = set(panel.about)
    yield from (each for each in book.live(Approval) if about.intersection(each.subject))
    yield from (each for each in book.live(Escalation) if about.intersection(each.subject))
    yield from _earlier_bills(book, (each for name in about if isinstance(each := book[name], Obligation)))
    if panel.ask == "monetisable":
        yield from (*book.live(SaleQuote), *book.live(RepoQuote))


def superseded_terms(book: Book, on_desk: Sequence[Document]) -> Iterator[Document]:
    """A request's own papers matter until it closes. Other terms matter on the day, and while anything is open."""
    anything_open = bool(book.live(Request) or book.live(Obligation))
    for document in on_desk:
        if not document.superseded or document.closed or _concluded(book, document):
            continue
        moved_today = any(day == book.today for _, day in document.superseded.values())
        if moved_today or (anything_open and not isinstance(document, Curve | Lot)):
            yield document
