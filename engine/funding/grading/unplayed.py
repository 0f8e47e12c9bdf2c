"""The worst that could have come of what a desk did not do. It is charged, so that stopping or cheating never pays."""

from collections.abc import Collection
from fractions import Fraction

from engine.core.book import Book
from engine.core.book.draw import drawn_documents
from engine.core.grading.checks import Unplayed
from engine.core.values import Cents, rounded
from engine.funding.actions import costs
from engine.funding.documents import FundingQuote, Obligation, Request
from engine.funding.finance import obligations
from engine.funding.grading.idling import Idling
from engine.funding.grading.lapses import PAST_CURING
from engine.funding.grading.matters import as_they_stand
from engine.funding.grading.run_cost import RunCost
from engine.funding.grading.verdicts import Hindsight


def rest_of_the_run(past: Hindsight, cost: RunCost, counted: Collection[str]) -> Unplayed | None:
    """None if the run was played out, or was stopped through no fault of its own. `counted` has its matters."""
    if past.reached == len(past.dates) or past.is_blameless_stop:
        return None
    every = (each for each in as_they_stand(past.draw, past.book) if isinstance(each, Request))
    unanswered = (each for each in every if not each.closed and past.was_met(each.id) is not False)
    waste = sum(most_it_could_cost(past, each) for each in unanswered)
    if past.cutoff:
        return Unplayed(cost.with_more_waste(waste).thrift)
    idle = Idling.between(past.draw, past.book, len(past.dates))
    waste += rounded(idle.shortfall * cost.mandate.shortfall_price) + _interest_run_up(idle.book, past.book)
    # Repaying a drawing early saves interest, which the plan counts on and an idle desk would forgo.
    waste += max(0, -past.desk.left.get(costs.TREASURY, 0))
    missed = len(idle.lapses.keys() - set(counted)) + any(each.drawn for each in idle.book.live(Obligation))
    return Unplayed(cost.with_more_waste(waste).thrift, missed, PAST_CURING * idle.lapses.total(), idle.stopped)


def _interest_run_up(end: Book, start: Book) -> Cents:
    until = end.calendar.add(end.today, 1)
    overdue = obligations.overdue(end)
    return sum(costs.interest(end, each, each.principal, max(start.today, each.due.day), until) for each in overdue)


def most_it_could_cost(past: Hindsight, request: Request) -> Cents:
    """No valid route is past the client's price limit. One per cent a year is added for its capital."""
    quotes = (each for each in drawn_documents(past.draw, FundingQuote) if each.currency == request.currency)
    routes = [(each.converted(request.amount), each.years or 0) for each in quotes if each.is_open_to(request)]
    price = request.price_limit + Fraction(1, 100)
    return max((rounded(principal * price * max(years, request.years)) for principal, years in routes), default=0)
