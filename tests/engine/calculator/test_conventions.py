"""Schedules and the standard credit default swap, sent as requests and compared with the QuantLib package."""

from datetime import date, timedelta
from itertools import product

import pytest

from engine.calculator import calculate
from engine.pricing.dates import Roll

ql = pytest.importorskip("QuantLib")
from tests.engine.pricing import quantlib  # noqa: E402
from tests.engine.pricing.test_against_quantlib import awkward_date, close, draw  # noqa: E402

ROLLS = [Roll(*flags) for flags in product((False, True), repeat=2)]
DAY = timedelta(1)
FLAT = [(date(2060, 1, 1), 0.04)]


def ask(kind, today, pillars, roll=None, **fields):
    curve = [{"date": day, "zero_rate": rate} for day, rate in pillars]
    if roll is not None:
        fields |= {"schedule": "backward" if roll.backward else "forward", "end_of_month": roll.end_of_month}
    return calculate({"kind": kind, "valuation_date": today, "curve": curve, **fields})


def cds(today, pillars, hazards, start, end, roll=None, model="isda"):
    steps = [{"date": day, "hazard": hazard} for day, hazard in hazards]
    terms = {"notional": 1e7, "spread": 0.01, "recovery": 0.4, "start_date": start, "end_date": end}
    return ask("cds", today, pillars, roll, model=model, hazard_curve=steps, **terms)


def implied(today, pillars, spread, start, end, roll=None, model="isda"):
    terms = {"par_spread": spread, "recovery": 0.4, "start_date": start, "end_date": end}
    return ask("hazard_from_spread", today, pillars, roll, model=model, **terms)


def contracts(count):
    """A generator, a valuation date, pillars, hazards, a start and an end. Both ends favour month ends."""
    for rng, today, pillars, start, _ in map(draw, range(count)):
        end = awkward_date(rng)
        while end <= max(start, today) + 200 * DAY:
            end = end.replace(year=end.year + 4)
        days = sorted(rng.sample(range(30, 4000), rng.randint(1, 4)))
        yield rng, today, pillars, [(today + n * DAY, 10 ** rng.uniform(-3.5, 0.2)) for n in days], start, end


def isda_answer(swap):
    return {
        "premium_leg": -swap.couponLegNPV(),
        "protection_leg": swap.defaultLegNPV(),
        "fair_spread": swap.fairSpread(),
        "accrual_rebate": swap.accrualRebateNPV(),
        "upfront": swap.fairUpfront() * swap.notional(),
    }


@pytest.mark.parametrize("roll", ROLLS)
def test_schedules_between_any_two_month_ends(roll):
    firsts = [date(year, month, 1) for year in (2027, 2028) for month in range(1, 13)]
    days = sorted(first - back * DAY for first in firsts for back in range(4))
    for start, end, months in product(days, days, (3, 6)):
        if start < end:
            expected = [day.to_date() for day in quantlib.schedule(start, end, months, *roll)]
            assert roll.boundaries(start, end, months) == expected


@pytest.mark.parametrize("roll", ROLLS)
def test_bonds_and_annuities_on_each_schedule(roll):
    for _, today, pillars, _, start, end in contracts(100):
        curve, bond = quantlib.curve(today, pillars), quantlib.bond(0.05, start, end, *roll)
        bond.setPricingEngine(ql.DiscountingBondEngine(curve))
        price = ask("bond_price", today, pillars, roll, coupon=0.05, issue_date=start, maturity_date=end)
        assert price == close({"dirty": bond.dirtyPrice(), "clean": bond.cleanPrice(), "accrued": bond.accruedAmount()})
        value = ask("spread_annuity", today, pillars, roll, notional=1e9, spread=0.003, start_date=start, end_date=end)
        leg = quantlib.annuity_leg(1e9, 0.003, start, end, *roll)
        assert value == close({"pv": ql.CashFlows.npv(leg, curve, False)})


@pytest.mark.parametrize(
    ("issue", "maturity", "today", "roll", "days"),
    [
        ("2026-01-20", "2031-03-15", "2026-04-15", None, 85),
        ("2026-01-20", "2031-03-15", "2026-04-15", Roll(backward=True), 30),
        ("2026-02-28", "2031-02-28", "2026-09-15", None, 17),
        ("2026-02-28", "2031-02-28", "2026-09-15", Roll(end_of_month=True), 15),
        ("2026-02-28", "2031-02-28", "2028-03-01", Roll(backward=True, end_of_month=True), 2),
        # In a leap year the 28th is no month end.
        ("2026-02-28", "2032-02-28", "2026-09-15", Roll(backward=True, end_of_month=True), 17),
    ],
)
def test_a_bond_accrues_from_its_last_coupon(issue, maturity, today, roll, days):
    price = ask("bond_price", today, FLAT, roll, coupon="3.6%", issue_date=issue, maturity_date=maturity)
    assert price["accrued"] == close(days / 100)


