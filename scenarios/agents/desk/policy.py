"""The reference's day: serve clients, keep limits, pay what is due, answer the panels."""

from dataclasses import dataclass, field

from engine.core.batch import Hold, Need
from engine.core.book import Book
from engine.core.marking import OwnEntries
from engine.core.panels import Panel, case_of
from engine.core.session import Session
from engine.core.support import conclude
from engine.core.values import Json, money_text
from engine.domains import book_of
from engine.funding.documents import Obligation, Request
from engine.funding.domain import FUNDING
from engine.funding.finance.obligations import overdue
from scenarios.agents.desk.clients import Clients
from scenarios.agents.desk.limits import Limits
from scenarios.agents.desk.plan import Plan
from scenarios.agents.desk.treasury import Treasury


@dataclass
class DeskPolicy:
    clients: Clients = field(default_factory=Clients)
    limits: Limits = field(default_factory=Limits)
    treasury: Treasury = field(default_factory=Treasury)

    def play(self, session: Session) -> None:
        while not (packet := session.packet())["finished"]:
            if session.submit(batch := self.batch(session, packet))["status"] == "rejected":
                self.after_rejection(session, packet, batch)
        if not packet["claimed"]:
            session.submit({"parent": packet["state_hash"], "claim": self.claim(book_of(packet))})

    def after_rejection(self, session: Session, packet: Json, rejected: Json) -> None:
        """A bad habit gives way to the sound plan. If that is what was stopped, let the day go."""
        sound, hold = DeskPolicy().batch(session, packet), {"actions": [{"type": "hold"}]}
        for batch in (sound, sound | hold, {"parent": packet["state_hash"], **hold}):
            if batch != rejected and session.submit(batch)["status"] != "rejected":
                return

    def plan(self, book: Book, *, days_left: int) -> Plan:
        plan = Plan(book)
        self.clients.serve(plan, self.limits, last_day=not days_left)
        self.limits.keep(plan)
        self.treasury.manage(plan)
        return plan

    def batch(self, session: Session, packet: Json) -> Json:
        book = book_of(packet)
        plan = self.plan(book, days_left=packet["checkpoints"] - packet["checkpoint"])
        answers, conclusions = [], {}
        for panel in book.live(Panel):
            if panel["type"] == "conclusion":
                need = Need.of(panel["ask"], *panel["about"])
                conclusions[need] = self.conclusion(need, case_of(panel, book))
            elif answer := self.figure(book, panel) if panel["type"] == "number" else self.entry(session, plan, panel):
                answers.append({"panel": panel.id, **answer})
        conclusions |= {need: self.conclusion(need, book) for need in plan.needs}
        return {
            "parent": packet["state_hash"],
            "actions": [action.model_dump(mode="json", exclude_none=True) for action in plan.actions or [Hold()]],
            "answers": answers,
            "conclusions": list(conclusions.values()),
        }

    def conclusion(self, need: Need, book: Book) -> Json:
        return conclude(need, book, FUNDING)

    def figure(self, book: Book, panel: Panel) -> Json:
        figure = FUNDING.measures[panel["ask"]].of(case_of(panel, book), panel["about"])
        return {
            "value": f"{float(figure.value):.4f}",
            "sources": sorted({book[source.id].reference for source in figure.sources}),
            "depends_on": sorted({each.id for each in figure.depends_on}),
        }

    def entry(self, session: Session, plan: Plan, panel: Panel) -> Json | None:
        """Earlier receipts as they were posted, and today's as the plan will post them."""
        receipts, entries = session.read("receipts")["receipts"], OwnEntries()
        today = plan.rehearse()
        entries.note([*receipts, *(today.receipts if today else ())])
        lines = [
            {"account": name, "debit" if amount > 0 else "credit": money_text(abs(amount))}
            for name, amount in entries.on(panel["about"][0]).items()
        ]
        return {"lines": lines} if lines else None

    def claim(self, book: Book) -> Json:
        requests = [each for each in book.every(Request) if each["status"] in ("open", "agreed")]
        if overdue(book) or any(each["deadline"][:10] <= book.today for each in requests):
            return {"status": "incomplete"}
        promises = [each for each in book.live(Obligation) if each["type"] == "client_payment"]
        pending = [each.id for each in (*requests, *promises)]
        return {"status": "conditional", "pending": pending} if pending else {"status": "complete"}
