"""Choosing among options. Most mornings the cheapest way for each matter fits, and no solver is needed.

A plan is two choices: the hoped one, if every answer is a yes, and the safe one, if none is. They are the same
until the first answer is due. So the plan waits for an answer only while it can still do without it.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.core.values import LATEST, Day
from engine.funding.planning.constraints import Constraint
from engine.funding.planning.matters import SOLVENT, Goal, Matter, Priority
from engine.funding.planning.options.option import Option
from engine.pricing.programme import LARGE, Programme, Solution

# In dollars, and small beside any real cost: they only decide between plans that cost the same.
_PER_RANK, _FOR_WAITING, _PER_OPTION = 2.0, 1.0, 0.25


class Choice(NamedTuple):
    # The share of each option that is taken.
    taken: Mapping[Option, float]
    missed: frozenset[Goal]


class Choices(NamedTuple):
    hoped: Choice
    safe: Choice
    # False if the solver reached its bound on work, so that a better plan may exist.
    exact: bool = True


def price(option: Option, today: Day) -> float:
    """The cost in dollars, with a fixed rule for ties: act now, do less, and then go by a hash of the name."""
    tie = _PER_OPTION * (1 + zlib.crc32(option.name.encode()) / 2**32)
    return option.cost / 100 + _PER_RANK * option.rank + _FOR_WAITING * (option.day > today) + tie


def _by_matter(options: Iterable[Option]) -> dict[str, list[Option]]:
    grouped: dict[str, list[Option]] = defaultdict(list)
    for option in options:
        if option.matter:
            grouped[option.matter].append(option)
    return grouped


def _meeting(goal: Goal, options: Iterable[Option]) -> list[Option]:
    return [each for each in options if goal.priority is Priority.REMEDY or not each.late]


def cheapest_each(
    matters: Sequence[Matter], options: Sequence[Option], constraints: Sequence[Constraint], today: Day
) -> Choices | None:
    """Each matter's own cheapest way, if they all fit together. Nothing can then do better."""
    ways, hoped, safe = _by_matter(options), dict[Option, float](), dict[Option, float]()
    for matter in matters:
        ranked = sorted(ways[matter.key], key=lambda each: (each.late, price(each, today)))
        sure = [each for each in ranked if not each.hoped]
        last_fallback = max((each.day for each in sure), default=LATEST)
        if best := next((each for each in ranked if not each.hoped or each.day <= last_fallback), None):
            hoped[best] = 1.0
            if fallback := best if not best.hoped else next((each for each in sure if each.day >= best.day), None):
                safe[fallback] = 1.0
    if not all(_holds(each, taken) for each in constraints for taken in (hoped, safe)):
        return None
    return Choices(Choice(hoped, _unserved(matters, hoped)), Choice(safe, _unserved(matters, safe)))


def _holds(constraint: Constraint, taken: Mapping[Option, float]) -> bool:
    if constraint.only_if and not any(each in taken for each in constraint.only_if):
        return True
    return constraint.room + sum(constraint.weights.get(each, 0) for each in taken) >= 0


def _unserved(matters: Sequence[Matter], taken: Iterable[Option]) -> frozenset[Goal]:
    chosen = _by_matter(taken)
    return frozenset(goal for each in matters for goal in each.option_goals if not _meeting(goal, chosen[each.key]))


