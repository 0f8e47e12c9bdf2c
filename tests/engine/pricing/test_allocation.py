import random
from collections import Counter
from itertools import product

import pytest

from engine.pricing.allocation import Allocation, Infeasible, Lender, Pledge, allocate


def allowed(chosen, lenders, need, capital_limit):
    lent, against = Counter(), Counter()
    for pledge in chosen:
        lent[pledge.lender] += pledge.cash
        against[pledge.lender, pledge.issuer] += pledge.cash
    terms = {lender.name: lender for lender in lenders}
    return (
        len({pledge.lot for pledge in chosen}) == len(chosen)
        and lent.total() >= need
        and all(cash <= terms[name].capacity for name, cash in lent.items())
        and all(cash <= (terms[name].issuer_cap or cash) for (name, _), cash in against.items())
        and (capital_limit is None or sum(pledge.capital for pledge in chosen) <= capital_limit)
    )


def problem(seed, lots, lenders):
    rng = random.Random(seed)
    unit = rng.choice([1, 10**9])
    pledges = []
    for lot in range(lots):
        value, issuer = rng.randint(10, 50) * unit, rng.choice("XYZ")
        for lender in rng.sample(range(lenders), rng.randint(lenders - 1, lenders)):
            cash = round(value * rng.uniform(0.8, 1))
            cost, capital = cash * rng.uniform(0.003, 0.004), rng.randint(0, 5) * unit
            pledges.append(Pledge(str(lot), issuer, str(lender), cash, cost, capital))
    share = 30 * lots * unit // lenders
    banks = [
        Lender(str(name), round(share * rng.uniform(0.5, 1.3)), rng.choice([None, share * 2 // 3]))
        for name in range(lenders)
    ]
    return pledges, banks, round(30 * lots * unit * rng.uniform(0.2, 0.8)), rng.choice([None, lots * unit])


def test_equals_exhaustive_search():
    outcomes = Counter()
    for seed in range(60):
        pledges, *terms = problem(seed, lots=6, lenders=3)
        options = [[None, *(pledge for pledge in pledges if pledge.lot == str(lot))] for lot in range(6)]
        choices = ([pledge for pledge in choice if pledge] for choice in product(*options))
        costs = [sum(pledge.cost for pledge in chosen) for chosen in choices if allowed(chosen, *terms)]
        result = allocate(pledges, *terms)
        outcomes[type(result)] += 1
        if costs:
            assert allowed(result.pledges, *terms)
            assert result.cost == pytest.approx(min(costs), rel=1e-9)
        else:
            assert isinstance(result, Infeasible)
    assert outcomes[Allocation] >= 10 and outcomes[Infeasible] >= 10


@pytest.mark.parametrize("seed", range(3))
def test_a_large_problem_is_within_the_gap_that_it_claims(seed):
    pledges, lenders, need, _ = problem(seed, lots=40, lenders=4)
    result = allocate(pledges, lenders, need // 2, gap=0.01)
    best = allocate(pledges, lenders, need // 2, gap=0)
    assert allowed(result.pledges, lenders, need // 2, None)
    assert result.cost * (1 - result.gap) <= best.cost * (1 + 1e-9)
    assert result.gap <= 0.01


TWO_LOTS = [Pledge("a", "X", "bank", 60, 1.0, 5), Pledge("b", "X", "bank", 60, 2.0, 5)]


@pytest.mark.parametrize(
    ("lender", "need", "capital_limit", "binding", "words"),
    [
        (Lender("bank", 500), 121, None, ("collateral",), "only 120.00 of the 121.00"),
        (Lender("bank", 110, 500), 100, 50, ("capacity",), "the lenders' capacity"),
        (Lender("bank", 500, 110), 100, 50, ("concentration",), "the concentration caps"),
        (Lender("bank", 500, 500), 100, 9, ("capital",), "the capital limit"),
        (Lender("bank", 110, 500), 100, 9, ("capacity", "capital"), "capacity and the capital limit"),
    ],
)
def test_an_infeasible_problem_names_what_binds(lender, need, capital_limit, binding, words):
    result = allocate(TWO_LOTS, [lender], need, capital_limit)
    assert result.binding == binding
    assert words in result.message


def test_one_cent_in_a_billion_decides():
    billion = 10**11
    pledges = [
        Pledge("short", "X", "bank", billion - 1, 1.0),
        Pledge("over", "X", "bank", billion + 1, 2.0),
        Pledge("exact", "X", "bank", billion, 3.0),
    ]
    assert allocate(pledges, [Lender("bank", billion)], billion).pledges == (pledges[2],)
    assert allocate(pledges[:2], [Lender("bank", billion)], billion).binding == ("capacity",)


def test_a_large_need_one_unit_over_all_capacity():
    pledges, lenders, _, _ = problem(0, lots=200, lenders=10)
    pledges = [pledge._replace(cash=pledge.cash * 1_000_003 + index) for index, pledge in enumerate(pledges)]
    share = sum(pledge.cash for pledge in pledges) // 200
    lenders = [Lender(lender.name, share) for lender in lenders]
    assert allocate(pledges, lenders, 10 * share + 1).binding == ("capacity",)


def test_nothing_to_pledge_or_nothing_needed():
    assert allocate([], [], 1).binding == ("collateral",)
    assert allocate([], [], 0).pledges == ()
    assert allocate(TWO_LOTS, [Lender("bank", 500)], 0).pledges == ()


def test_a_malformed_problem_is_refused():
    with pytest.raises(ValueError, match="unknown lender, bank"):
        allocate(TWO_LOTS, [], 10)
    with pytest.raises(ValueError, match="finite"):
        allocate([TWO_LOTS[0]._replace(cost=float("nan"))], [Lender("bank", 500)], 10)
