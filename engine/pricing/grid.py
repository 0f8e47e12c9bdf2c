"""Revaluation over many market states at once. This module loads numpy, so import it late.

On a log-linear curve, the logarithm of every discount factor is linear in the pillars' zero rates, so a
schedule is worked out only once. Flows are discounted back from one date to the one before. Between two
pillars those steps repeat, which saves most of the exponentials, and they are most of the cost.
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.pricing.bonds import annuity_flows, bond_flows
from engine.pricing.cds import cds_periods
from engine.pricing.curves import discount_curve, years_between
from engine.pricing.quarterly import annuity

Array = NDArray[np.float64]


class CurveStates(NamedTuple):
    """Discount curves on shared pillars: `zero_rates` has a row a state and a column a pillar."""

    valuation_date: date
    pillars: Sequence[date]
    zero_rates: ArrayLike


def locked_spread_grid(
    notional: float,
    locked_spread: float,
    replacement_spreads: Sequence[float],
    rates: Sequence[float],
    years: float,
) -> Array:
    """The value of paying `locked_spread`, with a row a replacement spread and a column a rate."""
    savings = notional * (np.asarray(replacement_spreads, dtype=np.float64) - locked_spread)
    return np.outer(savings, [annuity(rate, years) for rate in rates])


def annuity_values(
    states: CurveStates,
    notional: float,
    spreads: ArrayLike,
    start: date,
    end: date,
    discount_spreads: ArrayLike = 0.0,
) -> Array:
    """`spread_annuity` in each state. A spread is one number, or one for each state."""
    flows = annuity_flows(start, end, states.valuation_date)
    return notional * np.asarray(spreads, dtype=np.float64) * _flow_values(states, discount_spreads, flows)


def bond_values(states: CurveStates, coupon: float, issue: date, maturity: date, z_spreads: ArrayLike) -> Array:
    """The dirty price per 100 in each state."""
    return _flow_values(states, z_spreads, bond_flows(coupon, issue, maturity, states.valuation_date))


def cds_values(
    states: CurveStates,
    hazards: ArrayLike,
    notional: float,
    spread: float,
    recovery: float,
    start: date,
    end: date,
) -> Array:
    """Protection less premium, to the buyer, in each state with its constant hazard."""
    terms = []
    for period in cds_periods(start, end, states.valuation_date):
        on_default = notional * (1 - recovery - spread * period.accrual_on_default)
        terms += [
            (period.default_date, period.at_risk_from, on_default),
            (period.default_date, period.end, -on_default),
            (period.end, period.end, -notional * spread * period.accrual),
        ]
    return _present_values(states, hazards, terms)


def _flow_values(states: CurveStates, spreads: ArrayLike, flows: Sequence[tuple[date, float]]) -> Array:
    return _present_values(states, spreads, [(day, day, amount) for day, amount in flows])


def _present_values(states: CurveStates, spreads: ArrayLike, terms: Sequence[tuple[date, date, float]]) -> Array:
    """Sum terms of (day paid, day until which the spread or hazard runs, amount) in each state."""
    zero_rates = np.asarray(states.zero_rates, dtype=np.float64)
    if zero_rates.ndim != 2 or zero_rates.shape[1] != len(states.pillars):
        raise ValueError(f"zero_rates needs a row for each state and {len(states.pillars)} columns.")
    spread_row = np.broadcast_to(np.asarray(spreads, dtype=np.float64), len(zero_rates))
    spread_loadings = np.array([-years_between(states.valuation_date, day) for _, day, _ in terms])
    loadings = np.vstack([_rate_loadings(states, [day for day, _, _ in terms]), spread_loadings])
    steps, step_of_term = _distinct_steps(loadings)
    logs = steps.T @ np.vstack([zero_rates.T, spread_row])
    factors = np.exp(logs, out=logs)
    values = np.zeros(len(zero_rates))
    for (_, _, amount), step in zip(reversed(terms), reversed(step_of_term), strict=True):
        values += amount
        values *= factors[step]
    return values


def _distinct_steps(loadings: Array) -> tuple[Array, list[int]]:
    """The distinct changes in loading from one term to the next, and which of them leads to each term."""
    steps = np.diff(loadings, axis=1, prepend=0.0)
    keys = [tuple(step) for step in steps.T.round(12).tolist()]
    columns = {key: column for column, key in enumerate(keys)}
    positions = {key: position for position, key in enumerate(columns)}
    return steps[:, list(columns.values())], [positions[key] for key in keys]


def _rate_loadings(states: CurveStates, days: Sequence[date]) -> Array:
    """How the log discount factor of each day (column) moves with each pillar's zero rate (row)."""
    nodes = np.array(discount_curve(states.valuation_date, [(day, 0.0) for day in states.pillars]).times)
    times = np.array([years_between(states.valuation_date, day) for day in days])
    after = np.searchsorted(nodes, times).clip(1, len(nodes) - 1)
    share = (times - nodes[after - 1]) / (nodes[after] - nodes[after - 1])
    loadings = np.zeros((len(nodes), len(times)))
    columns = np.arange(len(times))
    loadings[after - 1, columns] = -(1 - share) * nodes[after - 1]
    loadings[after, columns] = -share * nodes[after]
    return loadings[1:]
