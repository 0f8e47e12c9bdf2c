"""Business days, and when a trade settles."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import count

from engine.core.values.times import CLOSES, OPENS, Day, Moment, as_date


@dataclass(frozen=True)
class Calendar:
    holidays: frozenset[str] = frozenset()

    def add(self, day: Day, business_days: int) -> Day:
        """Count business days from a date. Zero rolls a weekend or holiday forward to the next one."""
        return _add(day, business_days, self.holidays)

    def between(self, start: Day, end: Day) -> int:
        """The business days from one date to a later one."""
        return next(days for days in count() if self.add(start, days) >= end)

    def settles(self, day: Day, lag: str) -> Moment:
        """When a trade done on `day` settles. Nothing settles outside the desk's hours."""
        return _settles(day, lag, self.holidays)

    def last_start(self, lag: str, deadline: Moment) -> Day:
        """The last business day on which a trade can be done and still settle by the deadline."""
        return _last_start(lag, deadline, self.holidays)

    def last_morning(self, deadline: Moment) -> Day:
        """The last business day that opens by the deadline."""
        return self.last_start(f"T+0 {OPENS}", deadline)


def lag_days(lag: str) -> int:
    return int(lag[2:-6])


@lru_cache(maxsize=4096)
def _settles(day: Day, lag: str, holidays: frozenset[str]) -> Moment:
    return _add(day, lag_days(lag), holidays).at(min(max(lag[-5:], OPENS), CLOSES))


@lru_cache(maxsize=4096)
def _last_start(lag: str, deadline: Moment, holidays: frozenset[str]) -> Day:
    day = _add(_add(deadline.day, 0, holidays), -lag_days(lag), holidays)
    return day if _settles(day, lag, holidays) <= deadline else _add(day, -1, holidays)


@lru_cache(maxsize=4096)
def _add(start: Day, days: int, holidays: frozenset[str]) -> Day:
    def is_open(day: date) -> bool:
        return day.weekday() < 5 and day.isoformat() not in holidays

    day, step = as_date(start), timedelta(days=-1 if days < 0 else 1)
    remaining = abs(days)
    while remaining or not is_open(day):
        day += step
        if remaining and is_open(day):
            remaining -= 1
    return Day.of(day)
