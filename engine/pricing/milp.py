"""Choose items at least cost under linear limits, with HiGHS."""

from collections.abc import Mapping, Sequence
from math import fsum, isfinite
from typing import TYPE_CHECKING, NamedTuple

from engine.pricing.highs import new_solver, run

if TYPE_CHECKING:
    from highspy import Highs

# Bounds on work, not on time, so that a slow machine reaches the same answer.
_MAX_NODES_TIMES_ITEMS = 2_000_000
_MAX_REPAIRS = 200
_SHORTLISTS = (100, 300)
_SHORTLIST_NODES = 100


class Limit(NamedTuple):
    """The weights of the chosen items, by index, may sum to at most `most`."""

    weights: Mapping[int, float]
    most: float


class Choice(NamedTuple):
    """The chosen items, and the fraction of their cost by which another choice might be cheaper."""

    indices: tuple[int, ...]
    gap: float


def choose(costs: Sequence[float], limits: Sequence[Limit], gap: float) -> Choice | None:
    """The cheapest choice to within `gap`, or None where the limits allow none."""
    if not all(map(isfinite, costs)) or not all(all(map(isfinite, w.values())) for w, _ in limits):
        raise ValueError("Every cost and amount must be a finite number.")
    if not costs:
        return Choice((), 0.0) if all(limit.most >= 0 for limit in limits) else None
    scale = max(map(abs, costs)) / 1e4 or 1.0
    costs, cuts = [cost / scale for cost in costs], list[Limit]()
    for _ in range(_MAX_REPAIRS):
        choice = _from_shortlist(costs, [*limits, *cuts], gap) or _from_all(costs, [*limits, *cuts], gap)
        if choice is None:
            return None
        broken = [limit for limit in limits if _used(limit, choice) > limit.most]
        if not broken:
            return choice
        # The solver's tolerance can hide a cent in a billion: rule that combination out and ask again.
        cuts += [_cut(limit, choice) for limit in broken]
    raise ValueError("The amounts are too close to their limits for the solver to tell them apart.")


def _from_shortlist(costs: Sequence[float], limits: Sequence[Limit], gap: float) -> Choice | None:
    """Search only the items that the fractional optimum finds marginal; its cost proves the gap."""
    if gap <= 0 or len(costs) <= _SHORTLISTS[0]:
        return None
    relaxed = _model(costs, limits)
    run(relaxed)
    fractional, bound = relaxed.getSolution(), relaxed.getInfo().objective_function_value
    if relaxed.getModelStatus().name != "kOptimal" or bound <= 0:
        return None
    shares, regrets = list(fractional.col_value), list(fractional.col_dual)
    marginal_first = sorted(range(len(costs)), key=lambda index: abs(regrets[index]))
    for size in _SHORTLISTS:
        solver = _model(costs, limits)
        for index in marginal_first[size:]:
            if shares[index] in (0, 1):
                solver.changeColBounds(index, shares[index], shares[index])
        solver.setOptionValue("objective_target", bound * (1 + gap))
        indices = _search(solver, 0.0, _SHORTLIST_NODES)
        if indices and (proven := 1 - bound / fsum(costs[index] for index in indices)) <= gap:
            return Choice(indices, max(proven, 0.0))
    return None


def _from_all(costs: Sequence[float], limits: Sequence[Limit], gap: float) -> Choice | None:
    solver = _model(costs, limits)
    indices = _search(solver, gap, max(1, _MAX_NODES_TIMES_ITEMS // len(costs)))
    if indices is not None:
        return Choice(indices, solver.getInfo().mip_gap)
    if solver.getModelStatus().name == "kInfeasible":
        return None
    raise ValueError("The solver reached its limit before finding whether any choice is feasible.")


def _model(costs: Sequence[float], limits: Sequence[Limit]) -> "Highs":
    """The fractional problem. Rows are scaled to weights of at most 1, as tolerances are absolute."""
    solver = new_solver()
    for cost in costs:
        solver.addCol(cost, 0.0, 1.0, 0, [], [])
    for limit in limits:
        scale = max(map(abs, limit.weights.values()), default=0.0) or 1.0
        weights = [weight / scale for weight in limit.weights.values()]
        solver.addRow(-solver.inf, limit.most / scale, len(weights), list(limit.weights), weights)
    return solver


def _search(solver: "Highs", gap: float, nodes: int) -> tuple[int, ...] | None:
    """The best whole choice found."""
    import highspy

    for index in range(solver.getNumCol()):
        solver.changeColIntegrality(index, highspy.HighsVarType.kInteger)
    solver.setOptionValue("mip_rel_gap", float(gap))
    solver.setOptionValue("mip_abs_gap", 0.0)
    solver.setOptionValue("mip_max_nodes", nodes)
    # A large pool of cuts costs more time on knapsack rows than it saves.
    solver.setOptionValue("mip_pool_soft_limit", 1)
    run(solver)
    if solver.getInfo().primal_solution_status != highspy.kSolutionStatusFeasible:
        return None
    return tuple(index for index, value in enumerate(solver.getSolution().col_value) if value > 0.5)


def _used(limit: Limit, choice: Choice) -> float:
    return fsum(limit.weights.get(index, 0) for index in choice.indices)


def _cut(limit: Limit, choice: Choice) -> Limit:
    """To mend the limit, a choice must drop an item that uses it or add one that frees it."""
    chosen = set(choice.indices)
    drop = {index: 1 for index, weight in limit.weights.items() if weight > 0 and index in chosen}
    add = {index: -1 for index, weight in limit.weights.items() if weight < 0 and index not in chosen}
    return Limit(drop | add, len(drop) - 1)
