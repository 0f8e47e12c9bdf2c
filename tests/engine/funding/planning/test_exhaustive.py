"""The planner against an exhaustive search of policies.

These are a sample of each world's moves. `python -m tests.engine.funding.planning.exhaustive` plays far more.
"""

from math import inf

import pytest

from tests.engine.funding.planning.exhaustive.cash import CashWorld, Line
from tests.engine.funding.planning.exhaustive.clients import Client, ClientWorld, Gate, Quote
from tests.engine.funding.planning.exhaustive.comparison import disagreements, first_moves, walk
from tests.engine.funding.planning.exhaustive.families import FAMILIES, searched
from tests.engine.funding.planning.exhaustive.search import Risk, Search

pytestmark = pytest.mark.sampled


def test_the_search_agrees_with_a_sum_by_hand_on_cash():
    """Drawing now is 3 nights at 100 and, 40% of the time, a fourth. Waiting is one night at 1,000, 40% of the time."""
    board = [Line("Q-1", 100, 1, lag=0, term=4, expires=1), Line("Q-2", 1000, 1, lag=0, term=1, expires=4)]
    search = Search(CashWorld(5, 0, {}, {5: 1}, board, [Risk("RISK-1", 40, 4, withdrawal=(4, 1))]))
    assert search.expected_cost == pytest.approx(340)
    assert sorted(search.losses(search.world.opening).values()) == pytest.approx([0, 60, 1000, 1060])


def test_the_search_agrees_with_a_sum_by_hand_on_an_overdue_answer():
    """The answer has come by day 3 with odds of 40% + 60% / 3, and is yes half of the time: 30% x 50 + 70% x 100bp."""
    board = [Quote("Q-1", 50, 0, 10, 0, 3, gate=Gate("approval", 50, 1, on_time=40)), Quote("Q-2", 100, 0, 10, 0, 3)]
    assert Search(ClientWorld(3, [Client("REQ-1", 10, 1, 3)], board, [])).expected_cost == pytest.approx(85_000)


@pytest.mark.parametrize("seed", range(17))
@pytest.mark.parametrize("family", FAMILIES)
def test_a_random_walk_has_the_searchs_benchmark_losses_luck_and_verdicts(tmp_path, family, seed):
    search = searched(family, seed)
    days = 2 if seed % 4 else search.world.days
    assert disagreements(search, tmp_path, walk(search, seed)[:days]) == []


@pytest.mark.parametrize("family", FAMILIES)
def test_a_first_move_that_gives_up_a_stress_or_a_client_is_blamed(tmp_path, family):
    searches = (searched(family, seed) for seed in range(100))
    gambles = ((each, run) for each in searches for run in first_moves(each) if run[0].loss == inf)
    search, history = next(gambles)
    assert disagreements(search, tmp_path, history) == []


@pytest.mark.parametrize(("family", "seed"), [("clients", 12), ("stresses", 1), ("stresses", 7)])
def test_a_withdrawn_quote_and_a_debt_that_cannot_be_paid_on_time(tmp_path, family, seed):
    """In the first, a cancellation takes the quote from other clients. In the others, a debt must be paid late."""
    search = searched(family, seed)
    for history in (walk(search, each) for each in range(4)):
        assert disagreements(search, tmp_path, history) == []
