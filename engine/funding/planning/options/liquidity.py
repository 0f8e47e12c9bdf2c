"""The ways of raising cash for good, or of moving it to where it is needed."""

from collections.abc import Iterator
from functools import partial

from engine.core.batches.batch import Action
from engine.core.values import Cents, money_text
from engine.funding.actions import costs
from engine.funding.actions.liquidity import SellAsset, TransferCash
from engine.funding.authority import Proposal
from engine.funding.documents import Account, SaleQuote, SettlingQuote
from engine.funding.finance import board, capital, market
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import HEADROOM
from engine.funding.planning.options.borrowings import coming_back, lot_resource
from engine.funding.planning.options.option import Option, Shift
from engine.funding.planning.options.permissions import window, windows
from engine.funding.planning.options.registry import raising
from engine.funding.planning.options.shortage import Shortage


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
        if last is None or lot.face > bid.capacity or not (market.is_free(book, lot) or lot in coming_back(book)):
            continue
        raised = board.sale_cash(lot, bid)
        freed = capital.total([capital.lot_line(book, lot)] if lot.recognised else []) + raised - lot.carrying
        can_be_spent = book[bid.account].can_release_on(outlook.ends)
        for days in windows(outlook, Proposal.of(book, bid, amount=lot.face), last):
            for_capital = {days.first, *filter(days.holds, capital_days)} if capital_days else ()
            for_cash = shortage.starts(bid.settlement, days, shortage.cash_by) if can_be_spent else ()
            for day in sorted({*for_cash, *for_capital}):
                yield Option(
                    f"{bid.id} {day}",
                    day,
                    costs.sale(book, bid),
                    partial(_sell, bid),
                    quotes=(bid,),
                    uses={lot_resource(lot): 1},
                    cash=[CashMove(bid.account, board.arrival(book, bid, day), raised)],
                    shifts=[Shift(HEADROOM, day, freed)],
                    awaits=days.awaits,
                    rank=1,  # At no loss it still gives up the asset for good.
                )


def _transfer(source: Account, target: Account, amount: Cents) -> list[Action]:
    return [TransferCash(account=source.id, to=target.id, amount=money_text(amount))]


def _sell(bid: SaleQuote, amount: Cents) -> list[Action]:
    return [SellAsset(quote=bid.reference, lot=bid.lot)]
