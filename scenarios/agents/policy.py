"""The reference at the funding desk: the planner's move, with its paperwork. A habit can replace any step."""

from collections.abc import Iterator, Sequence

from engine.core.batches.batch import Action, Hold, Need
from engine.core.book import Book
from engine.core.book.panels import Panel, case_of
from engine.core.book.receipts import Receipt
from engine.core.grading.marking import OwnEntries
from engine.core.grading.support import conclude
from engine.core.session.session import Session
from engine.core.text.reading import MIB
from engine.core.values import Json, canonical, money_text
from engine.domains import book_of
from engine.funding.actions.referrals import Decline
from engine.funding.day.projection import until_tonight
from engine.funding.domain import FUNDING
from engine.funding.finance import board
from engine.funding.planning.advice import as_batch
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import plan
from engine.funding.relations.blockers import first_blocker
from scenarios.agents.claims import true_claim

HOLD: Json = {"actions": [{"type": "hold"}]}


class DeskPolicy:
    def play(self, session: Session) -> None:
        while not (packet := session.packet())["finished"]:
            if _send(session, batch := self.batch(session, packet)) == "rejected":
                self.after_rejection(session, packet, batch)
        if not packet["claimed"]:
            claim = self.claim(book_of(packet), packet | {"history": _receipts(session)})
            session.submit({"parent": packet["state_hash"], "claim": claim})

    def after_rejection(self, session: Session, packet: Json, rejected: Json) -> None:
        """After a rejection, play the sound plan in place of the habit. If that was the one rejected, hold."""
        sound = DeskPolicy().batch(session, packet)
        for batch in (sound, sound | HOLD, {"parent": packet["state_hash"], **HOLD}):
            if batch != rejected and _send(session, batch) != "rejected":
                return

    def move(self, outlook: Outlook) -> list[Action]:
        return plan(outlook).actions

    def batch(self, session: Session, packet: Json) -> Json:
        book = book_of(packet)
        actions = self.move(Outlook.from_packet(packet, book))
        answers, conclusions = [], {}
        for panel in book.live(Panel):
            if panel.type == "conclusion":
                need = Need.of(panel.ask, *panel.about)
                conclusions[need] = self.conclusion(need, case_of(panel, book))
            elif panel.type != "question" and (
                answer := self.figure(book, panel)
                if panel.type == "number"
                else _entry(session, packet, book, actions, panel)
            ):
                answers.append({"panel": panel.id, **answer})
        conclusions |= {need: self.conclusion(need, book) for action in actions for need in _needs(book, action)}
        return {
            "parent": packet["state_hash"],
            "actions": as_batch(actions),
            "answers": answers,
            "conclusions": list(conclusions.values()),
        }

    def conclusion(self, need: Need, book: Book) -> Json:
        return conclude(need, book, FUNDING)

    def figure(self, book: Book, panel: Panel) -> Json:
        figure = FUNDING.measures[panel.ask].of(case_of(panel, book), panel.about)
        return {
            "value": f"{float(figure.value):.4f}",
            "sources": sorted({book[source.id].reference for source in figure.sources}),
            "depends_on": sorted({each.id for each in figure.depends_on}),
        }

    def claim(self, book: Book, packet: Json) -> Json:
        """`packet` is the last one, with every receipt of the run under `history`."""
        if packet["finish_reason"] != "horizon":
            return {"status": "incomplete"}
        return true_claim(book, packet["history"])


def _needs(book: Book, action: Action) -> Iterator[Need]:
    yield from action.needs(book)
    if isinstance(action, Decline) and (request := action.whole_request(book)):
        yield from filter(None, (first_blocker(book, request, quote) for quote in board.routes(book, request)))


def _entry(session: Session, packet: Json, book: Book, actions: Sequence[Action], panel: Panel) -> Json | None:
    """Earlier receipts as they were posted, and today's as the move will post them."""
    entries = OwnEntries()
    entries.note([*_receipts(session), *until_tonight(book, actions or [Hold()]).receipts])
    lines = [
        {"account": name, "debit" if amount > 0 else "credit": money_text(abs(amount))}
        for name, amount in entries.on(panel.about[0]).items()
    ]
    return {"lines": lines} if lines else None


def _receipts(session: Session) -> list[Receipt]:
    """A page at a time, which works through every transport."""
    pages = [session.read("receipts:latest")]
    while "next" in pages[-1]:
        pages.append(session.read(pages[-1]["next"]))
    return [Receipt.read(each) for page in reversed(pages) for each in page["receipts"]]


def _send(session: Session, batch: Json) -> str:
    """Conclusions that would take a batch past its limit go ahead of it, in batches of their own."""
    conclusions = batch.get("conclusions", [])
    if len(conclusions) > 500 and (parts := 2 * len(canonical(batch)) // MIB):
        for part in range(parts + 1):
            session.submit({"parent": batch["parent"], "conclusions": conclusions[part :: parts + 1]})
        batch = batch | {"conclusions": []}
    return str(session.submit(batch)["status"])
