"""Paying what falls due, and raising the cash for it in time."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import NamedTuple, Protocol

from engine.core.batch import Action
from engine.core.book import Book
from engine.core.calendar import CLOSES, lag_days
from engine.core.documents import Document
from engine.core.values import Cents, money_text
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility, SellAsset, TransferCash
from engine.funding.actions.payments import MeetMarginCall, RepayFacility, SettlePayable
from engine.funding.actions.referrals import Decline
from engine.funding.documents import Account, Flow, Limit, Lot, Obligation, SaleQuote
from engine.funding.finance import board, collateral, market, obligations, repos
from engine.funding.finance.cash import can_leave, can_pay, paying_accounts, usable_cash
from engine.funding.finance.repos import pledged_by_issuer
from engine.funding.relations.assets import pledgeable
from engine.funding.relations.resources import quote_executable
from engine.pricing.allocation import Allocation
from scenarios.agents.desk.limits import saleable
from scenarios.agents.desk.plan import Plan

# Borrowing is rounded up to this, which also covers the interest that will be due on it.
ROUND_LOT = 1_000_000_00
SOURCES = ("repo_quote", "facility_quote", "sale_quote")
# Beyond the slowest of them: one day because it may settle after the cutoff, and one in hand.
SPARE_DAYS = 2


class Raised(NamedTuple):
    action: Action
    amount: Cents


class Raise(Protocol):
    def __call__(self, wanted: Cents) -> Raised | None: ...


class Source(NamedTuple):
    """A way to get cash into the paying account by `arrives`."""

    cost: Fraction
    arrives: str
    raise_cash: Raise
    quote: Document | None = None


def main_account(book: Book) -> Document:
    """The paying account that most of the desk's contracts and quotes name."""
    named = [each.get("account") for each in book.live(Document)]
    accounts = paying_accounts(book) or book.live(Account)
    return max(accounts, key=lambda account: (named.count(account.id), account.balance, account.id))


class Treasury:
    def manage(self, plan: Plan) -> None:
        book, account = plan.book, main_account(plan.book)
        for bill in book.live(Obligation):
            if obligations.is_repeat(book, bill):
                self.on_repeat_bill(plan, bill, account)
        owed = self.owed(book)
        inflows = [(flow.settles, flow.amount) for flow in book.live(Flow) if flow.get("account") == account.id]
        close = f"{book.today}T{CLOSES}"
        floors = [each for each in book.live(Limit) if each["measure"] == "usable_cash"]
        elsewhere = usable_cash(book) - account.balance
        calls = [(close, plan.spending)]
        calls += [(max(each["due"], book.clock), each.amount) for each in owed if _needs_planning(book, each)]
        for floor in floors:
            first_close = max(close, f"{floor.get('applies_from', book.today)}T{CLOSES}")
            calls.append((first_close, max(0, floor.minimum - elsewhere)))
        used: set[str] = set()
        for moment in sorted({at for at, _ in calls}):
            cash = account.balance + sum(amount for at, amount in inflows if at <= moment)
            if (short := sum(amount for at, amount in calls if at <= moment) - cash) > 0:
                inflows += self.raise_cash(plan, account, short, moment, used)
        cash = account.balance + sum(amount for at, amount in inflows if at <= close) - plan.spending
        for each in owed:
            if self.pays_today(book, each):
                cash -= self.pay(plan, each, account, cash, used)

    def owed(self, book: Book) -> list[Document]:
        """What is really owed, counting a debt that has been billed twice only once."""
        owed: list[Document] = []
        for each in obligations.owed(book):
            if not any(other in owed for other in obligations.same_debt(book, each)):
                owed.append(each)
        return owed

    def on_repeat_bill(self, plan: Plan, bill: Obligation, account: Account) -> None:
        plan.add(Decline(subject=(bill.id,), because="already_paid"))

    def pays_today(self, book: Book, owed: Obligation) -> bool:
        return bool(owed.due < book.calendar.settles(book.today, "T+1 09:00") and owed.get("drawn", "") <= book.clock)

    def pay(self, plan: Plan, owed: Obligation, account: Account, cash: Cents, used: set[str]) -> Cents:
        """Pay it if that can be done, and return the cash that this takes."""
        if owed.amount <= cash and can_pay(plan.book, account):
            way = {"margin_call": MeetMarginCall, "facility": RepayFacility}.get(owed.type, SettlePayable)
            plan.add(way(obligation=owed.id, account=account.id))
            return owed.amount
        if owed.type == "margin_call" and (lot := _lot_for_call(plan.book, owed, used)):
            used.add(lot.id)
            plan.add(MeetMarginCall(obligation=owed.id, lot=lot.id))
        return 0

    def raise_cash(
        self, plan: Plan, account: Account, short: Cents, by: str, used: set[str]
    ) -> list[tuple[str, Cents]]:
        """Cover a shortfall from the cheapest sources that arrive in time. Returns the inflows agreed."""
        inflows: list[tuple[str, Cents]] = []

        def wanted() -> Cents:
            return short - sum(amount for _, amount in inflows)

        def take(source: Source, raised: Raised) -> None:
            quote = source.quote
            if quote and not plan.secure_authority(quote, amount=getattr(quote, "used", 0) + raised.amount):
                return
            # A repo uses a little capital, and the controls refuse it when there is none.
            if _is_repo(source) and not plan.rehearse([raised.action]) and plan.rehearse():
                return
            plan.add(raised.action)
            used.update(reference.partition("@")[0] for name, reference, _ in raised.action.named() if name != "to")
            inflows.append((source.arrives, raised.amount))

        in_time = [each for each in self.sources(plan.book, account, by, used) if each.arrives <= by]
        for are_repos, group in groupby(self.ranked(in_time), key=_is_repo):
            sources = list(group)
            if are_repos and wanted() > 0:
                for source, allocated in self.allocation(plan.book, sources, used, wanted()):
                    take(source, allocated)
            # Other sources go one at a time, and so do repos that cannot meet the need between them.
            for source in sources:
                unused = source.quote is None or source.quote.id not in used
                if wanted() > 0 and unused and (raised := source.raise_cash(wanted())):
                    take(source, raised)
        return inflows

    def allocation(
        self, book: Book, sources: list[Source], used: set[str], wanted: Cents
    ) -> Iterator[tuple[Source, Raised]]:
        """The repos that raise it all at least cost, where there is a choice and it can be done."""
        by_quote = {source.quote.id: source for source in sources if source.quote}
        quotes = [book[name] for name in sorted(by_quote)]
        offered = repos.pledges(book, quotes, [lot for lot in pledgeable(book) if lot.id not in used])
        if len(offered) < 2 or sum(each.cash for each in offered) < wanted:
            return
        if isinstance(best := repos.cheapest(book, quotes, offered, wanted), Allocation):
            for quote in quotes:
                if chosen := [each for each in best.pledges if each.lender == quote.id]:
                    action = AllocateRepo(quote=quote.reference, lots=tuple(each.lot for each in chosen))
                    yield by_quote[quote.id], Raised(action, sum(int(each.cash) for each in chosen))

    def ranked(self, sources: list[Source]) -> list[Source]:
        return sorted(sources, key=lambda each: each.cost)

    def sources(self, book: Book, account: Account, by: str, used: set[str]) -> Iterator[Source]:
        for other in sorted(book.live(Account), key=lambda each: each.id):
            if other is not account and other.id not in used and can_leave(book, other) and other.balance:
                arrives = book.calendar.settles(book.today, other.transfer)
                yield Source(Fraction(-1), arrives, partial(_transfer, other, account))
        for quote in sorted(book.live_named(*SOURCES), key=lambda each: each.id):
            if quote.id in used or quote.account != account.id or not quote_executable(book, quote).holds:
                continue
            arrives = board.arrival(book, quote)
            if quote.kind == "sale_quote":
                # A sale gives up the asset for good, so it comes after any borrowing.
                yield Source(2 - quote.price / 1000, arrives, partial(_sell, book, quote, used), quote)
            elif board.due_back(book, quote) > by[:10]:  # Else it is due back too soon.
                borrow = partial(self.repo, book, quote, used) if quote.kind == "repo_quote" else partial(_draw, quote)
                yield Source(quote.rate, arrives, borrow, quote)

    def repo(self, book: Book, quote: Document, used: set[str], wanted: Cents) -> Raised | None:
        """Pledge lots, largest first, until there is enough."""
        by_issuer, lots, raised = pledged_by_issuer(book, quote), [], 0
        for lot in sorted(
            [lot for lot in pledgeable(book) if lot.id not in used], key=lambda each: (-each.face, each.id)
        ):
            cash = board.repo_cash(book, lot, quote) or 0
            room = quote.issuer_limit - by_issuer[lot.issuer] if quote.issuer_limit is not None else cash
            if raised < wanted and 0 < cash <= min(room, quote.remaining - raised):
                lots.append(lot.id)
                raised += cash
                by_issuer[lot.issuer] += cash
        return Raised(AllocateRepo(quote=quote.reference, lots=tuple(lots)), raised) if lots else None


