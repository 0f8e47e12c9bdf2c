"""Every path of a small world, played by a sound desk, a wasteful one and one that hopes for the best."""

from dataclasses import replace
from math import inf

import pytest

from tests.engine.funding.planning.exhaustive.comparison import TOLERANCE, replayed, trifles
from tests.engine.funding.planning.exhaustive.families import FAMILIES, searched
from tests.engine.funding.planning.exhaustive.search import Search, best_move

pytestmark = pytest.mark.sampled


def wasteful(_, losses):
    """The middle one of the safe moves, by loss."""
    safe = sorted((move for move, loss in losses.items() if loss < inf), key=losses.get)
    return safe[len(safe) // 2]


def hopeful(world):
    """It plans as if no risk could happen. Once that leaves no way through, it holds and its run ends."""
    blind = Search(replace(world, risks=[replace(each, percent=0, given={}) for each in world.risks]))
    return lambda morning, _: best_move(morning, blind.losses(morning)) if blind.best(morning) < inf else ()


def every_path(search, choose, folder):
    """The odds, the search's days and the report's cost in dollars."""
    paths = []
    for odds, history in search.histories(choose, search.world.days):
        cost = replayed(search.world, folder, history).grade().cost
        cents = {name: int(each.replace(".", "")) for name, each in cost.items()}
        assert cents["paid"] == cents["benchmark"] + cents["waste"] + cents["luck"]
        paths.append((odds, history, {name: each / 100 for name, each in cents.items()}))
    assert sum(odds for odds, _, _ in paths) == pytest.approx(1)
    return paths


def mean(paths, figure):
    return sum(odds * cost[figure] for odds, _, cost in paths)


@pytest.mark.parametrize("choose", [best_move, wasteful])
@pytest.mark.parametrize("family", FAMILIES)
def test_luck_averages_nil_and_waste_averages_what_a_safe_desk_expects_to_pay_over_the_best(tmp_path, family, choose):
    search = searched(family, 0)
    paths = every_path(search, choose, tmp_path)
    within = TOLERANCE + max(trifles(history) for _, history, _ in paths)
    expected = sum(odds * day.spent for odds, history, _ in paths for day in history)
    assert mean(paths, "luck") == pytest.approx(0, abs=TOLERANCE)
    assert mean(paths, "waste") == pytest.approx(expected - search.expected_cost, abs=within)
    assert (mean(paths, "waste") > 0) == (choose is wasteful)
    assert choose is wasteful or max(abs(cost["luck"]) for _, _, cost in paths) > 2 * TOLERANCE
    for _, history, cost in paths:
        assert cost["benchmark"] == pytest.approx(search.money(search.world.opening), abs=within)
        if not search.world.stresses:
            assert cost["paid"] == pytest.approx(sum(day.spent for day in history), abs=TOLERANCE)


@pytest.mark.parametrize("family", FAMILIES)
def test_luck_averages_nil_and_the_benchmark_stands_for_a_desk_that_gambles(tmp_path, family):
    def gambles(search):
        runs = search.histories(hopeful(search.world), search.world.days)
        return any(day.loss == inf for _, history in runs for day in history)

    search = next(filter(gambles, (searched(family, seed) for seed in range(100))))
    paths = every_path(search, hopeful(search.world), tmp_path)
    assert mean(paths, "luck") == pytest.approx(0, abs=TOLERANCE)
    for _, history, cost in paths:
        assert cost["benchmark"] == pytest.approx(search.money(search.world.opening), abs=TOLERANCE + trifles(history))
