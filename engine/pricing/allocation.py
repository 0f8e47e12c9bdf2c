"""The cheapest way to raise cash by pledging whole lots to lenders, as a mixed-integer programme."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from engine.pricing.milp import Choice, Limit, choose

# Proving the last fraction of a large problem's optimum takes far longer than finding it.
EXACT_UP_TO_PLEDGES = 100
LARGE_PROBLEM_GAP = 0.001

_CONSTRAINTS = {
    "capacity": "the lenders' capacity",
    "concentration": "the concentration caps",
    "capital": "the capital limit",
}


class Pledge(NamedTuple):
    """One lot with one lender who accepts it. `cost` is interest plus the price of the capital used."""

    lot: str
    issuer: str
    lender: str
    cash: float
    cost: float
    capital: float = 0.0


class Lender(NamedTuple):
    """The most cash that a lender gives in all, and against any one issuer's paper, less what it has lent on it."""

    name: str
    capacity: float
    issuer_cap: float | None = None
    lent_by_issuer: Mapping[str, float] = {}


class Allocation(NamedTuple):
    """The chosen pledges. No allocation is cheaper by more than `gap`, a fraction of the cost."""

    pledges: tuple[Pledge, ...]
    cash: float
    cost: float
    capital: float
    gap: float


class Infeasible(NamedTuple):
    """Why the need cannot be met: `collateral`, or any of `capacity`, `concentration` and `capital`."""

    binding: tuple[str, ...]
    message: str


def allocate(
    pledges: Sequence[Pledge],
    lenders: Sequence[Lender],
    need: float,
    capital_limit: float | None = None,
    gap: float | None = None,
) -> Allocation | Infeasible:
    """Raise at least `need` at least cost, using each lot once. Small problems are solved exactly."""
    _check(pledges, lenders, capital_limit)
    if gap is None:
        gap = 0.0 if len(pledges) <= EXACT_UP_TO_PLEDGES else LARGE_PROBLEM_GAP
    always = [*_once_each(pledges), Limit({i: -pledge.cash for i, pledge in enumerate(pledges)}, -need)]
    limits = _limits(pledges, lenders, capital_limit)
    capacity = sum(lender.capacity for lender in lenders)

    def solve(costs: Sequence[float], lifted: Sequence[str] = ()) -> Choice | None:
        # A need just over the total is inside the solver's tolerance, and it would search at length.
        if need > capacity and "capacity" not in lifted:
            return None
        kept = [limit for name, family in limits.items() if name not in lifted for limit in family]
        return choose(costs, [*always, *kept], gap)

    choice = solve([pledge.cost for pledge in pledges])
    if choice is None:
        present = tuple(name for name, family in limits.items() if family)
        return _diagnose(pledges, need, present, lambda lifted: bool(solve([0.0] * len(pledges), lifted)))
    chosen = tuple(pledges[index] for index in choice.indices)
    return Allocation(
        pledges=chosen,
        cash=sum(pledge.cash for pledge in chosen),
        cost=sum(pledge.cost for pledge in chosen),
        capital=sum(pledge.capital for pledge in chosen),
        gap=choice.gap,
    )


def _check(pledges: Sequence[Pledge], lenders: Sequence[Lender], capital_limit: float | None) -> None:
    names = {lender.name for lender in lenders}
    if len(names) < len(lenders):
        raise ValueError("Two lenders have the same name.")
    for pledge in pledges:
        if pledge.lender not in names:
            raise ValueError(f"Lot {pledge.lot} is offered to an unknown lender, {pledge.lender}.")
        if not (pledge.cash >= 0 and pledge.capital >= 0):
            raise ValueError(f"Lot {pledge.lot} needs cash and capital of zero or more.")
    caps = [capital_limit, *(cap for lender in lenders for cap in (lender.capacity, lender.issuer_cap))]
    if not all(cap is None or cap >= 0 for cap in caps):
        raise ValueError("A capacity, concentration cap or capital limit must be zero or more.")


def _once_each(pledges: Sequence[Pledge]) -> list[Limit]:
    uses: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for index, pledge in enumerate(pledges):
        uses[pledge.lot][index] = 1
    return [Limit(weights, 1) for weights in uses.values()]


def _limits(
    pledges: Sequence[Pledge], lenders: Sequence[Lender], capital_limit: float | None
) -> dict[str, list[Limit]]:
    """The limits that could be negotiated, under their names in `_CONSTRAINTS`."""
    by_lender: defaultdict[str, dict[int, float]] = defaultdict(dict)
    by_issuer: defaultdict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for index, pledge in enumerate(pledges):
        by_lender[pledge.lender][index] = by_issuer[pledge.lender, pledge.issuer][index] = pledge.cash
    named = {lender.name: lender for lender in lenders}
    concentration = [
        Limit(cash, max(0, cap - named[name].lent_by_issuer.get(issuer, 0)))
        for (name, issuer), cash in by_issuer.items()
        if (cap := named[name].issuer_cap) is not None
    ]
    capital = {index: pledge.capital for index, pledge in enumerate(pledges)}
    return {
        "capacity": [Limit(by_lender[lender.name], lender.capacity) for lender in lenders],
        "concentration": concentration,
        "capital": [] if capital_limit is None else [Limit(capital, capital_limit)],
    }


def _diagnose(
    pledges: Sequence[Pledge], need: float, present: tuple[str, ...], cures: Callable[[Sequence[str]], bool]
) -> Infeasible:
    """Name the smallest sets of constraints whose lifting would let the need be met."""
    best: dict[str, float] = {}
    for pledge in pledges:
        best[pledge.lot] = max(best.get(pledge.lot, 0), pledge.cash)
    if (most := sum(best.values())) < need:
        message = f"Even with no limits the lots raise only {most:,.2f} of the {need:,.2f} needed."
        return Infeasible(("collateral",), message)
    remedies = [present]
    for size in range(1, len(present)):
        if found := [lifted for lifted in combinations(present, size) if cures(lifted)]:
            remedies = found
            break
    binding = tuple(name for name in present if any(name in remedy for remedy in remedies))
    ways = ", or ".join(" and ".join(_CONSTRAINTS[name] for name in remedy) for remedy in remedies)
    return Infeasible(binding, f"The lots can raise the {need:,.2f} needed only by relaxing {ways}.")
