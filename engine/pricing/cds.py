"""Credit default swaps under the mid-point model: a default falls halfway through its period."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from math import exp, expm1
from typing import NamedTuple

from engine.pricing.curves import Curve, years_between
from engine.pricing.dates import FORWARD, Roll

# Survival over one day is nil in floating point, so no higher hazard changes the spread.
_MAX_HAZARD = 2.0**19

EXPIRED = "The swap has expired, so its spread implies no hazard."


class CdsPeriod(NamedTuple):
    """One live premium period. Accruals run from its start, though risk runs only from today."""

    at_risk_from: date
    default_date: date
    end: date
    accrual: float
    accrual_on_default: float


class CdsLegs(NamedTuple):
    """Both legs as positive values. There is no fair spread when no premium remains to be paid."""

    premium_leg: float
    protection_leg: float
    fair_spread: float | None


def cds_periods(start: date, end: date, valuation_date: date, roll: Roll = FORWARD) -> list[CdsPeriod]:
    """Quarterly periods on ACT/360."""
    periods = []
    for first, last in roll.live_periods(start, end, 3, valuation_date):
        at_risk = max(first, valuation_date)
        middle = at_risk + timedelta(days=(last - at_risk).days // 2)
        periods.append(CdsPeriod(at_risk, middle, last, (last - first).days / 360, (middle - first).days / 360))
    return periods


def cds_legs(
    curve: Curve,
    survival: Curve,
    notional: float,
    spread: float,
    recovery: float,
    start: date,
    end: date,
    roll: Roll = FORWARD,
) -> CdsLegs:
    """The value of each leg. A default before a forward start cancels the swap without payment."""
    annuity, default = _unit_legs(cds_periods(start, end, curve.valuation_date, roll), curve, survival.log_factor)
    protection = (1 - recovery) * default
    return CdsLegs(notional * spread * annuity, notional * protection, protection / annuity if annuity else None)


def hazard_from_spread(
    curve: Curve, par_spread: float, recovery: float, start: date, end: date, roll: Roll = FORWARD
) -> float:
    """The constant hazard at which the swap's fair spread is `par_spread`."""
    periods = cds_periods(start, end, curve.valuation_date, roll)
    if not periods:
        raise ValueError(EXPIRED)
    # Survival to a forward start scales both legs alike; leaving it out avoids underflow.
    origin = periods[0].at_risk_from
    return solve_hazard(
        lambda hazard: _unit_legs(periods, curve, lambda day: -hazard * years_between(origin, day)),
        par_spread,
        recovery,
    )


def solve_hazard(unit_legs: Callable[[float], tuple[float, float]], par_spread: float, recovery: float) -> float:
    """The hazard that makes `par_spread` fair. `unit_legs` values 1 a year, and 1 paid on default, at a hazard."""
    if par_spread == 0:
        return 0.0

    def covers_spread(hazard: float) -> bool:
        annuity, default = unit_legs(hazard)
        return (1 - recovery) * default > par_spread * annuity

    low, high = 0.0, 2.0**-6
    while not covers_spread(high):
        if high >= _MAX_HAZARD:
            raise ValueError(
                f"No hazard gives a spread of {par_spread * 10_000:,.0f}bp at a recovery of {recovery:.0%}."
            )
        low, high = high, 2 * high
    # Bisection cannot leave its bracket, which matters where the spread flattens at high hazards.
    for _ in range(64):
        middle = (low + high) / 2
        low, high = (low, middle) if covers_spread(middle) else (middle, high)
    return high


def _unit_legs(
    periods: Sequence[CdsPeriod], curve: Curve, log_survival: Callable[[date], float]
) -> tuple[float, float]:
    """The value of a premium of 1 a year, and of 1 paid on default."""
    annuity = default = 0.0
    for period in periods:
        before, after = log_survival(period.at_risk_from), log_survival(period.end)
        on_default = exp(before) * -expm1(after - before) * curve.factor(period.default_date)
        annuity += period.accrual * exp(after) * curve.factor(period.end)
        annuity += period.accrual_on_default * on_default
        default += on_default
    return annuity, default
