"""How often `desk compare`'s interval holds the true difference, in worlds where that is known.

python -m tests.benchmarks.coverage
"""

import random

from desk.evaluation.intervals import paired_interval


def _even(dice):
    lean = dice.uniform(-0.2, 0.4)
    return [lean + dice.uniform(-0.5, 0.5) for _ in range(10)]


def _uneven(dice):
    lean = dice.uniform(-0.2, 0.4)
    return [lean + dice.uniform(-0.5, 0.5) for _ in range(dice.choice((2, 2, 5, 10, 40)))]


def _rare(dice):
    """The agents tie, but for one family in seven, where one of them always fails."""
    return [float(dice.random() < 1 / 7)] * 10


def _win_or_lose(dice):
    wins = dice.betavariate(1, 2)
    return [(dice.random() < wins) - (dice.random() < 0.1) for _ in range(10)]


# How one cluster's differences are drawn, and their true mean.
WORLDS = {
    "even": (_even, 0.1),
    "uneven": (_uneven, 0.1),
    "rare": (_rare, 1 / 7),
    "win or lose": (_win_or_lose, 1 / 3 - 0.1),
}


def coverage(world, clusters, trials, dice):
    draw, truth = WORLDS[world]
    held = 0
    for _ in range(trials):
        low, high = paired_interval([(sum(each := draw(dice)), len(each)) for _ in range(clusters)])
        held += low <= truth <= high
    return held / trials


if __name__ == "__main__":
    for name in WORLDS:
        print(name, {count: coverage(name, count, 4000, random.Random(1)) for count in (3, 10, 30, 100)})
