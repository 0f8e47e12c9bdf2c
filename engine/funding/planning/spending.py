"""What one day's move cost, and what a lender's later news adds to that."""

from collections import Counter
from collections.abc import Sequence

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.book.draw import Script
from engine.core.values import Cents, Day
from engine.funding.actions import costs
from engine.funding.actions.action import DeskAction
from engine.funding.day import booked_deals
from engine.funding.day.booked_deals import DealNews
from engine.funding.documents import FundingQuote, Request
from engine.funding.finance import obligations
from engine.funding.planning.outlook import Outlook
from engine.funding.relations.resources import capital_needed


def spent_on(outlook: Outlook, book: Book, actions: Sequence[Action], tonight: Book) -> Counter[str]:
    """By the request that each action serves. `book` is that morning's, and `tonight` what the actions left."""
    spent: Counter[str] = Counter()
    for action in (each for each in actions if isinstance(each, DeskAction)):
        spent[action.cost_heading(book)] += action.cost(book)
    for debt in obligations.overdue(tonight):
        since = max(book.today, debt.due.day)
        spent[costs.TREASURY] += costs.interest(book, debt, debt.principal, since, outlook.tomorrow)
    return spent


def repricing(book: Book, script: Script, *, cancellations: bool) -> Counter[str]:
    """By request, what a morning's deal events add to the cost of what is booked. A cancelled deal costs nothing."""
    added: Counter[str] = Counter()
    for event in DealNews.of(script):
        for flow in booked_deals.in_flight(book, Day(script["date"])):
            request, quote = booked_deals.request_behind(book, flow), booked_deals.quote_behind(book, flow)
            if not event.names(request, quote):
                continue
            if not event.why_it_falls_away(request, quote):
                added[request.id] += dearer_by(book, event, request, quote)
            elif cancellations:
                added[request.id] = -costs.financing(book, request, quote, capital_needed(book, request, quote))
    return added


def dearer_by(book: Book, event: DealNews, request: Request, quote: FundingQuote) -> Cents:
    amended = event.repriced(quote) if event.spread else quote
    return costs.financing(book, request, amended, 0) - costs.financing(book, request, quote, 0)
