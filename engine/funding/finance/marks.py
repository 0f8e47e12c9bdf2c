"""The marks that are posted to equity."""

from engine.core.book import Book
from engine.core.documents import Effect
from engine.core.values import Cents, rounded
from engine.funding.documents import Protection, Swap
from engine.funding.finance import ledger, market, protection, reserves


def locked_spread(book: Book) -> Cents:
    """The net value of every swap's locked spread."""
    return rounded(100 * sum(market.funding_value(book, swap) for swap in book.live(Swap)))


def price_mark(book: Book, swap: Swap) -> Cents:
    """The price return that no other account has taken to equity.

    A note that stays on the balance sheet is carried at cost, and its settled returns have gone to its financing, so
    they stay in the mark. So does any loss from selling it for less than it is carried at.
    """
    unfixed = rounded(100 * market.price_return(book, swap))
    if swap.financing is None:
        return unfixed
    return unfixed + swap.financing - max(swap.notional, book[swap.lot].carrying)


def total(book: Book) -> Cents:
    """A locked spread is earned as carry over the years, so it is posted only while it is a net liability."""
    prices = sum(price_mark(book, swap) for swap in book.live(Swap))
    covers = sum(rounded(100 * protection.mark(book, each).value) for each in book.live(Protection))
    return prices + covers + min(0, locked_spread(book))


def unposted_gain(book: Book) -> Cents:
    """How far the marks have moved since they were last posted."""
    return total(book) - book.balances.get(ledger.MARKS, 0)


def posting(gain: Cents) -> Effect:
    return ledger.move(gain, debit=ledger.MARKS, credit=ledger.MARKED)


def restated(book: Book) -> Book:
    """A what-if book, with its marks and its reserve posted as the close would post them."""
    return book.supposing([posting(unposted_gain(book)), reserves.posting(reserves.top_up(book))])
