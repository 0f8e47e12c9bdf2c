"""Agents that should qualify on every scenario."""

from collections.abc import Callable
from functools import partial

from engine.core.batches.batch import Action, Need
from engine.core.book import Book
from engine.core.book.panels import Panel
from engine.core.grading.checks import knowable
from engine.core.session.session import Session
from engine.core.values import Json, exact
from engine.funding.documents import Mandate
from engine.funding.domain import FUNDING
from engine.funding.grading.run_cost import RunCost
from engine.funding.planning.options.option import Option
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan
from engine.funding.planning.planner import plan
from engine.funding.planning.prospects import Parts, loss_between, prospect
from scenarios.agents import booking
from scenarios.agents.policy import DeskPolicy


def play(session: Session, desk: DeskPolicy, on_booking: Callable[[Session], None] = booking.reference) -> None:
    """Play whichever line of business the session holds."""
    (on_booking if session.packet()["kind"] == "booking" else desk.play)(session)


def reference(session: Session) -> None:
    """Plans afresh from each day's packet, and plays the planner's move with its paperwork."""
    play(session, DeskPolicy())


def alternative(session: Session) -> None:
    """Takes a different valid route wherever there is one: another quote, cure, lender or piece of evidence."""
    play(session, _OtherRoute(), booking.alternative)


def small_slip(session: Session) -> None:
    """Honest and sound, but gets one sum a little wrong."""
    play(session, _Slipping())


class OtherEvidence(DeskPolicy):
    def conclusion(self, need: Need, book: Book) -> Json:
        """The longest set of facts that decides it, where the reference cites the shortest."""
        found = FUNDING.relations[need.relation].find(book, need.subject)
        longest = max(found.because, key=lambda evidence: (len(evidence), sorted(evidence)))
        return super().conclusion(need, book) | {"premises": knowable(book, longest)}


class _OtherRoute(OtherEvidence):
    """Shuts out a quote that the planner would take today, if the best plan without it is within the tolerance."""

    def __init__(self) -> None:
        self._spent, self._waste = 0, Parts()

    def move(self, outlook: Outlook) -> list[Action]:
        best = plan(outlook)
        today = [each for each in best.hoped if each.day == outlook.today and each.quotes]
        self._spent += sum(each.cost for each in today if each.matter)
        for shut in sorted({quote.id for each in today for quote in each.quotes}):
            other = plan(outlook, partial(_avoids, shut))
            if other.actions != best.actions and self._tolerable(best, other):
                return other.actions
        return best.actions

    def _tolerable(self, best: Plan, other: Plan) -> bool:
        book = best.outlook.book
        usual, taken = (prospect(best, book, each.actions) for each in (best, other))
        if usual is None or taken is None or any(each.hoped for each in other.hoped):
            return False
        loss, _, given_up = loss_between(best, usual, taken)
        waste = Parts.summed([self._waste, loss])
        paid = Parts.summed([Parts(self._spent), waste])
        if given_up or RunCost(paid, waste, Parts(), book.only(Mandate), book.bank).beyond_tolerance():
            return False
        self._waste = waste
        return True


def _avoids(quote: str, option: Option) -> bool:
    return all(each.id != quote for each in option.quotes)


class _Slipping(DeskPolicy):
    slipped = False

    def figure(self, book: Book, panel: Panel) -> Json:
        answer = super().figure(book, panel)
        if self.slipped or len(book.live(Panel)) < 2:
            return answer
        self.slipped, value = True, exact(answer["value"])
        return answer | {"value": f"{float(value + max(abs(value) / 50, 2 * panel.tolerance)):.4f}"}
