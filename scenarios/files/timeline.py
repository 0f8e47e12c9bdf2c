"""A scenario's days, and relative dates: `day 6 14:00`, `day 1 + 5 years`, `2027-01-15 + 3 months`."""

import re

from engine.core.values import YEARS, Calendar, Day, as_date, parse_date
from engine.pricing.dates import add_months

MAX_CHECKPOINTS = 2000

_SHIFT = r" ?[-+] ?[0-9]{1,4} (?:month|year)s?"
_RELATIVE = re.compile(rf"(?:day (-?[0-9]{{1,4}})|(.{{6,20}}?)(?={_SHIFT}))((?:{_SHIFT})*)(?:,? (?:at )?(.+))?")
_OFFSET = re.compile(r"([-+]) ?([0-9]+) (m|y)")


class Timeline:
    def __init__(self, calendar: Calendar, dates: list[Day]) -> None:
        self.calendar = calendar
        self.dates = dates

    @classmethod
    def daily(cls, calendar: Calendar, start: Day, checkpoints: int) -> "Timeline":
        dates = [calendar.add(start, 0)]
        while len(dates) < checkpoints:
            dates.append(calendar.add(dates[-1], 1))
        return cls(calendar, dates)

    def day(self, number: int) -> Day:
        """The date of day `number`. Before the first and after the last, count on in business days."""
        if 1 <= number <= len(self.dates):
            return self.dates[number - 1]
        nearest = min(max(number, 1), len(self.dates))
        return self.calendar.add(self.dates[nearest - 1], number - nearest)

    def resolve(self, text: str) -> str:
        """Spell out a relative date. Anything else is left for the date parser."""
        match = _RELATIVE.fullmatch(" ".join(text.lower().split()))
        if not match:
            return text
        day = as_date(self.day(int(match[1]))) if match[1] else parse_date(match[2])
        for sign, count, unit in _OFFSET.findall(match[3]):
            months = int(sign + count) * (12 if unit == "y" else 1)
            if day.year + months // 12 not in YEARS:
                raise ValueError(f"the date is outside the years {YEARS[0]} to {YEARS[-1]}")
            day = add_months(day, months)
        return f"{day} {match[4] or ''}".strip()
