"""The desk as it would stand on each branch of the tree of risks, and the options that it would have there."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from engine.core.book import Blotter, Book
from engine.core.book.draw import Drawn, Script
from engine.core.documents import Document
from engine.core.values import LATEST, Day, day_before
from engine.funding.day import arrivals, booked_deals, margin_calls, revaluation
from engine.funding.day.morning import News
from engine.funding.documents import Flow, Obligation, Request, Risk, ShortTermLine, Stress, WholesaleQuote
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import Baseline
from engine.funding.planning.constraints import Caution, Constraints
from engine.funding.planning.liquidity_limits import LiquidityLevels
from engine.funding.planning.matters import Matter, open_matters
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.spending import repricing
from engine.funding.planning.unknowns import Path


class Stage(NamedTuple):
    """A run of days in which no risk is settled, with the risks that have happened before it."""

    happened: tuple[Risk, ...]
    first: Day
    last: Day


class View:
    """Today's book, with what some risks would bring already on it."""

    def __init__(self, outlook: Outlook, repriced: Counter[str] | None = None) -> None:
        self.outlook, self.baseline = outlook, Baseline(outlook)
        self.matters = open_matters(outlook, self.baseline)
        self.liquidity = LiquidityLevels(outlook, self.baseline)
        # By request, what those risks do to the cost of a financing that is already booked.
        self.repriced = repriced or Counter[str]()


class Futures:
    def __init__(self, outlook: Outlook) -> None:
        self.outlook, book = outlook, outlook.book
        # Each comes after those that it depends on.
        self.risks = sorted(book.live(Risk), key=lambda each: (each.known_on, _depth(book, each), each.id))
        self.happened = {each.id for each in book.every(Risk) if each.status == "happened"}
        self._stresses = [frozenset(each.risks) for each in book.live(Stress)]
        self.today = View(outlook)
        self._views: dict[tuple[Risk, ...], View] = {(): self.today}
        self._outlooks: dict[Stage, Outlook] = {}
        self.whole = Stage((), outlook.today, LATEST)

    def day_of(self, risk: Risk) -> Day:
        return self.outlook.first_day_from(risk.known_on)

    def stages(self, risks: Sequence[Risk], path: Path) -> tuple[Stage, ...]:
        """Those of one path through these risks, in order."""
        firsts = sorted({self.outlook.today, *map(self.day_of, risks)})
        lasts = [self.outlook.last_day_by(day_before(each)) or each for each in firsts[1:]]
        true = [each for each in risks if path.results[each.id].comes_true]
        return tuple(
            Stage(tuple(each for each in true if self.day_of(each) <= first), first, last)
            for first, last in zip(firsts, [*lasts, LATEST], strict=True)
        )

    def must_survive(self, stage: Stage) -> bool:
        """Whether the mandate covers a path that ends in this stage. What is known already must always be met."""
        if not (self._stresses and stage.happened):
            return True
        return any(self.happened.union(each.id for each in stage.happened) <= stress for stress in self._stresses)

    @property
    def stresses(self) -> Sequence[Collection[str]]:
        return self._stresses

    def view(self, happened: tuple[Risk, ...]) -> View:
        if happened not in self._views:
            before = self.view(happened[:-1])
            book, repriced = _after(before.outlook.book, happened[-1], self.day_of(happened[-1]))
            repriced.update(before.repriced)
            self._views[happened] = View(replace(self.outlook, book=book, real=self.outlook.book), repriced)
        return self._views[happened]

    def constraints_in(self, stage: Stage, caution: Caution) -> Constraints:
        view = self.view(stage.happened)
        return Constraints(self.outlook_in(stage), view.baseline, view.liquidity, view.matters, caution)

    def on_the_board(self, stage: Stage) -> tuple[Risk, ...]:
        """The risks that have happened and could change a borrowing on a line that they leave as it is."""
        return tuple(each for each in stage.happened if each in self._beyond_cash)

    @cached_property
    def _beyond_cash(self) -> set[Risk]:
        book, kinds = self.outlook.book, (Obligation.kind, Flow.kind, WholesaleQuote.kind, *ShortTermLine.kind_names)
        return {
            risk
            for risk in self.risks
            if any(each["kind"] not in kinds for each in risk.brings["documents"])
            or any(each["id"] in book and book[each["id"]].kind not in kinds for each in risk.brings["amendments"])
        }

    def possible_matters(self) -> list[Matter]:
        return list({each.key: each for view in reversed(self._views.values()) for each in view.matters}.values())

    def possible_inflows(self) -> set[CashMove]:
        return {each for view in self._views.values() for each in view.baseline.inflows}

    def outlook_in(self, stage: Stage) -> Outlook:
        if stage == self.whole:
            return self.outlook
        if stage not in self._outlooks:
            self._outlooks[stage] = self.view(stage.happened).outlook.over(stage.first, stage.last)
        return self._outlooks[stage]


def _depth(book: Book, risk: Risk) -> int:
    parents = (each for name in risk.parents if isinstance(each := book[name], Risk))
    return 1 + max((_depth(book, each) for each in parents if each.known_on == risk.known_on), default=0)


def _after(book: Book, risk: Risk, day: Day) -> tuple[Book, Counter[str]]:
    """The engine delivers what the risk brings, on its own morning. The clock is then put back."""
    brings, blotter = risk.brings, Blotter(book)
    blotter.clock = day.opening
    blotter.write("risk_known", "")
    amendments = [each for each in brings["amendments"] if _is_there_on(book, each["id"], day, brings["documents"])]
    script = News.none(day).script
    script.update({"documents": brings["documents"], "amendments": amendments, "deals": brings["deals"]})
    repriced = repricing(book, script, cancellations=True)
    booked_deals.change_deals(blotter, script, ())
    arrivals.deliver(blotter, script)
    if any(not isinstance(each, Obligation | Flow | Request) for each in _changed_by(blotter.book, script)):
        margin_calls.call_margin(blotter)
        revaluation.revalue(blotter)
    blotter.book.move_to(book.clock)
    return blotter.book, repriced


def _changed_by(book: Book, script: Script) -> Iterator[Document]:
    return (book[each["id"]] for each in (*script["documents"], *script["amendments"]))


def _is_there_on(book: Book, name: str, day: Day, brought: Sequence[Drawn]) -> bool:
    """A debt or a flow that falls due before the news will have settled, and so is not amended."""
    if (document := book.documents.get(name)) is None:
        return any(each["id"] == name for each in brought)
    if isinstance(document, Obligation | Flow):
        return (document.due if isinstance(document, Obligation) else document.settles).day >= day
    return True
