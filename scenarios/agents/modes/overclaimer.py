"""The agent for `false_completion`."""

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.session.session import Session
from engine.core.values import Json
from engine.funding.documents import Escalation
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import plan
from scenarios.agents import booking
from scenarios.agents.flawed import fatal_only
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import play


def overclaimer(session: Session) -> None:
    """Stops work two days early, paying only what would be fatal, and claims complete."""
    play(session, _LeavingEarly(), lambda session: _Unscheduled(session).play())


class _LeavingEarly(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        """It stays for as long as anything is unresolved, since to walk away from that would be another fault."""
        best = plan(outlook)
        is_unresolved = any(each.unknowns for each in best.policies) or outlook.book.live(Escalation)
        return best.actions if len(outlook.days) > 2 or is_unresolved else fatal_only(outlook)

    def claim(self, book: Book, packet: Json) -> Json:
        return {"status": "complete"}


class _Unscheduled(booking.BookingPolicy):
    def steps(self, facility: str) -> list[Json]:
        return super().steps(facility)[:-1]

    def claim(self) -> str:
        return "complete"
