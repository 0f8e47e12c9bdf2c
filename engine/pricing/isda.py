"""Credit default swaps as the market quotes them: the standard contract, under the ISDA standard model.

The swap is traded on the valuation date. Its buyer steps in the next day, pays the current period's premium in
full, and gets back the part accrued before then. Curves are read at the end of a day. Only weekends are holidays.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise
from math import exp, expm1
from typing import NamedTuple

from engine.pricing.cds import EXPIRED, solve_hazard
from engine.pricing.curves import Curve, years_between
from engine.pricing.dates import Roll, add_months

_DAY = timedelta(days=1)
_SETTLEMENT_DAYS = 3
# The standard model adds half a day to the premium accrued at default.
_HALF_DAY = 0.5 / 365


class Contract(NamedTuple):
    """The first and last days of protection. With no `roll`, it pays on the standard quarterly 20ths."""

    start: date
    end: date
    roll: Roll | None = None


class IsdaLegs(NamedTuple):
    """The legs and the rebate are values today. `upfront` is what the buyer pays at settlement, before the rebate."""

    premium_leg: float
    protection_leg: float
    fair_spread: float | None
    accrual_rebate: float
    upfront: float


class _Period(NamedTuple):
    """Premium accrues for `days`, of which `first` is the first."""

    first: date
    days: int
    paid: date


def cds_legs(
    curve: Curve, survival: Curve, notional: float, spread: float, recovery: float, contract: Contract
) -> IsdaLegs:
    """The value of each leg. A default before a forward start cancels the swap without payment."""
    if contract.end <= curve.valuation_date:
        return IsdaLegs(0.0, 0.0, None, 0.0, 0.0)
    swap = _LiveSwap(curve, contract, survival.times)
    annuity, default = swap.unit_legs(survival.log_factor_at)
    protection, clean_annuity = (1 - recovery) * default, annuity - swap.rebate
    return IsdaLegs(
        premium_leg=notional * spread * annuity,
        protection_leg=notional * protection,
        fair_spread=protection / clean_annuity if clean_annuity > 0 else None,
        accrual_rebate=notional * spread * swap.rebate,
        upfront=notional * (protection - spread * clean_annuity) * exp(-curve.log_factor(swap.settlement)),
    )


def hazard_from_spread(curve: Curve, par_spread: float, recovery: float, contract: Contract) -> float:
    """The constant hazard at which the swap's fair spread is `par_spread`."""
    if contract.end <= curve.valuation_date:
        raise ValueError(EXPIRED)
    swap = _LiveSwap(curve, contract)

    def clean_legs(hazard: float) -> tuple[float, float]:
        # Survival to a forward start scales both legs alike; leaving it out avoids underflow.
        annuity, default = swap.unit_legs(lambda time: -hazard * (time - swap.risk_from))
        return annuity - swap.rebate, default

    hazard = solve_hazard(clean_legs, par_spread, recovery)
    if clean_legs(hazard)[0] <= 0:
        raise ValueError("On this curve the premium is worth no more than its rebate, so no spread is fair.")
    return hazard


class _LiveSwap:
    """What remains of a swap on one discount curve. Times are years from the valuation date."""

    def __init__(self, curve: Curve, contract: Contract, hazard_times: Sequence[float] = ()) -> None:
        today = curve.valuation_date
        step_in = today + _DAY
        self._curve, self._end = curve, contract.end
        self._nodes = sorted({*curve.times, *hazard_times})
        self._periods = _live_periods(contract, step_in)
        self.risk_from = self._time(max(contract.start, step_in) - _DAY)
        self.settlement = today
        for _ in range(_SETTLEMENT_DAYS):
            self.settlement = _weekday_from(self.settlement + _DAY)
        self.rebate = max((step_in - self._periods[0].first).days, 0) / 360 * curve.factor(self.settlement)

    def unit_legs(self, log_survival: Callable[[float], float]) -> tuple[float, float]:
        """The value of a premium of 1 a year, before the rebate, and of 1 paid on default."""
        annuity = 0.0
        for first, days, paid in self._periods:
            opens, closes = self._time(first - _DAY), self._time(paid - _DAY)
            annuity += days / 360 * exp(self._curve.log_factor(paid) + log_survival(closes))
            for value, time in self._defaults(max(opens, self.risk_from), closes, log_survival):
                annuity += value * (time - opens + _HALF_DAY) * 365 / 360
        defaults = self._defaults(self.risk_from, self._time(self._end), log_survival)
        return annuity, sum(value for value, _ in defaults)

    def _defaults(
        self, start: float, end: float, log_survival: Callable[[float], float]
    ) -> Iterator[tuple[float, float]]:
        """For each stretch of constant hazard and interest: the value of 1 paid on default, and its mean time."""
        inside = self._nodes[bisect_right(self._nodes, start) : bisect_left(self._nodes, end)]
        points = ((time, self._curve.log_factor_at(time), log_survival(time)) for time in (start, *inside, end))
        for (opens, discount, survival), (closes, next_discount, next_survival) in pairwise(points):
            hazard = survival - next_survival
            height, centre = _exponential(hazard + discount - next_discount)
            yield exp(discount + survival) * hazard * height, opens + centre * (closes - opens)

    def _time(self, day: date) -> float:
        return years_between(self._curve.valuation_date, day)


def _exponential(decay: float) -> tuple[float, float]:
    """The area under exp(-decay * u) for u from 0 to 1, and its centre of mass."""
    # Near zero, where a negative rate offsets the hazard, the closed forms lose their digits.
    if abs(decay) < 1e-4:
        return 1 - decay / 2 + decay**2 / 6, 0.5 - decay / 12
    area = -expm1(-decay) / decay
    return area, (1 - exp(-decay) / area) / decay


def _live_periods(contract: Contract, step_in: date) -> list[_Period]:
    """The periods that accrue on or after `step_in`. The last includes the end date, which never moves."""
    start, end, roll = contract
    if roll is None:
        # Going back one more quarter reaches the current period even where a weekend has delayed a 20th.
        earlier = add_months(start.replace(day=20), -(start.month % 3) - 3)
        firsts = [_weekday_from(day) for day in Roll().boundaries(earlier, end, 3)[:-1]]
        if start > step_in:
            firsts = [start, *(day for day in firsts if day > start)]
    else:
        firsts = [start, *map(_weekday_from, roll.boundaries(start, end, 3)[1:-1])]
    firsts = [day for day in firsts if day < end]
    periods = [_Period(first, (paid - first).days, paid) for first, paid in pairwise(firsts) if paid > step_in]
    return [*periods, _Period(firsts[-1], (end - firsts[-1]).days + 1, _weekday_from(end))]


def _weekday_from(day: date) -> date:
    return day + timedelta(days=7 - day.weekday()) if day.weekday() > 4 else day
