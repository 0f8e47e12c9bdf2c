"""The questions on what a hedge is worth, and on what it leaves open."""

from engine.core.book import Book
from engine.core.book.panels import Figure
from engine.core.book.relations import Function
from engine.core.documents import Document
from engine.funding.documents import Curve, Protection, ProtectionQuote, ReliefQuote, Swap
from engine.funding.finance import new_contracts, protection, sensitivity
from engine.funding.questions.measures import RELIEF, WORKING, measure


@measure(f"curve {RELIEF}?", Function.CREDIT_MARKETS, tolerance="2500", withholds=WORKING)
def curve_sensitivity(book: Book, curve: Curve, quote: ReliefQuote | None = None) -> Figure:
    """What does the book gain if this curve rises by 1bp, with the quote taken if one is named? Negative for a
    loss. Count the value of swaps, protection, and owned lots and loans that a curve prices, less the credit
    reserve, held or not (calculator: credit_reserve). For our own borrowing, count only a year of 1bp on the cash
    that is short after all dues. Sources: the curve, and the quote."""
    gain = sensitivity.sensitivity(new_contracts.with_relief(book, quote) if quote else book, curve)
    return Figure(gain, [curve, quote] if quote else [curve], book.live(Document))


@measure("protection_quote|protection", Function.CREDIT_MARKETS, tolerance="25000", withholds=WORKING)
def protection_value(book: Book, cover: Protection | ProtectionQuote) -> Figure:
    """What is this protection worth to Meridian, fee aside: notional x (the spread that prices its name - premium) x
    the quarterly annuity at OIS, with each payment weighted by survival at a hazard of spread / (1 - recovery)? The
    spread is nil if no curve prices it, or if it is wrong-way. Sources: the protection, and any curve that prices
    its name."""
    curve = protection.priced_by(book, cover)
    ois = (each for each in book.live(Curve) if each.role == "ois")
    also = [*ois, book[cover.seller], book[cover.reference_entity]]
    return Figure(protection.mark(book, cover).value, [cover, curve] if curve else [cover], also)


@measure("swap protection_quote|protection", Function.CREDIT_MARKETS, tolerance="0.1", unit="years")
def unprotected_years(book: Book, swap: Swap, cover: Protection | ProtectionQuote) -> Figure:
    """How many of the swap's remaining years does this protection (bought today, if a quote) not reach? All of them,
    if it does not pay on the provider's default or is wrong-way. Sources: both."""
    also = [book[cover.seller], book[cover.reference_entity], book[swap.provider]]
    return Figure(sensitivity.years_unprotected(book, cover, swap), [swap, cover], also)
