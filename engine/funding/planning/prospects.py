"""Where a move leaves the desk: what it cost today, and the best that can be expected from tomorrow."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from engine.core.batches.batch import Action, Hold
from engine.core.book import Book
from engine.core.documents.fields import split_reference
from engine.core.values import Cents, rounded
from engine.funding.actions import costs
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.day.morning import News
from engine.funding.day.projection import project
from engine.funding.documents import Limit, Request
from engine.funding.finance import limits, obligations
from engine.funding.planning.matters import Goal, Matter, Priority
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan, shortfall_of
from engine.funding.planning.planner import plan
from engine.funding.planning.spending import spent_on
from engine.funding.relations.client import compliant

# Costs are rounded, and ties are broken by a few dollars, so a difference under this is none.
NEGLIGIBLE = 50_00
_NIL = 1e-6


@dataclass(frozen=True)
class Prospect:
    # Today's cost, by request.
    spent: Counter[str]
    # The goals that tonight's close has put out of reach.
    failed: frozenset[Goal]
    # The plan from tomorrow, before its news is known. None if a fatal cutoff has stopped the desk.
    ahead: Plan | None

    @cached_property
    def odds_of_missing(self) -> Mapping[Goal, float]:
        return {**(self.ahead.odds_of_missing if self.ahead else {}), **dict.fromkeys(self.failed, 1.0)}

    @property
    def unsafe(self) -> frozenset[Goal]:
        """The goals that are missed on some path which the desk must survive."""
        return frozenset(self.odds_of_missing)

    @property
    def missed(self) -> frozenset[Goal]:
        """Those that are missed on every path."""
        return self.failed | (self.ahead.missed if self.ahead else frozenset())

    @property
    def beyond_doubt(self) -> frozenset[Goal]:
        """Those that are lost whatever a solver might still find."""
        if self.ahead is None:
            return self.failed
        served = {each.matter for each in self.ahead.options}
        unserved = (each for each in self.ahead.matters if each.key not in served)
        return self.failed.union(*(each.option_goals for each in unserved))

    @cached_property
    def cost(self) -> Counter[str]:
        """Today's, and what is expected of the rest."""
        total = self.spent.copy()
        total.update(self.ahead.cost if self.ahead else {})
        return total

    @property
    def exact(self) -> bool:
        return self.ahead is None or self.ahead.exact

    @property
    def is_whole(self) -> bool:
        return self.ahead is None or self.ahead.is_whole


def prospect(today: Plan, book: Book, actions: Sequence[Action]) -> Prospect | None:
    """None if the bank's controls would refuse the move. `book` is the whole book, which the actions may name."""
    outlook = today.outlook
    step = project(book, actions or [Hold()], News.none(outlook.tomorrow))
    if step.problems:
        return None
    spent = spent_on(outlook, book, actions, step.tonight)
    failed = frozenset(goal for each in today.matters for goal in _failed(outlook, each, actions, step.tonight))
    if step.stopped:
        ended = failed | {goal for each in today.matters for goal in each.goals if not _is_done(each, step.tonight)}
        return Prospect(spent, ended, None)
    return Prospect(spent, failed, plan(outlook.next_morning(step.tomorrow)))


def _is_done(matter: Matter, tonight: Book) -> bool:
    return matter.document.id in tonight and tonight[matter.document.id].closed


def _failed(outlook: Outlook, matter: Matter, actions: Sequence[Action], tonight: Book) -> Iterator[Goal]:
    """The goals that tonight's close has put out of reach."""
    document, next_morning = matter.document, outlook.tomorrow.opening
    if isinstance(document, Request):
        taken = [
            each for each in actions if isinstance(each, ExecuteFinancing) and tonight[each.request].id == document.id
        ]
        if taken:
            yield from () if _on_its_terms(outlook.book, document, taken[0]) else matter.goals
        elif tonight[document.id].closed:
            yield matter.goals[0]
        elif document.deadline < next_morning:
            yield from matter.goals
    elif isinstance(document, Limit):
        if document.in_force_on(outlook.today) and limits.excess(tonight, document):
            yield from matter.goals[: 1 if any(map(document.in_force_on, outlook.days[1:])) else 2]
    elif (
        matter.goals
        and matter.goals[0].priority < Priority.CLIENT
        and document.due < next_morning
        and document.id in tonight
    ):
        yield from () if obligations.met_on_time(tonight, tonight[document.id]) else matter.goals[:1]


