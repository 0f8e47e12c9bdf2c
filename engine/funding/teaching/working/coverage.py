"""The LCR against its floor, day by day."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from engine.core.book import Book
from engine.core.log.played_day import PlayedDay
from engine.core.values import Cents, rounded
from engine.funding.day.statement import rounded_down
from engine.funding.documents import Limit
from engine.funding.finance import ratios

# Where the mandate sets no floor, a picture's line is the Basel minimum (LCR20.5), and nothing counts as under it.
BASEL_MINIMUM = Fraction(1)


class Reading(NamedTuple):
    # As a statement shows it. It is None where nothing flows out.
    lcr: Fraction | None
    liquid_assets: Cents
    net_outflows: Cents
    # Of the limits on the LCR that are in force, the one with the highest floor, and the money to spare under it.
    limit: Limit | None
    spare: Cents

    @property
    def floor(self) -> Fraction:
        return (self.limit and self.limit.floor) or BASEL_MINIMUM

    @property
    def words(self) -> str:
        return "no outflow" if self.lcr is None else f"{float(self.lcr):.1%}"

    @property
    def is_under(self) -> bool:
        return self.spare < 0


class CoveredDay(NamedTuple):
    checkpoint: int
    morning: Reading
    # None while the day is open.
    close: Reading | None


def reading(book: Book) -> Reading:
    found = ratios.coverage(book)
    in_force = (each for each in book.live(Limit) if each.measure == "lcr" and each.in_force_on(book.today))
    limit = max(in_force, key=lambda each: each.floor or 0, default=None)
    spare = ratios.spare(book, limit) if limit else 0
    return Reading(rounded_down(found.lcr), rounded(found.hqla), rounded(found.net_outflows), limit, spare)


def by_day(days: Iterable[PlayedDay]) -> list[CoveredDay]:
    return [
        CoveredDay(day.checkpoint, reading(day.opening), reading(day.closing) if day.closed else None) for day in days
    ]
