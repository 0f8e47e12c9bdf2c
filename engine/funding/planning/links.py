"""Which matters each risk bears on, so that those with nothing in common can be planned apart."""

from collections.abc import Collection, Iterable

from engine.core.book import Book
from engine.core.book.draw import as_drawn
from engine.core.documents import Document
from engine.funding.documents import (
    KINDS,
    Account,
    Approval,
    Curve,
    Flow,
    FundingQuote,
    Limit,
    Memo,
    Obligation,
    OnCall,
    Party,
    Quote,
    Request,
    Risk,
)

# Stands for every debt and limit. They share the desk's cash and capital, and so are always planned together.
TREASURY = "treasury"


def linked(sets: Iterable[Collection[str]]) -> list[frozenset[str]]:
    """The sets, with any that share a name joined into one."""
    home: dict[str, frozenset[str]] = {}
    for names in sets:
        joined = frozenset(names).union(*{home[each] for each in names if each in home})
        home.update(dict.fromkeys(joined, joined))
    return sorted(set(home.values()), key=min)


def bearing_of(book: Book, risk: Risk, requests: Collection[str]) -> set[str]:
    """The risk, the open ones that it depends on, and what it could change: requests by id, and the treasury."""
    brings = risk.brings
    found = {risk.id, *(each for each in risk.parents if not book[each].closed)}
    for drawn in brings["documents"]:
        if drawn["kind"] not in (Party.kind, Memo.kind) or Memo.bars.name in drawn["fields"]:
            found |= _touched_by(book, as_drawn(drawn, KINDS), requests)
    for amendment in (each for each in brings["amendments"] if each["id"] in book):
        found |= _touched_by(book, book[amendment["id"]], requests)
    for event in brings["deals"]:
        quotes = [each for each in book.live(FundingQuote) if event["about"] in (each.id, each.lender)]
        found |= {event["about"]}.intersection(requests).union(*(_touched_by(book, each, requests) for each in quotes))
    return found


def _touched_by(book: Book, document: Document, requests: Collection[str]) -> set[str]:
    if isinstance(document, Request):
        return {document.id}
    if isinstance(document, FundingQuote):
        return {document.request} if document.request else set(requests)
    if isinstance(document, Approval) and document.action == FundingQuote.taken_with:
        return set(requests).intersection(document.subject)
    if isinstance(document, Obligation | Flow | Quote | Limit | OnCall) or (
        isinstance(document, Curve) and document.tenors
    ):
        return {TREASURY}
    if isinstance(document, Account):
        paying = (each for each in book.live(FundingQuote) if each.fee or each.form == "relending")
        return {TREASURY}.union(*(_touched_by(book, each, requests) for each in paying))
    return {TREASURY, *requests}
