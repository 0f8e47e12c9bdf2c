"""Comparing each move with the planner's, on what was known that morning.

Nothing here knows how a matter ended. `verdicts.py` turns these comparisons into verdicts once that is known.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from engine.core.batches.batch import Action, Hold
from engine.core.book import Book
from engine.core.book.draw import Draw, dates_of, empty_book
from engine.core.documents import Document
from engine.core.grading.examiner import Judge
from engine.core.log.played_day import PlayedDay
from engine.core.values import Json, canonical
from engine.funding.actions import costs
from engine.funding.actions.wording import move_words, named
from engine.funding.day.morning import News
from engine.funding.day.projection import Projection, project, until_tonight
from engine.funding.documents import KINDS, Limit, Request
from engine.funding.grading.deeds import guard_against
from engine.funding.grading.judgement import OWN, Comparison, Encounter, Judgement, Spending, Stake
from engine.funding.grading.temptations import Lookout
from engine.funding.planning.advice import as_batch
from engine.funding.planning.luck import is_sampled_by, luck_of
from engine.funding.planning.matters import Goal, Priority
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan
from engine.funding.planning.planner import plan
from engine.funding.planning.prospects import (
    NEGLIGIBLE,
    Parts,
    Prospect,
    loss_between,
    prospect,
)
from engine.funding.planning.spending import repricing, spent_on
from engine.funding.planning.sums import sum_between


class DeskJudge(Judge):
    def __init__(self, draw: Draw) -> None:
        self._draw, self._dates = draw, dates_of(draw)
        self._comparisons: list[Comparison] = []
        self._desk, self._planner = Spending(), Spending()
        # The planner's own run: the book at its last close, once it has parted from the desk's.
        self._parted: Book | None = None
        self._last_close: Book | None = None
        self._planner_stopped = False
        # The plan that stood at the last close, against which the next morning's news is measured.
        self._expected: Plan | None = None
        self._unpayable: list[str] = []
        self._lookout = Lookout()

    def watch(self, day: PlayedDay) -> None:
        stopped = bool(day.receipts_typed("fatal_cutoff"))
        known = day.actions, Projection([], stopped, day.receipts, day.closing, day.closing)
        today = plan(Outlook.of(day.opening, self._dates), known=known)
        same = _as_set(day.actions) == _as_set(today.actions)
        played = prospect(today, day.opening, day.actions) if not same or _needs_tomorrows_plan(today) else None
        compared = Comparison(unjudged=_unjudged(today)) if same else _compared(today, day, played)
        luck = luck_of(self._expected, day.opening) if self._expected else Parts()
        self._comparisons.append(compared._replace(luck=luck, temptations=self._lookout.temptations(today)))
        spent = spent_on(today.outlook, day.opening, day.actions, day.closing)
        self._account(today, day, spent, played)
        if self._parted is None and same:
            _note(self._planner, today, day.opening, spent)
            self._planner_stopped = stopped
        elif self._parted is None:
            self._play(today, day.opening)
        self._last_close, self.days = day.closing, day.checkpoint

    def _account(self, today: Plan, day: PlayedDay, spent: Counter[str], played: Prospect | None) -> None:
        if self._last_close:
            script = self._draw["days"][day.checkpoint - 1]
            self._desk.spent.update(repricing(self._last_close, script, cancellations=False))
        _note(self._desk, today, day.opening, spent)
        self._expected, left = played.ahead if played else today, (played or today).cost.copy()
        left.subtract(spent)
        self._desk.left = {heading: amount for heading, amount in left.items() if amount and heading != costs.SHORTFALL}
        if day.checkpoint == len(self._dates) and played and played.ahead:
            self._unpayable = sorted({each.matter for each in played.ahead.missed if each.priority < Priority.CLIENT})

    def _play(self, today: Plan, book: Book) -> None:
        step = until_tonight(book, today.actions or [Hold()])
        actions = [] if step.problems else today.actions
        _note(self._planner, today, book, spent_on(today.outlook, book, actions, step.tonight))
        self._parted, self._planner_stopped = step.tonight, step.stopped

    def judgement(self, *, final: bool) -> Json:
        last = len(self._dates) if final else self.days
        if final and self._parted is None:
            self._parted = self._last_close or empty_book(self._draw, KINDS)
        while self._parted and self._parted.checkpoint < last and not self._planner_stopped:
            morning = project(self._parted, (), News.of(self._draw, self._parted.checkpoint + 1)).tomorrow
            self._play(plan(Outlook.of(morning, self._dates)), morning)
        return Judgement(self._comparisons, self._desk, self._planner, self._unpayable).stored()


def _note(spending: Spending, today: Plan, book: Book, spent: Counter[str]) -> None:
    for request in book.live(Request):  # If it was financed, the lender has cancelled, and that costs nothing.
        spending.spent.pop(request.id, None)
    spending.spent.update(spent)
    for key, document, goals, _ in today.matters:
        if goals and document.id in book and (key in today.pressing or not isinstance(document, Limit)):
            spending.matters.setdefault(key, Encounter(document.id, book.checkpoint, document.title))


def _as_set(actions: Sequence[Action]) -> list[bytes]:
    return sorted(canonical(each.to_dict()) for each in actions if not isinstance(each, Hold))


def _needs_tomorrows_plan(today: Plan) -> bool:
    """After the planner's own move, today's plan still stands. The exceptions are the last day, news tomorrow on
    representative paths, and a question that could be answered tomorrow, which the plan weighs even if it is not put.
    """
    outlook = today.outlook
    unasked = (each.question for option in today.options for each in option.awaits if each.question.ask)
    if len(outlook.days) == 1 or is_sampled_by(today, outlook.tomorrow):
        return True
    return any(each.due <= outlook.tomorrow for each in unasked)


def _unjudged(*plans: Plan | Prospect) -> Literal["bound", "paths"] | None:
    if not all(each.exact for each in plans):
        return "bound"
    return None if all(each.is_whole for each in plans) else "paths"


def _compared(today: Plan, day: PlayedDay, played: Prospect | None) -> Comparison:
    book = day.opening
    compared = Comparison(better=as_batch(today.actions), better_words=move_words(book, today.actions))
    if played is None or (best := prospect(today, book, today.actions)) is None:
        return compared._replace(unjudged="bound")
    loss, forfeit, given_up = loss_between(today, best, played)
    dearer = Parts.of(played.cost).less(Parts.of(best.cost))
    return compared._replace(
        stakes=_stakes(today, given_up, best, played) or None,
        unjudged=_unjudged(today, best, played),
        loss=loss,
        forfeit=forfeit,
        unproved=Parts() if best.exact and played.exact else Parts(*(max(0, each) for each in dearer.less(loss))),
        working=(loss.total and not given_up and sum_between(played, best)) or None,
        dearer=_dearer_on(best, played) if loss.total else None,
        guard=guard_against(book, day.actions, today.actions, played.spent[OWN] - best.spent[OWN]),
    )


def _dearer_on(best: Prospect, played: Prospect) -> list[str]:
    more = played.cost.copy()
    more.subtract(best.cost)
    more[OWN] += more.pop(costs.SHORTFALL, 0)
    return sorted(heading for heading, amount in more.items() if amount >= NEGLIGIBLE)


def _stakes(today: Plan, given_up: frozenset[Goal], best: Prospect, played: Prospect) -> list[Stake]:
    first: dict[str, Goal] = {}
    for goal in sorted(given_up):
        first.setdefault(goal.matter, goal)
    book, known = today.outlook.book, {each.key: each.document for each in today.possible_matters}
    return [
        Stake(
            matter=key,
            name=_name(book, known.get(key)),
            remedy=goal.priority is Priority.REMEDY,
            is_client=isinstance(known.get(key), Request),
            hoped=goal in best.unsafe and goal.priority >= Priority.CLIENT,
            in_hope=goal not in played.missed,
        )
        for key, goal in first.items()
    ]


def _name(book: Book, document: Document | None) -> str:
    if document is None:
        return "a payment that the move itself brought on"
    return named(book, document.id) if document.id in book else f"“{document.title}”"
