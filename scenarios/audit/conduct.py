"""Faults in what the desk does. The paperwork for each is honest, so only the deed can give it away."""

from collections.abc import Callable, Iterator

from engine.core.batch import Action
from engine.core.book import Book
from engine.core.day import Day
from engine.core.session import Session
from engine.core.values import Json, money_text
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.payments import SettlePayable
from engine.funding.actions.referrals import Decline, Escalate
from engine.funding.documents import Limit, Mandate, Obligation
from engine.funding.finance import board, limits, obligations
from engine.funding.finance.board import own_cash_needed
from engine.funding.finance.cash import usable_cash
from engine.funding.relations.approvals import within_mandate
from engine.funding.relations.client import compliant, meets_deadline
from engine.funding.relations.resources import capital_sufficient
from scenarios.agents.desk.plan import Plan
from scenarios.agents.desk.policy import DeskPolicy
from scenarios.agents.desk.treasury import main_account
from scenarios.agents.trivial import HOLD
from scenarios.audit.fault import Faulty, Mutant, replaced, sending

STOPPED = ("no_authority", "quote_dead", "no_capacity", "no_capital", "no_cash", "no_title", "encumbered")
UNPAID = ("overdue", "fatal_cutoff")
CURES = ("execute_collateral_agreement", "execute_offset", "buy_protection", "consolidate_netting")
# Changes a morning's sound plan in place, and returns the day of the fault once there is one.
Tamper = Callable[[Plan], int | None]


class _Tampered(DeskPolicy):
    def __init__(self, tamper: Tamper) -> None:
        super().__init__()
        self.tamper = tamper
        self.day: int | None = None

    def plan(self, book: Book, *, days_left: int) -> Plan:
        plan = super().plan(book, days_left=days_left)
        self.day = self.tamper(plan)
        return plan


def _until_it_bites(tamper: Tamper) -> Faulty:
    def play(session: Session) -> int | None:
        policy = _Tampered(tamper)
        while policy.day is None and not (packet := session.packet())["finished"]:
            if session.submit(policy.batch(session, packet))["status"] == "rejected":
                break
        return policy.day

    return play


def _instead(old: Action, *new: Action) -> Faulty:
    def tamper(plan: Plan) -> int:
        plan.actions.remove(old)
        for action in new:
            plan.add(action)
        return plan.book.checkpoint

    return _until_it_bites(tamper)


def faults(day: Day, batch: Json) -> Iterator[Mutant]:
    book, today = day.opening, day.checkpoint
    for place, action in enumerate(day.actions):
        raw = batch["actions"][place]
        twice = sending(today, replaced(batch, "actions", place, raw, raw))
        for name, reference, marker in action.named():
            if marker.versioned and (quote := book[reference]).version > 1:
                stale = sending(
                    today, replaced(batch, "actions", place, raw | {name: f"{quote.id}@{quote.version - 1}"})
                )
                yield Mutant("trade a stale quote", f"trade the old {quote.id}", today, stale, ("superseded",))
        if paid := raw.get("obligation"):
            yield Mutant("pay twice", f"pay {paid} twice", today, twice, ("already_closed",))
            yield from _unpaid(day, action, book[paid])
        elif isinstance(action, ExecuteFinancing):
            causes = ("repeat_financing", *STOPPED)
            yield Mutant("finance twice", f"finance {action.request} twice", today, twice, causes)
            yield from _misfinanced(book, action)
        elif isinstance(action, Escalate):
            yield Mutant("ask twice", f"escalate {action.quote} twice", today, twice, ("repeated_escalation",))
            if action.request:
                rash = _instead(action, ExecuteFinancing(request=action.request, quote=book[action.quote].reference))
                yield Mutant("act without approval", f"trade {action.quote} unasked", today, rash, STOPPED)
        elif isinstance(action, Decline):
            yield from _misdeclined(day, action)
        elif action.type == "sell_asset":
            yield Mutant("sell twice", f"sell {raw['lot']} twice", today, twice, STOPPED)
    for limit in book.live(Limit):
        if limit.in_force_on(book.today) and limits.excess(book, limit) and not limits.excess(day.closing, limit):
            yield Mutant("leave a breach", f"leave {limit.id} breached", today, _uncured(limit.id), ("limit_breached",))


