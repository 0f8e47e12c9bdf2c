"""The Basel liquidity ratios: the LCR with its caps and the unwinding of secured trades, and the NSFR."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

STRESS_DAYS = 30
INFLOW_CAP = 0.75
# By category of asset: the level that it counts in, and its haircut (LCR30.40-45).
ASSETS: Mapping[str, tuple[str | None, float]] = {
    "level1": ("level1", 0.0),
    "level2a": ("level2a", 0.15),
    "level2b_rmbs": ("level2b", 0.25),
    "level2b": ("level2b", 0.5),
    "other": (None, 1.0),
}
# LCR40.7-64.
OUTFLOW_RATES = {
    "retail_stable": 0.05,
    "retail_less_stable": 0.10,
    "operational": 0.25,
    "operational_insured": 0.05,
    "corporate": 0.40,
    "corporate_insured": 0.20,
    "financial": 1.0,
    "own_debt": 1.0,
    "derivatives": 1.0,
    "downgrade_collateral": 1.0,
    "facility_retail": 0.05,
    "credit_facility_corporate": 0.10,
    "liquidity_facility_corporate": 0.30,
    "facility_bank": 0.40,
    "credit_facility_financial": 0.40,
    "liquidity_facility_financial": 1.0,
    "facility_other": 1.0,
}
# LCR40.82-91.
INFLOW_RATES = {
    "retail": 0.5,
    "corporate": 0.5,
    "financial": 1.0,
    "securities": 1.0,
    "derivatives": 1.0,
    "operational": 0.0,
    "facility": 0.0,
}
# Secured funding runs off at its collateral's haircut, but at no more than this for each kind of lender (LCR40.46-48).
SECURED_RUN_OFF_CAPS = {"market": 1.0, "domestic_sovereign": 0.25, "central_bank": 0.0}

# Each of these gives a factor for under six months left, for under twelve, and for longer.
Factors = tuple[float, float, float]
# NSF30.10-14.
AVAILABLE: Mapping[str, Factors] = {
    "capital": (1.0, 1.0, 1.0),
    "retail_stable": (0.95, 0.95, 1.0),
    "retail_less_stable": (0.90, 0.90, 1.0),
    **dict.fromkeys(("operational", "corporate", "sovereign"), (0.5, 0.5, 1.0)),
    **dict.fromkeys(("financial", "central_bank"), (0.0, 0.5, 1.0)),
    "other": (0.0, 0.0, 0.0),
}
# NSF30.25-32.
REQUIRED: Mapping[str, Factors] = {
    "cash": (0.0, 0.0, 0.0),
    "level1": (0.05, 0.05, 0.05),
    "level2a": (0.15, 0.15, 0.15),
    **dict.fromkeys(("level2b", "level2b_rmbs", "operational"), (0.5, 0.5, 0.5)),
    "loan_financial_level1": (0.10, 0.5, 1.0),
    "loan_financial": (0.15, 0.5, 1.0),
    "loan_low_risk": (0.5, 0.5, 0.65),
    **dict.fromkeys(("loan", "securities"), (0.5, 0.5, 0.85)),
    "initial_margin": (0.85, 0.85, 0.85),
    "other": (1.0, 1.0, 1.0),
}
# The least factor on an encumbered asset (NSF30.20), and the factor on undrawn commitments (NSF30.34).
_ENCUMBERED: Factors = (0.0, 0.5, 1.0)
_UNDRAWN = 0.05


class DatedFlow(NamedTuple):
    category: str
    amount: float
    days: int
    # In place of its category's.
    rate: float | None = None


class SecuredTrade(NamedTuple):
    # False if the bank lent the cash.
    is_funding: bool
    cash: float
    collateral: str
    collateral_value: float
    days: int
    counterparty: str


class Coverage(NamedTuple):
    """The LCR with each step to it. The adjusted levels are what would be held once secured trades had unwound."""

    level1: float
    level2a: float
    level2b: float
    adjusted_level1: float
    adjusted_level2a: float
    adjusted_level2b: float
    cap15_adjustment: float
    cap40_adjustment: float
    hqla: float
    outflows: float
    inflows: float
    inflows_counted: float
    net_outflows: float
    # None where nothing flows out.
    lcr: float | None


class Tally(NamedTuple):
    """The sums that the LCR is made from. Unlike the ratio, they add up over positions."""

    level1: float
    level2a: float
    level2b: float
    adjusted_level1: float
    adjusted_level2a: float
    adjusted_level2b: float
    outflows: float
    inflows: float


def tally(
    unencumbered: Iterable[tuple[str, float]] = (),
    outflows: Iterable[DatedFlow] = (),
    inflows: Iterable[DatedFlow] = (),
    secured: Sequence[SecuredTrade] = (),
) -> Tally:
    """`unencumbered` gives each holding's category and market value."""
    maturing = [each for each in secured if each.days <= STRESS_DAYS]
    holdings = list(unencumbered)
    adjusted = _levels([*holdings, *(leg for each in maturing for leg in _unwound(each))])
    going = _weighted(outflows, OUTFLOW_RATES) + sum(each.cash * _run_off(each) for each in maturing if each.is_funding)
    coming = _weighted(inflows, INFLOW_RATES)
    coming += sum(each.cash * ASSETS[each.collateral][1] for each in maturing if not each.is_funding)
    return Tally(*_levels(holdings), *adjusted, going, coming)


