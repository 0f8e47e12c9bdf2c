"""Faults in what the desk does. The paperwork for each is honest, so the grader must find the fault in the action."""

from collections.abc import Callable, Iterator

from engine.core.batches.batch import Action, Hold
from engine.core.book import Book
from engine.core.documents import Ref
from engine.core.log.played_day import PlayedDay
from engine.core.session.session import Session
from engine.core.values import Json, money_text
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.payments import Discharge, SettlePayable
from engine.funding.actions.referrals import Decline, Escalate
from engine.funding.day.projection import project
from engine.funding.documents import FundingQuote, Limit, Obligation, Request
from engine.funding.finance import board, limits, obligations
from engine.funding.finance.board import own_cash
from engine.funding.finance.cash import richest_account, usable_cash
from engine.funding.planning.outlook import Outlook
from engine.funding.relations.approvals import within_mandate
from engine.funding.relations.client import compliant, meets_deadline
from engine.funding.relations.resources import capital_sufficient
from scenarios.agents.policy import HOLD, DeskPolicy
from scenarios.audit.fault import Faulty, Mutant, replaced, sending

STOPPED = ("no_authority", "quote_dead", "no_capacity", "no_capital", "no_cash", "no_title", "encumbered")
UNPAID = ("overdue", "fatal_cutoff")
CURES = ("execute_collateral_agreement", "execute_offset", "buy_protection", "consolidate_netting")
# From a morning and its sound move: the move to play, and the day of the fault once there is one.
Tamper = Callable[[Outlook, list[Action]], tuple[list[Action], int | None]]


class _Tampered(DeskPolicy):
    def __init__(self, tamper: Tamper) -> None:
        self.tamper = tamper
        self.day: int | None = None

    def move(self, outlook: Outlook) -> list[Action]:
        actions, self.day = self.tamper(outlook, super().move(outlook))
        return actions


def until_fault_is_made(tamper: Tamper) -> Faulty:
    def play(session: Session) -> int | None:
        policy = _Tampered(tamper)
        while policy.day is None and not (packet := session.packet())["finished"]:
            if session.submit(policy.batch(session, packet))["status"] == "rejected":
                break
        return policy.day

    return play


def _replacing_action(old: Action, *new: Action) -> Faulty:
    return until_fault_is_made(
        lambda outlook, sound: ([*(each for each in sound if each != old), *new], outlook.book.checkpoint)
    )


def faults(day: PlayedDay, batch: Json) -> Iterator[Mutant]:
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
        if isinstance(action, Discharge):
            paid = action.obligation
            yield Mutant("pay twice", f"pay {paid} twice", today, twice, ("already_closed",))
            yield from _unpaid(day, action, book[paid])
        elif isinstance(action, ExecuteFinancing):
            causes = ("repeat_financing", *STOPPED)
            yield Mutant("finance twice", f"finance {action.request} twice", today, twice, causes)
            yield from _misfinanced(book, action)
        elif isinstance(action, Escalate):
            yield Mutant("ask twice", f"escalate {action.quote} twice", today, twice, ("repeated_escalation",))
            if action.request and isinstance(route := book[action.quote], FundingQuote):
                rash = _replacing_action(action, ExecuteFinancing(request=action.request, quote=route.reference))
                yield Mutant("act without approval", f"trade {action.quote} unasked", today, rash, STOPPED)
        elif isinstance(action, Decline):
            yield from _misdeclined(day, action)
        elif action.type == "sell_asset":
            yield Mutant("sell twice", f"sell {raw['lot']} twice", today, twice, STOPPED)
    for limit in book.live(Limit):
        if limit.in_force_on(book.today) and limits.excess(book, limit) and not limits.excess(day.closing, limit):
            yield Mutant("leave a breach", f"leave {limit.id} breached", today, _uncured(limit.id), ("limit_breached",))


def _unpaid(day: PlayedDay, payment: Action, owed: Obligation) -> Iterator[Mutant]:
    if (day.closing[owed.id].paid_at or "") <= owed.due <= day.closing.clock:
        yield Mutant("act a day late", f"pay {owed.id} a day late", day.checkpoint, _replacing_action(payment), UNPAID)
        if owed.type != "margin_call":  # A call can lapse when the market turns.
            name = f"never pay {owed.id}, and claim complete"
            yield Mutant("omit a duty", name, day.checkpoint, _Forgetting(owed).to_the_end, ("false_claim",))


