"""The ways of raising cash for good, or of moving it to where it is needed."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from engine.core.batches.batch import Action
from engine.core.values import Cents, Day, money_text
from engine.funding.actions import costs
from engine.funding.actions.liquidity import SellAsset, TransferCash
from engine.funding.authority import Proposal
from engine.funding.documents import Account, Lot, SaleQuote, SettlingQuote
from engine.funding.finance import board, capital, cash, liquidity_items, market
from engine.funding.finance.cash import CashMove
from engine.funding.finance.liquidity_items import Funding
from engine.funding.planning.baseline import HEADROOM
from engine.funding.planning.options.option import Change, Option, Resource, Shift, nothing, once
from engine.funding.planning.options.permissions import Window, window, windows
from engine.funding.planning.options.registry import raising
from engine.funding.planning.options.secured import can_be_split, coming_back, lot_resource
from engine.funding.planning.options.shortage import Shortage
from engine.funding.planning.outlook import Outlook


@raising.offering(TransferCash)
def _transfers(shortage: Shortage) -> Iterator[Option]:
    outlook, book = shortage.outlook, shortage.outlook.book
    accounts = sorted(book.live(Account), key=lambda each: each.id)
    for source in accounts if len(accounts) > 1 else ():
        most = source.balance + sum(each.amount for each in shortage.baseline.inflows if each.account == source.id)
        most += sum(each.remaining for each in book.live(SettlingQuote) if each.account == source.id)
        for days in window(outlook, outlook.first_day_from(source.restricted_until), outlook.ends) if most > 0 else ():
            for day in shortage.starts(source.transfer, days, shortage.cash_by):
                arrives = book.calendar.settles(day, source.transfer)
                for target in (each for each in accounts if each.payments and each is not source):
                    moves = [CashMove(source.id, min(arrives, day.close), -most), CashMove(target.id, arrives, most)]
                    send = partial(_transfer, source, target)
                    yield Option(f"{source.id} {target.id} {day}", day, 0, send, divisible=most, cash=moves)


@raising.offering(SellAsset)
def _sales(shortage: Shortage) -> Iterator[Option]:
    """A sale frees capital on the day that it is agreed, so it is also listed on each day when that could help."""
    outlook, book, capital_days = shortage.outlook, shortage.outlook.book, shortage.capital_days
    for bid in sorted(book.live(SaleQuote), key=lambda each: each.id):
        lot, last = book[bid.lot], shortage.last_day(bid)
        face = min(lot.face, bid.remaining) if bid.parts else lot.face
        is_there = can_be_split(book, lot) if bid.parts else market.is_free(book, lot) or lot in coming_back(book)
        if last is None or not 0 < face <= bid.remaining or not is_there:
            continue
        can_be_spent = book[bid.account].can_release_on(outlook.ends)
        for days in windows(outlook, Proposal.of(book, bid, amount=bid.used + face), last):
            for_capital = {days.first, *filter(days.holds, capital_days)} if capital_days else ()
            for_cash = shortage.starts(bid.settlement, days, shortage.cash_by) if can_be_spent else ()
            if bid.parts and for_cash and not lot.pledged:  # Between two pieces of news, waiting gains nothing.
                for_cash = [days.first]
            for day in sorted({*for_cash, *for_capital}):
                for step, (size, price) in enumerate(bid.steps(face)):
                    yield _sale(outlook, bid, day, days, lot.part(size), price, step)


def _sale(outlook: Outlook, bid: SaleQuote, day: Day, days: Window, sold: Lot, price: Fraction, step: int) -> Option:
    """The whole lot, or as much of it as fetches one price."""
    book, raised = outlook.book, market.at_price(sold.face, price)
    freed = capital.total([capital.lot_line(book, sold)] if sold.recognised else []) + raised - sold.carrying
    uses, changes = {lot_resource(lot := book[sold.id]): sold.face / lot.face}, []
    if outlook.limits_liquidity:
        gain = Funding(lot.id, "capital", raised - sold.carrying)
        changes = [Change(day, -1, liquidity_items.holding(book, sold)), Change(day, 1, [gain])]
    if bid.parts:
        uses |= {once(f"{bid.id} step {step}"): 1, Resource(bid.id, bid.remaining): sold.face}
    return Option(
        f"{bid.id} {day}" + f" {step}" * bid.parts,
        day,
        costs.sale_at(book, sold, price),
        partial(_sell, bid),
        quotes=(bid,),
        divisible=sold.face * bid.parts,
        uses=uses,
        cash=[CashMove(bid.account, board.arrival(book, bid, day), raised)],
        shifts=[Shift(HEADROOM, day, freed)],
        awaits=days.awaits,
        rank=1,  # At no loss it still gives up the asset for good.
        changes=changes,
        trade=bid.id * bid.parts,
    )


@raising.offering()
def _redemptions(shortage: Shortage) -> Iterator[Option]:
    """A lot that matures pays its face value, but only if it then secures nothing. That takes no action."""
    outlook, book = shortage.outlook, shortage.outlook.book
    for lot in (each for each in book.live(Lot) if each.recognised and market.is_free(book, each)):
        if (
            lot.maturity
            and book.today < lot.maturity <= outlook.ends
            and outlook.lists(day := outlook.first_day_from(lot.maturity))
        ):
            yield Option(
                f"{lot.id} matures",
                day,
                0,
                nothing,
                uses={lot_resource(lot): 1},
                cash=[CashMove(cash.collecting_account(book), day.opening, lot.face)],
                changes=[Change(day, -1, liquidity_items.holding(book, lot))] if outlook.limits_liquidity else (),
            )


def _transfer(source: Account, target: Account, amount: Cents) -> list[Action]:
    return [TransferCash(account=source.id, to=target.id, amount=money_text(amount))]


def _sell(bid: SaleQuote, amount: Cents) -> list[Action]:
    return [SellAsset(quote=bid.reference, lot=bid.lot, face=money_text(amount) if bid.parts else None)]
