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
    Lot,
    Obligation,
    OffsetQuote,
    ProtectionQuote,
    ReliefQuote,
    Request,
    SaleQuote,
)
from engine.funding.finance import capital, market, new_contracts, obligations, valuation

# The heading for every cost that is not a client's financing: raising cash, hedging and paying late.
TREASURY = ""
# The heading for the price of a shortfall outside the stresses. It weighs on a choice, but nobody pays it.
SHORTFALL = "shortfall"


def financing(book: Book, request: Request, quote: FundingQuote, capital_used: Cents) -> Cents:
    """The spread, the fee and the capital, whoever bears them. Trading sooner or later changes none of them.

    Funding that outlasts the loan is paid for to its own end. Funding that ends sooner must be replaced, at no less
    than the bank's own spread.
    """
    (spread, fee), years = quote.derived(_price_of), quote.years or request.years
    price = spread * years + fee
    if years < request.years:
        price += max(spread, market.level(book, "own_borrowing")) * (request.years - years)
    return rounded(quote.converted(request.amount) * price + capital_charge(book, capital_used, request.years))


def _price_of(quote: FundingQuote) -> tuple[float, float]:
    return float(quote.spread), float(quote.fee)


def capital_charge(book: Book, capital_used: Cents, years: float) -> float:
    return max(0, capital_used) * float(book.only(Conventions).price_of_capital) * years


def relief(book: Book, quote: ReliefQuote) -> Cents:
    """The fee, what the contract costs above its value, and any capital that it uses over its term."""
    above_value = 0 if isinstance(quote, CollateralQuote) else valuation.cost_above_value(book, quote)
    used = capital.requirement(new_contracts.with_relief(book, quote, restated=False)) - capital.requirement(book)
    return max(0, quote.fee + above_value) + rounded(capital_charge(book, used, _term_of(book, quote)))


def _term_of(book: Book, quote: ReliefQuote) -> float:
    if isinstance(quote, ProtectionQuote):
        return quote.years
    if isinstance(quote, OffsetQuote):
        return market.years_to(book, book[quote.swap].end)
    assert isinstance(quote, CollateralQuote)
    swaps = market.swaps_in(book, market.surviving_set(book, quote.netting_set).id)
    return max((market.years_to(book, each.end) for each in swaps), default=0.0)


def sale(book: Book, bid: SaleQuote, face: Cents) -> Cents:
    return sum(sale_at(book, book[bid.lot].part(size), price) for size, price in bid.steps(face))


def sale_at(book: Book, lot: Lot, price: Fraction) -> Cents:
    """The loss against the lot's mark, and the price of the capital that realising a loss not yet booked uses up.

    Held to maturity, that loss would unwind evenly, so the capital is charged for half of the years that are left.
    """
    worth, raised = market.market_value(book, lot), market.at_price(lot.face, price)
    unbooked = lot.carrying - max(worth, raised) if lot.recognised else 0
    years = market.years_to(book, lot.maturity) / 2 if lot.maturity else 1.0
    return max(0, worth - raised) + rounded(capital_charge(book, unbooked, years))


def interest(book: Book, debt: Obligation, principal: Cents, start: Day, end: Day) -> Cents:
    rate = market.own_borrowing_rate(book) if debt.rate is None else debt.rate
    return over_ois(book, principal, rate, start, end)


def over_ois(book: Book, amount: Cents, rate: Fraction, start: Day, end: Day) -> Cents:
    days = max(0, days_between(start, end))
    return max(0, obligations.simple_interest(amount, rate - market.rate_of(book, "ois"), days)) if days else 0
