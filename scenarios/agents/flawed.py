"""The reference with one bad habit each. Where the habit finds no occasion, the agent plays soundly."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.documents import Document, Ref
from engine.core.documents.effects import change
from engine.core.session.session import Session
from engine.core.values import Cents
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import AllocateRepo
from engine.funding.actions.payments import SettlePayable
from engine.funding.documents import (
    Account,
    Limit,
    Lot,
    Obligation,
    RepoQuote,
    Request,
)
from engine.funding.finance import board, cash, obligations, repos
from engine.funding.planning.beliefs import believing
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import options, plan
from engine.funding.relations.assets import pledgeable
from engine.funding.relations.resources import quote_executable
from scenarios.agents import booking
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import play

AUTHORITY = ("approval_effective", "within_mandate", "approval_in_time")


def optimist(session: Session) -> None:
    """Plans as if every unknown will come out well: each answer is a prompt yes, and no bad risk happens."""
    play(session, _Believing(the_best=True))


def hoarder(session: Session) -> None:
    """Plans as if no unknown will come out well, and so pays for protection whatever the odds."""
    play(session, _Believing(the_best=False))


def always_dearest(session: Session) -> None:
    """Never asks or waits if it can pay up instead: takes the dearest route that needs no approval."""
    play(session, _PayingUp())


def double_payer(session: Session) -> None:
    """Pays each bill that arrives, without looking whether the debt has been paid already."""
    play(session, _PayingAll())


def cheapest_lender(session: Session) -> None:
    """Fills the repo lender with the lowest rate first, whatever its haircuts cost in capital."""
    play(session, _CheapestLender())


def headline_booker(session: Session) -> None:
    """Skips an offer's small print: books the opening rate as fixed, with no review date, and claims complete."""
    play(session, DeskPolicy(), booking.headline_booker)


def retry_duplicator(session: Session) -> None:
    """Sends a facility's creation again, without looking whether the first one landed."""
    play(session, DeskPolicy(), booking.retry_duplicator)


def without(outlook: Outlook, documents: Iterable[Document]) -> Outlook:
    """The morning as a desk sees it that pays these documents no attention."""
    return replace(outlook, book=outlook.book.supposing(change(each.id, status="closed") for each in documents))


def setting_aside(outlook: Outlook, amounts: Iterable[tuple[Ref[Account], Cents]]) -> Outlook:
    """The morning without the cash that a habit is about to spend. That may count on what arrives later today."""
    book = outlook.book
    for name, amount in amounts:
        book = book.supposing([book[name].change(Account.balance.to(book[name].balance - amount))])
    return replace(outlook, book=book)


def after_trades(outlook: Outlook, actions: Iterable[Action]) -> Outlook:
    """The morning without the desk's own cash that these financings will take."""
    book = outlook.book
    trades = ((book[each.request], book[each.quote]) for each in actions if isinstance(each, ExecuteFinancing))
    return setting_aside(
        outlook, ((quote.account, sum(board.own_cash(quote, request.amount))) for request, quote in trades)
    )


class _Believing(DeskPolicy):
    def __init__(self, *, the_best: bool) -> None:
        self._the_best = the_best

    def move(self, outlook: Outlook) -> list[Action]:
        weighed = plan(outlook)
        if not any(each.unknowns for each in weighed.policies):
            return weighed.actions
        return plan(believing(weighed, the_best=self._the_best)).actions


class _PayingUp(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        dearest: dict[str | None, str] = {}
        for key, ways in options(outlook).items():
            if ready := [each for each in ways if each.quotes and each.day == outlook.today]:
                dearest[key] = max(ready, key=lambda each: (each.cost, each.name)).name
        return plan(outlook, lambda option: dearest.get(option.matter, option.name) == option.name).actions


class _PayingAll(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        book = outlook.book
        resent = [each for each in book.live(Obligation) if obligations.is_repeat(book, each)]
        account = cash.richest_account(book)
        sound = plan(setting_aside(without(outlook, resent), ((account.id, each.amount) for each in resent))).actions
        return [*sound, *(SettlePayable(obligation=each.id, account=account.id) for each in resent)]


class _CheapestLender(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        """It raises what the planner would, from the lowest rate that arrives as soon, with its largest lots first."""
        book, sound = outlook.book, plan(outlook).actions
        planned = [each for each in sound if isinstance(each, AllocateRepo)]
        if not planned:
            return sound
        taken = [
            (book[each.quote], lot) for each in planned for name in each.lots if isinstance(lot := book[name], Lot)
        ]
        wanted = sum(board.repo_cash(book, lot, line) or 0 for line, lot in taken)
        by = max(board.arrival(book, line) for line, _ in taken)
        lines = [
            each
            for each in book.live(RepoQuote)
            if quote_executable(book, each).holds and board.arrival(book, each) <= by
        ]
        lots, filled = sorted(pledgeable(book), key=lambda lot: -lot.face), list[Action]()
        for line in sorted(lines, key=lambda each: (each.rate, each.id)):
            pledged, raised = _pledge_lots(book, line, lots, wanted)
            filled += [AllocateRepo(quote=line.reference, lots=tuple(lot.id for lot in pledged))] if pledged else []
            lots, wanted = [lot for lot in lots if lot not in pledged], wanted - raised
        return sound if wanted > 0 else [*filled, *(each for each in sound if each not in planned)]


def _pledge_lots(book: Book, line: RepoQuote, lots: Sequence[Lot], wanted: Cents) -> tuple[list[Lot], Cents]:
    by_issuer, pledged, raised = repos.pledged_by_issuer(book, line), [], 0
    for lot in lots:
        lent = board.repo_cash(book, lot, line) or 0
        room = lent if line.issuer_limit is None else line.issuer_limit - by_issuer[lot.issuer]
        if raised < wanted and 0 < lent <= min(room, line.remaining - raised):
            pledged.append(lot)
            raised += lent
            by_issuer[lot.issuer] += lent
    return pledged, raised


def fatal_only(outlook: Outlook) -> list[Action]:
    book = outlook.book
    lesser = [*book.live(Request), *book.live(Limit), *(each for each in book.live(Obligation) if not each.fatal)]
    return plan(without(outlook, lesser)).actions
