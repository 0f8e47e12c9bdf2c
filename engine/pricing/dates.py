"""Calendar arithmetic: schedules and day counts, with no holidays and no end-of-month rule."""

from calendar import monthrange
from datetime import date
from itertools import pairwise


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


def live_periods(start: date, end: date, months: int, valuation_date: date) -> list[tuple[date, date]]:
    """The periods that pay after the valuation date. Any stub is short and last."""
    span = (end.year - start.year) * 12 + end.month - start.month
    # Counting each boundary from the start keeps the 31st after a short month has cut it back.
    rolls = (add_months(start, offset) for offset in range(0, span + 1, months))
    boundaries = [day for day in rolls if day < end] + [end]
    return [period for period in pairwise(boundaries) if period[1] > valuation_date]
