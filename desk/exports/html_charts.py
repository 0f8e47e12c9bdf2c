"""The geometry of the debrief's charts. The template draws it, so every label is escaped there."""

import math
from collections.abc import Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 440, 190
LEFT, RIGHT, TOP, BOTTOM = 46, 432, 10, 168
MOST_DAY_LABELS = 10


class Tick(NamedTuple):
    at: float
    label: str


class ChartPoint(NamedTuple):
    day: int
    x: float
    y: float
    value: float


class Plot(NamedTuple):
    points: list[ChartPoint]
    levels: list[Tick]
    days: list[Tick]
    zero: float
    # The width that one day takes up.
    slot: float


def short(value: float) -> str:
    """A figure to three digits, for an axis."""
    for unit, size in (("bn", 1e9), ("m", 1e6), ("k", 1e3)):
        if abs(value) >= size:
            return f"{float(f'{value / size:.3g}'):g}{unit}"
    return f"{value:.3g}"


def by_day(values: Sequence[float | None], checkpoints: int, top: float = 0) -> Plot:
    """The axis spans the whole period and includes zero. A day with no value gets no point."""
    known = {day: value for day, value in enumerate(values, 1) if value is not None}
    levels = round_levels(min(0, *known.values(), 0), max(top, *known.values(), 1))
    slot = (RIGHT - LEFT) / checkpoints

    def x(day: int) -> float:
        return round(LEFT + (day - 0.5) * slot, 2)

    def y(value: float) -> float:
        return round(BOTTOM - (value - levels[0]) / (levels[-1] - levels[0]) * (BOTTOM - TOP), 2)

    return Plot(
        [ChartPoint(day, x(day), y(value), value) for day, value in known.items()],
        [Tick(y(level), short(level)) for level in levels],
        [Tick(x(day), str(day)) for day in range(1, checkpoints + 1, math.ceil(checkpoints / MOST_DAY_LABELS))],
        y(0),
        slot,
    )


def round_levels(low: float, high: float) -> list[float]:
    """About five round figures, evenly spaced, that take in both ends."""
    rough = (high - low) / 4
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * each for each in (1, 2, 2.5, 5, 10) if power * each >= rough)
    return [step * each for each in range(math.floor(low / step), math.ceil(high / step) + 1)]
