"""What a repo costs, and the cheapest way to raise cash from the lots and lenders on the board."""

from collections import Counter
from collections.abc import Sequence

from engine.core.book import Book
from engine.core.values import Cents, days_between
from engine.funding.documents import Conventions, Lot, Obligation, RepoQuote
from engine.funding.finance import board, capital, market, obligations
from engine.pricing.allocation import Allocation, Infeasible, Lender, Pledge, allocate


def pledged_by_issuer(book: Book, quote: RepoQuote) -> Counter[str]:
    """The cash already raised from this lender on each issuer's paper."""
    raised: Counter[str] = Counter()
    for repo in book.live(Obligation):
        for name in repo.lots if repo.under == quote.id else ():
            raised[book[name].issuer] += board.repo_cash(book, book[name], quote) or 0
    return raised


def pledge(book: Book, lot: Lot, quote: RepoQuote) -> Pledge | None:
    """One lot with one lender, in cents, or None if it raises nothing there.

    Cash earns OIS wherever it sits, so only the interest above OIS is a cost of choosing this repo.
    """
    if not (cash := board.repo_cash(book, lot, quote)):
        return None
    start, end = board.arrival(book, quote), board.due_back(book, quote)
    days = days_between(start, end)
    interest = obligations.simple_interest(cash, quote.rate - market.rate_of(book, "ois"), days)
    held = 100 * capital.repo_line(book, quote.id, [lot], cash / 100, book[quote.lender], start, end).amount
    cost = max(0, interest) + held * float(book.only(Conventions).price_of_capital) * days / 360
    return Pledge(lot.id, lot.issuer, quote.id, cash, cost, held)


def pledges(book: Book, quotes: Sequence[RepoQuote], lots: Sequence[Lot]) -> list[Pledge]:
    return [found for quote in quotes for lot in lots if (found := pledge(book, lot, quote))]


def cheapest(
    book: Book, quotes: Sequence[RepoQuote], offered: Sequence[Pledge], need: Cents
) -> Allocation | Infeasible:
    """The solver's choice, within the capital that the bank's controls would allow."""
    lenders = [Lender(each.id, each.remaining, each.issuer_limit, pledged_by_issuer(book, each)) for each in quotes]
    return allocate(offered, lenders, need, max(0, capital.headroom(book)))
