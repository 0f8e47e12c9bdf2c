"""The ways of raising cash, or of moving it to where it is needed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.core.batches.batch import Action
from engine.core.values import Cents, Day, days_between, money_text, rounded
from engine.funding.actions import costs
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility, SellAsset, TransferCash
from engine.funding.authority import Proposal
from engine.funding.documents import Account, FacilityQuote, Lot, RepoQuote, SaleQuote, SettlingQuote, ShortTermLine
from engine.funding.documents.contracts import USUAL_CUTOFF
from engine.funding.finance import board, capital, market, obligations, repos
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import HEADROOM
from engine.funding.planning.options.option import GRANTED, Option, Resource, Shift, once
from engine.funding.planning.options.permissions import Window, borrowing_windows, windows
from engine.funding.planning.options.registry import borrowing, raising
from engine.funding.planning.options.shortage import Shortage
from engine.funding.relations.assets import pledgeable


def _borrowings(shortage: Shortage, line: ShortTermLine) -> Iterator[tuple[Day, Window, dict[Resource, int]]]:
    """Each day to start, with the window that allows it and the caps on what is raised in that window."""
    last = shortage.last_day(line)
    if last is None or not board.is_live(shortage.outlook.book, line):
        return
    found = list(borrowing_windows(shortage.outlook, line, last))
    granted = max(((most, window) for window, most in found if not window.permission.hoped), default=None)
    usable = [(window, most) for window, most in found if window.permission.hoped or (most, window) == granted]
    for window, most in usable:
        caps = {Resource(line.id, line.remaining): 1, Resource(f"{line.id} authority {most}", most): 1}
        yield from (
            (day, window, caps)
            for day in shortage.starts(line.settlement, window)
            if shortage.is_new(line.id, day, window)
        )


def _repaying(
    shortage: Shortage, line: ShortTermLine, option: Option, amount: Cents, day: Day, back: Day
) -> Iterator[Option]:
    """The borrowing with its repayment set aside. If that falls in the period, also the same without."""
    if day > shortage.outlook.ends:
        yield option
        return
    owed = amount + max(0, obligations.simple_interest(amount, line.rate, days_between(option.cash[0].at.day, day)))
    paying = shortage.outlook.last_day_by(day) or day
    at = day.at(USUAL_CUTOFF) if paying == back else paying.close
    unrepaid = [replace(option, name=f"{option.name} unrepaid", unrepaid=True)] if day == back else []
    option.cash = [*option.cash, CashMove(line.account, at, -owed)]
    yield from (option, *unrepaid)


@raising.offering(DrawFacility)
@borrowing.offering(DrawFacility)
def _drawings(shortage: Shortage) -> Iterator[Option]:
    inflows = {shortage.outlook.first_day_from(each.at.day) for each in shortage.baseline.inflows}
    for line in sorted(shortage.outlook.book.live(FacilityQuote), key=lambda each: each.id):
        for day, window, caps in _borrowings(shortage, line):
            book, most = shortage.outlook.book_on(day), min(each.available for each in caps)
            arrives, back = board.arrival(book, line), board.due_back(book, line)
            early = (each for each in inflows if arrives.day < each < back and each <= shortage.outlook.ends)
            for repaid in sorted({back, *early}):
                option = Option(
                    f"{line.id} {day} {repaid} {most}",
                    day,
                    costs.over_ois(book, most, line.rate, arrives.day, repaid),
                    partial(_draw, line),
                    quotes=(line,),
                    divisible=most,
                    uses=dict.fromkeys(caps, most),
                    cash=[CashMove(line.account, arrives, most)],
                    permission=window.permission,
                )
                yield from _repaying(shortage, line, option, most, repaid, back)


@borrowing.offering(AllocateRepo)
def _repos(shortage: Shortage) -> Iterator[Option]:
    for line in sorted(shortage.outlook.book.live(RepoQuote), key=lambda each: each.id):
        lent = repos.pledged_by_issuer(shortage.outlook.book, line)
        for day, window, caps in _borrowings(shortage, line):
            book = shortage.outlook.book_on(day)
            back = board.due_back(book, line)
            for lot in pledgeable(book):
                if not (pledge := repos.pledge(book, lot, line)):
                    continue
                raised, held = int(pledge.cash), rounded(pledge.capital)
                uses = {once(lot.id): 1} | dict.fromkeys(caps, raised)
                if line.issuer_limit is not None:
                    uses[Resource(f"{line.id} {lot.issuer}", max(0, line.issuer_limit - lent[lot.issuer]))] = raised
                option = Option(
                    f"{line.id} {lot.id} {day} {window.permission.hoped}",
                    day,
                    rounded(pledge.cost),
                    partial(_pledge, line, lot),
                    quotes=(line,),
                    uses=uses,
                    cash=[CashMove(line.account, board.arrival(book, line), raised)],
                    shifts=[Shift(HEADROOM, day, -held), Shift(HEADROOM, back, held)] if held else (),
                    adds_capital=held > 0,
                    permission=window.permission,
                )
                yield from _repaying(shortage, line, option, raised, back, back)


@raising.offering(TransferCash)
def _transfers(shortage: Shortage) -> Iterator[Option]:
    outlook, accounts = shortage.outlook, sorted(shortage.outlook.book.live(Account), key=lambda each: each.id)
    for source in accounts:
        most = source.balance + sum(each.amount for each in shortage.baseline.inflows if each.account == source.id)
        most += sum(each.remaining for each in shortage.outlook.book.live(SettlingQuote) if each.account == source.id)
        window = Window(outlook.first_day_from(source.restricted_until), outlook.ends, GRANTED)
        for day in shortage.starts(source.transfer, window) if most else ():
            arrives = shortage.outlook.book.calendar.settles(day, source.transfer)
            for target in (each for each in accounts if each.payments and each is not source):
                cash = [CashMove(source.id, min(arrives, day.close), -most), CashMove(target.id, arrives, most)]
                send = partial(_transfer, source, target)
                yield Option(f"{source.id} {target.id} {day}", day, 0, send, divisible=most, cash=cash)


@raising.offering(SellAsset)
def _sales(shortage: Shortage) -> Iterator[Option]:
    """A sale frees capital on the day that it is agreed, so it is also listed on each day when that could help."""
    book, capital_days = shortage.outlook.book, shortage.capital_days
    for bid in sorted(book.live(SaleQuote), key=lambda each: each.id):
        lot, last = book[bid.lot], shortage.last_day(bid)
        saleable = market.is_free(book, lot) and lot.face <= bid.capacity
        if last is None or not (saleable and board.is_live(book, bid)):
            continue
        raised = board.sale_cash(lot, bid)
        freed = capital.total([capital.lot_line(book, lot)] if lot.recognised else []) + raised - lot.carrying
        for window in windows(shortage.outlook, Proposal.of(book, bid, amount=lot.face), last):
            for_capital = {window.first, *filter(window.holds, capital_days)} if capital_days else ()
            for_cash = (
                shortage.starts(bid.settlement, window)
                if book[bid.account].can_release_on(shortage.outlook.ends)
                else ()
            )
            for day in sorted({*for_cash, *for_capital}):
                yield Option(
                    f"{bid.id} {day}",
                    day,
                    costs.sale(book, bid),
                    partial(_sell, bid),
                    quotes=(bid,),
                    uses={once(lot.id): 1},
                    cash=[CashMove(bid.account, book.calendar.settles(day, bid.settlement), raised)],
                    shifts=[Shift(HEADROOM, day, freed)],
                    permission=window.permission,
                    rank=1,  # At no loss it still gives up the asset for good.
                )


def _transfer(source: Account, target: Account, amount: Cents) -> list[Action]:
    return [TransferCash(account=source.id, to=target.id, amount=money_text(amount))]


def _draw(line: FacilityQuote, amount: Cents) -> list[Action]:
    return [DrawFacility(quote=line.reference, amount=money_text(amount))]


def _pledge(line: RepoQuote, lot: Lot, amount: Cents) -> list[Action]:
    return [AllocateRepo(quote=line.reference, lots=(lot.id,))]


def _sell(bid: SaleQuote, amount: Cents) -> list[Action]:
    return [SellAsset(quote=bid.reference, lot=bid.lot)]
