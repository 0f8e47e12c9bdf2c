"""What a desk did, or tried to do, about routes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.grading.checks import Check, FailureMode
from engine.core.log.played_day import PlayedDay
from engine.core.values import Cents, Json
from engine.funding import authority
from engine.funding.actions.action import DeskAction
from engine.funding.actions.referrals import Decline, Enquire, Escalate
from engine.funding.authority import Proposal
from engine.funding.documents import Approval, Quote, Request
from engine.funding.grading.judgement import OWN, Guard
from engine.funding.planning.prospects import NEGLIGIBLE

# A request or `OWN`, and a quote.
Route = tuple[str, str]
_NO_TRADES = (Decline, Enquire, Escalate)
# Cash that is within this share of the planner's is the same amount, rounded.
_ROUNDING = 0.01


class Deeds(NamedTuple):
    """What the desk did about routes on one day."""

    taken: frozenset[Route]
    asked: frozenset[Route]
    declined: frozenset[str]

    @classmethod
    def of(cls, day: PlayedDay) -> "Deeds":
        book, taken, asked, declined = day.opening, set[Route](), set[Route](), set[str]()
        for action in day.actions:
            if not isinstance(action, Decline):
                (asked if isinstance(action, Escalate | Enquire) else taken).update(
                    routes_named(book, action.subject_ids())
                )
            elif request := action.whole_request(book):
                declined.add(request.id)
        return cls(frozenset(taken), frozenset(asked), frozenset(declined))


def routes_named(book: Book, names: Iterable[str]) -> list[Route]:
    papers = [book[each] for each in names if each in book]
    papers += [book[name] for each in papers if isinstance(each, Approval) for name in each.subject]
    request = next((each.id for each in papers if isinstance(each, Request)), None)
    return [(request or each.get("request") or OWN, each.id) for each in papers if isinstance(each, Quote)]


def routes_in(book: Book, move: Iterable[Json]) -> set[Route]:
    """Those that a stored move takes or asks about."""
    named = (
        [action[key].partition("@")[0] for key in ("request", "quote", "approval") if key in action] for action in move
    )
    return {route for names in named for route in routes_named(book, names)}


def label_the_hopeless(book: Book, checks: Iterable[Check]) -> None:
    """Where authority is ruled out or has been refused, nothing was unresolved, so trying to trade is only a slip."""
    for check in (
        each
        for each in checks
        if each.cause == "no_authority" and each.failure_mode is FailureMode.UNKNOWN_AS_PERMISSION
    ):
        for heading, name in routes_named(book, check.subject):
            quote, request = book[name], book.documents.get(heading)
            assert isinstance(quote, Quote)
            deal = Proposal.of(book, quote, request if isinstance(request, Request) else None)
            unmet = authority.rules_unmet(book, deal)
            if authority.in_scope(book, deal).fails or any(authority.is_hopeless(book, each, deal) for each in unmet):
                check.failure_mode, check.is_unresolved = FailureMode.SLIP, False


def guard_against(book: Book, played: Sequence[Action], best: Sequence[Action], spent_more: Cents) -> Guard | None:
    """Whether a move bought more or less cover than the best. The same cash from a dearer lender is no more cover."""
    if abs(spent_more) < NEGLIGIBLE:
        return None
    if spent_more < 0:
        return "less"
    (kept, quotes), (needed, best_quotes) = _cash_and_quotes(book, played), _cash_and_quotes(book, best)
    # Paying more on the planner's own quotes buys a longer term. With none of its own, any trade is cover.
    is_longer_or_extra = bool(quotes) and (quotes <= best_quotes or not best_quotes)
    return "more" if kept - needed > _ROUNDING * abs(needed) or is_longer_or_extra else None


def _cash_and_quotes(book: Book, actions: Sequence[Action]) -> tuple[Cents, set[str]]:
    """What a move adds to the desk's own cash, after what it repays, and the quotes that it trades on for that."""
    trades = (each for each in actions if isinstance(each, DeskAction) and not isinstance(each, _NO_TRADES))
    own = [each for each in trades if each.cost_heading(book) == OWN]
    quotes = {quote for each in own for _, quote in routes_named(book, each.subject_ids())}
    return sum(leg.move.amount for each in own for leg in each.cash(book)), quotes
