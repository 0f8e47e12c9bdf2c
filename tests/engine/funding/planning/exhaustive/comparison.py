"""Playing the search's moves through the public API, and listing where the report says something else."""

from dataclasses import replace
from functools import cache
from math import inf
from random import Random

from tests.engine.funding.planning.exhaustive.cash import CashWorld
from tests.engine.funding.planning.exhaustive.search import Search
from tests.support import Table

# In dollars. See `cash.py` for where they come from.
TOLERANCE = 5
# The manual: a difference under USD 50 is none.
TRIFLE = 50


def replayed(world, folder, history):
    table = Table(world.written(folder, history[-1].morning))
    for day in history:
        actions = list(world.actions(day.move, table.book)) if day.move else []
        result = table.do(*actions or [{"type": "hold"}])
        assert result["status"] in ("accepted", "stopped"), (day, result["errors"])
    return table.run


def disagreements(search, folder, history):
    """The planner divides amounts as it likes, so where it differs it is compared with a search in half units."""
    run = replayed(search.world, folder, history)
    if (found := _differences(search, history, run)) and isinstance(search.world, CashWorld):
        finer, mornings = _in_halves(search), [day.morning for day in history]
        _, again = next(
            finer.histories(
                lambda morning, _: history[morning.day - 1].move,
                len(history),
                lambda news: [each for each in news if each[-1] in mornings],
            )
        )
        return _differences(finer, again, run)
    return found


@cache
def _in_halves(search):
    return Search(replace(search.world, parts=2))


def _differences(search, history, run):
    found = []
    for day, told in zip(history, run.review().moves, strict=True):
        faults = {
            "it is not fully judged": not told["judged"],
            "the verdict": (told["verdict"] in ("risky", "lost")) != (day.loss == inf)
            or told["verdict"] == "violation",
            "the loss": day.loss < inf and not _same_loss(float(told["loss"]), day.loss),
            "the luck": abs(float(told["luck"]) - day.luck) > TOLERANCE,
        }
        found += [
            f"Day {day.morning.day}, {what}: the search has a loss of {day.loss:,.2f} and luck of {day.luck:,.2f}, "
            f"and the review has {told['loss']} and {told['luck']}. It says {told['verdict']}: {told['why']}"
            for what, differs in faults.items()
            if differs
        ]
    benchmark, expected = float(run.grade().cost["benchmark"]), search.money(search.world.opening)
    if abs(benchmark - expected) > TOLERANCE + trifles(history):
        found.append(f"The benchmark: the search has {expected:,.2f}, and the report {benchmark:,.2f}.")
    return found


def _same_loss(told, loss):
    return abs(told - loss) <= TOLERANCE or (told == 0 and loss < TRIFLE + TOLERANCE)


def trifles(history):
    """A loss that is too small to be waste is still paid, so it shows in the benchmark."""
    return sum(day.loss for day in history if day.loss < TRIFLE + TOLERANCE)


def first_moves(search):
    """A history of one day for each move of the first morning."""
    for move in search.losses(search.world.opening):
        yield next(search.histories(lambda *_, move=move: move, 1))[1]


def walk(search, seed):
    """A random path, played with a mix of best and other safe moves. It ends at the first move that is not safe."""

    dice, gambled = Random(seed), False

    def choose(morning, losses):
        nonlocal gambled
        if gambled:
            return None
        roll = dice.random()
        most = min(losses.values()) if roll < 0.4 else 1e12 if roll < 0.85 or morning.day == 1 else inf
        move = dice.choice([move for move, loss in losses.items() if loss <= most])
        gambled = losses[move] == inf
        return move

    return next(search.histories(choose, search.world.days, lambda news: [dice.choice(list(news))]))[1]
