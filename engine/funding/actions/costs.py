"""What the desk's choices cost over their whole term. The opening book costs nothing, and no trade costs less than nil.

Cash earns OIS wherever it sits, so only what is paid over OIS is a cost.
"""

from fractions import Fraction

from engine.core.book import Book
from engine.core.values import Cents, Day, days_between, rounded
from engine.funding.documents import (
    CollateralQuote,
    Conventions,
    FundingQuote,
    Obligation,
    ReliefQuote,
    Request,
    SaleQuote,
)
from engine.funding.finance import board, capital, market, new_contracts, obligations, valuation

# The heading for every cost that is not a client's financing: raising cash, hedging and paying late.
TREASURY = ""


def financing(request: Request, quote: FundingQuote, charge_for_capital: float) -> Cents:
    """The spread over the loan's term and the fee, whoever bears them. Trading sooner or later changes neither."""
    spread, fee = quote.derived(_price_of)
    return rounded(quote.in_usd(request.amount) * (spread * request.years + fee) + charge_for_capital)


def _price_of(quote: FundingQuote) -> tuple[float, float]:
    return float(quote.spread), float(quote.fee)


def capital_charge(book: Book, capital_used: Cents, years: float) -> float:
    return max(0, capital_used) * float(book.only(Conventions).price_of_capital) * years


def relief(book: Book, quote: ReliefQuote, period_years: float) -> Cents:
    above_value = 0 if isinstance(quote, CollateralQuote) else valuation.cost_above_value(book, quote)
    used = capital.requirement(new_contracts.with_relief(book, quote, restated=False)) - capital.requirement(book)
    return max(0, quote.fee + above_value) + rounded(capital_charge(book, used, period_years))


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
