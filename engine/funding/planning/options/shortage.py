"""What could fall short in a plan, which decides the days on which a supporting trade is worth listing."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from engine.core.values import EARLIEST, Day, Moment
from engine.funding.documents import Limit, RepoQuote, SettlingQuote, ShortTermLine, WholesaleQuote
from engine.funding.documents.contracts import USUAL_CUTOFF
from engine.funding.finance import board, buffer
from engine.funding.planning.baseline import Baseline, Gauge
from engine.funding.planning.options.permissions import Window, can_be_had, window
from engine.funding.planning.outlook import Outlook

# In a small tree, a borrowing may be ended on any of its first days.
DAYS_WEIGHED_ONE_BY_ONE = 5
T = TypeVar("T")
L = TypeVar("L", bound=ShortTermLine)


@dataclass
class Shortage:
    outlook: Outlook
    baseline: Baseline
    # The figures that the limits bound.
    gauges: Sequence[Gauge]
    # The moments by which the desk may have to borrow, and all at which any one account may lack cash.
    borrow_by: set[Moment]
    cash_by: set[Moment]
    # The mornings on which answers are due, and those on which freeing capital could help.
    answer_days: Collection[Day]
    capital_days: Collection[Day]
    # The days on which cash arrives or a risk passes, so that a borrowing might be repaid early.
    relief_days: Collection[Day]
    news_days: Collection[Day]
    # There are few enough paths and lots to weigh more days for ending a borrowing early.
    is_small: bool
    # Shared among the stages that have the same days, and differ only in their debts, their flows and their lines.
    shared: dict[object, Any]
    # After this, no account can be short on any path.
    short_until: Moment = EARLIEST.opening

    def once(self, line: L, work: Callable[["Shortage", L], T]) -> T:
        """The result of work on one line, shared by the stages in which it and the cheaper lines are the same."""
        cheaper = [each for each in board.short_term_lines(self.outlook.book) if each.rate < line.rate]
        if (key := (work, line.id, *(str(each.fields) for each in cheaper), str(line.fields))) not in self.shared:
            self.shared[key] = work(self, line)
        found: T = self.shared[key]
        return found

    def last_day(self, quote: SettlingQuote) -> Day | None:
        """None if it cannot be traded at all."""
        if not can_be_had(self.outlook.book, quote):
            return None
        return self.outlook.last_day_by(min(self.outlook.book.calendar.last_morning(quote.expires), self.outlook.ends))

    def starts(self, lag: str, window: Window, moments: Iterable[Moment]) -> list[Day]:
        """A window's first day, and the last day in it that still brings cash by each of these moments."""
        calendar, outlook = self.outlook.book.calendar, self.outlook
        dates = {min(window.last, calendar.last_start(lag, at)) for at in moments}
        useful = {day for date in dates if date >= window.first and (day := outlook.last_day_by(date))}
        # After news, starting before the cash is needed gains nothing. Today it is preferred at equal cost.
        is_after_news = window.first == outlook.span[0] > outlook.today
        return sorted(useful if is_after_news else {window.first, *useful}) if useful else []

    def repayment(self, line: ShortTermLine, day: Day) -> Moment:
        """When cash must be there to repay a borrowing that is agreed on a day."""
        back = board.due_back(self.outlook.book, line, day)
        paying = self.outlook.last_day_by(back) or back
        return back.at(USUAL_CUTOFF) if paying == back else paying.close

    def days_to_end(self, line: ShortTermLine, arrives: Day, back: Day) -> list[Day]:
        """The days on which it could pay to end a borrowing early: on news, or when other or cheaper cash arrives."""
        book, first = self.outlook.book, max(self.outlook.today, self.outlook.span[0])
        found = {*self.relief_days, *days_to_replace(self.outlook, line.rate)}
        for other in (each for each in board.short_term_lines(book) if each.rate < line.rate):
            if (last := self.last_day(other)) and first <= last:
                found |= {board.arrival(book, other, day).day for day in (first, last)}
        if self.is_small and not (isinstance(line, RepoQuote) and line.parts):
            found |= {book.calendar.add(arrives, count) for count in range(1, DAYS_WEIGHED_ONE_BY_ONE + 1)}
        elif any(first < day <= arrives for day in self.news_days):  # The need may have passed before the cash lands.
            found.add(book.calendar.add(arrives, 1))
        return sorted(day for day in found if arrives < day < back and day <= self.outlook.ends)

    def allow_for_rolling(self, short_until: Moment) -> None:
        """Repaying one borrowing may call for another, for as long as the desk could still be short."""
        outlook, self.short_until = self.outlook, short_until
        if outlook.book.live(WholesaleQuote) and outlook.span[0].opening < short_until:
            # Wholesale money may fall due on any day, and news may be that it cannot be rolled.
            self.borrow_by.add(max(outlook.today, outlook.span[0]).at(USUAL_CUTOFF))
        every = tuple(str(each.fields) for each in outlook.book.live(ShortTermLine))
        if every in self.shared:  # Another stage has allowed for the same lines.
            return
        self.shared[every] = True
        lines = [
            (line, days)
            for line in outlook.book.live(ShortTermLine)
            if (last := self.last_day(line))
            for days in window(outlook, outlook.today, last)
        ]
        fresh = set(self.borrow_by)
        while fresh:
            due = {
                self.repayment(line, day) for line, days in lines for day in self.starts(line.settlement, days, fresh)
            }
            due = {at for at in due if at.day <= outlook.ends}
            fresh = {at for at in due if at < short_until} - self.borrow_by
            self.borrow_by |= fresh
            self.cash_by |= due


def days_to_replace(outlook: Outlook, rate: Fraction) -> list[Day]:
    """The days on which a borrowing could go though no cash has come in.

    Newly lodged collateral may replace it, to save interest or to free liquid assets. And a limit that it was taken
    for is not tested after the period.
    """
    book, line = outlook.book, buffer.central_bank(outlook.book)
    could_pay = line is not None and (line.rate < rate or (line.rate == rate and outlook.limits_liquidity))
    is_for_a_limit = outlook.limits_liquidity or any(each.measure == "usable_cash" for each in book.live(Limit))
    after = [book.calendar.add(outlook.last_day, 1)] * is_for_a_limit
    return [*outlook.days_collateral_is_ready, *after] if could_pay else after
