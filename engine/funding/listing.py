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
    NettingSet,
    Obligation,
    Party,
    Quote,
    RepoQuote,
    Request,
    Risk,
    SaleQuote,
    Stress,
    WholesaleQuote,
)
from engine.funding.finance import lenders

_ABOUT_REQUESTS = (FundingQuote.kind, Approval.kind, Escalation.kind, Memo.kind)
_OTHER_QUOTES = [each for each in Quote.kind_names if each != FundingQuote.kind]
_DATED = (Limit.kind, LenderLimit.kind, Closure.kind)
_CAN_LEAVE = (*_ABOUT_REQUESTS, *_DATED, *Quote.kind_names, Curve.kind, Party.kind)
_ALWAYS_CURRENT = [each for each in KINDS if each not in _CAN_LEAVE]


def _papers_in_play(book: Book) -> list[Document]:
    """Funding quotes, approvals, escalations and memos, less those that were only about requests that are over."""
    return book.remembered(_in_play, (*_ABOUT_REQUESTS, Request.kind, Risk.kind))


def _in_play(book: Book) -> list[Document]:
    """These papers pile up over a long period, so each gets one quick test."""
    # A request that is agreed keeps its papers while a risk could cancel the deal.
    kept = "agreed" if any(each.brings["deals"] for each in book.live(Risk)) else None
    over = {each.id for each in book.every(Request) if each.closed and each.status != kept}
    wanted, today = {each.id for each in book.every(Request)} - over, book.today
    found: list[Document] = [each for each in book.live(FundingQuote) if each.request not in over]
    for paper in (*book.live(Approval), *book.live(Escalation), *book.live(Memo)):
        if isinstance(paper, Memo) and paper.has(Memo.stands_until):
            found += [paper] * (today <= paper.stands_until)
        elif over.isdisjoint(names := paper.mentions()) or not wanted.isdisjoint(names):
            found.append(paper)
    return found


def _curves(book: Book) -> list[Curve]:
    """A provider's curve leaves with its last master agreement, and comes back if anything names that provider.

    A wholesale curve that has been quoted on is listed only while something names it.
    """
    masters = book.every(NettingSet)
    gone = {each.counterparty for each in masters if each.closed and each.passes_on <= book.today}
    quoted = {each.curve for each in book.every(WholesaleQuote)}
    return [each for each in book.live(Curve) if each.party not in gone and each.id not in quoted]


def _current(book: Book) -> Iterator[Document]:
    """Of the kinds that can go out of date. A party is listed only when something current names it."""
    yield from [each for each in book.live(Limit) if book.today <= each.applies_until]
    yield from (each for each in book.live(LenderLimit) if each.in_force_on(book.today))
    # Whether a stress covers a path depends on all that has happened.
    stresses, open_risks = book.live(Stress), book.live(Risk)
    if stresses and open_risks:
        yield from (each for each in book.every(Risk) if each.status == "happened")
    yield from (each for each in book.live(Closure) if book.today <= each.closed_on)
    yield from _papers_in_play(book)
    yield from _curves(book)
    yesterday = book.calendar.add(book.calendar.add(book.today, 0), -1)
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
    _add(book, listed, {each.id for each in book.live(Curve) if each.party in listed})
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
        group = book[debt.lender].group
        if debt.lender in listed or (group and any(lenders.is_named(each, group) for each in limits)):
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
    in_play = set(_papers_in_play(book))
    for document in on_desk:
        if not document.superseded or document.closed or (document.kind in _ABOUT_REQUESTS and document not in in_play):
            continue
        moved_today = any(day == book.today for _, day in document.superseded.values())
        if moved_today or (anything_open and not isinstance(document, Curve | Lot)):
            yield document