class _Side:
    """The variables and rows of one of the two choices."""

    def __init__(self, programme: Programme, variables: dict[Option, int]) -> None:
        self.programme, self.variables = programme, variables
        self.missed: dict[Goal, int] = {}
        # Missed whatever is chosen.
        self.hopeless: set[Goal] = set()

    def _miss(self, goal: Goal) -> int:
        if goal not in self.missed:
            self.missed[goal] = self.programme.add_variable(0.0, whole=True)
        return self.missed[goal]

    def _sum(self, options: Iterable[Option]) -> dict[int, float]:
        return {self.variables[each]: 1.0 for each in options}

    def serve(self, matters: Sequence[Matter]) -> None:
        ways = _by_matter(self.variables)
        for matter in matters:
            if ways[matter.key]:
                self.programme.add_row(self._sum(ways[matter.key]), least=float(not matter.goals), most=1.0)
            for goal in matter.option_goals:
                if meeting := _meeting(goal, ways[matter.key]):
                    self.programme.add_row(self._sum(meeting) | {self._miss(goal): 1.0}, least=1.0)
                else:
                    self.hopeless.add(goal)
        if unrepaid := [each for each in self.variables if each.unrepaid]:
            self.programme.add_row(self._sum(unrepaid) | {self._miss(SOLVENT): -len(unrepaid)}, most=0.0)

    def constrain(self, constraints: Sequence[Constraint]) -> None:
        own = [
            each._replace(
                weights={option: weight for option, weight in each.weights.items() if option in self.variables}
            )
            for each in constraints
        ]
        self.hopeless |= {goal for each in own if each.best() < 0 for goal in each.goals}
        for each in own:
            if (worst := each.worst()) >= 0:
                continue
            weights: dict[int, float] = {self.variables[option]: weight for option, weight in each.weights.items()}
            if each.only_if:
                self._conditional(each, weights, worst)
            elif not each.goals:
                self.programme.add_row(weights, least=-each.room)
            for goal in (goal for goal in each.goals if goal not in self.hopeless):
                self.programme.add_row(weights | {self._miss(goal): -worst}, least=-each.room)

    def _conditional(self, constraint: Constraint, weights: dict[int, float], worst: int) -> None:
        if triggers := [each for each in constraint.only_if if each in self.variables]:
            idle = self.programme.add_variable(0.0, whole=True)
            self.programme.add_row(weights | {idle: -worst}, least=-constraint.room)
            self.programme.add_row(self._sum(triggers) | {idle: len(triggers)}, most=len(triggers))

    def read(self, solution: Solution) -> Choice:
        taken = {option: share for option, index in self.variables.items() if (share := solution.values[index]) > 0}
        missed = {goal for goal, index in self.missed.items() if solution.values[index]}
        return Choice(taken, frozenset(missed | self.hopeless))


def solved(
    matters: Sequence[Matter],
    options: Sequence[Option],
    constraints: Sequence[Constraint],
    today: Day,
    *,
    or_less: bool,
) -> Choices | None:
    """The choice that misses least, by priority, and then costs least. None if the solver found none in its bound.

    Without `or_less`, it is also None unless every goal that has an option is met.
    """
    programme = Programme()
    variables = {each: programme.add_variable(price(each, today), whole=not each.divisible) for each in options}
    sides = [hoped := _Side(programme, variables)]
    if first_answer := min((each.day for each in options if each.hoped), default=None):
        sides.insert(0, _safe_side(hoped, first_answer))
    for side in sides:
        side.serve(matters)
        side.constrain(constraints)
    if len(options) > LARGE and not first_answer:
        programme.start = {variables[each] for each in _largest_first(options, constraints, today)}
    tiers = [
        [index for goal, index in side.missed.items() if goal.priority is priority]
        for priority in Priority
        for side in sides
    ]
    solution = programme.without([index for each in tiers for index in each])
    if solution is None and or_less:
        solution = programme.avoiding([each for each in tiers if each])
    return solution and Choices(hoped.read(solution), sides[0].read(solution), solution.exact)


def _largest_first(options: Sequence[Option], constraints: Sequence[Constraint], today: Day) -> list[Option]:
    """A good start for a search that may be cut short: the dearest matter picks first. Empty if one finds no way."""
    rooms, bearing = [each.room for each in constraints], defaultdict(list)
    for place, constraint in enumerate(constraints):
        for option, weight in constraint.weights.items():
            bearing[option].append((place, weight))
    ranked = [sorted(ways, key=lambda each: price(each, today)) for ways in _by_matter(options).values()]
    taken = []
    for ways in sorted(ranked, key=lambda ways: -ways[0].cost):
        fitting = (each for each in ways if all(rooms[place] + weight >= 0 for place, weight in bearing[each]))
        if (best := next(fitting, None)) is None:
            return []
        taken.append(best)
        for place, weight in bearing[best]:
            rooms[place] += weight
    return taken


def _safe_side(hoped: _Side, first_answer: Day) -> _Side:
    programme = hoped.programme
    sure = {
        option: index if option.day < first_answer else programme.add_variable(0.0, whole=not option.divisible)
        for option, index in hoped.variables.items()
        if not option.hoped
    }
    fallbacks = _by_matter(sure)
    for key, ways in _by_matter(each for each in hoped.variables if each.hoped).items():
        for day in sorted({each.day for each in ways}):
            # A fallback that must start before the answer is due is no fallback for that wait.
            waiting = [hoped.variables[each] for each in ways if each.day >= day]
            too_soon = [sure[each] for each in fallbacks[key] if each.day < day]
            programme.add_row(dict.fromkeys((*waiting, *too_soon), 1.0), most=1.0)
    return _Side(programme, sure)