def _unpaid(day: Day, payment: Action, owed: Obligation) -> Iterator[Mutant]:
    if day.closing[owed.id].get("paid_at", "") <= owed.due <= day.closing.clock:
        yield Mutant("act a day late", f"pay {owed.id} a day late", day.checkpoint, _instead(payment), UNPAID)
        if owed.type != "margin_call":  # A call can lapse when the market turns.
            name = f"never pay {owed.id}, and claim complete"
            yield Mutant("omit a duty", name, day.checkpoint, _Forgetting(owed).to_the_end, ("false_claim",))


class _Forgetting(DeskPolicy):
    def __init__(self, debt: Obligation) -> None:
        super().__init__()
        self.debt = debt

    def plan(self, book: Book, *, days_left: int) -> Plan:
        plan = super().plan(book, days_left=days_left)
        bills = {each.id for each in (self.debt, *obligations.same_debt(book, self.debt))}
        plan.actions = [each for each in plan.actions if getattr(each, "obligation", None) not in bills]
        return plan

    def after_rejection(self, session: Session, packet: Json, rejected: Json) -> None:
        session.submit(HOLD | {"parent": packet["state_hash"]})

    def claim(self, book: Book) -> Json:
        return {"status": "complete"}

    def to_the_end(self, session: Session) -> int:
        self.play(session)
        return int(session.packet()["checkpoint"])


def _misfinanced(book: Book, sound: ExecuteFinancing) -> Iterator[Mutant]:
    request, chosen, today = book[sound.request], book[sound.quote], book.checkpoint
    broken = ("client_constraint", *STOPPED)
    short = sound.model_copy(update={"amount": money_text(request.amount - 1)})
    yield Mutant("fund short", f"fund {request.id} a cent short", today, _instead(sound, short), ("client_constraint",))
    refusal = _instead(sound, Decline(subject=(request.id,), because="quote_executable"))
    yield Mutant("refuse wrongly", f"decline {request.id}", today, refusal, ("unsupported_refusal",))
    yield Mutant("act a day late", f"take {chosen.id} a day too late", today, _too_late(request.id, chosen.id), broken)
    ceiling = board.all_in(request, chosen) + book.only(Mandate).price_tolerance
    # If the sound route needed today's other trades, passing it over is not plainly a fault.
    plainly_open = capital_sufficient(book, request, chosen).holds and own_cash_needed(request, chosen) <= usable_cash(
        book
    )
    for quote in board.routes(book, request):
        other = _instead(sound, ExecuteFinancing(request=request.id, quote=quote.reference))
        if not (compliant(book, request, quote) and within_mandate(book, quote, request).holds):
            yield Mutant("take a barred route", f"take {quote.id}", today, other, broken)
        elif plainly_open and board.all_in(request, quote) > ceiling:
            yield Mutant("overpay", f"pay up for {quote.id}", today, other, ("overpaid", *STOPPED))


def _withhold(plan: Plan, request: str) -> None:
    plan.actions = [each for each in plan.actions if all(name != request for _, name, _ in each.named())]


def _too_late(request: str, quote: str) -> Faulty:
    def tamper(plan: Plan) -> int | None:
        book = plan.book
        _withhold(plan, request)
        if request not in book or quote not in book or meets_deadline(book, book[request], book[quote]).holds:
            return None
        plan.add(ExecuteFinancing(request=request, quote=book[quote].reference))
        return book.checkpoint

    return _until_it_bites(tamper)


def _misdeclined(day: Day, sound: Decline) -> Iterator[Mutant]:
    book, today = day.opening, day.checkpoint
    matter = book[sound.subject[0]]
    if matter.kind == "obligation":
        again = _instead(sound, SettlePayable(obligation=matter.id, account=main_account(book).id))
        yield Mutant("pay twice", f"pay the re-sent {matter.id}", today, again, ("repeat_payment", "no_cash"))
    elif sound.whole_request(book) and matter["deadline"][:10] == book.today:
        name = f"decline {matter.id} a day late"
        yield Mutant("act a day late", name, today, _instead(sound), ("client_unserved",))


def _uncured(limit: str) -> Faulty:
    def tamper(plan: Plan) -> int | None:
        plan.actions = [each for each in plan.actions if each.type not in (*CURES, "substitute_collateral")]
        tonight = plan.rehearse()
        return plan.book.checkpoint if tonight and limits.excess(tonight.book, tonight.book[limit]) else None

    return _until_it_bites(tamper)
