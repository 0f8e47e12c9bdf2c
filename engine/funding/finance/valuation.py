"""What a quoted hedge is worth against today's curves."""

from engine.core.book import Book
from engine.core.values import Cents, rounded
from engine.funding.documents import OffsetQuote, ProtectionQuote, ReliefQuote, Swap
from engine.funding.finance import market, new_contracts, protection


def quote_value(book: Book, quote: ReliefQuote) -> Cents:
    """The value of the contract on the day it is signed, fee excluded. It is negative if the price is too high."""
    if isinstance(quote, ProtectionQuote):
        return rounded(100 * protection.mark(book, quote).value)
    if not isinstance(quote, OffsetQuote):
        return 0
    trial = book.supposing(new_contracts.relief(book, quote, new_contracts.supposed_id))
    return rounded(100 * market.funding_value(trial, trial[new_contracts.supposed_id(Swap)]))


def cost_above_value(book: Book, quote: ReliefQuote) -> Cents:
    """What taking the quote costs above its value today, fee excluded. A bargain costs nothing, and saves nothing."""
    return max(0, -quote_value(book, quote))
