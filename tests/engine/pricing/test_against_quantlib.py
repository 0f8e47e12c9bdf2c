"""Dated prices against the QuantLib package, on seeded inputs that favour awkward dates and curves."""

import calendar
import random
from datetime import date, timedelta

import pytest

from engine.pricing.bonds import bond_price, spread_annuity
from engine.pricing.cds import cds_legs, hazard_from_spread
from engine.pricing.curves import discount_curve, survival_curve
from engine.pricing.dates import add_months, days_30_360
from engine.pricing.quarterly import note_price

ql = pytest.importorskip("QuantLib")
from tests.engine.pricing import quantlib  # noqa: E402

DRAWS = 300


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-12)


def awkward_date(rng):
    year, month = rng.randint(2020, 2032), rng.randint(1, 12)
    last = calendar.monthrange(year, month)[1]
    leap_day = date(rng.choice([2020, 2024, 2028]), 2, 29)
    return rng.choice([leap_day, *(date(year, month, day) for day in (last, last - 1, rng.randint(1, last)))])


def later(day, months):
    return (quantlib.day(day) + ql.Period(months, ql.Months)).to_date()


def draw(seed):
    """A generator, a valuation date, pillars, and a contract's start and end."""
    rng = random.Random(seed)
    start = awkward_date(rng)
    end = later(start, 6 * rng.randint(3, 50)) + timedelta(rng.choice([0, 0, 1, rng.randint(2, 80)]))
    mid_period, forward = timedelta(rng.randint(1, 500)), timedelta(-rng.randint(1, 400))
    today = rng.choice([start, later(start, 6), start + mid_period, start + forward])
    level, slope = rng.uniform(-0.015, 0.08), rng.uniform(-0.03, 0.03)
    tenors = sorted(rng.sample([1, 3, 6, 12, 24, 60, 120, 240, 360], rng.randint(1, 7)))
    pillars = [(later(today, n), level + slope * (n / 360) ** 0.5 + rng.gauss(0, 0.0005)) for n in tenors]
    return rng, today, pillars, start, end


def test_dates():
    basis = ql.Thirty360(ql.Thirty360.BondBasis)
    rng = random.Random(1)
    for _ in range(5 * DRAWS):
        start, end, months = awkward_date(rng), awkward_date(rng), rng.randint(-60, 60)
        assert add_months(start, months) == later(start, months)
        assert days_30_360(start, end) == basis.dayCount(quantlib.day(start), quantlib.day(end))


def test_discount_factor():
    for rng, today, pillars, _, _ in map(draw, range(DRAWS)):
        curve, reference = discount_curve(today, pillars), quantlib.curve(today, pillars)
        for day in (today, pillars[0][0], today + timedelta(rng.randint(1, 15_000))):
            assert curve.factor(day) == close(reference.discount(quantlib.day(day)))


def test_spread_annuity():
    for rng, today, pillars, start, end in map(draw, range(DRAWS)):
        spread, extra = rng.uniform(-0.01, 0.03), rng.uniform(-0.005, 0.02)
        leg = quantlib.annuity_leg(1e9, spread, start, end)
        expected = ql.CashFlows.npv(leg, quantlib.curve(today, pillars, extra), False)
        assert spread_annuity(discount_curve(today, pillars), 1e9, spread, start, end, extra) == close(expected)


def test_bond_price():
    for rng, today, pillars, issue, maturity in map(draw, range(DRAWS)):
        coupon, z_spread = rng.uniform(0, 0.09), rng.uniform(-0.005, 0.04)
        curve, bond = quantlib.curve(today, pillars, z_spread), quantlib.bond(coupon, issue, maturity)
        bond.setPricingEngine(ql.DiscountingBondEngine(curve))
        price = bond_price(discount_curve(today, pillars), coupon, issue, maturity, z_spread)
        assert price == close((bond.dirtyPrice(), bond.cleanPrice(), bond.accruedAmount()))


def test_cds_legs():
    for rng, today, pillars, start, end in map(draw, range(DRAWS)):
        days = sorted(rng.sample(range(30, 4000), rng.randint(1, 4)))
        hazards = [(today + timedelta(offset), 10 ** rng.uniform(-3.5, 0.2)) for offset in days]
        terms = (1e7, rng.uniform(0.001, 0.05), rng.uniform(0, 0.8), start, end)
        swap = quantlib.priced_swap(today, pillars, hazards, *terms)
        legs = cds_legs(discount_curve(today, pillars), survival_curve(today, hazards), *terms)
        assert legs == close((-swap.couponLegNPV(), swap.defaultLegNPV(), swap.fairSpread()))


def test_hazard_is_recovered_from_quantlibs_fair_spread():
    for rng, today, pillars, start, end in map(draw, range(DRAWS // 3)):
        hazard, recovery = 10 ** rng.uniform(-4, 1), rng.uniform(0, 0.9)
        spread = quantlib.priced_swap(today, pillars, [(end, hazard)], 1, 0.01, recovery, start, end).fairSpread()
        assert hazard_from_spread(discount_curve(today, pillars), spread, recovery, start, end) == close(hazard)


def test_quarterly_note_price():
    rng, start = random.Random(2), date(2026, 1, 15)
    basis = ql.Thirty360(ql.Thirty360.BondBasis)
    ql.Settings.instance().evaluationDate = quantlib.day(start)
    for _ in range(DRAWS):
        coupon, rate, quarters = rng.uniform(0, 0.09), rng.uniform(-0.02, 0.12), rng.randint(1, 120)
        schedule = quantlib.schedule(start, later(start, 3 * quarters), 3)
        bond = ql.FixedRateBond(0, 100.0, schedule, [coupon], basis, ql.Unadjusted)
        expected = bond.cleanPrice(rate, basis, ql.Compounded, ql.Quarterly)
        assert note_price(coupon, rate, quarters / 4) == close(expected)
