"""The credit reserve, rebuilt from QuantLib's cash flows, curves and credit default swaps.

Time is ACT/360, so that a quarter is 90 days and any whole number of days is a term.
"""

import math
import random
from itertools import pairwise

import pytest

from engine.pricing.reserve import credit_reserve

ql = pytest.importorskip("QuantLib")

TODAY, BASIS = ql.Date(15, 1, 2026), ql.Actual360()


def draw(seed):
    """A generator, the reserve's inputs, both curves, and each quarter's dates and exposure."""
    rng = random.Random(seed)
    days = rng.choice([90 * rng.randint(1, 40), rng.randint(1, 3600)])
    rate, spread, recovery = rng.uniform(-0.02, 0.1), 10 ** rng.uniform(-3, -0.7), rng.uniform(0, 0.8)
    cap = rng.choice([None, rng.uniform(10, 120)])
    ql.Settings.instance().evaluationDate = TODAY
    discount = ql.YieldTermStructureHandle(ql.FlatForward(TODAY, rate, BASIS, ql.Compounded, ql.Quarterly))
    hazard = ql.QuoteHandle(ql.SimpleQuote(spread / (1 - recovery)))
    survival = ql.DefaultProbabilityTermStructureHandle(ql.FlatHazardRate(TODAY, hazard, BASIS))
    dates = [TODAY, *sorted(TODAY + day for day in range(days, 0, -90))]
    leg = ql.FixedRateLeg(ql.Schedule(dates), BASIS, [1.0], [1.0], ql.Unadjusted)
    left = [ql.CashFlows.npv(leg, discount, False, day, day) for day in dates[:-1]]
    exposures = [min(100 * value / left[0], cap or math.inf) for value in left]
    quarters = list(zip(pairwise(dates), exposures, strict=True))
    return rng, (100, days / 360, rate, spread, recovery, cap), discount, survival, quarters


def test_the_reserve_is_the_price_of_insuring_each_quarter():
    for _, inputs, discount, survival, quarters in map(draw, range(100)):
        engine, expected = ql.MidPointCdsEngine(survival, inputs[4], discount), 0.0
        for (start, end), exposure in quarters:
            terms = (ql.Schedule([start, end]), ql.Unadjusted, BASIS)
            # The two flags: no accrued premium, and a default is paid at the period's end.
            swap = ql.CreditDefaultSwap(ql.Protection.Buyer, exposure, 0.01, *terms, False, False, start)
            swap.setPricingEngine(engine)
            expected += swap.defaultLegNPV()
        assert credit_reserve(*inputs) == pytest.approx(expected, rel=1e-9)


def test_the_protected_reserve_is_the_loss_expected_from_each_day():
    for rng, inputs, discount, survival, quarters in map(draw, range(25)):
        covers = [(rng.uniform(5, 60), rng.randint(1, round(400 * inputs[1]))) for _ in range(rng.randint(1, 3))]
        expected = 0.0
        for (start, end), exposure in quarters:
            for day in range(start - TODAY, end - TODAY):
                bare = max(exposure - sum(notional for notional, days in covers if day < days), 0)
                default = survival.defaultProbability(TODAY + day, TODAY + day + 1)
                expected += (1 - inputs[4]) * bare * default * discount.discount(end)
        protection = [(notional, days / 360) for notional, days in covers]
        assert credit_reserve(*inputs, protection) == pytest.approx(expected, rel=1e-9)
