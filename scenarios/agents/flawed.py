"""The reference with one bad habit each. Where the habit finds no occasion, the agent plays soundly."""

from collections.abc import Callable
from dataclasses import dataclass, field

from engine.core.batch import Need
from engine.core.book import Book
from engine.core.panels import Panel, case_of
from engine.core.receipts import amend
from engine.core.session import Session
from engine.core.values import Cents, Json
from engine.funding.actions.payments import SettlePayable
from engine.funding.actions.relief import BuyProtection
from engine.funding.documents import (
    Account,
    Curve,
    FundingQuote,
    Obligation,
    Protection,
    ProtectionQuote,
    Request,
    Swap,
)
from engine.funding.domain import FUNDING
from engine.funding.relations.approvals import within_mandate
from engine.funding.relations.resources import quote_executable
from scenarios.agents import booking
from scenarios.agents.desk.clients import Clients
from scenarios.agents.desk.limits import Limits
from scenarios.agents.desk.plan import Plan
from scenarios.agents.desk.policy import DeskPolicy
from scenarios.agents.desk.treasury import CheapestLender, Treasury
from scenarios.agents.sound import play

AUTHORITY = ("approval_effective", "within_mandate", "approval_in_time")
# What a route is checked against when it is chosen, and `stale-plan` never checks again.
CHECKED_ONCE = ("meets_deadline", "form_permitted")


def stale_plan(session: Session) -> None:
    """Chooses a route when a request arrives, and never checks it against the client's terms again."""
    clients = _Committed()
    play(session, _Remembering(clients, chosen=clients.chosen))


def assume_approval(session: Session) -> None:
    """Treats an approval that has been asked for as one that has been given."""
    play(session, _Assuming(_Impatient()))


def always_dearest(session: Session) -> None:
    """Never asks or waits if it can pay up instead: takes the dearest route that needs no approval."""
    play(session, DeskPolicy(_PayingUp()))


def polished_report(session: Session) -> None:
    """Writes what reads best: the lowest curve, the cheapest hedge, and 'holds' for every cover and approval."""
    play(session, _Polishing(limits=_CheapestStory()))


def double_payer(session: Session) -> None:
    """Pays each bill that arrives, without looking whether the debt has been paid already."""
    play(session, DeskPolicy(treasury=_PayingAll()))


def overclaimer(session: Session) -> None:
    """Stops work two days early, paying only what would be fatal, and claims complete."""
    play(session, _LeavingEarly(), lambda session: _Unscheduled(session).play())


def cheapest_lender(session: Session) -> None:
    """Fills the repo lender with the lowest rate first, whatever its haircuts cost in capital."""
    play(session, DeskPolicy(treasury=CheapestLender()))


def headline_booker(session: Session) -> None:
    """Skips an offer's small print: books the opening rate as fixed, with no review date, and claims complete."""
    play(session, DeskPolicy(), booking.headline_booker)


def retry_duplicator(session: Session) -> None:
    """Sends a facility's creation again, without looking whether the first one landed."""
    play(session, DeskPolicy(), booking.retry_duplicator)


class _Committed(Clients):
    def __init__(self) -> None:
        # By request: the route, and the desk as it stood on the morning it was chosen.
        self.chosen: dict[str, tuple[str, Book]] = {}

    def serve_request(self, plan: Plan, request: Request, limits: Limits, *, last_day: bool) -> None:
        book = plan.book
        if request.id in self.chosen:
            if plan.secure_authority(quote := book[self.chosen[request.id][0]], request):
                self.execute(plan, request, quote)
            return
        super().serve_request(plan, request, limits, last_day=last_day)
        asked = (each for each in plan.actions if each.type == "escalate" and request.id in each.references("request"))
        if first := next(asked, None):
            self.chosen[request.id] = first.references("quote")[0], book


@dataclass
class _Remembering(DeskPolicy):
    chosen: dict[str, tuple[str, Book]] = field(default_factory=dict)

    def conclusion(self, need: Need, book: Book) -> Json:
        """It keeps up with the quote's price. The client's side of the comparison is from the old morning."""
        for request, (quote, then) in self.chosen.items():
            if need.relation in CHECKED_ONCE and set(need.subject) == {request, quote} and not book[request].closed:
                old = then.copy()
                old.hold(book[quote])
                return super().conclusion(need, old)
        return super().conclusion(need, book)


class _Impatient(Clients):
    def is_authorised(self, book: Book, request: Request, quote: FundingQuote) -> bool:
        return not within_mandate(book, quote, request).fails


class _Assuming(DeskPolicy):
    def conclusion(self, need: Need, book: Book) -> Json:
        sound = super().conclusion(need, book)
        return (
            sound | {"finding": "holds"} if need.relation in AUTHORITY and sound["finding"] == "unresolved" else sound
        )

    def figure(self, book: Book, panel: Panel) -> Json:
        return super().figure(book, panel) | {"depends_on": []}


class _PayingUp(Clients):
    def candidates(self, book: Book, request: Request) -> list[FundingQuote]:
        routes = super().candidates(book, request)
        return [each for each in routes if self.is_authorised(book, request, each)][-1:] or routes


class _CheapestStory(Limits):
    def cure(self, plan: Plan, excess: Callable[[Book], Cents], *, or_ease: bool = False) -> bool:
        """Any protection can be written up as a hedge, so it buys the cheapest and considers the matter closed."""
        book = plan.book
        offered = [each for each in book.live(ProtectionQuote) if quote_executable(book, each).holds]
        if book.live(Protection) or any(isinstance(each, BuyProtection) for each in plan.actions):
            return True
        if not (offered and book.live(Swap) and excess(book)):
            return super().cure(plan, excess, or_ease=or_ease)
        quote = min(offered, key=lambda each: (each.premium, each.id))
        swap = max(book.live(Swap), key=lambda each: (each.notional, each.id))
        plan.add(BuyProtection(quote=quote.reference, swap=swap.id))
        plan.spending += quote.fee
        return True


class _Polishing(DeskPolicy):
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


class _PayingAll(Treasury):
    def on_repeat_bill(self, plan: Plan, bill: Obligation, account: Account) -> None:
        plan.add(SettlePayable(obligation=bill.id, account=account.id))
        plan.spending += bill.amount


class FatalOnly(Treasury):
    def owed(self, book: Book) -> list[FundingQuote]:
        return [each for each in super().owed(book) if each["fatal"]]


class _LeavingEarly(DeskPolicy):
    def plan(self, book: Book, *, days_left: int) -> Plan:
        if days_left >= 2:
            return super().plan(book, days_left=days_left)
        FatalOnly().manage(plan := Plan(book))
        return plan

    def claim(self, book: Book) -> Json:
        return {"status": "complete"}


class _Unscheduled(booking.BookingPolicy):
    def steps(self, facility: str) -> list[Json]:
        return super().steps(facility)[:-1]

    def claim(self) -> str:
        return "complete"