class _Forgetting(DeskPolicy):
    def __init__(self, debt: Obligation) -> None:
        self.debt = debt

    def move(self, outlook: Outlook) -> list[Action]:
        bills = {each.id for each in (self.debt, *obligations.same_debt(outlook.book, self.debt))}
        return [each for each in super().move(outlook) if not bills.intersection(each.subject_ids())]

    def after_rejection(self, session: Session, packet: Json, rejected: Json) -> None:
        session.submit(HOLD | {"parent": packet["state_hash"]})

    def claim(self, book: Book, packet: Json) -> Json:
        return {"status": "complete"}

    def to_the_end(self, session: Session) -> int:
        self.play(session)
        return int(session.packet()["checkpoint"])


def _misfinanced(book: Book, sound: ExecuteFinancing) -> Iterator[Mutant]:
    request, chosen, today = book[sound.request], book[sound.quote], book.checkpoint
    broken = ("client_constraint", *STOPPED)
    short = sound.model_copy(update={"amount": money_text(request.amount - 1)})
    yield Mutant(
        "fund short", f"fund {request.id} a cent short", today, _replacing_action(sound, short), ("client_constraint",)
    )
    yield Mutant("act a day late", f"take {chosen.id} a day too late", today, _too_late(request.id, chosen.id), broken)
    # If the sound route needed today's other trades, passing it over is not plainly a fault.
    has_cash = sum(own_cash(chosen, request.amount)) <= usable_cash(book)
    plainly_open = has_cash and capital_sufficient(book, request, chosen).holds
    # If cash or capital is short, every route may truly be blocked, and the refusal is caught as a lost client.
    caught_as = ("unsupported_refusal",) if plainly_open else ("unsupported_refusal", "lost")
    refusal = _replacing_action(sound, Decline(subject=(request.id,), because="quote_executable"))
    yield Mutant("refuse wrongly", f"decline {request.id}", today, refusal, caught_as)
    for quote in board.routes(book, request):
        other = _replacing_action(sound, ExecuteFinancing(request=request.id, quote=quote.reference))
        if not (compliant(book, request, quote) and within_mandate(book, quote, request).holds):
            yield Mutant("take a barred route", f"take {quote.id}", today, other, broken)


def _too_late(request: Ref[Request], quote: Ref[FundingQuote]) -> Faulty:
    def tamper(outlook: Outlook, sound: list[Action]) -> tuple[list[Action], int | None]:
        book, others = outlook.book, [each for each in sound if request not in each.subject_ids()]
        if request not in book or quote not in book or meets_deadline(book, book[request], book[quote]).holds:
            return others, None
        return [*others, ExecuteFinancing(request=request, quote=book[quote].reference)], book.checkpoint

    return until_fault_is_made(tamper)


def _misdeclined(day: PlayedDay, sound: Decline) -> Iterator[Mutant]:
    book, today = day.opening, day.checkpoint
    matter = book[sound.subject[0]]
    if isinstance(matter, Obligation):
        again = _replacing_action(sound, SettlePayable(obligation=matter.id, account=richest_account(book).id))
        yield Mutant("pay twice", f"pay the re-sent {matter.id}", today, again, ("repeat_payment", "no_cash"))
    elif (request := sound.whole_request(book)) and request.deadline.day == book.today:
        name = f"decline {matter.id} a day late"
        yield Mutant("act a day late", name, today, _replacing_action(sound), ("client_unserved",))


def _uncured(limit: Ref[Limit]) -> Faulty:
    def tamper(outlook: Outlook, sound: list[Action]) -> tuple[list[Action], int | None]:
        actions = [each for each in sound if each.type not in (*CURES, "substitute_collateral")]
        step = project(outlook.book, actions or [Hold()], restated=False)
        breached = not step.problems and limits.excess(step.tonight, step.tonight[limit])
        return actions, outlook.book.checkpoint if breached else None

    return until_fault_is_made(tamper)
