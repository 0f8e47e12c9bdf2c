"""Dated discount and survival curves. Both are log-linear in ACT/365F time, so one class serves."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from math import exp


def years_between(start: date, end: date) -> float:
    """ACT/365F."""
    return (end - start).days / 365


@dataclass(frozen=True, slots=True)
class Curve:
    """A factor that is 1 on the valuation date. The last segment's line continues past the last node."""

    valuation_date: date
    times: tuple[float, ...]
    logs: tuple[float, ...]

    def log_factor(self, day: date) -> float:
        """The logarithm of the factor, which stays finite where the factor underflows."""
        return self.log_factor_at(years_between(self.valuation_date, day))

    def log_factor_at(self, time: float) -> float:
        """The same, at a time in years."""
        after = bisect_left(self.times, time, 1, len(self.times) - 1)
        share = (time - self.times[after - 1]) / (self.times[after] - self.times[after - 1])
        return self.logs[after - 1] + share * (self.logs[after] - self.logs[after - 1])

    def factor(self, day: date, spread: float = 0.0) -> float:
        """The discount factor or survival probability, with a continuously compounded spread on top."""
        return exp(self.log_factor(day) - spread * years_between(self.valuation_date, day))


def discount_curve(valuation_date: date, pillars: Sequence[tuple[date, float]]) -> Curve:
    """From continuously compounded zero rates. One pillar gives a flat curve."""
    times = _node_times(valuation_date, pillars)
    logs = (-rate * time for (_, rate), time in zip(pillars, times[1:], strict=True))
    return Curve(valuation_date, times, (0.0, *logs))


def survival_curve(valuation_date: date, hazards: Sequence[tuple[date, float]]) -> Curve:
    """From hazard rates that each hold until their own date; the last holds for ever."""
    times = _node_times(valuation_date, hazards)
    logs = [0.0]
    for (_, hazard), (start, end) in zip(hazards, pairwise(times), strict=True):
        logs.append(logs[-1] - hazard * (end - start))
    return Curve(valuation_date, times, tuple(logs))


def _node_times(valuation_date: date, pillars: Sequence[tuple[date, float]]) -> tuple[float, ...]:
    times = (0.0, *(years_between(valuation_date, day) for day, _ in pillars))
    if not pillars or any(start >= end for start, end in pairwise(times)):
        raise ValueError("A curve needs at least one date, each after the valuation date and the one before.")
    return times
