"""Choosing with the solver: the policy that misses least, by priority, and then has the least expected cost.

An option has one variable for all the paths that look the same on its day, so no choice uses news that has not come.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import inf

from engine.core.values import Calendar, Day
from engine.funding.planning.constraints import Constraint
from engine.funding.planning.matters import SOLVENT, Goal, Priority
from engine.funding.planning.options.option import Option
from engine.funding.planning.tree import UNLIKELY, Branch, Course, Policy, Tree, by_matter, is_open, meeting_goal, price
from engine.funding.planning.unknowns import Path
from engine.pricing.programme import LARGE, Programme, Solution

# In cents. A balance that is carried from one cutoff to the next is counted in these.
_LEVEL_UNIT = 1e9
# Among this many whole choices, a plan within half of a negligible loss of the best is taken as the best.
_MANY_TICKETS, _WIDER_GAP = 200, 25.0
# The bound on a search over many tickets on several paths.
_STEPS_TIMES_TICKETS = 45_000


class _Side:
    """The variables and rows of one path."""

    def __init__(self, model: "_Model", path: Path, branch: Branch) -> None:
        self.model, self.programme, self.path, self.branch = model, model.programme, path, branch
        self.odds = path.odds or UNLIKELY
        self._nodes: dict[Day, int] = {}
        self.variables = {
            each: self._variable(each)
            for each in branch.options
            if not each.awaits or is_open(each, path, model.calendar)
        }
        self.missed: dict[Goal, int] = {}
        # Missed whatever is chosen.
        self.hopeless: set[Goal] = set()

    def _node(self, day: Day) -> int:
        """The same number for all the paths that look the same on that morning."""
        if day not in self._nodes:
            self._nodes[day] = self.model.nodes.setdefault(self.path.known_by(day), len(self.model.nodes))
        return self._nodes[day]

    def _variable(self, option: Option) -> int:
        model, branch = self.model, self.branch
        if (index := model.variables.get(key := (option, self._node(option.day)))) is None:
            index = model.variables[key] = self.programme.add_variable(0.0, whole=not option.divisible)
        if option not in model.prices:
            model.prices[option] = price(option, model.today)
        more = branch.cost_of(option) - option.cost + branch.price_of_borrowing(option)
        self.programme.add_cost(index, self.odds * (model.prices[option] + more / 100))
        return index

    def _miss(self, goal: Goal) -> int:
        if goal not in self.missed:
            self.missed[goal] = self.programme.add_variable(
                self.odds * self.branch.priced.get(goal, 0) / 100, whole=True
            )
        return self.missed[goal]

    def _sum(self, options: Iterable[Option]) -> dict[int, float]:
        return {self.variables[each]: 1.0 for each in options}

    def serve(self) -> None:
        ways, undone = by_matter(self.variables), self.branch.undone
        for matter in self.branch.matters:
            standing = [each for each in ways[matter.key] if each not in undone]
            if standing:
                must_choose = not matter.goals and not matter.is_request
                self.model.add_once(self._sum(standing), least=float(must_choose), most=1.0)
            for option in (each for each in ways[matter.key] if each in undone):
                # The desk learns of it only on that morning, and the quote is then withdrawn.
                early = [each for each in ways[matter.key] if each.day < undone[option]]
                self.model.add_once(self._sum(early), most=1.0)
                for again in by_matter(self._later_on_its_quote(option)).values():
                    self.model.add_once(self._sum([option, *again]), most=1.0)
            for goal in matter.option_goals:
                if meeting := meeting_goal(goal, standing):
                    self.programme.add_row(self._sum(meeting) | {self._miss(goal): 1.0}, least=1.0)
                else:
                    self.hopeless.add(goal)
        unrepaid = [each for each in self.variables if each.unrepaid]
        if unrepaid and self.branch.shortfall_price is None:
            self.programme.add_row(self._sum(unrepaid) | {self._miss(SOLVENT): -len(unrepaid)}, most=0.0)

    def _later_on_its_quote(self, cancelled: Option) -> Iterator[Option]:
        undone, quote = self.branch.undone, cancelled.quotes[0].id
        later = (each for each in self.variables if each.day >= undone[cancelled] and each not in undone)
        return (each for each in later if each.quotes and each.quotes[0].id == quote)

    def constrain(self) -> None:
        soft = [self._own(each) for each in self.branch.constraints if each.goals]
        self.hopeless |= {goal for each in soft if each.best() < 0 for goal in each.goals}
        for each in soft:
            if (worst := each.worst()) < 0:
                for goal in (goal for goal in each.goals if goal not in self.hopeless):
                    self.programme.add_row(self._weights(each) | {self._miss(goal): -worst}, least=-each.room)
        for each in self.branch.constraints:
            if not each.goals and self.model.is_new((id(each), self._node(each.day))):
                if each.cash_at and self.model.carries_cash:
                    self._carry(each)
                else:
                    self._require(self._own(each))

    def _carry(self, constraint: Constraint) -> None:
        """The same as `_require`, by what has changed since the cutoff before. On a large tree that is far smaller."""
        levels, variables = self.model.levels, self.variables
        before, added = constraint.follows or (None, constraint.weights)
        weights: dict[int, float] = {variables[each]: weight for each, weight in added.items() if each in variables}
        level = levels[id(constraint), self._node(constraint.day)] = self.programme.add_level()
        weights[level], room = -_LEVEL_UNIT, constraint.room
        if before:
            weights[levels[id(before), self._node(before.day)]], room = _LEVEL_UNIT, room - before.room
        self.programme.add_row(weights, -room, -room)

    def _own(self, constraint: Constraint) -> Constraint:
        if len(self.variables) == len(self.branch.options):
            return constraint
        weights = {option: weight for option, weight in constraint.weights.items() if option in self.variables}
        return constraint._replace(weights=weights)

    def _weights(self, constraint: Constraint) -> dict[int, float]:
        variables = self.variables
        return {variables[option]: weight for option, weight in constraint.weights.items() if weight}

    def _require(self, constraint: Constraint) -> None:
        if not constraint.only_if:
            self.programme.add_row(self._weights(constraint), least=-constraint.room)
        elif (triggers := [each for each in constraint.only_if if each in self.variables]) and constraint.can_break():
            idle = self.programme.add_variable(0.0, whole=True)
            self.programme.add_row(self._weights(constraint) | {idle: -constraint.worst()}, least=-constraint.room)
            self.programme.add_row(self._sum(triggers) | {idle: len(triggers)}, most=len(triggers))

    @cached_property
    def ruled_out(self) -> dict[Goal, int]:
        """The goals that may not be missed to save cost."""
        return {goal: index for goal, index in self.missed.items() if goal not in self.branch.priced}

    def read(self, solution: Solution) -> Course:
        taken = {option: share for option, index in self.variables.items() if (share := solution.values[index]) > 0}
        missed = {goal for goal, index in self.missed.items() if solution.values[index]}
        return Course.of(self.path, self.branch, taken, missed | self.hopeless)


class _Model:
    """What the paths share. It does not hold them, so that a finished model is freed without the garbage collector."""

    def __init__(self, tree: Tree, today: Day, calendar: Calendar) -> None:
        self.programme, self.today, self.calendar = Programme(), today, calendar
        self.nodes: dict[object, int] = {}
        self.variables: dict[tuple[Option, int], int] = {}
        self.prices: dict[Option, float] = {}
        self._seen: set[object] = set()
        self.levels: dict[tuple[int, int], int] = {}
        self.carries_cash = tree.has_every_cutoff

    def is_new(self, key: object) -> bool:
        known = key in self._seen
        self._seen.add(key)
        return not known

    def add_once(self, weights: dict[int, float], least: float = -inf, most: float = inf) -> None:
        if self.is_new((least, *weights)):
            self.programme.add_row(weights, least, most)


def _tiers(programme: Programme, sides: Sequence[_Side]) -> Iterator[dict[int, float]]:
    """For each priority: the goals that are missed on any path, and then how many are expected to be."""
    for priority in Priority:
        misses = [
            (goal, index, side.odds)
            for side in sides
            for goal, index in side.ruled_out.items()
            if goal.priority is priority
        ]
        if len(sides) > 1:
            never_sure = {goal for side in sides for goal in side.hopeless if goal not in side.branch.priced}
            goals = sorted({goal for goal, _, _ in misses} - never_sure)
            unsure = {goal: programme.add_variable(0.0, whole=True) for goal in goals}
            for goal, index, _ in (each for each in misses if each[0] in unsure):
                programme.add_row({unsure[goal]: 1.0, index: -1.0}, least=0.0)
            yield dict.fromkeys(unsure.values(), 1.0)
        yield {index: odds for _, index, odds in misses}


def solved(tree: Tree, today: Day, calendar: Calendar, *, or_less: bool) -> Policy | None:
    """None if the solver found no policy within its bound.

    Without `or_less`, it is also None unless every goal that has an option is met.
    """
    model = _Model(tree, today, calendar)
    sides = [_Side(model, path, branch) for path, branch in tree.paths]
    for side in sides:
        side.serve()
        side.constrain()
    programme, (first, *others) = model.programme, sides
    tickets = [
        (option, index) for (option, _), index in model.variables.items() if option.quotes and not option.divisible
    ]
    if len(tickets) > _MANY_TICKETS:
        programme.gap, programme.most_steps = _WIDER_GAP, _STEPS_TIMES_TICKETS // len(tickets) if others else None
        if any(option.matter is None for option, _ in tickets):
            programme.leading = _for_clients(sides)
    if not others and len(first.variables) > LARGE:
        start = _largest_first(list(first.variables), first.branch.constraints, today)
        programme.start = {first.variables[each] for each in start}
    solution = programme.without([index for side in sides for index in side.ruled_out.values()])
    if solution is None and or_less:
        solution = programme.avoiding([each for each in _tiers(programme, sides) if each])
    if solution is None:
        return None
    courses = [side.read(solution) for side in sides]
    return Policy(tree.unknowns, courses, tree.is_whole, solution.exact, 100 * solution.slack)


def _for_clients(sides: Sequence[_Side]) -> set[int]:
    """The variables that say how each client is served, or that it is not."""
    found = set[int]()
    for side in sides:
        clients = {each.key for each in side.branch.matters if each.is_request}
        found.update(index for option, index in side.variables.items() if option.matter in clients)
        found.update(index for goal, index in side.missed.items() if goal.matter in clients)
    return found


def _largest_first(options: Sequence[Option], constraints: Sequence[Constraint], today: Day) -> list[Option]:
    """A good start for a search that may be cut short: the dearest matter picks first. Empty if one finds no way."""
    rooms, bearing = [each.room for each in constraints], defaultdict(list)
    for place, constraint in enumerate(constraints):
        for option, weight in constraint.weights.items():
            bearing[option].append((place, weight))
    ranked = [sorted(ways, key=lambda each: price(each, today)) for ways in by_matter(options).values()]
    taken = []
    for ways in sorted(ranked, key=lambda ways: -ways[0].cost):
        fitting = (each for each in ways if all(rooms[place] + weight >= 0 for place, weight in bearing[each]))
        if (best := next(fitting, None)) is None:
            return []
        taken.append(best)
        for place, weight in bearing[best]:
            rooms[place] += weight
    return taken
