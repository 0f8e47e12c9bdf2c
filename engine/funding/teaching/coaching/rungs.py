"""The lower rungs of a hint: which matter needs the desk, and which documents settle it."""

from collections.abc import Sequence

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.documents import Document
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.documents import (
    Approval,
    Escalation,
    Limit,
    Obligation,
    Quote,
    ReliefQuote,
    Request,
    Risk,
    ShortTermLine,
    Stress,
)
from engine.funding.finance import board, cash, lenders, limits
from engine.funding.teaching.coaching.deciding import deciding, letters_on


def matters_behind(book: Book, move: Sequence[Action], risks: Sequence[Risk]) -> list[Document]:
    """The `risks` that decide a move, and the matters that it serves.

    For a hold with no such risk it is the matter due next, so that this rung does not give the move away.
    """
    named = _named(book, move)
    if own := [*risks, *(each for each in named if isinstance(each, Request | Obligation))]:
        return list(own)
    bounds = sorted(book.live(Limit), key=lambda each: each.room(limits.limit_value(book, each)))
    dated = [(each.deadline, each.id) for each in book.live(Request)] + [
        (each.due, each.id) for each in book.live(Obligation)
    ]
    soonest = [book[name] for _, name in sorted(dated)[:1]]
    if not named:
        return soonest
    breached = [each for each in bounds if limits.excess(book, each)]
    on_risk = [each for each in bounds if each.measure != "usable_cash"]
    found: list[Document] = [*breached, *soonest, *bounds]
    if any(isinstance(each, ReliefQuote) or each.kind in ("netting_set", "collateral_agreement") for each in named):
        found = [*on_risk, *(each for each in named if not isinstance(each, Quote))]
    return found[:1]


def reading_for(book: Book, move: Sequence[Action], matters: Sequence[Document]) -> list[Document]:
    """The matters, then their papers. A quote comes with its rivals, so that the choice is still the learner's."""
    named = _named(book, move)
    found = [*named, *(book[source] for point in deciding(book, (), move) for source, _ in point.facts)]
    for matter in matters:
        if isinstance(matter, Request):
            routes = board.routes(book, matter)
            found += routes
            for quote in routes:
                found += [*letters_on(book, quote), *board.closures(book, quote), *lenders.limits_on(book, quote)]
            found += (
                rule for each in routes for rule in authority.rules_catching(book, Proposal.of(book, each, matter))
            )
            found += (each for each in book.live(Escalation) if matter.id in each.subject)
            found += (each for each in book.live(Approval) if matter.id in each.subject)
        elif isinstance(matter, Obligation):
            found += [*cash.paying_accounts(book, book.today), *cash.flows_due_by(book, matter.due)]
        elif isinstance(matter, Risk):
            # The lines are listed whether or not the move uses one, since a risk is weighed against their prices.
            found += [*(each for each in book.live(Stress) if matter.id in each.risks), *book.live(ShortTermLine)]
            found += (book[each["id"]] for each in matter.brings["amendments"] if each["id"] in book)
    kinds = {each.kind for each in named if isinstance(each, Quote) and each.kind != "funding_quote"}
    found += book.live_named(*kinds)
    return list(dict.fromkeys([*matters, *sorted(found, key=lambda each: each.id)]))


def _named(book: Book, move: Sequence[Action]) -> list[Document]:
    return list(dict.fromkeys(book[name] for action in move for name in action.subject_ids() if name in book))