@pytest.mark.parametrize("roll", ROLLS)
def test_both_cds_models_on_each_schedule(roll):
    for _, today, pillars, hazards, start, end in contracts(60):
        swap = quantlib.priced_swap(today, pillars, hazards, 1e7, 0.01, 0.4, start, end, *roll)
        legs = cds(today, pillars, hazards, start, end, roll, "midpoint")
        assert list(legs.values()) == close([-swap.couponLegNPV(), swap.defaultLegNPV(), swap.fairSpread()])
        dates = quantlib.weekday_schedule(quantlib.schedule(start, end, 3, *roll))
        expected = isda_answer(quantlib.isda_swap(today, pillars, hazards, 1e7, 0.01, 0.4, start, dates))
        legs = cds(today, pillars, hazards, start, end, roll)
        if start > today + DAY:
            # The two upfronts settle on different days.
            del legs["upfront"], expected["upfront"]
        assert legs == close(expected)


def test_the_standard_contract():
    for rng, today, pillars, hazards, start, end in contracts(300):
        start, end = min(start, today), date(end.year + 1, rng.choice([3, 6, 9, 12]), 20)
        swap = quantlib.isda_swap(
            today, pillars, hazards, 1e7, 0.01, 0.4, start, quantlib.standard_schedule(start, end)
        )
        assert cds(today, pillars, hazards, start, end) == close(isda_answer(swap))


def test_a_new_standard_contract_on_every_day_of_a_year():
    """In 2026 the 20th falls on a Friday, a Saturday and a Sunday."""
    end, hazards = date(2031, 12, 20), [(date(2040, 1, 1), 0.02)]
    for today in (date(2026, 1, 1) + n * DAY for n in range(365)):
        swap = quantlib.isda_swap(today, FLAT, hazards, 1e7, 0.01, 0.4, today, quantlib.standard_schedule(today, end))
        for start in (today, today + DAY):
            assert cds(today, FLAT, hazards, start, end) == close(isda_answer(swap))


def test_a_forward_start_and_an_odd_end_are_stubs_on_the_standard_dates():
    today, start, end = date(2026, 1, 5), date(2026, 5, 4), date(2027, 2, 1)
    days = [start, date(2026, 6, 20), date(2026, 9, 20), date(2026, 12, 20), end]
    dates, hazards = quantlib.weekday_schedule([*map(quantlib.day, days)]), [(end, 0.03)]
    expected = isda_answer(quantlib.isda_swap(today, FLAT, hazards, 1e7, 0.01, 0.4, start, dates))
    legs = cds(today, FLAT, hazards, start, end)
    del legs["upfront"], expected["upfront"]
    assert legs == close(expected) and legs["accrual_rebate"] == 0


def test_in_the_last_period_quantlib_rebates_one_day_more():
    """It counts the end date's extra day in the rebate too, though that day has not yet accrued."""
    start, end, hazards = date(2026, 3, 20), date(2027, 12, 20), [(date(2040, 1, 1), 0.02)]
    for today in (date(2027, 9, 20) + n * DAY for n in range(90)):
        swap = quantlib.isda_swap(today, FLAT, hazards, 1e7, 0.01, 0.4, start, quantlib.standard_schedule(start, end))
        legs, days = cds(today, FLAT, hazards, start, end), (today - date(2027, 9, 19)).days
        assert (legs["premium_leg"], legs["protection_leg"]) == close((-swap.couponLegNPV(), swap.defaultLegNPV()))
        assert legs["accrual_rebate"] == close(swap.accrualRebateNPV() * days / (days + 1))


def test_a_100bp_name_shows_100bp_on_every_day_of_its_life():
    start, end = date(2026, 3, 20), date(2027, 12, 20)
    hazards = [(end, implied(start, FLAT, "100bp", start, end)["hazard"])]
    for today in (start + n * DAY for n in range((end - start).days)):
        tolerance = 1e-4 if end - today > 30 * DAY else 5e-4
        assert cds(today, FLAT, hazards, start, end)["fair_spread"] == pytest.approx(0.01, abs=tolerance)
    assert cds(end, FLAT, [(date(2040, 1, 1), 0.02)], start, end) == {
        **dict.fromkeys(("premium_leg", "protection_leg", "accrual_rebate", "upfront"), 0),
        "fair_spread": None,
    }
    assert "expired" in implied(end, FLAT, "100bp", start, end)["error"]["message"]


@pytest.mark.parametrize("model", ["midpoint", "isda"])
def test_the_implied_hazard_gives_back_its_spread(model):
    for rng, today, pillars, _, start, end in contracts(50):
        roll, spread = rng.choice([None, *ROLLS]), 10 ** rng.uniform(-4, -0.3)
        hazard = implied(today, pillars, spread, start, end, roll, model)["hazard"]
        assert cds(today, pillars, [(end, hazard)], start, end, roll, model)["fair_spread"] == close(spread)


def test_a_negative_rate_that_offsets_the_hazard():
    """Discounted survival is then 1 throughout, so protection is worth the loss times the hazard times the term."""
    today, end = date(2026, 1, 5), date(2031, 6, 20)
    legs = cds(today, [(end, -0.01)], [(end, 0.01)], today, end)
    assert legs["protection_leg"] == close(6e6 * 0.01 * (end - today).days / 365)
