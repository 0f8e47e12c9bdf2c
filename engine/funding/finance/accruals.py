"""A quarterly contract's periods, and what it has earned or cost by any day in one."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from engine.core.book import Book
from engine.core.calendar import as_date
from engine.core.documents import Document
from engine.core.values import Cents, Json, exact
from engine.funding.finance import ledger, market
from engine.pricing.dates import add_months, days_30_360

QUARTER_DAYS = 90


class Carry(NamedTuple):
    income: Cents
    expense: Cents


def months_after(start: str, months: int) -> str:
    return add_months(as_date(start), months).isoformat()


def quarters_between(start: str, day: str) -> int:
    """Whole quarters between the two months, whatever the days."""
    first, then = as_date(start), as_date(day)
    return max(0, ((then.year - first.year) * 12 + then.month - first.month) // 3)


def period_on(start: str, end: str, day: str) -> Json:
    """The quarter that holds a day. Boundaries count from the start date, so month ends do not drift."""
    quarters = quarters_between(start, min(day, end))
    boundary = months_after(start, 3 * quarters)
    if quarters and (boundary > day or boundary >= end):
        quarters -= 1
    return {
        "period_start": months_after(start, 3 * quarters),
        "period_end": min(end, months_after(start, 3 * quarters + 3)),
    }


class _Period(NamedTuple):
    first: date
    last: date
    days: int

    def days_to(self, day: date) -> int:
        if day <= self.first:
            return 0
        return self.days if day >= self.last else min(QUARTER_DAYS, days_30_360(self.first, day))


def _period(contract: Document) -> _Period:
    """On 30/360, except that a whole quarter is always 90 days, however February has moved its ends."""
    start, first, last = contract["start"], contract["period_start"], contract["period_end"]
    whole = last > first and last == months_after(start, 3 * quarters_between(start, first) + 3)
    days = QUARTER_DAYS if whole else min(QUARTER_DAYS, days_30_360(as_date(first), as_date(last)))
    return _Period(as_date(first), as_date(last), days)


class _Leg:
    """An amount that accrues over a period. Rounding its running total, and not each day, keeps a quarter exact."""

    def __init__(self, period: _Period, size: Cents, *rates: str) -> None:
        numerator, denominator = 0, 1
        for rate in rates:
            top, bottom = exact(rate).as_integer_ratio()
            numerator, denominator = numerator * bottom + top * denominator, denominator * bottom
        self.period, self._yearly, self._basis = period, size * numerator, 360 * denominator
        self._latest = date.min, 0  # Each morning starts from the total that the last one reached.

    def between(self, since: date, until: date) -> Cents:
        day, before = self._latest
        if day != since:
            before = _divided(self._yearly * self.period.days_to(since), self._basis)
        total = _divided(self._yearly * self.period.days_to(until), self._basis)
        self._latest = until, total
        return total - before


def _divided(amount: int, by: int) -> Cents:
    """Halves to even, as `rounded` does, without the cost of a Fraction on every contract every morning."""
    whole, rest = divmod(amount, by)
    return whole + (2 * rest + whole % 2 > by)


def _interest_leg(contract: Document) -> _Leg:
    rates = ("premium",) if contract.kind == "protection" else ("reset_rate", "spread")
    return _Leg(_period(contract), contract.money("notional"), *(contract[name] for name in rates))


def _carry(book: Book, contract: Document, since: date, until: date) -> tuple[Cents, Cents]:
    leg = contract.derived(_interest_leg)
    interest = leg.between(since, until)
    if contract.kind != "swap":
        return (interest, 0) if contract.kind == "loan" else (0, interest)
    coupon = _Leg(leg.period, contract.money("face"), book[contract["lot"]].get("coupon", "0")).between(since, until)
    return (coupon, interest) if market.sign(contract) > 0 else (interest, coupon)


def carry_to(book: Book, contract: Document, day: str) -> Carry:
    """Accrued from the start of the period."""
    return Carry(*_carry(book, contract, date.min, as_date(day)))


def accrual_lines(book: Book, contracts: Iterable[Document], since: str, until: str) -> list[tuple[str, Cents]]:
    first, last = as_date(since), as_date(until)
    if not (each := [_carry(book, contract, first, last) for contract in contracts]):
        return []
    income, expense = map(sum, zip(*each, strict=True))
    return [
        (ledger.ACCRUED_INCOME, income),
        (ledger.CARRY_INCOME, -income),
        (ledger.CARRY_EXPENSE, expense),
        (ledger.ACCRUED_INTEREST, -expense),
    ]
