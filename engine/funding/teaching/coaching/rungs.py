"""The lower rungs of a hint: which matter needs the desk, and which documents settle it."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.documents import Document
from engine.core.values import date_words
from engine.funding import authority
from engine.funding.actions.action import DeskAction
from engine.funding.authority import Proposal
from engine.funding.documents import (
    Approval,
    Escalation,
    FundingQuote,
    Limit,
    Obligation,
    Quote,
    ReliefQuote,
    Request,
    Risk,
    SaleQuote,
    ShortTermLine,
    Stress,
    WholesaleQuote,
)
from engine.funding.finance import board, cash, lenders, limits, obligations
from engine.funding.teaching.coaching.deciding import letters_on

# On a busy morning, the later matters are listed without their papers.
_MOST_IN_FULL = 2
_ON_RISK = ("headroom", "exposure", "wrong_way_collateral")


class Reading(NamedTuple):
    document: Document
    why: str


def matters_behind(book: Book, move: Sequence[Action], risks: Sequence[Risk]) -> list[Document]:
    """The `risks` that decide a move, and the matter that each of its actions serves, the most urgent first.

    For a hold with no such risk it is the matter due next, so that this rung does not give the move away.
    """
    actions = [each for each in move if isinstance(each, DeskAction)]
    served = [matter for each in actions for matter in _served(book, each, for_a_risk=bool(risks))]
    if not (served or risks):
        served = sorted((*book.live(Request), *obligations.owed(book)), key=_due)[:1]
    return [*risks, *sorted(dict.fromkeys(served), key=_due)]


def _due(matter: Document) -> str:
    if isinstance(matter, Request | Obligation):
        return matter.deadline if isinstance(matter, Request) else matter.due
    return matter.applies_from if isinstance(matter, Limit) else matter.get("known_on", "")


def _served(book: Book, action: DeskAction, *, for_a_risk: bool) -> list[Document]:
    named = _named(book, [action])
    if own := [each for each in named if isinstance(each, Request | Obligation)]:
        return list(own)
    wanted = [book[each.request] for each in named if isinstance(each, FundingQuote) and each.request]
    wanted += (
        each
        for paper in named
        if isinstance(paper, Approval)
        for each in book.live(Request)
        if each.id in paper.subject
    )
    if wanted or any(isinstance(each, FundingQuote) for each in named):
        return [*wanted] or [*sorted(book.live(Request), key=_due)[:1]]
    current = (each for each in book.live(Limit) if book.today <= each.applies_until)
    bounds = sorted(current, key=lambda each: each.room(limits.limit_value(book, each)))
    on_risk = [each for each in bounds if each.measure in _ON_RISK]
    if any(isinstance(each, ReliefQuote) or each.kind in ("netting_set", "collateral_agreement") for each in named):
        return [*on_risk, *(each for each in named if not isinstance(each, Quote))][:1]
    unmet = [each for each in bounds if limits.excess(book, each)]
    sold_for = [each for each in unmet if each in on_risk and any(isinstance(paper, SaleQuote) for paper in named)]
    pressing: list[Document] = [*sold_for, *_first_unfunded(book), *(each for each in unmet if each not in on_risk)]
    # With nothing pressing, it is for a risk that lies ahead or to keep a limit on liquidity.
    ahead: list[Document] = [*sorted(book.live(Risk), key=lambda each: each.known_on)]
    return (pressing or ([] if for_a_risk else ahead + [each for each in bounds if each not in on_risk]))[:1]


def _first_unfunded(book: Book) -> list[Obligation]:
    """The first bill that the cash in hand and on its way would not cover."""
    bills = obligations.owed(book)
    totals = accumulate(each.amount for each in bills)
    return [bill for bill, total in zip(bills, totals, strict=True) if total > cash.usable_cash(book, bill.due)][:1]


def reading_for(book: Book, move: Sequence[Action], matters: Sequence[Document]) -> list[Reading]:
    """Each matter, then its papers. A quote comes with its rivals, so that the choice is still the learner's."""
    named, found = _named(book, move), dict[Document, str]()
    kinds = {each.kind for each in named if isinstance(each, Quote) and not isinstance(each, FundingQuote)}
    rivals = [each for each in book.live_named(*kinds) if isinstance(each, Quote) and each.expires >= book.clock]
    papers = [
        *(each for matter in matters[:_MOST_IN_FULL] for each in _papers_of(book, matter)),
        *(next(_papers_of(book, matter)) for matter in matters[_MOST_IN_FULL:]),
        *(Reading(each, "One way to do it: compare its cost and its timing.") for each in sorted(rivals, key=_id)),
        *(Reading(each, "Check what it can be used for.") for each in named if not isinstance(each, Quote)),
    ]
    for document, why in papers:
        found.setdefault(document, why)
    return [Reading(*each) for each in found.items()]


def _papers_of(book: Book, matter: Document) -> Iterator[Reading]:
    if isinstance(matter, Request):
        yield Reading(matter, "Its amount, deadline, forms and price limit.")
        for quote in board.routes(book, matter):
            yield from _papers_on_route(book, matter, quote)
    elif isinstance(matter, Obligation):
        yield Reading(matter, f"It is due on {date_words(matter.due)}.")
        yield from (Reading(each, "A bill from the same payee.") for each in obligations.same_debt(book, matter))
        if matter in _first_unfunded(book):
            yield from (Reading(each, "The cash in hand.") for each in cash.paying_accounts(book, book.today))
            yield from (
                Reading(each, "It lands in time.") for each in cash.flows_due_by(book, matter.due) if each.account
            )
    elif isinstance(matter, Risk):
        yield Reading(matter, "Its odds, and what it would bring.")
        yield from (Reading(each, "You must survive it.") for each in book.live(Stress) if matter.id in each.risks)
        changed = (book[each["id"]] for each in matter.brings["amendments"] if each["id"] in book)
        yield from (Reading(each, f"{matter.id} would change it.") for each in changed)
        # The lines are listed whether or not the move uses one, since a risk is weighed against their prices.
        lines = (*book.live(ShortTermLine), *book.live(WholesaleQuote))
        yield from (Reading(each, "Weigh its price against the odds.") for each in lines)
    else:
        yield Reading(matter, "What it requires, and by when.")


def _papers_on_route(book: Book, request: Request, quote: FundingQuote) -> Iterator[Reading]:
    yield Reading(quote, "A route: hold it against those terms.")
    for rule in authority.rules_catching(book, Proposal.of(book, quote, request)):
        yield Reading(rule, f"Who must approve {quote.id}, and how soon.")
    yield from (Reading(each, f"Does it still bar {quote.id}?") for each in authority.instructions_on(book, quote))
    deal = {request.id, quote.id}
    yield from (Reading(each, "When its answer is due.") for each in book.live(Escalation) if deal == {*each.subject})
    yield from (Reading(each, f"Does it cover {quote.id}?") for each in book.live(Approval) if quote.id in each.subject)
    yield from (Reading(each, f"It will change {each.subject}.") for each in letters_on(book, quote))
    yield from (Reading(each, f"It can delay {quote.id}.") for each in board.closures(book, quote))
    yield from (Reading(each, f"It bounds the lender of {quote.id}.") for each in lenders.limits_on(book, quote))


def _id(document: Document) -> str:
    return document.id


def _named(book: Book, move: Sequence[Action]) -> list[Document]:
    return list(dict.fromkeys(book[name] for action in move for name in action.subject_ids() if name in book))