def over_the_caps(sums: Tally) -> tuple[float, float, float]:
    """Level 2B over 15% of the stock, in the standard's two forms, and level 2 over 40%. The largest comes off."""
    one, two_a, two_b = sums[3:6]
    return two_b - 15 / 85 * (one + two_a), two_b - 15 / 60 * one, two_a + two_b - 2 / 3 * one


def coverage(sums: Tally) -> Coverage:
    *over15, over40 = over_the_caps(sums)
    cap15 = max(*over15, 0.0)
    cap40 = max(over40 - cap15, 0.0)
    hqla = max(0.0, sum(sums[:3]) - cap15 - cap40)
    counted = min(sums.inflows, INFLOW_CAP * sums.outflows)
    net = sums.outflows - counted
    ratio = hqla / net if net else None
    return Coverage(*sums[:6], cap15, cap40, hqla, sums.outflows, sums.inflows, counted, net, ratio)


def _levels(holdings: Iterable[tuple[str, float]]) -> tuple[float, float, float]:
    found = dict.fromkeys(("level1", "level2a", "level2b"), 0.0)
    for category, value in holdings:
        level, haircut = ASSETS[category]
        if level:
            found[level] += value * (1 - haircut)
    return found["level1"], found["level2a"], found["level2b"]


def _unwound(trade: SecuredTrade) -> list[tuple[str, float]]:
    """Only a trade of liquid assets for liquid assets is reversed, so that a short repo cannot get round the caps."""
    if ASSETS[trade.collateral][0] is None:
        return []
    sign = 1 if trade.is_funding else -1
    return [("level1", -sign * trade.cash), (trade.collateral, sign * trade.collateral_value)]


def _run_off(trade: SecuredTrade) -> float:
    return min(ASSETS[trade.collateral][1], SECURED_RUN_OFF_CAPS[trade.counterparty])


def _weighted(flows: Iterable[DatedFlow], rates: Mapping[str, float]) -> float:
    soon = (each for each in flows if each.days <= STRESS_DAYS)
    return sum((each.amount * (rates[each.category] if each.rate is None else each.rate) for each in soon), 0.0)


def available_funding(category: str, amount: float, months: float) -> float:
    return amount * _by_term(AVAILABLE[category], months)


def required_funding(category: str, amount: float, months: float, encumbered_months: float) -> float:
    return amount * max(_by_term(REQUIRED[category], months), _by_term(_ENCUMBERED, encumbered_months))


def required_for_commitments(undrawn: float) -> float:
    return undrawn * _UNDRAWN


def required_for_derivatives(
    assets: float, cash_margin_received: float, liabilities: float, margin_posted: float, addon_rate: float
) -> float:
    """A net asset in full, and a share of the liabilities before margin (NSF30.23-24, 30.32)."""
    net = max(0.0, assets - cash_margin_received) - max(0.0, liabilities - margin_posted)
    return max(0.0, net) + addon_rate * liabilities


def _by_term(factors: Factors, months: float) -> float:
    return factors[(months >= 6) + (months >= 12)]
