"""What will happen with no new trade: the cash that arrives, the payments to come, and each limit's level."""

from functools import cached_property
from typing import NamedTuple

from engine.core.book import Blotter, Book
from engine.core.documents import Ref
from engine.core.values import Cents, Day, Moment
from engine.funding.day import banking_book, settlement
from engine.funding.day.morning import News
from engine.funding.day.projection import project
from engine.funding.documents import Account, Flow, Limit, Lot, Obligation, Party
from engine.funding.documents.mandate import LimitMeasure
from engine.funding.finance import cash, holdings, ledger, limits, obligations, quarters
from engine.funding.finance.cash import CashMove
from engine.funding.planning.outlook import Outlook

# A contract's next payment is planned for from this many business days before it is fixed.
LOOK_AHEAD_DAYS = 5
# Settling one of these changes collateral, exposure or capital. Other flows and debts only move cash.
_MOVES_LIMITS = ("margin", "substitution", "return", "swap_payment", "margin_call", "repo", "drawdown")


class Gauge(NamedTuple):
    """A figure that a limit can bound."""

    measure: LimitMeasure
    party: Ref[Party] | None = None

    @classmethod
    def of(cls, limit: Limit) -> "Gauge":
        return cls(limit.measure, None if limit.measure == "headroom" else limit.party)

    def read(self, book: Book) -> Cents:
        return limits.measured(book, self.measure, self.party)


HEADROOM = Gauge("headroom")


class Baseline:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook
        self._settled: dict[tuple[str, ...], Book] = {}
        self._closes: dict[Day, Book] = {}
        self._levels: dict[tuple[Gauge, int], Cents] = {}

    @cached_property
    def _mornings(self) -> list[Book]:
        """Today's book, and then the engine's projection to each day soon on which a contract fixes a payment."""
        outlook, books = self._outlook, [self._outlook.book]
        calendar = outlook.book.calendar
        soon = min(outlook.ends, calendar.add(outlook.today, LOOK_AHEAD_DAYS))
        contracts = (each for each in quarters.fixed_by(books[0], soon) if each.period_start != each.end)
        fixings = {calendar.add(quarters.payment_day(books[0], each), -each.notice) for each in contracts}
        for day in sorted({outlook.first_day_from(each) for each in fixings if outlook.today < each <= soon}):
            books.append(project(books[-1], (), News.none(day), restated=False).tomorrow)
        return books

    @cached_property
    def expected_debts(self) -> list[Obligation]:
        """Payments under contracts that have yet to be fixed, at today's prices."""
        today, last = self._mornings[0], self._mornings[-1]
        return [each for each in last.live(Obligation) if each.id not in today and each.type != "margin_call"]

    @cached_property
    def inflows(self) -> list[CashMove]:
        today, last = self._mornings[0], self._mornings[-1]
        expected = (each for each in last.every(Flow) if each.id not in today and each.purpose != "margin")
        flows = (*today.live(Flow), *expected)
        due = [CashMove(each.account, max(each.settles, today.clock), each.amount) for each in flows if each.account]
        return (
            due
            + _coupons(today, self._outlook.ends)
            + banking_book.expected_by(today, self._outlook.ends, self._outlook.first_day_from)
        )

    @cached_property
    def turning_days(self) -> set[Day]:
        """The days on which a limit's level changes of its own accord."""
        moments = (at for book in self._mornings for at, _ in _pending(book))
        return {*(book.today for book in self._mornings), *(self._outlook.first_day_from(at.day) for at in moments)}

    def level(self, gauge: Gauge, day: Day) -> Cents:
        book = self.at_close(day)
        if (gauge, id(book)) not in self._levels:
            self._levels[gauge, id(book)] = gauge.read(book)
        return self._levels[gauge, id(book)]

    def at_close(self, day: Day) -> Book:
        """The book once the collateral and the swap payments that are due by a day's close have moved."""
        if day not in self._closes:
            book, close = next(each for each in reversed(self._mornings) if each.today <= day), day.close
            due = [each for at, each in _pending(book) if at <= close]
            key = (book.today, *(each.id for each in due))
            if key not in self._settled:
                self._settled[key] = _after_settling(book, due) if due else book
            self._closes[day] = self._settled[key]
        return self._closes[day]


def _pending(book: Book) -> list[tuple[Moment, Flow | Obligation]]:
    pending: list[tuple[Moment, Flow | Obligation]] = []
    pending += [(each.settles, each) for each in book.live(Flow) if each.purpose in _MOVES_LIMITS or each.income]
    pending += [(each.due, each) for each in book.live(Obligation) if each.type in _MOVES_LIMITS]
    return pending


def _after_settling(book: Book, due: list[Flow | Obligation]) -> Book:
    blotter, account = Blotter(book), book.live(Account)[0].id
    for each in due:
        if isinstance(each, Flow):
            settlement.settle(blotter, each)
        else:  # Which account pays makes no difference to capital or exposure.
            ledger.record(
                blotter, "paid", "", obligations.discharge(blotter.book, each, each.amount, account, each.due)
            )
    return blotter.book


def _coupons(book: Book, by: Day) -> list[CashMove]:
    """What each lot has earned so far toward a coupon that falls due by a day. That comes even if it is then sold."""
    earned = ((lot, book.balances.get(ledger.ACCRUED_COUPON + lot.id, 0)) for lot in book.live(Lot))
    dated = ((holdings.next_coupon(lot, book.today), amount) for lot, amount in earned if amount > 0)
    return [
        CashMove(cash.collecting_account(book), book.calendar.add(day, 0).opening, amount)
        for day, amount in dated
        if day <= by
    ]