class CheapestLender(Treasury):
    """Fills the lender with the lowest rate first, whatever its haircuts cost in capital."""

    def allocation(
        self, book: Book, sources: list[Source], used: set[str], wanted: Cents
    ) -> Iterator[tuple[Source, Raised]]:
        return iter(())


def _needs_planning(book: Book, owed: Obligation) -> bool:
    """Our own borrowings are refinanced as they near their date. Any sooner, and each would call for the next."""
    if "drawn" not in owed.fields:
        return True
    lags = [each["settlement"] for each in book.live_named(*SOURCES)] + [
        each["transfer"] for each in book.live(Account)
    ]
    return bool(owed.due[:10] <= book.calendar.add(book.today, max(map(lag_days, lags)) + SPARE_DAYS))


def _is_repo(source: Source) -> bool:
    return source.quote is not None and source.quote.kind == "repo_quote"


def _rounded_up(wanted: Cents) -> Cents:
    return (wanted // ROUND_LOT + 1) * ROUND_LOT


def _transfer(source: Document, target: Document, wanted: Cents) -> Raised:
    amount = min(source.balance, _rounded_up(wanted))
    return Raised(TransferCash(account=source.id, to=target.id, amount=money_text(amount)), amount)


def _draw(quote: Document, wanted: Cents) -> Raised:
    amount = min(quote.remaining, _rounded_up(wanted))
    return Raised(DrawFacility(quote=quote.reference, amount=money_text(amount)), amount)


def _sell(book: Book, bid: SaleQuote, used: set[str], wanted: Cents) -> Raised | None:
    if bid.lot in used or not saleable(book, bid):
        return None
    return Raised(SellAsset(quote=bid.reference, lot=bid.lot), board.sale_cash(book[bid.lot], bid))


def _lot_for_call(book: Book, call: Obligation, used: set[str]) -> Document | None:
    agreement = book[call.under]

    def deliverable(lot: Lot) -> bool:
        theirs = lot.state == "held" and lot.get("under") == agreement.id
        ours = lot.state == "free" and market.is_ours(book, lot) and lot.asset_class in agreement.eligible
        return (theirs or ours) and collateral.contract_value(book, lot, agreement) >= call.amount

    lots = [lot for lot in book.live(Lot) if lot.id not in used and deliverable(lot)]
    return min(lots, key=lambda lot: (lot.face, lot.id), default=None)
