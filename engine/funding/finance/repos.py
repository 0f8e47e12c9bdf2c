"""What a repo raises, and what it costs."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from engine.core.book import Book
from engine.core.values import Cents, days_between
from engine.funding.documents import Conventions, Lot, Obligation, RepoQuote
from engine.funding.finance import board, buffer, capital, market, obligations


class Pledge(NamedTuple):
    """One lot with one lender. Amounts are in cents, and the costs are not yet rounded."""

    cash: Cents
    days: int
    over_ois: Fraction
    # Interest over OIS, and the capital that the repo uses with the price of that.
    interest: Cents
    capital: float
    capital_cost: float

    @property
    def cost(self) -> float:
        return self.interest + self.capital_cost


def pledged_by_issuer(book: Book, quote: RepoQuote) -> Counter[str]:
    """The cash already raised from this lender on each issuer's paper."""
    raised: Counter[str] = Counter()
    for repo in book.live(Obligation):
        for lot in buffer.pledged_for(book, repo) if repo.under == quote.id else ():
            raised[lot.issuer] += board.repo_cash(book, lot, quote) or 0
    return raised


def pledge(book: Book, lot: Lot, quote: RepoQuote) -> Pledge | None:
    """None if the lot raises nothing with this lender.

    Cash earns OIS wherever it sits, so only the interest above OIS is a cost of choosing this repo.
    """
    if not (cash := board.repo_cash(book, lot, quote)):
        return None
    start, end = board.arrival(book, quote).day, board.due_back(book, quote)
    days, over_ois = days_between(start, end), quote.rate - market.rate_of(book, "ois")
    interest = obligations.simple_interest(cash, over_ois, days)
    held = 100 * capital.repo_line(book, quote.id, [lot], cash / 100, book[quote.lender], start, end).amount
    return Pledge(
        cash, days, over_ois, max(0, interest), held, held * float(book.only(Conventions).price_of_capital) * days / 360
    )
