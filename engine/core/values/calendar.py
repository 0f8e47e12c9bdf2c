"""Business days. Dates and moments are ISO text, which sorts in time order."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import count

from engine.core.values.times import CLOSES, OPENS, as_date


@dataclass(frozen=True)
class Calendar:
    holidays: frozenset[str] = frozenset()

    def add(self, day: str, business_days: int) -> str:
        """Count business days from a date. Zero rolls a weekend or holiday forward to the next one."""
        return _add(day[:10], business_days, self.holidays)

    def between(self, start: str, end: str) -> int:
        """The business days from one date to a later one."""
        return next(days for days in count() if self.add(start, days) >= end[:10])

    def settles(self, day: str, lag: str) -> str:
        """When a trade done on `day` settles. Nothing settles outside the desk's hours."""
        return f"{self.add(day, lag_days(lag))}T{min(max(lag[-5:], OPENS), CLOSES)}"

    def last_start(self, lag: str, deadline: str) -> str:
        """The last business day on which a trade can be done and still settle by the deadline."""
        day = self.add(self.add(deadline, 0), -lag_days(lag))
        return day if self.settles(day, lag) <= deadline else self.add(day, -1)


def lag_days(lag: str) -> int:
    return int(lag[2:-6])


@lru_cache(maxsize=4096)
def _add(start: str, days: int, holidays: frozenset[str]) -> str:
    def is_open(day: date) -> bool:
        return day.weekday() < 5 and day.isoformat() not in holidays

    day, step = as_date(start), timedelta(days=-1 if days < 0 else 1)
    remaining = abs(days)
    while remaining or not is_open(day):
        day += step
        if remaining and is_open(day):
            remaining -= 1
    return day.isoformat()
