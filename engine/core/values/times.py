"""Days and moments: read as people type them, and written one way only."""

import re
from datetime import date, time, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING

from engine.core.values.words import shown, tidy

OPENS = "09:00"
CLOSES = "17:00"
YEARS = range(1900, 2301)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(r"([0-9]{1,2})(?::([0-9]{2})(?::00)?)? ?(am|pm)?")

_MOMENT = re.compile(r"(.+?)[T ]([0-9]{1,2}(?::[0-9:]+ ?|\s?(?=[ap]))(?:[ap]m)?)", re.IGNORECASE)
# Spreadsheets write this after a date that has no time.
_MIDNIGHT = re.compile(r"[t ]0?0:00(?::00)?$")


class Day(str):
    """A date, as `2027-01-15`. It is the text that is stored, and it sorts in time order."""

    __slots__ = ()
    if TYPE_CHECKING:  # So that mypy refuses to compare a day with a moment.

        def __lt__(self, other: "Day") -> bool: ...  # type: ignore[override]
        def __le__(self, other: "Day") -> bool: ...  # type: ignore[override]
        def __gt__(self, other: "Day") -> bool: ...  # type: ignore[override]
        def __ge__(self, other: "Day") -> bool: ...  # type: ignore[override]

    @classmethod
    def of(cls, value: date) -> "Day":
        return cls(value.isoformat())

    def at(self, time: str) -> "Moment":
        return Moment(f"{self}T{time}")

    @property
    def opening(self) -> "Moment":
        return self.at(OPENS)

    @property
    def close(self) -> "Moment":
        return self.at(CLOSES)


class Moment(str):
    """A date with a time of day, as `2027-01-15T14:00`."""

    __slots__ = ()
    if TYPE_CHECKING:

        def __lt__(self, other: "Moment") -> bool: ...  # type: ignore[override]
        def __le__(self, other: "Moment") -> bool: ...  # type: ignore[override]
        def __gt__(self, other: "Moment") -> bool: ...  # type: ignore[override]
        def __ge__(self, other: "Moment") -> bool: ...  # type: ignore[override]

    @property
    def day(self) -> Day:
        return Day(self[:10])

    @property
    def time(self) -> str:
        return self[11:]


# Before and after every date that a document can give, for a bound that is left out.
EARLIEST, LATEST = Day("0001-01-01"), Day("9999-12-31")


def days_between(start: Day, end: Day) -> int:
    return (as_date(end) - as_date(start)).days


def day_before(day: Day) -> Day:
    return Day.of(as_date(day) - timedelta(days=1))


@lru_cache(maxsize=4096)
def as_date(day: Day) -> date:
    return date.fromisoformat(day)


def parse_date(raw: object) -> date:
    """A date from `2027-01-15`, `15 Jan 2027`, or `15/01/2027` where only one reading exists."""
    return _read_date(_as_text(raw, "a date"))


def _as_text(raw: object, wanted: str) -> str:
    """A spreadsheet's cell may hold a date or a time, and not its text."""
    return raw.isoformat() if isinstance(raw, date | time) else tidy(raw, wanted)


@lru_cache(maxsize=4096)
def _read_date(text: str) -> date:
    parts = re.split(r"[-/., ]+", _MIDNIGHT.sub("", text.lower()).removesuffix("."))
    words = [part for part in parts if not (part.isascii() and part.isdigit() and len(part) <= 4)]
    numbers = [int(part) for part in parts if part not in words]
    if len(parts) == 3 and not words and len(parts[0]) == 4:
        year, month, day = numbers
    elif len(parts) == 3 and not words and len(parts[2]) == 4:
        day, month, year = numbers
        if day != month and max(day, month) <= 12:
            raise ValueError(f"{shown(text)} is ambiguous: day or month could come first; write YYYY-MM-DD")
        day, month = max(day, month), min(day, month)
    elif len(parts) == 3 and len(words) == 1 and words[0][:3] in _MONTHS:
        (day, year), month = sorted(numbers), _MONTHS.index(words[0][:3]) + 1
    else:
        raise ValueError(f"{shown(text)} is not a date; write YYYY-MM-DD")
    if year not in YEARS:
        raise ValueError(f"{shown(text)} is outside the years {YEARS[0]} to {YEARS[-1]}")
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"{shown(text)} is not a day of the calendar") from None


def parse_time(raw: object) -> str:
    match = _TIME.fullmatch(_as_text(raw, "a time").lower())
    if match and (match[2] or match[3]):
        hour, minute = int(match[1]), int(match[2] or 0)
        # Nobody settles at half past one in the night, so a lone early hour is probably meant for the afternoon.
        if not match[3] and len(match[1]) == 1 and 1 <= hour <= 7 and minute < 60:
            raise ValueError(f"{shown(raw)} is ambiguous: write {hour + 12}:{minute:02}, or {hour:02}:{minute:02}")
        if match[3] and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (match[3] == "pm")
        if hour < 24 and minute < 60 and (not match[3] or (hour >= 12) == (match[3] == "pm")):
            return f"{hour:02}:{minute:02}"
    raise ValueError(f"{shown(raw)} is not a time of day; write it like 14:00")


def parse_moment(raw: object) -> str:
    """A date and time as `2027-01-15T14:00`. Moments in this form sort as text."""
    if not (match := _MOMENT.fullmatch(_as_text(raw, "a time"))):
        raise ValueError(f"{shown(raw)} needs a date and a time, like 2027-01-15 14:00")
    return f"{parse_date(match[1])}T{parse_time(match[2])}"


def parse_lag(raw: object) -> str:
    """A settlement time as `T+1 15:00`: business days after the trade, then the time of day."""
    match = re.fullmatch(r"t ?\+ ?([0-9]{1,3}),? (?:at )?(.+)", tidy(raw, "a settlement time").lower())
    if not match:
        raise ValueError(f"{shown(raw)} is not a settlement time; write it like T+1 15:00")
    return f"T+{int(match[1])} {parse_time(match[2])}"


def date_words(moment: str) -> str:
    """`15 Jan 2027`, with the time if there is one. Independent of the locale."""
    words = f"{int(moment[8:10])} {_MONTHS[int(moment[5:7]) - 1].title()} {moment[:4]}"
    return f"{words} {moment[11:]}".rstrip()
