"""What one basis point on a curve does to the book, and so what a hedge leaves open."""

from fractions import Fraction

from engine.core.book import Book
from engine.funding.documents import Curve, Loan, Lot, Protection, ProtectionQuote, Swap
from engine.funding.finance import board, cash, market, protection, reserves
from engine.funding.finance.exposure import exposures

BASIS_POINT = Fraction(1, 10_000)


def sensitivity(book: Book, curve: Curve) -> float:
    """The gain, in whole units of money, if the curve rises by one basis point.

    The bank's own spread prices nothing on the book, so its figure is a year's cost on the cash that the desk lacks.
    """
    if curve.role == "own_borrowing":
        return -float(max(0, -cash.left_after_dues(book)) * BASIS_POINT / 100)
    return _worth(book.supposing([curve.change(Curve.rate.to(curve.rate + BASIS_POINT))])) - _worth(book)


def _worth(book: Book) -> float:
    """All that a curve prices, posted or not, less what providers' defaults are expected to cost."""
    owned = (lot for lot in book.live(Lot) if lot.recognised and market.is_ours(book, lot) and not _swapped(book, lot))
    marked = (loan for loan in book.live(Loan) if market.curve(book, "issuer", loan.borrower))
    return (
        sum(market.swap_value(book, swap) for swap in book.live(Swap))
        + sum(protection.mark(book, cover).value for cover in book.live(Protection))
        + sum(market.market_value(book, lot) / 100 for lot in owned)
        - sum(market.loan_mark_loss(book, loan).value for loan in marked)
        - sum(each.amount for each in reserves.expected_losses(book, exposures(book)))
    )


def _swapped(book: Book, lot: Lot) -> bool:
    """It is sold and its title has yet to pass, so the swap already carries its price."""
    return any(swap.lot == lot.id and swap.financing is not None for swap in book.live(Swap))


def years_covered(book: Book, swap: Swap, other: Protection | ProtectionQuote | Loan) -> tuple[float, float]:
    """The years left on a swap, and how many of them pass before another contract ends."""
    end = other.end if isinstance(other, Loan) else board.protection_end(book, other)
    left = market.years_to(book, swap.end)
    return left, min(left, market.years_to(book, end))


def years_unprotected(book: Book, cover: Protection | ProtectionQuote, swap: Swap) -> float:
    """The years of a swap that this protection does not reach: all of them, unless it pays on the swap's provider."""
    pays = cover.risk == "default" and cover.reference_entity == swap.provider
    reached = pays and not protection.is_wrong_way(book, cover)
    years = market.years_to(book, swap.end)
    if not reached:
        return years
    waiting = market.years_to(book, cover.start) if isinstance(cover, Protection) else 0.0
    return min(years, waiting + max(0.0, years - market.years_to(book, board.protection_end(book, cover))))
