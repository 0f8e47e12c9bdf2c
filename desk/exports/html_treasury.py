"""The debrief's pictures of liquidity: the fan of cash, the LCR and the maturity ladder.

The engine works out their figures, and the template draws them. This chooses the days, and places the points.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from string import ascii_uppercase
from typing import NamedTuple

from desk.exports.html_charts import Tick, round_levels, short
from engine.core.book import Book
from engine.core.log.played_day import PlayedDay
from engine.core.session.play import Play
from engine.core.values import Cents, Day, date_words
from engine.funding.documents import Risk
from engine.funding.finance import ratios
from engine.funding.finance.cash import usable_cash
from engine.funding.teaching.working import coverage, discretion, maturities
from engine.funding.teaching.working.cash_fan import BANDS, Fan, Line, cash_fan, chance_words
from engine.funding.teaching.working.coverage import Reading
from engine.funding.teaching.working.maturities import Ladder

WIDTH, HEIGHT = 440, 250
LEFT, RIGHT, TOP, BOTTOM = 54, 422, 22, 226
MOST_LABELS = 5
BAND_NAMES, OUTFLOWS, LADDER_NOTE = tuple(BANDS.values()), maturities.OUTFLOWS, maturities.NOTE
# The least distance between two letters that are set one above the other, or two numbers side by side.
_LETTER = 14


class Axes(NamedTuple):
    levels: list[Tick]
    days: list[Tick]
    zero: float


class Mark(NamedTuple):
    x: float
    y: float
    words: str
    is_bad: bool = False


class StressLine(NamedTuple):
    line: Line
    points: str
    letter: Mark


class FanChart(NamedTuple):
    title: str
    fan: Fan
    axes: Axes
    # The outline of each band, the narrowest first.
    bands: list[str]
    calm: str
    stresses: list[StressLine]
    # Each risk's morning, by its place in the fan's list.
    risks: list[Mark]
    # The cash that the desk really had.
    played: list[Mark]


class CoverageChart(NamedTuple):
    axes: Axes
    floor: str
    mornings: list[Mark]
    closes: list[Mark]
    # The day and the reading of the lowest close; and the days that closed under the floor.
    lowest: tuple[int, Reading]
    under: list[int]


class LadderChart(NamedTuple):
    title: str
    ladder: Ladder
    # The amount that fills one side. It is the same on every ladder of a debrief, so that they can be compared.
    widest: Cents


class Pictures(NamedTuple):
    fans: list[FanChart]
    coverage: CoverageChart | None
    ladders: list[LadderChart]
    # One is left off, because it would answer a question.
    is_cut: bool


def pictures_of(play: Play, turning_point: int | None, *, is_over: bool) -> Pictures | None:
    """None for a desk with neither a treasury nor a risk. While a run is open, none answers today's questions."""
    days, checkpoints = list(play.days()), play.header.checkpoints
    at_risk = [each for each in days if each.opening.live(Risk)]
    is_a_bank = any(ratios.are_reported(each.opening) for each in days)
    if not (at_risk or is_a_bank):
        return None

    def may_show(*figures: str) -> bool:
        return is_over or not discretion.asked(days[-1].opening, figures)

    first, closed = (at_risk or days)[0], [each for each in days if each.closed]
    fans = {f"Cash as it looked on the morning of day {first.checkpoint}": first.opening}
    fans |= {
        f"Cash after the turning point, day {each.checkpoint}": each.closing
        for each in closed
        if each.checkpoint == turning_point and each.closing.live(Risk)
    }
    ladders = {"Maturities on the first morning": days[0].opening}
    ladders |= {f"Maturities at the close of day {each.checkpoint}": each.closing for each in closed[-1:]}
    return Pictures(
        [_fan(title, book, checkpoints, closed) for title, book in fans.items() if may_show(*discretion.FAN)],
        _coverage(closed, checkpoints) if is_a_bank and may_show(*discretion.LCR) else None,
        _ladders(ladders) if may_show(*discretion.CASH, *discretion.BUFFER) else [],
        not may_show(*discretion.FAN, *discretion.BUFFER, *discretion.LCR),
    )


def _upright(levels: Sequence[float]) -> Callable[[float], float]:
    return lambda value: round(BOTTOM - (value - levels[0]) / (levels[-1] - levels[0]) * (BOTTOM - TOP), 1)


def _across(place: float, count: int) -> float:
    return round(LEFT + place * (RIGHT - LEFT) / count, 1)


