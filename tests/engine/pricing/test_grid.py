"""The numpy grid gives what the one-at-a-time functions give."""

from datetime import date

import numpy as np
import pytest

from engine.pricing.bonds import bond_price, spread_annuity
from engine.pricing.cds import cds_legs
from engine.pricing.curves import discount_curve, survival_curve
from engine.pricing.grid import CurveStates, annuity_values, bond_values, cds_values, locked_spread_grid

TODAY = date(2028, 2, 29)
PILLARS = [date(2028, 8, 31), date(2031, 3, 3), date(2038, 2, 28)]
ZERO_RATES = np.random.default_rng(3).uniform(-0.02, 0.08, (20, 3))
SPREADS = np.geomspace(0.0001, 3, 20)
STATES = CurveStates(TODAY, PILLARS, ZERO_RATES)


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (TODAY, date(2048, 2, 29)),
        (date(2026, 8, 31), date(2033, 5, 10)),
        (date(2029, 1, 31), date(2029, 2, 1)),
        (date(2020, 1, 1), TODAY),
    ],
    ids=["past the last pillar", "mid-period with a stub", "forward for a day", "expired"],
)
def test_each_state_matches_the_scalar_price(start, end):
    expected = []
    for rates, spread in zip(ZERO_RATES, SPREADS, strict=True):
        curve = discount_curve(TODAY, list(zip(PILLARS, rates, strict=True)))
        legs = cds_legs(curve, survival_curve(TODAY, [(PILLARS[0], spread)]), 1e7, 0.01, 0.4, start, end)
        annuity = spread_annuity(curve, 1e9, spread, start, end, 0.002)
        bond = bond_price(curve, 0.05, start, end, spread)
        expected.append((annuity, bond.dirty, legs.protection_leg - legs.premium_leg))
    values = [
        annuity_values(STATES, 1e9, SPREADS, start, end, 0.002),
        bond_values(STATES, 0.05, start, end, SPREADS),
        cds_values(STATES, SPREADS, 1e7, 0.01, 0.4, start, end),
    ]
    np.testing.assert_allclose(np.transpose(values), expected, rtol=1e-9)


def test_locked_spread_gains_as_replacement_funding_gets_dearer():
    grid = locked_spread_grid(1e9, 0.007, [0.004, 0.007, 0.01], [0.0, 0.04], 20)
    np.testing.assert_allclose(grid / 1e6, [[-60, -41.166], [0, 0], [60, 41.166]], atol=5e-4)


def test_rates_that_do_not_fit_the_pillars_are_refused():
    with pytest.raises(ValueError, match="3 columns"):
        bond_values(CurveStates(TODAY, PILLARS, [[0.04, 0.04]]), 0.05, TODAY, PILLARS[-1], 0.0)
