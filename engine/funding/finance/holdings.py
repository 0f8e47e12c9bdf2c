"""Securities that Meridian owns: their coupons and their redemption.

Lots trade at clean prices, so a seller collects the coupon that it earned on the next coupon date.
"""

from collections.abc import Iterator

from engine.core.book import Blotter, Book
from engine.core.calendar import as_date
from engine.core.documents import Document
from engine.core.receipts import change
from engine.core.values import Cents
from engine.funding.finance import collateral, ledger
from engine.funding.finance.accruals import QUARTER_DAYS, months_after, quarters_between
from engine.funding.finance.obligations import simple_interest
from engine.pricing.dates import days_30_360


def _earns(book: Book, lot: Document) -> bool:
    """Once a note is sold with its return taken back, the swap carries its coupon instead."""
    return {"coupon", "maturity"} <= lot.fields.keys() and lot["recognised"] and collateral.is_ours(book, lot)


def _coupons_left(lot: Document, day: str) -> int:
    """Coupon dates count back from the maturity."""
    left = quarters_between(day, lot["maturity"])
    return left + (months_after(lot["maturity"], -3 * left) > day)


def accrued(book: Book, lot: Document, day: str) -> Cents:
    """What the lot has earned since its last coupon date."""
    if not _earns(book, lot) or day >= lot["maturity"]:
        return 0
    last = months_after(lot["maturity"], -3 * _coupons_left(lot, day))
    days = min(QUARTER_DAYS, days_30_360(as_date(last), as_date(day)))
    return simple_interest(lot.money("face"), lot.rate("coupon"), days)


def accrual_lines(book: Book, since: str) -> Iterator[tuple[str, Cents]]:
    for lot in book.live("lot"):
        if _earns(book, lot):
            coupon = simple_interest(lot.money("face"), lot.rate("coupon"), QUARTER_DAYS)
            passed = _coupons_left(lot, since) - _coupons_left(lot, book.today)
            earned = passed * coupon + accrued(book, lot, book.today) - accrued(book, lot, since)
            yield from ((ledger.ACCRUED_COUPON + lot.id, earned), (ledger.CARRY_INCOME, -earned))


def collect(blotter: Blotter, since: str) -> None:
    """Coupons whose date has come, and the face of what has matured. A pledged lot redeems once it is free."""
    book = blotter.book
    for lot in book.every("lot"):
        earned = book.balances.get(ledger.ACCRUED_COUPON + lot.id, 0)
        if earned and _coupons_left(lot, book.today) < _coupons_left(lot, since):
            due = earned - accrued(book, lot, book.today)
            posting = ledger.move(due, debit=_cash(book), credit=ledger.ACCRUED_COUPON + lot.id)
            ledger.record(blotter, "coupon", f"Coupon on {lot.id}: {ledger.usd(due)} received.", [posting], [lot.id])
        matured = lot.get("maturity", "never") <= book.today
        if matured and lot["state"] == "free" and lot["recognised"] and collateral.is_ours(book, lot):
            face, carrying = lot.money("face"), lot.money("carrying")
            effects = [
                ledger.entry((_cash(book), face), (ledger.SECURITIES, -carrying), (ledger.REALISED, carrying - face)),
                change(lot.id, recognised=False, state="elsewhere", status="closed"),
            ]
            ledger.record(blotter, "redeemed", f"{lot.id} has matured: {ledger.usd(face)} received.", effects, [lot.id])


def _cash(book: Book) -> str:
    return ledger.CASH + max(book.live("account"), key=lambda account: bool(account["payments"])).id
