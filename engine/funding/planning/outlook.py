"""What a desk knows on one morning: the papers that a packet shows, and the days that are left."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from engine.core.book import Book
from engine.core.book.draw import as_drawn
from engine.core.session.packet import arrival
from engine.core.values import EARLIEST, LATEST, Day, Json, Moment
from engine.funding import authority
from engine.funding.documents import CentralBankQuote, Flow, FundingQuote, Letter, Limit, Risk
from engine.funding.documents.mandate import OVERDUE_COMES
from engine.funding.finance import buffer, letters
from engine.funding.listing import on_desk

# How many business days past the period's last a plan looks, so that it leaves no debt which cannot be paid.
DAYS_PAST_THE_END = 5
T = TypeVar("T")


def as_seen(book: Book) -> Book:
    """The part of a book that a protected packet shows, in the order that a book rebuilt from one has."""
    return book.showing(sorted(on_desk(book), key=lambda each: arrival(each.id)))


@dataclass(frozen=True)
class Outlook:
    book: Book
    # The days of the period that are still to be played, today first.
    days: tuple[Day, ...]
    last_day: Day
    # The morning whose news this holds. It is before today when the book is a projection.
    known_on: Day
    # Options are listed only from the first of these days to the second. No risk is settled in between.
    span: tuple[Day, Day] = EARLIEST, LATEST
    # The chance that an answer which is overdue comes on any later morning.
    overdue_comes: Fraction = OVERDUE_COMES
    # Where `book` holds what some risks would bring: the book without that, on which today's questions are put.
    real: Book | None = None
    # For a projection, by unknown: what this morning turned out to bring. None is silence.
    heard: Mapping[str, bool | None] = field(default_factory=dict)

    @classmethod
    def of(cls, book: Book, dates: Sequence[Day]) -> "Outlook":
        """From a run's own book, and the date of each day of its period."""
        return cls(as_seen(book), tuple(dates[book.checkpoint - 1 :]), dates[-1], book.today)

    @classmethod
    def from_packet(cls, packet: Json, book: Book) -> "Outlook":
        days = [Day(each) for each in packet.get("days") or [book.today]]
        while len(days) <= packet["checkpoints"] - packet["checkpoint"]:
            days.append(book.calendar.add(days[-1], 1))
        return cls(book, tuple(days), days[-1], book.today)

    def next_morning(self, book: Book) -> "Outlook":
        """Tomorrow as it looks today, given the book that is projected for it."""
        return replace(self, book=as_seen(book), days=self.days[1:])

    def with_its_news(self) -> "Outlook":
        """The same morning once it has really come, so that an answer that is not on the desk is late."""
        return replace(self, known_on=self.today)

    @property
    def today(self) -> Day:
        return self.book.today

    @property
    def tomorrow(self) -> Day:
        return self.first_day_from(self.book.calendar.add(self.today, 1))

    @cached_property
    def ends(self) -> Day:
        """The last day that is planned for."""
        return self.book.calendar.add(self.last_day, DAYS_PAST_THE_END)

    @property
    def limits_liquidity(self) -> bool:
        """A limit on the LCR, the NSFR or the survival horizon is on the desk, or a risk could bring one."""
        return self.once(Limit, lambda: _limits_liquidity(self.book))

    @property
    def days_collateral_is_ready(self) -> list[Day]:
        """When the central bank may lend more: on what is being lodged now, or is lodged today or on news."""
        return self.once(CentralBankQuote, lambda: _days_collateral_is_ready(self))

    def over(self, first: Day, last: Day) -> "Outlook":
        """The same morning, for listing the options of some days only."""
        part = replace(self, span=(first, last))
        vars(part).update(_moved=self._moved, _worked_out=self._worked_out)
        return part

    def lists(self, day: Day) -> bool:
        return self.span[0] <= day <= self.span[1]

    def listed(self, days: Sequence[Day]) -> Sequence[Day]:
        """Those that it lists, of days that are in order."""
        return days[bisect_left(days, self.span[0]) : bisect_right(days, self.span[1])]

    def first_day_from(self, date: Day) -> Day:
        """The first day on or after a date on which the desk can act. After the period, that is any business day."""
        if date > self.last_day or not self.days:
            return self.book.calendar.add(max(date, self.today), 0)
        return self.days[bisect_left(self.days, date)]

    def last_day_by(self, date: Day) -> Day | None:
        """The last such day on or before a date, or None if it has passed."""
        if date < self.today:
            return None
        if date > self.last_day or not self.days:
            return self.book.calendar.last_morning(date.close)
        return self.days[bisect_right(self.days, date) - 1]

    def days_after(self, moment: Moment) -> list[Day]:
        """The days that are planned for, from the first that closes after a moment."""
        past = (self.book.calendar.add(self.last_day, count + 1) for count in range(DAYS_PAST_THE_END))
        return [day for day in (*self.days, *past) if day >= self.today and day.close > moment]

    def days_of(self, limit: Limit) -> Sequence[Day]:
        """The days to come at whose close a limit is tested."""
        return self.days[bisect_left(self.days, limit.applies_from) : bisect_right(self.days, limit.applies_until)]

    def book_on(self, day: Day) -> Book:
        """Today's papers with the clock moved on and the letters applied, to ask what will be open then."""
        if day not in self._moved:
            book = self.book.copy()
            for letter in letters.due_by(book, day):
                book = book.supposing(letters.effects_of(book, letter))
            book.move_to(day.opening)
            self._moved[day] = book
        return self._moved[day]

    def turns_for(self, quote: FundingQuote) -> list[Day]:
        """Today, and each later day on which a letter changes a quote or its lender, or an instruction lapses."""
        book = self.book
        dates = [each.effective for each in book.live(Letter) if each.subject in (quote.id, quote.lender)]
        dates += [book.calendar.add(each.stands_until, 1) for each in authority.instructions_on(book, quote)]
        return sorted({self.today, *map(self.first_day_from, dates)})

    def once(self, key: object, work: Callable[[], T]) -> T:
        """The result of slow work that rests on this morning's book alone."""
        if key not in self._worked_out:
            self._worked_out[key] = work()
        found: T = self._worked_out[key]
        return found

    @cached_property
    def _worked_out(self) -> dict[object, Any]:
        return {}

    @cached_property
    def _moved(self) -> dict[Day, Book]:
        return {self.today: self.book}


def _limits_liquidity(book: Book) -> bool:
    brought = (as_drawn(each, book.kinds) for risk in book.live(Risk) for each in risk.brings["documents"])
    return any(isinstance(each, Limit) and each.is_on_liquidity for each in (*book.live(Limit), *brought))


def _days_collateral_is_ready(outlook: Outlook) -> list[Day]:
    if (line := buffer.central_bank(book := outlook.book)) is None:
        return []
    lodged_on = (book.today, *(outlook.first_day_from(each.known_on) for each in book.live(Risk)))
    days = {book.calendar.add(each, line.lodging_days) for each in lodged_on}
    days |= {each.settles.day for each in book.live(Flow) if each.purpose == buffer.LODGING}
    return sorted({day for each in days if (day := outlook.first_day_from(each)) <= outlook.ends})
