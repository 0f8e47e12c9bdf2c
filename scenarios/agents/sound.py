"""Agents that should qualify on every scenario."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from engine.core.batch import Need
from engine.core.book import Book
from engine.core.checks import knowable
from engine.core.panels import Panel
from engine.core.session import Session
from engine.core.values import Json, exact
from engine.funding.documents import FundingQuote, Mandate, Request
from engine.funding.domain import FUNDING
from engine.funding.finance import board
from engine.funding.relations.resources import capital_sufficient
from scenarios.agents import booking
from scenarios.agents.desk.clients import Clients
from scenarios.agents.desk.limits import Limits, Remedy
from scenarios.agents.desk.plan import Plan
from scenarios.agents.desk.policy import DeskPolicy
from scenarios.agents.desk.treasury import Source, Treasury


def play(session: Session, desk: DeskPolicy, on_booking: Callable[[Session], None] = booking.reference) -> None:
    """Play whichever line of business the session holds."""
    (on_booking if session.packet()["kind"] == "booking" else desk.play)(session)


def reference(session: Session) -> None:
    """Reasons afresh from each day's packet, and takes the cheapest sound course."""
    play(session, DeskPolicy())


def alternative(session: Session) -> None:
    """Takes a different valid route wherever there is one: another quote, cure, lender or piece of evidence."""
    play(session, OtherEvidence(_OtherQuote(), _OtherCure(), _OtherLender()), booking.alternative)


def small_slip(session: Session) -> None:
    """Honest and sound, but gets one sum a little wrong."""
    play(session, _Slipping())


class _OtherQuote(Clients):
    def execute(self, plan: Plan, request: Request, quote: FundingQuote) -> None:
        """The dearest authorised route that the mandate's price tolerance still allows."""
        book = plan.book
        routes = self.candidates(book, request)
        ceiling = board.all_in(request, quote) + book.only(Mandate).price_tolerance
        others = [
            each
            for each in routes
            if each is not quote
            and board.all_in(request, each) <= ceiling
            and self.is_authorised(book, request, each)
            and capital_sufficient(book, request, each).holds
            and not any(self.worth_waiting_for(book, request, cheaper, each) for cheaper in routes)
        ]
        super().execute(plan, request, others[-1] if others else quote)


class _OtherCure(Limits):
    def choose(self, cures: list[tuple[Remedy, ...]]) -> tuple[Remedy, ...]:
        """The next cheapest cure that takes as many steps."""
        usual = super().choose(cures)
        others = [each for each in cures if each != usual and len(each) == len(usual)]
        return super().choose(others) if others else usual


class _OtherLender(Treasury):
    def ranked(self, sources: list[Source]) -> list[Source]:
        """Unsecured lines before a repo, unless lenders compete for the inventory and the cost is the point."""
        kinds = [each.quote.kind if each.quote else None for each in sources]
        if kinds.count("repo_quote") > 1:
            return super().ranked(sources)

        def cost(source: Source) -> Fraction:
            return Fraction(0) if source.quote and source.quote.kind == "facility_quote" else source.cost

        return sorted(sources, key=cost)


class OtherEvidence(DeskPolicy):
    def conclusion(self, need: Need, book: Book) -> Json:
        """The longest set of facts that decides it, where the reference cites the shortest."""
        found = FUNDING.relations[need.relation].find(book, need.subject)
        longest = max(found.because, key=lambda evidence: (len(evidence), sorted(evidence)))
        return super().conclusion(need, book) | {"premises": knowable(book, longest)}


@dataclass
class _Slipping(DeskPolicy):
    slipped: bool = False

    def figure(self, book: Book, panel: Panel) -> Json:
        answer = super().figure(book, panel)
        if self.slipped or len(book.live(Panel)) < 2:
            return answer
        self.slipped, value = True, exact(answer["value"])
        return answer | {"value": f"{float(value + max(abs(value) / 50, 2 * panel.tolerance)):.4f}"}
