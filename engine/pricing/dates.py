"""Calendar arithmetic: schedules and day counts, with no holidays."""

from calendar import monthrange
from datetime import date
from itertools import pairwise
from typing import NamedTuple


def add_months(day: date, months: int) -> date:
    """The same day of the month, cut back to the month's last day where it does not exist."""
    year, month_index = divmod(day.year * 12 + day.month - 1 + months, 12)
    if day.day <= 28:
        return date(year, month_index + 1, day.day)
    return date(year, month_index + 1, min(day.day, monthrange(year, month_index + 1)[1]))


def days_30_360(start: date, end: date) -> int:
    """Days on the 30/360 bond basis, which has no rule for February."""
    first = min(start.day, 30)
    last = 30 if end.day == 31 and first == 30 else end.day
    return 360 * (end.year - start.year) + 30 * (end.month - start.month) + last - first


class Roll(NamedTuple):
    """How a schedule is counted: from its start with any stub last, or back from its end with any stub first.

    Under `end_of_month`, counting from a month's last day gives the last day of every month.
    """

    backward: bool = False
    end_of_month: bool = False

    def boundaries(self, start: date, end: date, months: int) -> list[date]:
        """The start, each payment date before the end, and the end."""
        span = (end.year - start.year) * 12 + end.month - start.month
        anchor, sign = (end, -1) if self.backward else (start, 1)
        # Counting each boundary from the anchor keeps the 31st after a short month has cut it back.
        rolls = [add_months(anchor, sign * offset) for offset in range(months, span + 1, months)]
        if self.end_of_month and anchor == _month_end(anchor):
            rolls = [_month_end(day) for day in rolls]
        return [start, *sorted(day for day in rolls if start < day < end), end] if start < end else [end]

    def live_periods(self, start: date, end: date, months: int, valuation_date: date) -> list[tuple[date, date]]:
        """The periods that pay after the valuation date."""
        return [period for period in pairwise(self.boundaries(start, end, months)) if period[1] > valuation_date]


FORWARD = Roll()


def _month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])
