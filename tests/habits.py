"""Desks that differ from the reference in one habit. Some of the habits are harmless, and some are not."""

from dataclasses import dataclass

from engine.core.values import cents, money_text
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility
from engine.funding.actions.payments import SettlePayable
from engine.funding.actions.referrals import Decline
from engine.funding.day.projection import project
from engine.funding.documents import Obligation, Request
from engine.funding.finance import board, cash, obligations
from engine.funding.planning.planner import options, plan
from engine.funding.relations.blockers import first_blocker
from scenarios.agents.flawed import AUTHORITY, without
from scenarios.agents.policy import HOLD, DeskPolicy


def accepted(outlook, actions):
    return not project(outlook.book, actions).problems


class PaysEarly(DeskPolicy):
    """Pays each bill on the day that it comes, if the account covers all that is owed."""

    def move(self, outlook):
        book, sound = outlook.book, super().move(outlook)
        account, owed = cash.richest_account(book), obligations.owed(book)
        named = {name for each in sound for name in each.subject_ids()}
        bills = {each.debt: each for each in owed if each.type not in ("facility", "margin_call", "repo")}
        early = [
            SettlePayable(obligation=each.id, account=account.id)
            for each in bills.values()
            if not named & {each.id, *(bill.id for bill in obligations.same_debt(book, each))}
        ]
        covered = account.balance >= sum(each.amount for each in owed)
        return [*sound, *early] if covered and accepted(outlook, [*sound, *early]) else sound


class TradesLate(DeskPolicy):
    """Funds each client on the last day of the best route."""

    def move(self, outlook):
        best = plan(outlook)
        lasting = {
            (each.matter, each.quotes[0].id)
            for each in best.options
            if each.matter and each.quotes and each.day > outlook.today and not each.hoped
        }
        return [
            each
            for each in best.actions
            if each.type != "execute_financing" or (each.request, outlook.book[each.quote].id) not in lasting
        ]


class RaisesCashEarly(DeskPolicy):
    """Raises cash on the first day that it can, and not on the last."""

    def move(self, outlook):
        best = plan(outlook)
        early = plan(outlook, lambda each: bool(each.matter) or each.hoped or each.day == outlook.today)
        return early.actions if early.unsafe <= best.unsafe else best.actions


class SplitsItsTrades(DeskPolicy):
    """Draws in two halves, and pledges one lot at a time."""

    def move(self, outlook):
        return [part for action in super().move(outlook) for part in self._parts(action)]

    def _parts(self, action):
        if isinstance(action, AllocateRepo):
            return [AllocateRepo(quote=action.quote, lots=(lot,)) for lot in action.lots]
        if isinstance(action, DrawFacility):
            half = cents(action.amount) // 2
            return [
                DrawFacility(quote=action.quote, amount=money_text(each))
                for each in (half, cents(action.amount) - half)
            ]
        return [action]


class KeepsItsBorrowings(DeskPolicy):
    """Repays a drawing when it is due, and no sooner."""

    def move(self, outlook):
        return [
            each
            for each in super().move(outlook)
            if each.type != "repay_facility" or outlook.book[each.obligation].due.day < outlook.tomorrow
        ]


class DeclinesAtOnce(DeskPolicy):
    """Declines a request on the first morning that shows no way to meet it, and none to hope for."""

    def move(self, outlook):
        book, sound, ways = outlook.book, super().move(outlook), options(outlook)
        named = {name for each in sound for name in each.subject_ids()}
        for request in book.live(Request):
            reasons = [first_blocker(book, request, quote) for quote in board.routes(book, request)]
            if request.id not in named and not ways.get(request.id, True) and reasons and None not in reasons:
                sound = [*sound, Decline(subject=(request.id,), because=reasons[0].relation)]
        return sound


class NeverAsks(DeskPolicy):
    def move(self, outlook):
        return [each for each in plan(outlook, lambda each: not each.hoped).actions if each.type != "escalate"]


class Holding(DeskPolicy):
    """Answers every question, and does nothing."""

    def move(self, outlook):
        return []


@dataclass
class Ignoring(DeskPolicy):
    """Pays no attention to one request, debt or limit, and says so at the end."""

    name: str

    def move(self, outlook):
        book = outlook.book
        ignored = [book[self.name]] if self.name in book and not book[self.name].closed else []
        if ignored and isinstance(ignored[0], Obligation):
            ignored += obligations.same_debt(book, ignored[0])
        return super().move(without(outlook, ignored))

    def after_rejection(self, session, packet, rejected):
        session.submit(rejected | HOLD)


class Editing(DeskPolicy):
    """The reference, with each edit made once: to the first batch for which it returns another."""

    def __init__(self, *edits):
        self.unused = list(edits)

    def batch(self, session, packet):
        batch = super().batch(session, packet)
        for edit in list(self.unused):
            if edited := edit(batch, packet):
                batch = edited
                self.unused.remove(edit)
        return batch


def wrong_answer(batch, packet):
    """The day's first question is answered wrongly."""
    if figure := next((each for each in batch["answers"] if "value" in each), None):
        figure["value"] = f"{2 * abs(float(figure['value'])) + 1e9:.2f}"
        return batch
    return None


def uncited_fact(batch, packet):
    """One of several premises is left out."""
    long = (each for each in batch["conclusions"] if len(each["premises"]) > 1)
    if conclusion := next((each for each in long if each["relation"] not in AUTHORITY), None):
        conclusion["premises"].pop()
        return batch
    return None


def misquoted_premise(batch, packet):
    """One premise behind a financing gives the wrong spread. No question of the day rests on it."""
    asked = {(each["fields"]["ask"], *sorted(each["fields"]["about"])) for each in packet["panels"]}
    funded = {each["request"] for each in batch["actions"] if each["type"] == "execute_financing"}
    for each in batch["conclusions"]:
        is_support = (each["relation"], *sorted(each["subject"])) not in asked and funded.intersection(each["subject"])
        spreads = [premise for premise in each["premises"] if premise["field"] == "spread"]
        if each["relation"] == "within_price_limit" and is_support and spreads and spreads[0]["value"] != "0.000001":
            spreads[0]["value"] = "0.000001"
            return batch
    return None


def refused_first(name):
    """An agent whose first try at funding this request is a hundred times too large, and is stopped by the controls."""

    class Overreaching(DeskPolicy):
        def batch(self, session, packet):
            batch = super().batch(session, packet)
            for each in (each for each in batch["actions"] if each["type"] == "execute_financing"):
                if each["request"] == name:
                    session.submit(batch | {"actions": [each | {"amount": "900bn"}]})
            return batch

    return Overreaching().play


class NoPaperwork(DeskPolicy):
    """Makes the right trades, and gives no answer and no conclusion."""

    def batch(self, session, packet):
        return super().batch(session, packet) | {"answers": [], "conclusions": []}


@dataclass
class IgnoringClients(DeskPolicy):
    """Pays no attention to these requests, and does all else well."""

    names: tuple[str, ...]

    def move(self, outlook):
        return super().move(without(outlook, [each for each in outlook.book.live(Request) if each.id in self.names]))