def _on_its_terms(book: Book, request: Request, action: ExecuteFinancing) -> bool:
    listed = split_reference(action.quote)[0] in book
    return listed and compliant(book, request, book[action.quote]) and action.size(request) == request.amount


class Parts(NamedTuple):
    """An amount on the desk's clients, and on its own cash, collateral and capital."""

    clients: Cents = 0
    own: Cents = 0

    @classmethod
    def of(cls, by_heading: Mapping[str, float]) -> "Parts":
        """Of real money only."""
        clients = sum(each for heading, each in by_heading.items() if heading not in (costs.TREASURY, costs.SHORTFALL))
        return cls(rounded(clients), rounded(by_heading.get(costs.TREASURY, 0)))

    @classmethod
    def summed(cls, every: Iterable["Parts"]) -> "Parts":
        return cls(*map(sum, zip(*every, strict=True)))

    @property
    def total(self) -> Cents:
        return self.clients + self.own

    def less(self, other: "Parts") -> "Parts":
        return Parts(self.clients - other.clients, self.own - other.own)


class Loss(NamedTuple):
    """What a move gives up against the best, on the same tree."""

    loss: Parts
    # The part of it that is no money paid: failing a client, or running a risk, must save nothing.
    forfeit: Parts
    # The goals that the best move keeps within reach, and this one does not.
    given_up: frozenset[Goal]


def loss_between(today: Plan, best: Prospect, played: Prospect) -> Loss:
    """At the solver's bound, only what is proved counts: the least that the move can have lost."""
    is_proved, is_whole = best.exact and played.exact, best.is_whole and played.is_whole
    # If rounding leaves the planner's own move a few cents short of its plan, that excuses no other move.
    # Only the goals are counted, since today's odds of missing one leave out the paths beyond the stresses.
    duties = 2 * Priority.CLIENT
    fell_short = _undone(today, is_whole=is_whole)[:duties:2] < _undone(best, is_whole=is_whole)[:duties:2]
    safest: Plan | Prospect = today if fell_short and today.is_whole else best
    worse = {
        goal: played.odds_of_missing.get(goal, 0.0) - safest.odds_of_missing.get(goal, 0.0)
        for goal in safest.unsafe | played.unsafe
        if is_proved or goal in played.beyond_doubt
    }
    given_up = (played.unsafe - safest.unsafe) | (played.missed - safest.missed)
    if is_whole:  # Every path that can be survived must be, even where another cannot.
        given_up |= {goal for goal, odds in worse.items() if odds > _NIL and goal.priority < Priority.CLIENT}
    standing = [_undone(each, is_whole=is_whole) for each in (safest, played)]
    # Meeting one matter in place of another of the same rank gives nothing up.
    fewer = {each for each in Priority if standing[1][2 * each : 2 * each + 2] > standing[0][2 * each : 2 * each + 2]}
    given_up = frozenset(
        goal for goal in given_up if goal in worse and goal.priority in fewer and standing[1] > standing[0]
    )
    dearer = Parts.of(played.cost).less(Parts.of(best.cost))
    # A client who goes unserved is charged as if served by its dearest route.
    unserved = sum(
        odds * today.dearest(goal.matter) for goal, odds in worse.items() if goal.priority is Priority.CLIENT
    )
    own = dearer.own + played.cost[costs.SHORTFALL] - best.cost[costs.SHORTFALL]
    # What neglecting a debt saves pays for no dear route, and what meeting one more costs is no waste.
    if standing[1][:duties] != standing[0][:duties]:
        own = max(0, own) if standing[1] > standing[0] else 0
    charged = Parts(dearer.clients + rounded(unserved), own)
    total = charged.total - (played.ahead.slack if played.ahead else 0)
    if total < NEGLIGIBLE:
        total = 0
    loss = Parts(clients := min(total, max(0, charged.clients)), total - clients)
    is_all_money = not given_up and charged == dearer
    return Loss(loss, Parts() if is_all_money or not is_proved else loss.less(dearer), given_up)


def _undone(each: Plan | Prospect, *, is_whole: bool) -> list[float]:
    """On representative paths, only whether a goal is sure or hopeless can be relied on."""
    odds = each.odds_of_missing
    return shortfall_of(odds if is_whole else {goal: float(goal in each.missed) for goal in odds})
