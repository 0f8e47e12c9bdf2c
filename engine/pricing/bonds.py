"""Dated fixed flows on a discount curve: the spread annuity and the fixed-rate bond."""

from datetime import date
from typing import NamedTuple

from engine.pricing.curves import Curve
from engine.pricing.dates import FORWARD, Roll, days_30_360


class BondPrice(NamedTuple):
    """Per 100 of face value."""

    dirty: float
    clean: float
    accrued: float


def annuity_flows(start: date, end: date, valuation_date: date, roll: Roll = FORWARD) -> list[tuple[date, float]]:
    """What 1 a year still pays, quarterly on ACT/360. The current period counts in full."""
    return [(last, (last - first).days / 360) for first, last in roll.live_periods(start, end, 3, valuation_date)]


def bond_flows(
    coupon: float, issue: date, maturity: date, valuation_date: date, roll: Roll = FORWARD
) -> list[tuple[date, float]]:
    """What 100 of face still pays: coupons twice a year on 30/360, then the principal."""
    periods = roll.live_periods(issue, maturity, 6, valuation_date)
    coupons = [(last, _interest(coupon, first, last)) for first, last in periods]
    return [*coupons, (maturity, 100.0)] if coupons else []


def spread_annuity(
    curve: Curve,
    notional: float,
    spread: float,
    start: date,
    end: date,
    discount_spread: float = 0.0,
    roll: Roll = FORWARD,
) -> float:
    """The value of a running spread, with no principal and no default risk."""
    flows = annuity_flows(start, end, curve.valuation_date, roll)
    return notional * spread * sum(accrual * curve.factor(day, discount_spread) for day, accrual in flows)


def bond_price(
    curve: Curve, coupon: float, issue: date, maturity: date, z_spread: float = 0.0, roll: Roll = FORWARD
) -> BondPrice:
    """The price for settlement on the curve's valuation date."""
    today = curve.valuation_date
    flows = bond_flows(coupon, issue, maturity, today, roll)
    dirty = sum((amount * curve.factor(day, z_spread) for day, amount in flows), 0.0)
    accrued = 0.0
    if issue <= today < maturity:
        last_coupon_date, _ = roll.live_periods(issue, maturity, 6, today)[0]
        accrued = _interest(coupon, last_coupon_date, today)
    return BondPrice(dirty, dirty - accrued, accrued)


def _interest(coupon: float, start: date, end: date) -> float:
    return 100 * coupon * days_30_360(start, end) / 360
