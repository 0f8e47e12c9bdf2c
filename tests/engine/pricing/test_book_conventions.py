"""The quarterly convention, the credit reserve and margin calls, against sums written out in full."""

from math import exp

import pytest

from engine.pricing.margin import margin_call
from engine.pricing.quarterly import annuity, locked_spread_value, note_price
from engine.pricing.reserve import credit_reserve


@pytest.mark.parametrize("rate", [0.04, 0.0, 1e-13, -0.01, 0.5])
@pytest.mark.parametrize("years", [0, 0.1, 0.25, 4.99, 20])
def test_annuity_is_the_sum_of_its_payments(rate, years):
    times = [time for quarter in range(100) if (time := years - quarter / 4) > 0]
    expected = sum(min(time, 0.25) * (1 + rate / 4) ** (-4 * time) for time in times)
    assert annuity(rate, years) == pytest.approx(expected, rel=1e-12)


def test_locked_spread_of_the_base_book():
    assert locked_spread_value(1e9, 0.003, 0.04, 20) == pytest.approx(41.166e6, abs=500)


def test_a_note_is_exactly_par_at_its_own_yield_and_at_maturity():
    assert note_price(0.043, 0.043, 19.93) == note_price(0.05, 0.02, 0) == 100


def test_reserve_over_two_quarters():
    first, second = 1 - exp(-0.005), exp(-0.005) - exp(-0.01)
    left = (1 / 1.01) / (1 / 1.01 + 1 / 1.01**2)
    expected = 0.6 * 100 * (first / 1.01 + left * second / 1.01**2)
    assert credit_reserve(100, 0.5, 0.04, 0.012, 0.4) == pytest.approx(expected, rel=1e-12)


def test_reserve_with_a_broken_first_quarter():
    expected = 0.6 * (70 * (1 - exp(-0.002)) + 50 * (exp(-0.002) - exp(-0.007)))
    assert credit_reserve(70, 0.35, 0.0, 0.012, 0.4) == pytest.approx(expected, rel=1e-12)


def test_a_cap_that_always_binds_makes_the_exposure_flat():
    assert credit_reserve(1000, 5, 0.0, 0.012, 0.4, cap=10) == pytest.approx(6 * (1 - exp(-0.1)))


def test_protection_counts_until_its_own_day():
    covers = [(4, 2.1), (20, 1.05), (99, -1)]
    expected = 0.6 * (6 * (exp(-0.021) - exp(-0.042)) + 10 * (exp(-0.042) - exp(-0.1)))
    assert credit_reserve(1000, 5, 0.0, 0.012, 0.4, cap=10, protection=covers) == pytest.approx(expected)


@pytest.mark.parametrize(
    "change",
    [
        {"value": -5},
        {"years": 0},
        {"cds_spread": 0},
        {"recovery": 1},
        {"cap": 0},
        {"protection": [(100, 20)]},
    ],
)
def test_no_reserve_without_a_possible_loss(change):
    inputs = {"value": 100, "years": 20, "rate": 0.04, "cds_spread": 0.01, "recovery": 0.4}
    assert credit_reserve(**inputs | change) == 0


@pytest.mark.parametrize(
    ("exposure", "held", "moves"),
    [
        (100, 0, 0),  # At the threshold.
        (124, 0, 0),  # Under the minimum, though rounding would lift it over.
        (125, 0, 30),  # At the minimum: all of it moves, rounded up.
        (173, 100, -20),  # A return of 27 rounds down.
        (176, 100, 0),
        (50, 100, -100),
        (-141, 100, -150),  # 100 goes back, and 41 rounds up to a delivery of 50.
    ],
)
def test_margin_call_is_the_same_on_both_sides(exposure, held, moves):
    assert margin_call(exposure, held, 100, 25, 10) == moves
    assert margin_call(-exposure, -held, 100, 25, 10) == -moves


def test_margin_call_without_rounding():
    assert margin_call(137, 0, 100, 0, 0) == 37
