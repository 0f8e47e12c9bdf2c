"""Where a move leaves the desk: what it cost today, and the best that can be done from tomorrow if no news comes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.core.batches.batch import Action, Hold
from engine.core.book import Book
from engine.core.documents.fields import split_reference
from engine.funding.actions import costs
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.day.morning import News
from engine.funding.day.projection import project
from engine.funding.documents import Limit, Mandate, Request
from engine.funding.finance import limits, obligations
from engine.funding.planning.matters import Goal, Matter
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import Plan, plan, shortfall_of
from engine.funding.planning.spending import spent_on
from engine.funding.relations.client import compliant

# Costs are rounded, and ties are broken by a few dollars, so a difference under this is none.
NEGLIGIBLE = 50_00


class Prospect(NamedTuple):
    # The goals that cannot be met without a yes, and those that cannot be met even with one.
    unsafe: frozenset[Goal]
    missed: frozenset[Goal]
    # The goals that are lost beyond doubt, whatever a solver might still find.
    failed: frozenset[Goal]
    # Today's cost and the rest of the plan's, by request.
    cost: Counter[str]
    exact: bool

    @property
    def shortfall(self) -> list[int]:
        return shortfall_of(self.unsafe, self.missed)

    @property
    def total(self) -> int:
        return sum(self.cost.values())


def outcome(today: Plan, book: Book, actions: Sequence[Action]) -> Prospect | None:
    """None if the bank's controls would refuse the move. `book` is the whole book, which the actions may name."""
    outlook = today.outlook
    step = project(book, actions or [Hold()], News.none(outlook.tomorrow))
    if step.problems:
        return None
    spent = spent_on(outlook, book, actions, step.tonight)
    failed = frozenset(goal for each in today.matters for goal in _failed(outlook, each, actions, step.tonight))
    if step.stopped:
        ended = failed | {goal for each in today.matters for goal in each.goals if not _is_done(each, step.tonight)}
        return Prospect(ended, ended, ended, spent, True)
    ahead = plan(outlook.next_morning(step.tomorrow))
    spent.update(ahead.cost)
    served = {each.matter for each in ahead.options}
    no_way = {goal for each in ahead.matters if each.key not in served for goal in each.option_goals}
    hoped, safe, exact = ahead.choices
    return Prospect(failed | safe.missed, failed | hoped.missed, failed | no_way, spent, exact)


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
    elif len(matter.goals) > 1 and document.due < next_morning and document.id in tonight:
        yield from () if obligations.met_on_time(tonight, tonight[document.id]) else matter.goals[:1]


def _on_its_terms(book: Book, request: Request, action: ExecuteFinancing) -> bool:
    listed = split_reference(action.quote)[0] in book
    return listed and compliant(book, request, book[action.quote]) and action.size(request) == request.amount


def beyond_tolerance(mandate: Mandate, best: Prospect, played: Prospect) -> bool:
    """The clients whose cost has changed have one tolerance and the treasury another, so neither hides the other."""
    extra = played.total - best.total
    clients = [key for key in best.cost | played.cost if key != costs.TREASURY and best.cost[key] != played.cost[key]]
    for touched in (clients, [costs.TREASURY]):
        least, paid = (sum(each.cost[key] for key in touched) for each in (best, played))
        if min(extra, paid - least) > max(NEGLIGIBLE, mandate.tolerance_on(least)):
            return True
    return False
