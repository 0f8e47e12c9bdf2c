"""The best plan for a morning, checked against the engine."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.core.batches.batch import Action
from engine.core.values import Cents, Day, rounded
from engine.funding.actions import costs
from engine.funding.day.projection import Projection, until_tonight
from engine.funding.documents import LenderLimit, Letter, Limit, Obligation, Request
from engine.funding.finance import limits, obligations
from engine.funding.planning import batches, model
from engine.funding.planning.baseline import HEADROOM, Baseline, Gauge
from engine.funding.planning.constraints import Constraint, Constraints
from engine.funding.planning.matters import Goal, Matter, Priority, gauges_of, open_matters
from engine.funding.planning.model import Choice, Choices
from engine.funding.planning.options import payments
from engine.funding.planning.options.option import Option
from engine.funding.planning.options.registry import borrowing, easing, meeting, raising
from engine.funding.planning.options.shortage import Shortage
from engine.funding.planning.outlook import Outlook

# How often a choice that the engine refuses is made again without the part at fault.
MOST_RETRIES = 6
_SPARE_CASH = 100_00
Allowed = Callable[[Option], bool]
# A move that the engine has already played on this morning, and what came of it.
Known = tuple[Sequence[Action], Projection]


@dataclass(frozen=True)
class Plan:
    outlook: Outlook
    matters: Sequence[Matter]
    # Every option that was weighed.
    options: Sequence[Option]
    choices: Choices
    # The limits that would be breached if the desk did nothing about them.
    pressing: frozenset[str]

    @cached_property
    def actions(self) -> list[Action]:
        """Today's move. It is empty if the best move is to hold."""
        return [action for action, _ in batches.todays_actions(self.outlook, self.matters, self.options, self.choices)]

    @property
    def cost(self) -> Counter[str]:
        """By request, and under `costs.TREASURY` for the rest, if every answer is a yes."""
        clients = {each.key for each in self.matters if isinstance(each.document, Request)}
        total: Counter[str] = Counter()
        for option, share in self.choices.hoped.taken.items():
            total[option.matter if option.matter and option.matter in clients else costs.TREASURY] += rounded(
                option.cost * share
            )
        return total

    def dearest(self, matter: str) -> Cents:
        return max((each.cost for each in self.options if each.matter == matter), default=0)


def options(outlook: Outlook) -> dict[str, list[Option]]:
    """For each open matter, the dated ways of meeting it. A limit has none of its own: other trades move it."""
    planner = _Planner(outlook, None)
    return {matter.key: [each for each in planner.direct if each.matter == matter.key] for matter in planner.matters}


def plan(outlook: Outlook, allowed: Allowed | None = None, known: Known | None = None) -> Plan:
    """Fatal matters first, then as many others as can be met, then the least cost. `allowed` narrows the options."""
    planner = _Planner(outlook, allowed, known)
    best = planner.checked()
    if best.choices.hoped.missed and any(each.cash for each in best.options):
        planner.constraints.hourly = True
        if planner.has_two_cutoffs_in_one_day() and shortfall((closer := planner.checked()).choices) < shortfall(
            best.choices
        ):
            return closer
    return best


def shortfall(choices: Choices) -> list[int]:
    return shortfall_of(choices.safe.missed, choices.hoped.missed)


def shortfall_of(unsafe: frozenset[Goal], missed: frozenset[Goal]) -> list[int]:
    """How much a plan leaves undone, in a form that compares as the priorities do."""
    return [sum(goal.priority is each for goal in side) for each in Priority for side in (unsafe, missed)]


