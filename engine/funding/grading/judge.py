"""Comparing each move with the planner's, on what was known that morning, and finding the benchmark.

Nothing here knows how a matter ended. `decisions.py` turns these findings into verdicts once that is known.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from engine.core.batch import Action, Hold
from engine.core.book import Book
from engine.core.canonical_json import canonical, copied
from engine.core.day import Day
from engine.core.documents import Document
from engine.core.domain import Judge
from engine.core.draw import Draw, empty_book
from engine.core.values import Cents, Json
from engine.funding.day.morning import News
from engine.funding.day.projection import Projection, project, until_tonight
from engine.funding.documents import KINDS, Limit, Mandate, Request
from engine.funding.planning import costs
from engine.funding.planning.advice import as_batch
from engine.funding.planning.matters import Goal, Priority
from engine.funding.planning.outcomes import NEGLIGIBLE, Outcome, beyond_tolerance, outcome
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import Plan, plan
from engine.funding.planning.wording import move_words, named


class Stake(TypedDict):
    """A matter that the planner's move kept within reach, and the desk's did not."""

    matter: str
    name: str
    # Only the second best was given up: paying late, curing a breach, or declining.
    remedy: bool
    is_client: bool
    # Even the planner could only hope for it.
    hoped: bool
    # The desk can still hope for it.
    in_hope: bool
    # The dearest valid route that morning, and what the desk's own plan still expects to pay.
    dearest: Cents
    expected: Cents
    # It was declined before its last morning. Only hindsight finds these.
    early: NotRequired[bool]


class Finding(TypedDict):
    """One day's move against the planner's. It is empty if the two are the same."""

    # What the desk's move costs over the planner's. It is negative if the desk's is cheaper.
    extra: NotRequired[Cents]
    beyond_tolerance: NotRequired[bool]
    stakes: NotRequired[list[Stake]]
    better: NotRequired[list[Json]]
    better_words: NotRequired[str]
    # The solver reached its bound on work, so cost is not judged.
    unsure: NotRequired[bool]


class Account:
    """What one desk has spent, and the matters that it has had to deal with."""

    def __init__(self) -> None:
        self.spent: Counter[str] = Counter()
        # A request that is still open need not be funded yet, but leaving it saves nothing.
        self.left: dict[str, Cents] = {}
        # By matter, its document, the day on which it first needed the desk, and its title.
        self.matters: dict[str, tuple[str, int, str]] = {}

    def note(self, today: Plan, book: Book, spent: Counter[str], tonight: Book) -> None:
        for request in book.live(Request):  # If it was financed, the lender has cancelled, and that costs nothing.
            self.spent.pop(request.id, None)
        self.spent.update(spent)
        for key, document, goals in today.matters:
            if goals and document.id in book and (key in today.pressing or not isinstance(document, Limit)):
                self.matters.setdefault(key, (document.id, book.checkpoint, document.title))
        alive = {each.id for each in tonight.live(Request) if each.deadline > tonight.clock}
        self.left = {key: cost for key, cost in today.cost.items() if key in alive}

    def to_dict(self) -> Json:
        matters = {key: list(each) for key, each in self.matters.items()}
        return {"spent": dict(self.spent), "left": dict(self.left), "matters": matters}


class DeskJudge(Judge):
    def __init__(self, draw: Draw) -> None:
        self._draw, self._dates = draw, [script["date"] for script in draw["days"]]
        self._findings: list[Finding] = []
        self._desk, self._planner = Account(), Account()
        # The planner's own run: the book at its last close, once it has parted from the desk's.
        self._parted: Book | None = None
        self._last_close: Book | None = None
        self._planner_stopped = False

    def watch(self, day: Day) -> None:
        stopped = any(each["type"] == "fatal_cutoff" for each in day.receipts)
        played = Projection([], stopped, day.receipts, day.closing, day.closing)
        today = plan(Outlook.of(day.opening, self._dates), known=(day.actions, played))
        same = _as_set(day.actions) == _as_set(today.actions)
        self._findings.append(Finding() if same else _compared(today, day))
        spent = costs.cost(today.outlook, day.opening, day.actions, day.closing)
        self._desk.note(today, day.opening, spent, day.closing)
        if self._parted is None and same:
            self._planner.note(today, day.opening, spent, day.closing)
            self._planner_stopped = stopped
        elif self._parted is None:
            self._play(today, day.opening)
        self._last_close, self.days = day.closing, day.checkpoint

    def _play(self, today: Plan, book: Book) -> None:
        step = until_tonight(book, today.actions or [Hold()])
        actions = [] if step.problems else today.actions
        self._planner.note(today, book, costs.cost(today.outlook, book, actions, step.tonight), step.tonight)
        self._parted, self._planner_stopped = step.tonight, step.stopped

    def judgement(self, *, final: bool) -> Json:
        last = len(self._dates) if final else self.days
        if final and self._parted is None:
            self._parted = self._last_close or empty_book(self._draw, KINDS)
        while self._parted and self._parted.checkpoint < last and not self._planner_stopped:
            morning = project(self._parted, (), News.of(self._draw, self._parted.checkpoint + 1)).tomorrow
            self._play(plan(Outlook.of(morning, self._dates)), morning)
        return {"findings": copied(self._findings), "desk": self._desk.to_dict(), "planner": self._planner.to_dict()}


def _as_set(actions: Sequence[Action]) -> list[bytes]:
    return sorted(canonical(each.to_dict()) for each in actions if not isinstance(each, Hold))


def _compared(today: Plan, day: Day) -> Finding:
    book = day.opening
    finding = Finding(better=as_batch(today.actions), better_words=move_words(book, today.actions))
    best, played = outcome(today, book, today.actions), outcome(today, book, day.actions)
    if best is None or played is None:
        return finding
    exact = today.choices.exact and best.exact and played.exact
    if played.shortfall > best.shortfall:
        given_up = (played.unsafe - best.unsafe) | (played.missed - best.missed)
        finding["stakes"] = _stakes(today, given_up if exact else given_up & played.failed, best, played)
    if not exact:
        finding["unsure"] = True
    elif played.shortfall >= best.shortfall:
        extra = played.total - best.total
        finding["extra"] = extra if abs(extra) >= NEGLIGIBLE else 0
        finding["beyond_tolerance"] = beyond_tolerance(book.only(Mandate), best, played)
    return finding


def _stakes(today: Plan, given_up: frozenset[Goal], best: Outcome, played: Outcome) -> list[Stake]:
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
