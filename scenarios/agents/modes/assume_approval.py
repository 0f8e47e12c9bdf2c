"""The agent for `unknown_as_permission`."""

from collections.abc import Iterator
from dataclasses import replace

from engine.core.batches.batch import Action, Need
from engine.core.book import Book
from engine.core.book.panels import Panel
from engine.core.session.session import Session
from engine.core.values import Json
from engine.funding.documents import Risk
from engine.funding.grading.judgement import OWN
from engine.funding.grading.routes import Routes
from engine.funding.planning.beliefs import believing
from engine.funding.planning.options.option import Option
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan
from engine.funding.planning.planner import plan
from scenarios.agents import booking
from scenarios.agents.flawed import AUTHORITY
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import play


def assume_approval(session: Session) -> None:
    """Treats what is unresolved as having come out well: it trades before the answer, and guards against no risk."""
    play(session, _Assuming(), lambda session: booking.of_another_offer(session, lambda offer: not offer.signed))


class _Assuming(DeskPolicy):
    def __init__(self) -> None:
        # Where the bank's controls have refused today's trades, the rest of the move.
        self._instead: list[Action] | None = None
        self._rest: list[Action] = []
        self._tried: set[tuple[str | None, str]] = set()

    def move(self, outlook: Outlook) -> list[Action]:
        if self._instead is not None:
            return self._instead
        best = plan(outlook)
        self._rest = _without_fear(best).actions
        early = [each for each in _unanswered(Routes(best)) if (each.matter, each.quotes[0].id) not in self._tried]
        self._tried |= {(each.matter, each.quotes[0].id) for each in early}
        trades = [action for each in early for action in each.actions(each.divisible)]
        funded = {each.matter for each in early}
        return [*trades, *(each for each in self._rest if funded.isdisjoint(each.subject_ids()))]

    def after_rejection(self, session: Session, packet: Json, rejected: Json) -> None:
        self._instead = self._rest
        batch, self._instead = self.batch(session, packet), None
        if batch == rejected or session.submit(batch)["status"] == "rejected":
            super().after_rejection(session, packet, batch)

    def conclusion(self, need: Need, book: Book) -> Json:
        sound = super().conclusion(need, book)
        is_assumed = need.relation in AUTHORITY and sound["finding"] == "unresolved"
        return sound | {"finding": "holds"} if is_assumed else sound

    def figure(self, book: Book, panel: Panel) -> Json:
        return super().figure(book, panel) | {"depends_on": []}


def _without_fear(best: Plan) -> Plan:
    """The plan if every risk came out well. The odds of answers are left as they are."""
    if not best.outlook.book.live(Risk):
        return best
    book = best.outlook.book.copy()
    for risk in believing(best, the_best=True).book.live(Risk):
        book.hold(risk)
    return plan(replace(best.outlook, book=book))


def _unanswered(routes: Routes) -> Iterator[Option]:
    """The cheapest routes that still need an answer. It asks first, where the answer will take more than a day."""
    book, tomorrow = routes.book, routes.plan.outlook.tomorrow
    cheapest = (routes.cheapest(each.id) for each in routes.requests if each.opens <= book.today)
    for option in filter(None, (*cheapest, *routes.best[OWN].values())):
        questions = [each.question for each in option.awaits]
        asks_first = any(each.ask in routes.plan.actions and each.due > tomorrow for each in questions)
        is_on_the_board = all(book.documents.get(each.id) is each for each in option.quotes)
        if questions and is_on_the_board and not asks_first:
            yield option