def _steps(heights: Iterable[float], count: int) -> list[str]:
    """Each height holds for the whole of its day."""
    return [f"{_across(place + end, count)},{y}" for place, y in enumerate(heights) for end in (0, 1)]


def day_words(day: Day) -> str:
    return date_words(day).rpartition(" ")[0]


def _fan(title: str, book: Book, checkpoints: int, closed: Sequence[PlayedDay]) -> FanChart:
    fan = cash_fan(book, checkpoints - book.checkpoint)
    count, closes = len(fan.days), {each.closing.today: usable_cash(each.closing) for each in closed}
    played = {place: closes[day] for place, day in enumerate(fan.days) if day in closes}
    amounts = [*played.values(), *(amount for line in fan.lines for amount in line.cash)]
    levels = round_levels(min(0, *amounts), max(100, *amounts))
    y = _upright(levels)

    def steps(cash: Iterable[Cents]) -> list[str]:
        return _steps(map(y, cash), count)

    edges = (zip(*fan.band(share), strict=True) for share in BANDS)
    stresses, taken = list[StressLine](), -math.inf
    for line, letter in sorted(zip(fan.stresses, cycle(ascii_uppercase)), key=lambda each: -each[0].cash[-1]):
        taken = max(y(line.cash[-1]), taken + _LETTER)
        stresses.append(StressLine(line, " ".join(steps(line.cash)), Mark(RIGHT + 4, taken, letter)))
    risks = list[Mark]()
    for number, each in enumerate(fan.risks, 1):
        x = _across(fan.days.index(each.day), count)
        is_clear = all(x - other.x >= _LETTER for other in risks if other.words)
        risks.append(Mark(x, TOP, str(number) * is_clear))
    every = 5 * math.ceil(count / 5 / MOST_LABELS) if count > 12 else 2
    dates = [Tick(_across(place + 0.5, count), day_words(fan.days[place])) for place in range(0, count, every)]
    return FanChart(
        title,
        fan,
        Axes([Tick(y(each), short(each / 100)) for each in levels], dates, y(0)),
        [" ".join([*steps(high), *reversed(steps(low))]) for low, high in edges],
        " ".join(steps(fan.calm.cash)),
        sorted(stresses, key=lambda each: each.letter.words),
        risks,
        [
            Mark(_across(place + 0.5, count), y(amount), f"{day_words(fan.days[place])}: {short(amount / 100)}")
            for place, amount in played.items()
        ],
    )


def _coverage(closed: Sequence[PlayedDay], checkpoints: int) -> CoverageChart | None:
    days = coverage.by_day(closed)
    mornings = {each.checkpoint: each.morning for each in days if each.morning.lcr is not None}
    closes = {each.checkpoint: each.close for each in days if each.close and each.close.lcr is not None}
    if not closes:
        return None
    floors = [float(each.morning.floor) for each in days]
    levels = round_levels(0, max(*floors, *(float(each.lcr or 0) for each in (*mornings.values(), *closes.values()))))
    y, numbers = _upright(levels), range(1, checkpoints + 1, math.ceil(checkpoints / 2 / MOST_LABELS))

    def marks(readings: dict[int, Reading], when: str) -> list[Mark]:
        return [
            Mark(
                _across(day - 0.5, checkpoints),
                y(float(each.lcr or 0)),
                f"Day {day}, {when}: {each.words}",
                each.is_under,
            )
            for day, each in readings.items()
        ]

    return CoverageChart(
        Axes(
            [Tick(y(each), f"{each:.0%}") for each in levels],
            [Tick(_across(day - 0.5, checkpoints), str(day)) for day in numbers],
            y(0),
        ),
        " ".join(_steps(map(y, floors + floors[-1:] * (checkpoints - len(floors))), checkpoints)),
        marks(mornings, "morning"),
        marks(closes, "close"),
        min(closes.items(), key=lambda each: each[1].lcr or 0),
        [day for day, each in closes.items() if each.is_under],
    )


def _ladders(books: dict[str, Book]) -> list[LadderChart]:
    ladders = {title: maturities.ladder_of(book) for title, book in books.items()}
    sides = [max(band.falls_due, band.comes_in, band.buffer) for each in ladders.values() for band in each.bands]
    return [LadderChart(title, each, max(1, *sides)) for title, each in ladders.items()]


FILTERS = {"chance": chance_words, "day": day_words, "amount": lambda amount: short(amount / 100)}
