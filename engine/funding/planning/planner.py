"""The best plan for a morning, checked against the engine.

Matters are planned apart unless a risk links them. Where the separate policies would not fit together, the matters that
clash are joined and planned again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace

from engine.core.batches.batch import Action
from engine.core.values import Day, Moment
from engine.funding.day.projection import Projection, until_tonight
from engine.funding.documents import Limit, Obligation, Request
from engine.funding.finance import limits, obligations
from engine.funding.planning import links
from engine.funding.planning.baseline import Gauge
from engine.funding.planning.constraints import Caution, Constraint, Constraints
from engine.funding.planning.futures import Futures, Stage
from engine.funding.planning.groups import Allowed, DirectOptions, Group
from engine.funding.planning.links import TREASURY
from engine.funding.planning.matters import Priority
from engine.funding.planning.options.option import Option
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan, shortfall_of
from engine.funding.planning.tree import Course, Policy, by_matter
from engine.funding.planning.unknowns import CERTAIN

# How often a choice that the engine refuses is made again without the part at fault.
MOST_RETRIES = 6
_SPARE_CASH = 100_00

# A move that the engine has already played on this morning, and what came of it.
Known = tuple[Sequence[Action], Projection]


def options(outlook: Outlook) -> dict[str, list[Option]]:
    """For each open matter, the dated ways of meeting it. A limit has none of its own: other trades move it."""
    futures = Futures(outlook)
    ways = by_matter(DirectOptions(futures).direct(futures.whole, futures.today.matters))
    return {matter.key: ways[matter.key] for matter in futures.today.matters}


def plan(outlook: Outlook, allowed: Allowed | None = None, known: Known | None = None) -> Plan:
    """Fatal matters first, then as many others as can be met, then the least expected cost.

    `allowed` narrows the options.
    """
    planner = _Planner(outlook, allowed, known)
    best = planner.checked()
    if best.unsafe and planner.could_meet_more_by_the_hour(best):
        planner.caution.hourly = True
        if shortfall_of((closer := planner.checked()).odds_of_missing) < shortfall_of(best.odds_of_missing):
            return closer
    return best


class _Planner:
    def __init__(self, outlook: Outlook, allowed: Allowed | None, known: Known | None) -> None:
        self.outlook, self._allowed, self._known = outlook, allowed, known
        self._futures = Futures(outlook)
        self._listing, self.matters = DirectOptions(self._futures), self._futures.today.matters
        self.caution, self._refused = Caution(), set[str]()
        self._pressing: set[str] = set()
        requests = [each.key for each in self.matters if each.is_request]
        self._listing.direct(self._futures.whole, self.matters)
        agreed = (each.id for each in outlook.book.every(Request) if each.status == "agreed")
        bearing = [*requests, *agreed] if self._futures.risks else []
        self._first_links = [
            [TREASURY],
            *([each] for each in requests),
            *(links.bearing_of(outlook.book, each, bearing) for each in self._futures.risks),
        ]

    def _is_allowed(self, option: Option) -> bool:
        return option.name not in self._refused and (not self._allowed or self._allowed(option))

    def _constraints_in(self, stage: Stage) -> Constraints:
        return self._futures.constraints_in(stage, self.caution)

    def could_meet_more_by_the_hour(self, best: Plan) -> bool:
        """Only if cash can reach an account between two of its cutoffs on one day."""
        if not best.missed and all(goal.priority is Priority.CLIENT for goal in best.unsafe):
            return False  # It is for want of an answer.
        moves = {move for each in best.options for move in each.cash}.union(self._futures.possible_inflows())
        cutoffs = defaultdict[tuple[str, Day], list[Moment]](list)
        for move in (each for each in moves if each.amount < 0):
            cutoffs[move.account, move.at.day].append(move.at)
        arrivals = ((move.at, cutoffs.get((move.account, move.at.day))) for move in moves if move.amount > 0)
        return any(times and min(times) < at <= max(times) for at, times in arrivals)

    def choose(self) -> Plan:
        joined: list[Collection[str]] = []
        chosen: dict[tuple[frozenset[str], bool], tuple[Group, Policy]] = {}
        while True:
            scarce, current = set[str]().union(*joined), []
            for names in links.linked([*self._first_links, *joined]):
                if (key := (names, bool(names & scarce))) not in chosen:
                    group = Group(names, self._listing, self.caution, self._is_allowed)
                    chosen[key] = group, group.solved() if group.risks or names & scarce else group.alone()
                current.append(chosen[key])
            if not (clashes := self._clashes(current, scarce)):
                weighed = [option for group, _ in current for option in group.weighed]
                policies, pressing = [each for _, each in current], frozenset(self._pressing)
                return Plan(self.outlook, self.matters, weighed, policies, pressing, self._futures.possible_matters())
            joined += clashes

    def _clashes(self, chosen: Sequence[tuple[Group, Policy]], scarce: Set[str]) -> list[Collection[str]]:
        """The names to plan together, for each constraint that the separate policies could break between them."""
        owners = {option: each for each in chosen for course in each[1].courses for option in course.taken}
        treasury, policy = next(each for each in chosen if each[0].has_treasury)
        is_solved = bool(treasury.risks or TREASURY in scarce)
        found: list[Collection[str]] = []
        root = self._constraints_in(self._futures.whole)
        for constraint in root.on_resources([each for each in owners if each.uses]):
            groups = dict(owners[each] for each in constraint.weights)
            is_unsolved = any(not (each.risks or each.names & scarce) for each in groups)
            if (len(groups) > 1 or is_unsolved) and _least_room(constraint, groups.values()) < 0:
                found.append(frozenset[str]().union(*(each.names for each in groups)))
        if found:
            return self._with_rivals(found)
        clients = [option for option, (group, _) in owners.items() if group is not treasury]
        if not is_solved or any(each.cash or each.shifts for each in clients):
            found += self._strains(treasury, policy, clients, owners, is_solved=is_solved)
        else:
            self._note_pressing(root.on_the_treasury([]))
        return found

    def _with_rivals(self, clashes: Sequence[Collection[str]]) -> list[Collection[str]]:
        """Add every request that could want the same things, so that one clash does not lead to another and another."""
        direct = self._listing.direct(self._futures.whole, [each for each in self.matters if each.is_request])
        root = self._constraints_in(self._futures.whole)
        shared: list[Collection[str]] = [
            {each.matter or "" for each in found.weights} for found in root.on_resources(direct)
        ]
        queues = defaultdict[str, set[str]](set)
        for option in direct:
            for awaited in (each for each in option.awaits if each.places):
                queues[awaited.question.about[0]].add(option.matter or "")
        clashing = set[str]().union(*clashes)
        return [each for each in links.linked([*clashes, *shared, *queues.values()]) if each & clashing]

    def _strains(
        self,
        treasury: Group,
        policy: Policy,
        clients: Sequence[Option],
        owners: Mapping[Option, tuple[Group, Policy]],
        *,
        is_solved: bool,
    ) -> Iterator[Collection[str]]:
        """Where the clients' own choices leave too little cash or capital, on any of the treasury's paths."""
        for course, stages in zip(policy.courses, treasury.stages, strict=True):
            for stage in stages:
                binding = self._constraints_in(stage).on_the_treasury([*course.taken, *clients])
                self._note_pressing(binding)
                for constraint in binding:
                    takers = (owners[option] for option, weight in constraint.weights.items() if weight < 0)
                    groups = {group: own for group, own in takers if group is not treasury}
                    if is_solved and (not groups or (constraint.goals and course.missed.issuperset(constraint.goals))):
                        continue
                    if _least_room(constraint, [Policy((), [course]), *groups.values()]) < 0:
                        yield {TREASURY}.union(*(each.names for each in groups))

    def _note_pressing(self, binding: Iterable[Constraint]) -> None:
        self._pressing |= {each.goals[0].matter for each in binding if each.goals and each.room < 0}

    def checked(self) -> Plan:
        """A choice whose move for today the engine accepts, and that does tonight what it was chosen for."""
        for _ in range(MOST_RETRIES):
            chosen = self.choose()
            if self.outlook.known_on < self.outlook.today or not (actions := chosen.actions):
                return chosen
            known = self._known
            tried = known[1] if known and list(known[0]) == actions else until_tonight(self.outlook.book, actions)
            if not self._learn(chosen, tried):
                return chosen
        missed = frozenset(goal for each in self.matters for goal in each.option_goals)
        return replace(chosen, policies=[Policy((), [Course(CERTAIN, {}, missed, {})], exact=False)])

    def _learn(self, chosen: Plan, tried: Projection) -> bool:
        """Whether the projection shows a fault. If it does, the next choice is kept from repeating it."""
        at_fault = {each.name for problem in tried.problems for each in chosen.steps[problem.place][1]}
        breached = False
        for matter in () if tried.problems else self.matters:
            document = matter.document
            if not matter.goals or matter.goals[0] in chosen.missed:
                continue
            if isinstance(document, Limit) and document.in_force_on(self.outlook.today):
                if not tried.stopped and (over := limits.excess(tried.tonight, document)):
                    gauge, breached = Gauge.of(document), True
                    self.caution.margins[gauge] = 2 * self.caution.margins.get(gauge, 0) + over
            elif isinstance(document, Obligation) and self.outlook.book.clock <= document.due <= tried.tonight.clock:
                paid = document.id not in tried.tonight or obligations.met_on_time(
                    tried.tonight, tried.tonight[document.id]
                )
                # Today's move is the same on every path, though missing a debt is only a cost outside the stresses.
                if not paid and matter.goals[0] not in chosen.unsafe:
                    at_fault |= {each.name for each in chosen.hoped if each.matter == matter.key}
        # The solver's tolerance can leave a part drawing or repayment a few cents out. That is no fault of a payment.
        if (
            at_fault
            and not self.caution.spare_cash
            and any(each.divisible for _, step in chosen.steps for each in step)
        ):
            self.caution.spare_cash = _SPARE_CASH
        else:
            self._refused |= at_fault
        return bool(at_fault) or breached


def _least_room(constraint: Constraint, policies: Iterable[Policy]) -> float:
    """The room that is left if each of these independent policies takes its worst path."""
    weights, room, is_triggered = constraint.weights, float(constraint.room), not constraint.only_if
    for policy in policies:
        room += min(
            sum(weights.get(each, 0) * share for each, share in course.taken.items()) for course in policy.courses
        )
        is_triggered = is_triggered or any(
            each in course.taken for course in policy.courses for each in constraint.only_if
        )
    return room if is_triggered else 0.0
