"""Expectimax: the best move each morning, and the average over each night's news. It imports nothing of the product.

A world gives its `opening`, the `moves` of a morning and the `news` of a night. Costs are in dollars. A position from
which a stress or a client may fail costs infinity, so a move is safe exactly when its expected cost is finite.
"""

from dataclasses import dataclass, field
from functools import cache
from math import inf
from typing import NamedTuple


@dataclass(frozen=True)
class Risk:
    name: str
    percent: int
    day: int
    # By another risk, the odds if that one has happened.
    given: dict = field(default_factory=dict)
    # By quote, the terms that it changes.
    amends: dict = field(default_factory=dict)
    # A withdrawal's day and units.
    withdrawal: tuple | None = None
    # The quote whose deals it cancels, if their money has not landed.
    cancels: str | None = None

    def odds(self, happened):
        return max((each for name, each in self.given.items() if name in happened), default=self.percent) / 100

    def written(self, happened, then):
        given = {"given": {name: f"{each}%" for name, each in self.given.items()}} if self.given else {}
        happens = "yes" if self.name in happened else "no"
        return {"id": self.name, "odds": f"{self.percent}%", "day": self.day, "happens": happens, "then": then} | given


def outcomes(risks, day, happened):
    """Each way in which a morning's risks can come out: its odds, and all that has happened by then."""
    ways = [(1.0, happened)]
    for risk in (each for each in risks if each.day == day):
        ways = [
            way
            for odds, so_far in ways
            for way in ((odds * risk.odds(so_far), so_far | {risk.name}), (odds * (1 - risk.odds(so_far)), so_far))
        ]
    return [each for each in ways if each[0]]


def amended(quotes, risks, happened):
    """The board, by name. Risks are listed in the order in which they are known."""
    board = {each.name: each for each in quotes}
    for risk in (each for each in risks if each.name in happened):
        board |= {name: board[name]._replace(**terms) for name, terms in risk.amends.items()}
    return board


class Day(NamedTuple):
    """A morning, a move, and what the search says of them."""

    morning: tuple
    move: tuple
    loss: float
    luck: float
    # What the news and the move cost. On a run's last day, also what the best plan still expects to spend.
    spent: float


def best_move(_, losses):
    return min(losses, key=losses.get)


class Search:
    def __init__(self, world):
        self.world, self.best, self.overnight = world, cache(self._best), cache(self._overnight)
        self.money = cache(self._money)
        self.expected_cost = self.best(world.opening)

    def _moves(self, morning):
        """Even outside the stresses, it is not safe to leave a bill unpaid today if a safe move pays it."""
        moves = list(self.world.moves(morning))
        if not self.world.stresses:
            return moves
        least = min((move.shortfall for move, _, evening in moves if self.overnight(evening) < inf), default=0)
        return [(move, cost if move.shortfall <= least else inf, evening) for move, cost, evening in moves]

    def _best(self, morning):
        if morning.day > self.world.horizon:
            return self.world.closing_cost(morning)
        return min((cost + self.overnight(evening) for _, cost, evening in self._moves(morning)), default=inf)

    def _overnight(self, evening):
        return sum(odds * (cost + self.best(morning)) for odds, cost, morning in self.world.news(evening))

    def _money(self, morning):
        """The best expected cost without the price of shortfalls, which weighs on a choice but which nobody pays."""
        if morning.day > self.world.horizon or self.best(morning) == inf or not self.world.stresses:
            return self.best(morning)
        move, cost, evening = min(self._moves(morning), key=lambda each: each[1] + self.overnight(each[2]))
        return cost - move.shortfall + self._money_overnight(evening)

    def _money_overnight(self, evening):
        return sum(odds * (cost + self.money(morning)) for odds, cost, morning in self.world.news(evening))

    def losses(self, morning):
        """By move: how much more it is expected to cost than the best."""
        return {
            move: cost + self.overnight(evening) - self.best(morning) for move, cost, evening in self._moves(morning)
        }

    def histories(self, choose, days, follow=list, morning=None, luck=0.0, spent=0.0):
        """Every run of a desk for so many days, with its odds.

        `choose` picks a move from a morning and its losses, or None to stop before it. `follow` picks among the news.
        """
        morning = morning or self.world.opening
        losses = self.losses(morning)
        if (move := choose(morning, losses)) is None:
            yield 1.0, []
            return
        if move not in losses:
            yield 1.0, [Day(morning, move, inf, luck, inf)]
            return
        cost, evening = next(each[1:] for each in self._moves(morning) if each[0] == move)
        today = Day(morning, move, losses[move], luck, spent + cost)
        if morning.day == days:
            yield 1.0, [today._replace(spent=today.spent + self.overnight(evening))]
            return
        for odds, cost, tomorrow in follow(self.world.news(evening)):
            luck = cost + self.money(tomorrow) - self._money_overnight(evening)
            for later_odds, later in self.histories(choose, days, follow, tomorrow, luck, cost):
                yield odds * later_odds, [today, *later]