class _Planner:
    def __init__(self, outlook: Outlook, allowed: Allowed | None, known: Known | None = None) -> None:
        self._known = known
        self.outlook, self.baseline = outlook, Baseline(outlook)
        self.matters = open_matters(outlook, self.baseline)
        self.constraints = Constraints(outlook, self.baseline, self.matters)
        self._allowed, self._refused = allowed, set[str]()
        found = [each for lister in meeting for each in lister(outlook, self.baseline, self.matters)]
        places = {matter.key: place for place, matter in enumerate(self.matters)}
        self.direct = sorted(found, key=lambda each: places[each.matter or ""])

    def _open(self, found: Sequence[Option]) -> list[Option]:
        return [each for each in found if each.name not in self._refused and (not self._allowed or self._allowed(each))]

    def has_two_cutoffs_in_one_day(self) -> bool:
        """Only then can planning an account's cash by the hour meet more."""
        cutoffs = {(move.account, move.at) for each in self.direct for move in each.cash}
        return len({(account, at.day) for account, at in cutoffs}) < len(cutoffs)

    def choose(self) -> Plan:
        outlook, direct = self.outlook, self._open(self.direct)
        binding = self.constraints.on(direct)
        pressing = frozenset(each.goals[0].matter for each in binding if each.goals and each.room < 0)
        if easy := model.cheapest_each(self.matters, direct, binding, outlook.today):
            return Plan(outlook, self.matters, direct, easy, pressing)
        if any(each.cash_at or each.gauge for each in binding):
            weighed, choices = self._with_support(direct, binding)
        else:
            weighed = (
                direct if outlook.book.live_named(LenderLimit.kind, Letter.kind) else _contenders(direct, outlook.today)
            )
            choices = self._solved(weighed)
        return Plan(
            outlook, self.matters, list(dict.fromkeys((*direct, *weighed))), choices or self._nothing(), pressing
        )

    def _solved(self, weighed: Sequence[Option], *, or_less: bool = True) -> Choices | None:
        return model.solved(self.matters, weighed, self.constraints.on(weighed), self.outlook.today, or_less=or_less)

    def _with_support(
        self, direct: Sequence[Option], binding: Sequence[Constraint]
    ) -> tuple[list[Option], Choices | None]:
        """Paying late, and borrowing with no means to repay, are weighed only if something is missed without them."""
        weighed = [*direct, *self._open(self._supporting(direct, binding))]
        sound = [each for each in weighed if not each.unrepaid]
        choices = self._solved(sound, or_less=False)
        if choices and all(goal.priority is Priority.CLIENT for goal in choices.safe.missed | choices.hoped.missed):
            return sound, choices
        if any(each.cash_at for each in self.constraints.on(weighed)):
            known = {each.name for each in direct}
            for matter in self.matters:
                if matter.goals and isinstance(debt := matter.document, Obligation):
                    weighed += self._open(
                        [each for each in payments.late(self.outlook, matter, debt) if each.name not in known]
                    )
        return weighed, self._solved(weighed)

    def _nothing(self) -> Choices:
        missed = Choice({}, frozenset(goal for each in self.matters for goal in each.option_goals))
        return Choices(missed, missed, exact=False)

    def _supporting(self, direct: Sequence[Option], binding: Sequence[Constraint]) -> list[Option]:
        """The trades that could ease what binds."""
        outlook = self.outlook
        short_at = {each.cash_at for each in binding if each.cash_at}
        gauges = {each.gauge for each in binding if each.gauge}
        answer_days = {each.day for each in direct if each.hoped}
        capital_days = {outlook.today, *answer_days} if HEADROOM in gauges else set()
        shortage = Shortage(outlook, self.baseline, gauges_of(self.matters), short_at, answer_days, capital_days)
        found = [each for lister in easing for each in lister(shortage)] if gauges else []
        if found:
            short_at |= {each.cash_at for each in self.constraints.on([*direct, *found]) if each.cash_at}
        borrowed = [each for lister in borrowing for each in lister(shortage)]
        short_at |= {move.at for each in borrowed for move in each.cash if move.amount < 0}
        return [*found, *borrowed, *(each for lister in raising for each in lister(shortage))]

    def checked(self) -> Plan:
        """A choice whose move for today the engine accepts, and that does tonight what it was chosen for."""
        for _ in range(MOST_RETRIES):
            chosen = self.choose()
            steps = batches.todays_actions(self.outlook, self.matters, chosen.options, chosen.choices)
            if not steps or self.outlook.known_on < self.outlook.today:
                return chosen
            actions, known = [action for action, _ in steps], self._known
            tried = known[1] if known and list(known[0]) == actions else until_tonight(self.outlook.book, actions)
            if not self._learn(chosen, steps, tried):
                return chosen
        return Plan(self.outlook, self.matters, chosen.options, self._nothing(), chosen.pressing)

    def _learn(self, chosen: Plan, steps: batches.Steps, tried: Projection) -> bool:
        """Whether the projection shows a fault. If it does, the next choice is kept from repeating it."""
        at_fault = {each.name for problem in tried.problems for each in steps[problem.place][1]}
        breached = False
        for matter in () if tried.problems else self.matters:
            document = matter.document
            if not matter.goals or matter.goals[0] in chosen.choices.hoped.missed:
                continue
            if isinstance(document, Limit) and document.in_force_on(self.outlook.today):
                if not tried.stopped and (over := limits.excess(tried.tonight, document)):
                    gauge, breached = Gauge.of(document), True
                    self.constraints.margins[gauge] = 2 * self.constraints.margins.get(gauge, 0) + over
            elif isinstance(document, Obligation) and self.outlook.book.clock <= document.due <= tried.tonight.clock:
                paid = document.id not in tried.tonight or obligations.met_on_time(
                    tried.tonight, tried.tonight[document.id]
                )
                if not paid:
                    at_fault |= {each.name for each in chosen.choices.hoped.taken if each.matter == matter.key}
        # The solver's tolerance can leave a part drawing or repayment a few cents out. That is no fault of a payment.
        if at_fault and not self.constraints.spare_cash and any(each.divisible for _, step in steps for each in step):
            self.constraints.spare_cash = _SPARE_CASH
        else:
            self._refused |= at_fault
        return bool(at_fault) or breached


def _contenders(direct: Sequence[Option], today: Day) -> list[Option]:
    """Where only quotes and lots are scarce, most options cannot be in the best plan, and are left out."""
    waiting = any(each.hoped for each in direct)
    rivals = len({each.matter for each in direct if each.uses})
    ways: dict[str | None, list[Option]] = {}
    for option in sorted(direct, key=lambda each: model.price(each, today)):
        ways.setdefault(option.matter, []).append(option)
    demand = sum(max(max(each.uses.values(), default=0) for each in own) for own in ways.values())
    kept: list[Option] = []
    for own in ways.values():
        seen, blocking = set[object](), 0
        for option in own:
            if not waiting and (shared := tuple(option.uses)) in seen:
                continue  # The same route on a later day.
            kept.append(option)
            if not waiting:
                seen.add(shared)
                # To shut this route the others would have to take more than what it leaves spare.
                blocking += min((each.available - used + 1 for each, used in option.uses.items()), default=demand + 1)
                if blocking > demand or (len(seen) >= rivals and len(option.uses) == 1):
                    break
    return kept
