"""A quarterly contract's periods, and what it has earned or cost by any day in one."""

from collections.abc import Iterable
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Setting
from engine.core.values import Cents, Day, as_date, divided
from engine.funding.documents import Contract, Debt, FloatingContract, Loan, Protection, Swap
from engine.funding.finance import ledger
from engine.pricing.dates import add_months, days_30_360

QUARTER_DAYS = 90


class Carry(NamedTuple):
    income: Cents
    expense: Cents


def months_after(start: Day, months: int) -> Day:
    return Day.of(add_months(as_date(start), months))


def quarters_between(start: Day, day: Day) -> int:
    """Whole quarters between the two months, whatever the days."""
    first, then = as_date(start), as_date(day)
    return max(0, ((then.year - first.year) * 12 + then.month - first.month) // 3)


def period_on(start: Day, end: Day, day: Day) -> list[Setting[Contract]]:
    """The quarter that holds a day. Boundaries count from the start date, so month ends do not drift."""
    quarters = quarters_between(start, min(day, end))
    boundary = months_after(start, 3 * quarters)
    if quarters and (boundary > day or boundary >= end):
        quarters -= 1
    return [
        Contract.period_start.to(months_after(start, 3 * quarters)),
        Contract.period_end.to(min(end, months_after(start, 3 * quarters + 3))),
    ]


class _Period(NamedTuple):
    first: date
    last: date
    days: int

    def days_to(self, day: date) -> int:
        if day <= self.first:
            return 0
        return self.days if day >= self.last else min(QUARTER_DAYS, days_30_360(self.first, day))


def _period(contract: Contract) -> _Period:
    """On 30/360, except that a whole quarter is always 90 days, however February has moved its ends."""
    start, first, last = contract.start, contract.period_start, contract.period_end
    whole = last > first and last == months_after(start, 3 * quarters_between(start, first) + 3)
    days = QUARTER_DAYS if whole else min(QUARTER_DAYS, days_30_360(as_date(first), as_date(last)))
    return _Period(as_date(first), as_date(last), days)


class _Leg(dict[date, Cents]):
    """By day, what has accrued since the period began. Rounding that total, and not each day, keeps a quarter exact."""

    def __init__(self, period: _Period, size: Cents, rate: Fraction) -> None:
        self.period, self._yearly, self._basis = period, size * rate.numerator, 360 * rate.denominator

    def __missing__(self, day: date) -> Cents:
        self[day] = total = divided(self._yearly * self.period.days_to(day), self._basis)
        return total


def _interest_leg(contract: Contract) -> _Leg:
    if isinstance(contract, FloatingContract):
        return _Leg(_period(contract), contract.notional, contract.reset_rate + contract.spread)
    assert isinstance(contract, Protection)
    return _Leg(_period(contract), contract.notional, contract.premium)


def _carry(book: Book, contract: Contract, since: date, until: date) -> tuple[Cents, Cents]:
    leg = contract.derived(_interest_leg)
    interest = leg[until] - leg[since]
    if not isinstance(contract, Swap):
        return (interest, 0) if isinstance(contract, Loan) else (0, interest)
    coupons = _Leg(leg.period, contract.face, book[contract.lot].coupon)
    coupon = coupons[until] - coupons[since]
    return (coupon, interest) if contract.sign > 0 else (interest, coupon)


def carry_to(book: Book, contract: Contract, day: Day) -> Carry:
    """Accrued from the start of the period."""
    return Carry(*_carry(book, contract, date.min, as_date(day)))


def accrual_lines(book: Book, contracts: Iterable[Contract], since: Day, until: Day) -> list[tuple[str, Cents]]:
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


def carried(book: Book, contract: Contract) -> list[tuple[str, Cents]]:
    """What the balance sheet holds for a contract today: its principal, and what has accrued on each side."""
    carry = carry_to(book, contract, book.today)
    return [_principal(contract), (ledger.ACCRUED_INCOME, carry.income), (ledger.ACCRUED_INTEREST, -carry.expense)]


def _principal(contract: Contract) -> tuple[str, Cents]:
    if isinstance(contract, Loan):
        return ledger.LOANS, contract.notional
    if isinstance(contract, Debt):
        return ledger.BORROWINGS, -contract.notional
    return ledger.SALE_FINANCING, -(contract.financing or 0) if isinstance(contract, Swap) else 0
