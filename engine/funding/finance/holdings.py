"""The coupons on securities that the bank owns.

Lots trade at clean prices, so a seller collects the coupon that it earned on the next coupon date.
"""

from collections.abc import Iterator

from engine.core.book import Book
from engine.core.values import LATEST, Cents, Day, as_date
from engine.funding.documents import Lot
from engine.funding.finance import ledger, market
from engine.funding.finance.accruals import QUARTER_DAYS, months_after, quarters_between
from engine.funding.finance.obligations import simple_interest
from engine.pricing.dates import days_30_360


def _earns(book: Book, lot: Lot) -> bool:
    """Once a note is sold with its return taken back, the swap carries its coupon instead."""
    return lot.pays_coupons and lot.recognised and market.is_ours(book, lot)


def coupons_left(lot: Lot, day: Day) -> int:
    """Coupon dates count back from the maturity."""
    maturity = lot.maturity or day
    left = quarters_between(day, maturity)
    return left + (months_after(maturity, -3 * left) > day)


def next_coupon(lot: Lot, day: Day) -> Day:
    left = coupons_left(lot, day)
    return months_after(lot.maturity, 3 - 3 * left) if lot.maturity and left else LATEST


def accrued(book: Book, lot: Lot, day: Day) -> Cents:
    """What the lot has earned since its last coupon date."""
    if not _earns(book, lot) or lot.maturity is None or day >= lot.maturity:
        return 0
    last = months_after(lot.maturity, -3 * coupons_left(lot, day))
    return simple_interest(lot.face, lot.coupon, min(QUARTER_DAYS, days_30_360(as_date(last), as_date(day))))


def accrual_lines(book: Book, since: Day) -> Iterator[tuple[str, Cents]]:
    for lot in book.live(Lot):
        if _earns(book, lot):
            coupon = simple_interest(lot.face, lot.coupon, QUARTER_DAYS)
            passed = coupons_left(lot, since) - coupons_left(lot, book.today)
            earned = passed * coupon + accrued(book, lot, book.today) - accrued(book, lot, since)
            yield from ((ledger.ACCRUED_COUPON + lot.id, earned), (ledger.CARRY_INCOME, -earned))


def covering_their_funding(book: Book) -> Cents:
    """What was paid for the lots that state no coupon and are still held. They earn what that money costs."""
    return sum(
        lot.carrying for lot in book.live(Lot) if lot.has(Lot.bought) and lot.recognised and not lot.pays_coupons
    )
