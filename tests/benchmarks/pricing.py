"""The numpy grid against QuantLib, and the allocation solver."""

import random
from datetime import date
from time import perf_counter

import numpy as np
import QuantLib as ql

from engine.pricing.allocation import Lender, Pledge, allocate
from engine.pricing.dates import add_months
from engine.pricing.grid import CurveStates, annuity_values, bond_values, cds_values
from tests.engine.pricing import quantlib

TODAY = date(2026, 1, 15)
PILLARS = [add_months(TODAY, months) for months in (3, 12, 24, 60, 120, 240, 360)]
FIVE_YEARS, TWENTY_YEARS = add_months(TODAY, 60), add_months(TODAY, 240)


def timed(work):
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def market_states(count):
    """Every pillar, the annuity's spread, U's spread and the provider's hazard move in each state."""
    rng = np.random.default_rng(7)
    zero_rates = 0.04 + rng.normal(0, 0.01, (count, 1)) + rng.normal(0, 0.002, (count, len(PILLARS)))
    return zero_rates, *rng.uniform(0.001, 0.03, (3, count))


def with_numpy(zero_rates, spreads, z_spreads, hazards):
    states = CurveStates(TODAY, PILLARS, zero_rates)
    return np.column_stack(
        [
            annuity_values(states, 1e9, spreads, TODAY, TWENTY_YEARS),
            bond_values(states, 0.045, TODAY, TWENTY_YEARS, z_spreads),
            cds_values(states, hazards, 1e8, 0.01, 0.4, TODAY, FIVE_YEARS),
        ]
    )


def with_quantlib(zero_rates, spreads, z_spreads, hazards):
    """Instruments and engines are built once; a state only relinks the curve and sets two quotes."""
    today = ql.Settings.instance().evaluationDate = quantlib.day(TODAY)
    basis = ql.Actual365Fixed()
    nodes = ql.DateVector([today, *map(quantlib.day, PILLARS)])
    times = np.array([basis.yearFraction(today, node) for node in nodes])
    factors = np.exp(-np.pad(zero_rates, ((0, 0), (1, 0))) * times).tolist()
    curve, z_spread, hazard = ql.RelinkableYieldTermStructureHandle(), ql.SimpleQuote(0), ql.SimpleQuote(0)
    annuity = ql.Swap(ql.Leg(), quantlib.annuity_leg(1e9, 1.0, TODAY, TWENTY_YEARS))
    annuity.setPricingEngine(ql.DiscountingSwapEngine(curve, False))
    note = quantlib.bond(0.045, TODAY, TWENTY_YEARS)
    spreaded = ql.ZeroSpreadedTermStructure(curve, ql.QuoteHandle(z_spread))
    note.setPricingEngine(ql.DiscountingBondEngine(ql.YieldTermStructureHandle(spreaded)))
    swap = quantlib.swap(1e8, 0.01, TODAY, FIVE_YEARS)
    survival = ql.DefaultProbabilityTermStructureHandle(ql.FlatHazardRate(today, ql.QuoteHandle(hazard), basis))
    swap.setPricingEngine(ql.MidPointCdsEngine(survival, 0.4, curve))
    values = []
    for state in zip(factors, spreads.tolist(), z_spreads.tolist(), hazards.tolist(), strict=True):
        curve.linkTo(ql.DiscountCurve(nodes, state[0], basis))
        z_spread.setValue(state[2])
        hazard.setValue(state[3])
        values.append((state[1] * annuity.NPV(), note.NPV(), swap.NPV()))
    return np.array(values)


def grid_speedup(count=10_000, repeats=5):
    """QuantLib's time over numpy's, each the best of `repeats`, for values that are checked to agree."""
    states = market_states(count)
    ours = [timed(lambda: with_numpy(*states)) for _ in range(repeats)]
    theirs = [timed(lambda: with_quantlib(*states)) for _ in range(repeats)]
    np.testing.assert_allclose(ours[0][1], theirs[0][1], rtol=1e-8, atol=1e-6)
    return min(seconds for seconds, _ in theirs) / min(seconds for seconds, _ in ours)


def inventory(seed, lots=200, lenders=10):
    """Every lender takes every lot. The need is half the inventory, and the cheap lenders fill up."""
    rng = random.Random(seed)
    rates = [rng.uniform(0.040, 0.048) for _ in range(lenders)]
    pledges, total = [], 0
    for lot in range(lots):
        value, issuer, risk = rng.randrange(5_000_000, 50_000_000), rng.randrange(12), rng.uniform(0.01, 0.12)
        total += value
        for lender, rate in enumerate(rates):
            cash = round(value * (1 - risk * rng.uniform(0.6, 1.6)))
            capital = round(0.08 * 0.3 * (value * (1 + risk) - cash))
            cost = (cash * (rate + rng.uniform(0, 0.002)) + 0.12 * capital) * 30 / 360
            pledges.append(Pledge(f"L{lot}", f"I{issuer}", f"B{lender}", cash, cost, capital))
    capacities = [round(total * rng.uniform(0.5, 1.0) / lenders) for _ in range(lenders)]
    banks = [Lender(f"B{index}", capacity, capacity // 4) for index, capacity in enumerate(capacities)]
    return pledges, banks, total // 2


def allocation_runs(problems=10):
    """(seconds, proven gap) for each seeded problem of 200 lots by 10 lenders."""
    allocate(*inventory(0, lots=20, lenders=2))  # Loads the solver.
    runs = [timed(lambda problem=problem: allocate(*problem)) for problem in map(inventory, range(problems))]
    return [(seconds, allocation.gap) for seconds, allocation in runs]
