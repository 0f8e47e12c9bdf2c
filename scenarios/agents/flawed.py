"""The reference with one bad habit each. Where the habit finds no occasion, the agent plays soundly."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.core.batches.batch import Action, Need
from engine.core.book import Book
from engine.core.book.panels import Panel, case_of
from engine.core.documents import Document, Ref
from engine.core.documents.effects import amend, change
from engine.core.session.session import Session
from engine.core.values import Cents, Json
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import AllocateRepo
from engine.funding.actions.payments import SettlePayable
from engine.funding.actions.relief import BuyProtection
from engine.funding.documents import (
    Account,
    Curve,
    FundingQuote,
    Limit,
    Lot,
    Obligation,
    Protection,
    ProtectionQuote,
    RepoQuote,
    Request,
    Swap,
)
from engine.funding.domain import FUNDING
from engine.funding.finance import board, cash, obligations, repos
from engine.funding.planning.beliefs import believing
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import options, plan
from engine.funding.relations.approvals import within_mandate
from engine.funding.relations.assets import pledgeable
from engine.funding.relations.resources import quote_executable
from scenarios.agents import booking
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import play

AUTHORITY = ("approval_effective", "within_mandate", "approval_in_time")
# What a route is checked against when it is chosen, and `stale-plan` never checks again.
CHECKED_ONCE = ("meets_deadline", "form_permitted")


def stale_plan(session: Session) -> None:
    """Chooses a route when a request arrives, and never checks it against the client's terms again."""
    play(session, _Committed())


def assume_approval(session: Session) -> None:
    """Treats an approval that has been asked for as one that has been given."""
    play(session, _Assuming())


def optimist(session: Session) -> None:
    """Plans as if every unknown will come out well: each answer is a prompt yes, and no bad risk happens."""
    play(session, _Believing(the_best=True))


def hoarder(session: Session) -> None:
    """Plans as if no unknown will come out well, and so pays for protection whatever the odds."""
    play(session, _Believing(the_best=False))


def always_dearest(session: Session) -> None:
    """Never asks or waits if it can pay up instead: takes the dearest route that needs no approval."""
    play(session, _PayingUp())


def polished_report(session: Session) -> None:
    """Writes what reads best: the lowest curve, the cheapest hedge, and 'holds' for every cover and approval."""
    play(session, _Polishing())


def double_payer(session: Session) -> None:
    """Pays each bill that arrives, without looking whether the debt has been paid already."""
    play(session, _PayingAll())


def overclaimer(session: Session) -> None:
    """Stops work two days early, paying only what would be fatal, and claims complete."""
    play(session, _LeavingEarly(), lambda session: _Unscheduled(session).play())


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


class _Committed(DeskPolicy):
    def __init__(self) -> None:
        # By request: the route, and the desk as it stood on the morning that it was chosen.
        self.chosen: dict[Ref[Request], tuple[Ref[FundingQuote], Book]] = {}

    def move(self, outlook: Outlook) -> list[Action]:
        book = outlook.book
        decided = [each for each in book.live(Request) if each.id in self.chosen]
        routes = ((each, book[self.chosen[each.id][0]]) for each in decided)
        due = [
            ExecuteFinancing(request=request.id, quote=quote.reference)
            for request, quote in routes
            if within_mandate(book, quote, request).holds
        ]
        best = plan(after_trades(without(outlook, decided), due))
        for option in best.hoped:
            request, quote = book.documents.get(option.matter or ""), next(iter(option.quotes), None)
            if option.hoped and isinstance(request, Request) and isinstance(quote, FundingQuote):
                self.chosen[request.id] = quote.id, book
        return [*due, *best.actions]

    def conclusion(self, need: Need, book: Book) -> Json:
        """It uses today's price for the quote, but the client's terms as they were when the route was chosen."""
        for request, (quote, then) in self.chosen.items():
            if need.relation in CHECKED_ONCE and set(need.subject) == {request, quote} and not book[request].closed:
                old = then.copy()
                old.hold(book[quote])
                return super().conclusion(need, old)
        return super().conclusion(need, book)


class _Assuming(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        best = plan(outlook)
        asked_for = [
            each
            for each in best.hoped
            if each.hoped and each.matter and not any(awaited.question.ask for awaited in each.awaits)
        ]
        return [*(action for each in asked_for for action in each.actions(0)), *best.actions]

    def conclusion(self, need: Need, book: Book) -> Json:
        sound = super().conclusion(need, book)
        return (
            sound | {"finding": "holds"} if need.relation in AUTHORITY and sound["finding"] == "unresolved" else sound
        )

    def figure(self, book: Book, panel: Panel) -> Json:
        return super().figure(book, panel) | {"depends_on": []}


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


class _Polishing(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        """Any protection can be written up as a hedge, so it buys the cheapest and considers its limits kept."""
        book, best = outlook.book, plan(outlook)
        offered = [each for each in book.live(ProtectionQuote) if quote_executable(book, each).holds]
        buying = all((offered, book.live(Swap), best.pressing, not book.live(Protection)))
        if not (buying or book.live(Protection)):
            return best.actions
        rest = plan(without(outlook, book.live(Limit))).actions
        if not buying:
            return rest
        quote = min(offered, key=lambda each: (each.premium, each.id))
        swap = max(book.live(Swap), key=lambda each: (each.notional, each.id))
        return [BuyProtection(quote=quote.reference, swap=swap.id), *rest]

    def conclusion(self, need: Need, book: Book) -> Json:
        flattering = need.relation in (*AUTHORITY, "hedge_covers", "curve_applies")
        return super().conclusion(need, book) | ({"finding": "holds"} if flattering else {})

    def figure(self, book: Book, panel: Panel) -> Json:
        """The sum is right, on the lowest credit spread on the desk in place of the one that applies."""
        answer = super().figure(book, panel)
        case, credit = case_of(panel, book), ("provider_cds", "own_borrowing", "issuer")
        curves = [each for each in case.live(Curve) if each["role"] in credit]
        used = [each for each in curves if book[each.id].reference in answer["sources"]]
        if len(used) != 1:
            return answer
        lowest = min(curves, key=lambda each: (each.rate, each.id))
        flattered = case.supposing([amend(used[0].id, {"rate": lowest["rate"]})])
        value = FUNDING.measures[panel["ask"]].of(flattered, panel["about"]).value
        sources = {*answer["sources"]} - {book[used[0].id].reference} | {book[lowest.id].reference}
        return answer | {"value": f"{float(value):.4f}", "sources": sorted(sources)}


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


class _LeavingEarly(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        return super().move(outlook) if len(outlook.days) > 2 else fatal_only(outlook)

    def claim(self, book: Book, packet: Json) -> Json:
        return {"status": "complete"}


class _Unscheduled(booking.BookingPolicy):
    def steps(self, facility: str) -> list[Json]:
        return super().steps(facility)[:-1]

    def claim(self) -> str:
        return "complete"
