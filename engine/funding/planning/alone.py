"""Choosing for each matter as if nothing were scarce. Most mornings the choices fit together, and need no solver."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from engine.core.values import Calendar, Day
from engine.funding.planning.matters import Goal
from engine.funding.planning.options.option import Option
from engine.funding.planning.tree import UNLIKELY, Branch, Course, Policy, Tree, by_matter, is_open, meeting_goal, price
from engine.funding.planning.unknowns import Path

# For some paths: the odds of missing the matter and the expected price, and by path the option that is taken.
_Way = tuple[tuple[float, float], dict[int, Option]]


def each_alone(tree: Tree, today: Day, calendar: Calendar) -> Policy:
    """For a tree with answers to wait for, or with no unknown at all, but with no risks."""
    paths, branch = [path for path, _ in tree.paths], tree.paths[0][1]
    ways, taken = by_matter(branch.options), [dict[Option, float]() for _ in paths]
    for matter in branch.matters:
        options = [each for each in ways[matter.key] if not each.late] or ways[matter.key]
        ranked = sorted(((price(each, today), each) for each in options), key=lambda each: each[0])
        if any(each.awaits for each in options):
            days = sorted({each.day for each in options})
            for place, option in _best_way(dict(enumerate(paths)), days, ranked, calendar)[1].items():
                taken[place][option] = 1.0
        elif ranked:
            for each in taken:
                each[ranked[0][1]] = 1.0
    courses = [Course.of(path, branch, own, _unmet(branch, own)) for path, own in zip(paths, taken, strict=True)]
    return Policy(tree.unknowns, courses, tree.is_whole)


def _best_way(
    paths: Mapping[int, Path], days: Sequence[Day], ranked: Sequence[tuple[float, Option]], calendar: Calendar
) -> _Way:
    """Working back from the last day: take the cheapest option that is open, unless waiting should do better."""
    if not days:
        return (sum(path.odds or UNLIKELY for path in paths.values()), 0.0), {}
    alike: dict[object, dict[int, Path]] = defaultdict(dict)
    for place, path in paths.items():
        alike[path.known_by(days[0])][place] = path
    missed, cost, chosen = 0.0, 0.0, dict[int, Option]()
    for group in alike.values():
        path, odds = next(iter(group.values())), sum(each.odds or UNLIKELY for each in group.values())
        value, options = _best_way(group, days[1:], ranked, calendar)
        now = next((each for each in ranked if each[1].day == days[0] and is_open(each[1], path, calendar)), None)
        if now and (0.0, odds * now[0]) <= value:
            value, options = (0.0, odds * now[0]), dict.fromkeys(group, now[1])
        missed, cost = missed + value[0], cost + value[1]
        chosen |= options
    return (missed, cost), chosen


def _unmet(branch: Branch, taken: Iterable[Option]) -> list[Goal]:
    chosen = by_matter(taken)
    return [goal for each in branch.matters for goal in each.option_goals if not meeting_goal(goal, chosen[each.key])]
