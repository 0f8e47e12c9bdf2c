"""The geometry of the class report's plot of waste against luck. The template draws it, and escapes each name."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from desk.exports.html_charts import Tick, round_levels, short

# In the picture's own units, which are about a phone's pixels.
WIDTH, HEIGHT = 350, 270
LEFT, RIGHT, TOP, BOTTOM = 46, 324, 40, 226
# Points this near to one another share a label.
_NEAR = 24


class Player(NamedTuple):
    name: str
    luck: int
    waste: int
    qualified: bool


class Point(NamedTuple):
    x: float
    y: float
    player: Player


class LuckPlot(NamedTuple):
    # Points that lie together, from the most waste to the least. The page numbers them, and lists their names.
    groups: list[list[Point]]
    luck_levels: list[Tick]
    waste_levels: list[Tick]
    no_luck: float


def luck_plot(players: Sequence[Player]) -> LuckPlot:
    """Both axes include zero, and that of luck has room on each side of it."""
    lucks, most_waste = [each.luck for each in players], max(each.waste for each in players)
    margin = max(*map(abs, lucks), 1000) / 10
    across, up = round_levels(min(*lucks, -margin), max(*lucks, margin)), round_levels(0, max(most_waste, 100))

    def x(luck: float) -> float:
        return round(LEFT + (luck - across[0]) / (across[-1] - across[0]) * (RIGHT - LEFT), 1)

    def y(waste: float) -> float:
        return round(BOTTOM - waste / up[-1] * (BOTTOM - TOP), 1)

    groups: list[list[Point]] = []
    for player in sorted(players, key=lambda each: (-each.waste, each.luck)):
        point = Point(x(player.luck), y(player.waste), player)
        if near := next((each for each in groups if math.dist(each[0][:2], point[:2]) < _NEAR), None):
            near.append(point)
        else:
            groups.append([point])
    return LuckPlot(
        groups, [Tick(x(each), short(each)) for each in across], [Tick(y(each), short(each)) for each in up], x(0)
    )
