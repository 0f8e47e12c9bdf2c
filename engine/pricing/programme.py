"""A mixed-integer programme over shares from 0 to 1, solved by HiGHS within a bound on work."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count
from math import fsum, inf
from typing import TYPE_CHECKING, NamedTuple

from engine.pricing.highs import new_solver, run

if TYPE_CHECKING:
    from highspy import Highs
    from highspy.highs import HighsCallbackEvent

# The bounds are on work and never on time, so that a slow machine reaches the same answer.
_NODES_TIMES_VARIABLES = 400_000
# A large programme can spend many seconds on its first node, so its steps are counted too. A step is a round of cuts.
_STEPS_TIMES_VARIABLES_CUBED = 15 * 10**10
LARGE = 700
_MOST_REPAIRS = 20
# Most programmes are settled by a few linear solves, which is far quicker than setting up the full search.
_MOST_RELAXATIONS = 24
_WHOLE_TO_WITHIN = 1e-9
# A staged solution that is proved to be within this share of the best is not searched any further.
_GOOD_ENOUGH = 0.002
_ABSOLUTE_GAP = 0.01
_TIER_TOLERANCE = 1e-7
# A tier's weights are odds, so they are scaled up until the smallest that matters is well above the gap.
_TIER_SCALE = 1e5


class Solution(NamedTuple):
    values: list[float]
    # False if the bound was reached before the solution was proved the best.
    exact: bool
    # How much less the best solution could cost, as far as was proved.
    slack: float = 0.0


class _Row(NamedTuple):
    weights: Mapping[int, float]
    least: float
    most: float


class Programme:
    def __init__(self) -> None:
        self._costs: list[float] = []
        self._whole: list[bool] = []
        self._most: list[float] = []
        # A solution that costs within this of the best is as good.
        self.gap = _ABSOLUTE_GAP
        self._rows: list[_Row] = []
        # The variables that are 1 in a choice that is known to fit. The search starts from it.
        self.start: Collection[int] = ()
        # A tighter bound on the steps of one search, if the caller has one.
        self.most_steps: int | None = None
        # Variables that carry most of the cost, and that the rest hardly bear on. A hard search settles these first.
        self.leading: Collection[int] = ()

    def add_variable(self, cost: float, *, whole: bool) -> int:
        """A share, or if `whole` a yes or no. Returns its index."""
        self._costs.append(cost)
        self._whole.append(whole)
        self._most.append(1.0)
        return len(self._costs) - 1

    def add_level(self) -> int:
        """A variable from nil upwards that costs nothing, to carry a running total from one row to the next."""
        index = self.add_variable(0.0, whole=False)
        self._most[index] = inf
        return index

    def add_cost(self, index: int, cost: float) -> None:
        self._costs[index] += cost

    def add_row(self, weights: Mapping[int, float], least: float = -inf, most: float = inf) -> None:
        self._rows.append(_Row(weights, least, most))

    def without(self, ruled_out: Sequence[int]) -> Solution | None:
        """The least cost with all of these variables at 0."""
        if not self._costs:
            return Solution([], True)
        return self._least(self._costs, [_Row({index: 1.0}, -inf, 0.0) for index in ruled_out])

    def avoiding(self, tiers: Sequence[Mapping[int, float]]) -> Solution | None:
        """The least cost, once each weighted sum of variables, in turn, is as small as it can be."""
        settled: list[_Row] = []
        found, exact = None, True
        for weights in tiers:
            if found is None or any(found.values[index] for index in weights):
                found = (
                    self._least([_TIER_SCALE * weights.get(index, 0.0) for index in range(len(self._costs))], settled)
                    or found
                )
            if found is None:
                return None
            exact = exact and found.exact
            settled.append(
                _Row(weights, -inf, _TIER_TOLERANCE + sum(found.values[index] * weights[index] for index in weights))
            )
        cheapest = self._least(self._costs, settled)
        if cheapest and exact:
            return cheapest
        return (found := cheapest or found) and found._replace(exact=False, slack=inf)

    def _least(self, costs: Sequence[float], extra: Sequence[_Row]) -> Solution | None:
        rows = [*self._rows, *extra]
        for _ in range(_MOST_REPAIRS):
            if (found := self._search(costs, rows, self.leading if costs is self._costs else ())) is None:
                return None
            # The solver's tolerance can hide a cent in a billion. Rule that combination out, and ask again.
            if not (broken := [row for row in self._rows if self._is_broken(row, found.values)]):
                return found
            rows += [_cut(row, found.values) for row in broken]
        return None

    def _is_broken(self, row: _Row, values: Sequence[float]) -> bool:
        if any(values[index] and not self._whole[index] for index in row.weights):
            return False
        return not row.least <= fsum(weight for index, weight in row.weights.items() if values[index]) <= row.most

    def _loaded(self, costs: Sequence[float], rows: Sequence[_Row]) -> "Highs":
        """Each row is scaled to weights of at most 1, because the solver's tolerances are absolute."""
        import highspy

        lp, starts, indices, weights, least, most = highspy.HighsLp(), [0], list[int](), list[float](), [], []
        for row in rows:
            scale = max(map(abs, row.weights.values()), default=0.0) or 1.0
            indices += row.weights
            weights += [weight / scale for weight in row.weights.values()]
            starts.append(len(indices))
            least.append(row.least / scale)
            most.append(row.most / scale)
        lp.num_col_, lp.num_row_ = len(costs), len(rows)
        lp.col_cost_, lp.col_lower_, lp.col_upper_ = list(costs), [0.0] * len(costs), self._most
        lp.row_lower_, lp.row_upper_ = least, most
        lp.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
        lp.a_matrix_.start_, lp.a_matrix_.index_, lp.a_matrix_.value_ = starts, indices, weights
        solver = new_solver()
        solver.passModel(lp)
        return solver

    def _search(self, costs: Sequence[float], rows: Sequence[_Row], leading: Collection[int] = ()) -> Solution | None:
        whole = [index for index, each in enumerate(self._whole) if each]
        is_settled, values = _by_relaxation(self._loaded(costs, rows), whole, self.gap)
        if is_settled:
            return Solution(self._tidy(values), True) if values else None
        if leading and (staged := self._leading_first(costs, rows, frozenset(leading))):
            if staged.slack <= _GOOD_ENOUGH * abs(_total(costs, staged.values)):
                return staged
            values = staged.values
        start = values or [float(index in self.start) for index in range(len(costs))] * bool(self.start)
        # Presolve can call a programme infeasible when a few cents stand beside billions, so that is checked.
        found = self._branch_and_cut(costs, rows, whole, start, "choose")
        return found or self._branch_and_cut(costs, rows, whole, start, "off")

    def _leading_first(self, costs: Sequence[float], rows: Sequence[_Row], leading: frozenset[int]) -> Solution | None:
        """The best for the leading variables alone, which is a floor, and then the best for the rest beside them."""
        own_costs = [cost if index in leading else 0.0 for index, cost in enumerate(costs)]
        own_rows = [row for row in rows if leading.issuperset(row.weights)]
        if (first := self._search(own_costs, own_rows)) is None:
            return None
        fixed = [_Row({index: 1.0}, first.values[index], first.values[index]) for index in sorted(leading)]
        if (found := self._search(costs, [*rows, *fixed])) is None:
            return None
        slack = _total(costs, found.values) - _total(own_costs, first.values) + first.slack
        return Solution(found.values, 0 <= slack <= self.gap, max(slack, found.slack))

    def _branch_and_cut(
        self, costs: Sequence[float], rows: Sequence[_Row], whole: Sequence[int], start: Sequence[float], presolve: str
    ) -> Solution | None:
        import highspy
        import numpy

        solver = self._loaded(costs, rows)
        kinds = numpy.full(len(whole), int(highspy.HighsVarType.kInteger), numpy.uint8)
        solver.changeColsIntegrality(len(whole), numpy.array(whole, numpy.int32), kinds)
        solver.setOptionValue("presolve", presolve)
        solver.setOptionValue("mip_rel_gap", 0.0)
        solver.setOptionValue("mip_abs_gap", self.gap)
        solver.setOptionValue("mip_feasibility_tolerance", 1e-9)
        solver.setOptionValue("mip_max_nodes", max(1, _NODES_TIMES_VARIABLES // len(costs)))
        solver.setOptionValue("mip_heuristic_run_feasibility_jump", False)
        if self.most_steps:  # These do much work that no step counts.
            for name in ("mip_heuristic_run_rens", "mip_heuristic_run_root_reduced_cost", "mip_allow_restart"):
                solver.setOptionValue(name, False)
        if self.most_steps or len(whole) > LARGE:
            _stop_after(solver, max(2, min(self.most_steps or inf, _STEPS_TIMES_VARIABLES_CUBED // len(whole) ** 3)))
        if start:
            given = highspy.HighsSolution()
            given.col_value = list(start)
            solver.setSolution(given)
        run(solver)
        if (info := solver.getInfo()).primal_solution_status != highspy.kSolutionStatusFeasible:
            return None
        values = self._tidy(solver.getSolution().col_value)
        if solver.getModelStatus().name == "kOptimal":
            return Solution(values, True)
        return Solution(values, False, max(0.0, info.objective_function_value - info.mip_dual_bound))

    def _tidy(self, values: Sequence[float]) -> list[float]:
        shares = zip(values, self._whole, strict=True)
        return [float(round(share)) if whole else _tidied(share) for share, whole in shares]


def _by_relaxation(solver: "Highs", whole: Sequence[int], gap: float) -> tuple[bool, list[float] | None]:
    """Branch on the linear programme for a few nodes. Returns whether that settled it, and the best that it found."""
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("primal_feasibility_tolerance", 1e-9)
    best, least, fixed = None, inf, dict[int, float]()
    waiting = [dict[int, float]()]
    for _ in range(_MOST_RELAXATIONS):
        fixed = _refix(solver, fixed, waiting.pop())
        run(solver)
        if (status := solver.getModelStatus().name) not in ("kOptimal", "kInfeasible"):
            waiting.append(fixed)
            break
        if status == "kOptimal" and (cost := solver.getInfo().objective_function_value) < least - gap:
            values = list(solver.getSolution().col_value)
            apart, index = max(((min(values[each], 1 - values[each]), -each) for each in whole), default=(0.0, 0))
            if apart > _WHOLE_TO_WITHIN:
                waiting += [fixed | {-index: 0.0}, fixed | {-index: 1.0}]
            else:
                best, least = values, cost
        if not waiting:
            break
    _refix(solver, fixed, {})
    return not waiting, best


def _total(costs: Sequence[float], values: Sequence[float]) -> float:
    return fsum(cost * value for cost, value in zip(costs, values, strict=True))


def _refix(solver: "Highs", before: Mapping[int, float], now: dict[int, float]) -> dict[int, float]:
    for index in sorted({*before, *now}):
        solver.changeColBounds(index, now.get(index, 0.0), now.get(index, 1.0))
    return now


def _stop_after(solver: "Highs", steps: float) -> None:
    """HiGHS asks between its steps whether to go on. It is stopped only once it has found something."""
    taken = count(1)

    def ask(event: "HighsCallbackEvent") -> None:
        if next(taken) >= steps and event.data_out.mip_primal_bound < inf:
            event.interrupt()

    solver.cbMipInterrupt.subscribe(ask)


def _tidied(share: float) -> float:
    return 0.0 if share < 1e-12 else 1.0 if share > 1 - 1e-12 else share


def _cut(row: _Row, values: Sequence[float]) -> _Row:
    """At least one of the row's variables must change."""
    taken = sum(1 for index in row.weights if values[index])
    return _Row({index: -1.0 if values[index] else 1.0 for index in row.weights}, 1.0 - taken, inf)
