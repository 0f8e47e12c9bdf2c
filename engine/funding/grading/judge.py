"""Comparing each move with the planner's, on what was known that morning, and compared the benchmark.

Nothing here knows how a matter ended. `verdicts.py` turns these comparisons into verdicts once that is known.
"""

from collections import Counter
from collections.abc import Sequence

from engine.core.batches.batch import Action, Hold
from engine.core.book import Book
from engine.core.book.draw import Draw, dates_of, empty_book
from engine.core.documents import Document
from engine.core.grading.examiner import Judge
from engine.core.log.played_day import PlayedDay
from engine.core.values import Json, canonical
from engine.funding.actions.wording import move_words, named
from engine.funding.day.morning import News
from engine.funding.day.projection import Projection, project, until_tonight
from engine.funding.documents import KINDS, Limit, Mandate, Request
from engine.funding.grading.judgement import Comparison, Encounter, Judgement, Spending, Stake
from engine.funding.planning.advice import as_batch
from engine.funding.planning.matters import Goal, Priority
from engine.funding.planning.outcomes import NEGLIGIBLE, Prospect, beyond_tolerance, outcome
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import Plan, plan
from engine.funding.planning.spending import spent_on


class DeskJudge(Judge):
    def __init__(self, draw: Draw) -> None:
        self._draw, self._dates = draw, dates_of(draw)
        self._comparisons: list[Comparison] = []
        self._desk, self._planner = Spending(), Spending()
        # The planner's own run: the book at its last close, once it has parted from the desk's.
        self._parted: Book | None = None
        self._last_close: Book | None = None
        self._planner_stopped = False

    def watch(self, day: PlayedDay) -> None:
        stopped = bool(day.receipts_typed("fatal_cutoff"))
        played = Projection([], stopped, day.receipts, day.closing, day.closing)
        today = plan(Outlook.of(day.opening, self._dates), known=(day.actions, played))
        same = _as_set(day.actions) == _as_set(today.actions)
        self._comparisons.append(Comparison() if same else _compared(today, day))
        spent = spent_on(today.outlook, day.opening, day.actions, day.closing)
        _note(self._desk, today, day.opening, spent, day.closing)
        if self._parted is None and same:
            _note(self._planner, today, day.opening, spent, day.closing)
            self._planner_stopped = stopped
        elif self._parted is None:
            self._play(today, day.opening)
        self._last_close, self.days = day.closing, day.checkpoint

    def _play(self, today: Plan, book: Book) -> None:
        step = until_tonight(book, today.actions or [Hold()])
        actions = [] if step.problems else today.actions
        _note(self._planner, today, book, spent_on(today.outlook, book, actions, step.tonight), step.tonight)
        self._parted, self._planner_stopped = step.tonight, step.stopped

    def judgement(self, *, final: bool) -> Json:
        last = len(self._dates) if final else self.days
        if final and self._parted is None:
            self._parted = self._last_close or empty_book(self._draw, KINDS)
        while self._parted and self._parted.checkpoint < last and not self._planner_stopped:
            morning = project(self._parted, (), News.of(self._draw, self._parted.checkpoint + 1)).tomorrow
            self._play(plan(Outlook.of(morning, self._dates)), morning)
        return Judgement(self._comparisons, self._desk, self._planner).stored()


def _note(spending: Spending, today: Plan, book: Book, spent: Counter[str], tonight: Book) -> None:
    for request in book.live(Request):  # If it was financed, the lender has cancelled, and that costs nothing.
        spending.spent.pop(request.id, None)
    spending.spent.update(spent)
    for key, document, goals in today.matters:
        if goals and document.id in book and (key in today.pressing or not isinstance(document, Limit)):
            spending.matters.setdefault(key, Encounter(document.id, book.checkpoint, document.title))
    alive = {each.id for each in tonight.live(Request) if each.deadline > tonight.clock}
    spending.left = {key: cost for key, cost in today.cost.items() if key in alive}


def _as_set(actions: Sequence[Action]) -> list[bytes]:
    return sorted(canonical(each.to_dict()) for each in actions if not isinstance(each, Hold))


def _compared(today: Plan, day: PlayedDay) -> Comparison:
    book = day.opening
    compared = Comparison(better=as_batch(today.actions), better_words=move_words(book, today.actions))
    best, played = outcome(today, book, today.actions), outcome(today, book, day.actions)
    if best is None or played is None:
        return compared
    exact = today.choices.exact and best.exact and played.exact
    if played.shortfall > best.shortfall:
        given_up = (played.unsafe - best.unsafe) | (played.missed - best.missed)
        compared = compared._replace(
            stakes=_stakes(today, given_up if exact else given_up & played.failed, best, played)
        )
    if not exact:
        return compared._replace(unsure=True)
    if played.shortfall < best.shortfall:
        return compared
    extra, beyond = played.total - best.total, beyond_tolerance(book.only(Mandate), best, played)
    return compared._replace(extra=extra if abs(extra) >= NEGLIGIBLE else 0, beyond_tolerance=beyond)


def _stakes(today: Plan, given_up: frozenset[Goal], best: Prospect, played: Prospect) -> list[Stake]:
    first: dict[str, Goal] = {}
    for goal in sorted(given_up):
        first.setdefault(goal.matter, goal)
    book, known = today.outlook.book, {each.key: each.document for each in today.matters}
    return [
        Stake(
            matter=key,
            name=_name(book, known.get(key)),
            remedy=goal.priority is Priority.REMEDY,
            is_client=isinstance(known.get(key), Request),
            hoped=goal in best.unsafe,
            in_hope=goal not in played.missed,
            dearest=today.dearest(key) if goal.priority is Priority.CLIENT else 0,
            expected=played.cost[key] if goal.priority is Priority.CLIENT else 0,
        )
        for key, goal in first.items()
    ]


def _name(book: Book, document: Document | None) -> str:
    if document is None:
        return "a payment that the move itself brought on"
    return named(book, document.id) if document.id in book else f"“{document.title}”"
