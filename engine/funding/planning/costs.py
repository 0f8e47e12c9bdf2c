"""What the desk's choices cost over their whole term. The opening book costs nothing, and no trade costs less than nil.

Cash earns OIS wherever it sits, so only what is paid over OIS is a cost.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.values import Cents, Day, cents, days_between, rounded
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility, SellAsset
from engine.funding.actions.payments import Discharge
from engine.funding.actions.relief import TakeQuote
from engine.funding.documents import (
    CollateralQuote,
    Conventions,
    FundingQuote,
    Lot,
    Obligation,
    ReliefQuote,
    Request,
    SaleQuote,
)
from engine.funding.finance import board, capital, market, new_contracts, obligations, repos, valuation
from engine.funding.planning.outlook import Outlook
from engine.funding.relations.resources import capital_needed

# The heading for every cost that is not a client's financing: raising cash, hedging and paying late.
TREASURY = ""


def cost(outlook: Outlook, book: Book, actions: Sequence[Action], tonight: Book) -> Counter[str]:
    """One day's choices, by the request that each serves. `book` is that morning's, and `tonight` what they left."""
    spent: Counter[str] = Counter()
    for action in actions:
        if isinstance(action, ExecuteFinancing):
            request, quote = book[action.request], book[action.quote]
            share = Fraction(action.size(request), request.amount or 1)
            whole = financing(request, quote, capital_charge(outlook, capital_needed(book, request, quote)))
            spent[request.id] += rounded(whole * share)
        else:
            spent[TREASURY] += _treasury(outlook, book, action, tonight)
    for debt in obligations.overdue(tonight):
        spent[TREASURY] += interest(book, debt, debt.principal, max(book.today, debt.due.day), outlook.tomorrow)
    return spent


def _treasury(outlook: Outlook, book: Book, action: Action, tonight: Book) -> Cents:
    if isinstance(action, DrawFacility):
        line = book[action.quote]
        return over_ois(
            book, cents(action.amount), line.rate, board.arrival(book, line).day, board.due_back(book, line)
        )
    if isinstance(action, AllocateRepo):
        lots = [lot for name in action.lots if isinstance(lot := book[name], Lot)]
        return rounded(sum(each.cost for lot in lots if (each := repos.pledge(book, lot, book[action.quote]))))
    if isinstance(action, SellAsset):
        return sale(book, book[action.quote])
    if isinstance(action, TakeQuote):
        return relief(outlook, book, book[action.quote])
    if isinstance(action, Discharge) and action.obligation in book and (debt := book[action.obligation]).drawn:
        # A borrowing was charged for its whole term when it was taken, so repaying early gives the rest back.
        left = tonight[debt.id]
        return -interest(book, debt, debt.principal - (0 if left.closed else left.principal), book.today, debt.due.day)
    return 0


def financing(request: Request, quote: FundingQuote, charge_for_capital: float) -> Cents:
    """The spread over the loan's term and the fee, whoever bears them. Trading sooner or later changes neither."""
    spread, fee = quote.derived(_price_of)
    return rounded(quote.in_usd(request.amount) * (spread * request.years + fee) + charge_for_capital)


def _price_of(quote: FundingQuote) -> tuple[float, float]:
    return float(quote.spread), float(quote.fee)


def capital_charge(outlook: Outlook, capital_used: Cents) -> float:
    """For a trade that outlasts the period."""
    return max(0, capital_used) * float(outlook.book.only(Conventions).price_of_capital) * outlook.period_years


def relief(outlook: Outlook, book: Book, quote: ReliefQuote) -> Cents:
    above_value = 0 if isinstance(quote, CollateralQuote) else valuation.cost_above_value(book, quote)
    used = capital.requirement(new_contracts.with_relief(book, quote, restated=False)) - capital.requirement(book)
    return max(0, quote.fee + above_value) + rounded(capital_charge(outlook, used))


def sale(book: Book, bid: SaleQuote) -> Cents:
    """The loss against the lot's mark."""
    lot = book[bid.lot]
    return max(0, market.market_value(book, lot) - board.sale_cash(lot, bid))


def interest(book: Book, debt: Obligation, principal: Cents, start: Day, end: Day) -> Cents:
    rate = market.own_borrowing_rate(book) if debt.rate is None else debt.rate
    return over_ois(book, principal, rate, start, end)


def over_ois(book: Book, amount: Cents, rate: Fraction, start: Day, end: Day) -> Cents:
    days = max(0, days_between(start, end))
    return max(0, obligations.simple_interest(amount, rate - market.rate_of(book, "ois"), days)) if days else 0
