"""One group of matters laid out on its paths: which options and constraints each path has, and what a policy does."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from engine.core.values import Calendar, Cents, Day
from engine.funding.actions import costs
from engine.funding.planning.constraints import Constraint
from engine.funding.planning.matters import Goal, Matter, Priority
from engine.funding.planning.options.option import Option
from engine.funding.planning.unknowns import Path, Unknown

# In whole units of money, and small beside any real cost: they only decide between plans that cost the same.
_PER_RANK, _FOR_WAITING, _PER_OPTION = 2.0, 1.0, 0.25


# What a path that is there only to be survived counts for, since its own odds are nil.
UNLIKELY = 1e-5


def price(option: Option, today: Day) -> float:
    """The cost in whole units, with a fixed rule for ties: act now, do less, and then go by a hash of the name."""
    tie = _PER_OPTION * (1 + zlib.crc32(option.name.encode()) / 2**32)
    return option.cost / 100 + _PER_RANK * option.rank + _FOR_WAITING * (option.day > today) + tie


@dataclass(frozen=True, eq=False)
class Branch:
    """What the paths with the same risks happening have in common. They differ only in the answers."""

    matters: Sequence[Matter]
    options: Sequence[Option]
    constraints: Sequence[Constraint] = ()
    # None if the mandate says to survive it. Otherwise, the share of a shortfall that is charged.
    shortfall_price: float | None = None
    # The financings that a lender would cancel, each with the morning, and those that it would make dearer.
    undone: Mapping[Option, Day] = field(default_factory=dict)
    dearer: Mapping[Option, Cents] = field(default_factory=dict)
    # By request, the same for what is booked already.
    repriced: Mapping[str, Cents] = field(default_factory=dict)

    def cost_of(self, option: Option) -> Cents:
        return 0 if option in self.undone else option.cost + self.dearer.get(option, 0)

    @cached_property
    def priced(self) -> dict[Goal, float]:
        """The goals that may be missed at a price, in cents. Never putting a lapse right is charged once more."""
        if (share := self.shortfall_price) is None:
            return {}
        duties = (each for each in self.matters if not each.is_request)
        found = {goal: share * each.size for each in duties for goal in each.goals}
        return found | {Goal(goal.matter, Priority.REMEDY): 0.0 for goal in found if goal.priority is Priority.FATAL}

    def price_of_borrowing(self, option: Option) -> float:
        return (self.shortfall_price or 0.0) * option.unrepaid


class Tree(NamedTuple):
    unknowns: Sequence[Unknown]
    paths: Sequence[tuple[Path, Branch]]
    # False if the paths only stand for a tree that is too large.
    is_whole: bool = True
    # Its constraints hold every cutoff of every account, and not only those that could be missed.
    has_every_cutoff: bool = False


def is_open(option: Option, path: Path, calendar: Calendar) -> bool:
    """Whether every answer that it waits for has come in time on this path, and is a yes."""
    for question, _, queued in option.awaits:
        known_on, is_yes = path.results[question.key]
        if not is_yes or calendar.add(known_on, queued) > option.day:
            return False
    return True


def meeting_goal(goal: Goal, options: Iterable[Option]) -> list[Option]:
    return [each for each in options if goal.priority is Priority.REMEDY or not each.late]


def by_matter(options: Iterable[Option]) -> dict[str, list[Option]]:
    grouped: dict[str, list[Option]] = defaultdict(list)
    for option in options:
        if option.matter:
            grouped[option.matter].append(option)
    return grouped


class Course(NamedTuple):
    """What a policy does on one path."""

    path: Path
    # The share of each option that is taken.
    taken: Mapping[Option, float]
    # Those that the mandate does not let it miss at a price.
    missed: frozenset[Goal]
    # By request, and under `costs.TREASURY` for the rest.
    cost: Mapping[str, float]

    @classmethod
    def of(cls, path: Path, branch: Branch, taken: Mapping[Option, float], missed: Collection[Goal]) -> "Course":
        requests, cost = {each.key for each in branch.matters if each.is_request}, defaultdict[str, float](float)
        cost.update(branch.repriced)
        for option, share in taken.items():
            heading = option.matter if option.matter and option.matter in requests else costs.TREASURY
            cost[heading] += share * branch.cost_of(option)
            if charge := branch.price_of_borrowing(option):
                cost[costs.SHORTFALL] += share * charge
        for goal in (each for each in missed if each in branch.priced):
            cost[costs.SHORTFALL] += branch.priced[goal]
        return cls(path, taken, frozenset(each for each in missed if each not in branch.priced), cost)


class Policy(NamedTuple):
    """The choices for one group of matters, on each of its paths."""

    unknowns: Sequence[Unknown]
    courses: Sequence[Course]
    is_whole: bool = True
    # False if the solver reached its bound on work. A better policy may then cost up to `slack` cents less.
    exact: bool = True
    slack: float = 0.0

    @property
    def hoped(self) -> Course:
        """The course if the unknowns come out well."""

        def setbacks(course: Course) -> list[tuple[bool, Day]]:
            results = ((each, course.path.results[each.key]) for each in self.unknowns)
            return sorted(
                ((result.comes_true != bool(each.about), result.known_on) for each, result in results), reverse=True
            )

        return min((each for each in self.courses if each.path.odds), key=setbacks)


def expected_cost(courses: Sequence[Course]) -> dict[str, float]:
    """By heading, given that one of these courses is taken."""
    odds, total = sum(each.path.odds for each in courses), defaultdict[str, float](float)
    for course in courses:
        for heading, amount in course.cost.items():
            total[heading] += course.path.odds / odds * amount
    return total
