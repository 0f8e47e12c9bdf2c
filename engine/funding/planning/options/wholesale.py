"""The ways of borrowing in the wholesale market: each tenor, on each day."""

from collections.abc import Iterator
from functools import partial

from engine.core.batches.batch import Action
from engine.core.values import Cents, money_text
from engine.funding.actions import costs
from engine.funding.actions.treasury import BorrowWholesale
from engine.funding.documents import TenorLine, WholesaleQuote
from engine.funding.finance import board
from engine.funding.finance.cash import CashMove
from engine.funding.planning.options.borrowings import owing, with_repayment
from engine.funding.planning.options.option import Option, Resource
from engine.funding.planning.options.permissions import borrowing_windows
from engine.funding.planning.options.registry import raising
from engine.funding.planning.options.shortage import Shortage


@raising.offering(BorrowWholesale)
def _wholesale(shortage: Shortage) -> Iterator[Option]:
    book = shortage.outlook.book
    for quote in sorted(book.live(WholesaleQuote), key=lambda each: each.id):
        for line in board.tenor_lines(book, quote):
            yield from shortage.once(line, _at_one_tenor)


def _at_one_tenor(shortage: Shortage, line: TenorLine) -> list[Option]:
    """The market gives only so much in a day, so every day counts, for as long as cash could be wanted."""
    outlook, book, found = shortage.outlook, shortage.outlook.book, list[Option]()
    if (last := shortage.last_day(line)) is None or not shortage.borrow_by:
        return found
    wanted_until = max(shortage.short_until, *shortage.borrow_by).day
    for window, most in borrowing_windows(outlook, line, min(last, wanted_until)):
        for day in filter(window.holds, outlook.days_after(book.clock)):
            arrives = board.arrival(book, line, day)
            borrowing = Option(
                f"{line.id} {line.tenor} {day} {most} {len(window.awaits)}",
                day,
                costs.over_ois(book, most, line.rate, arrives.day, board.due_back(book, line, day)),
                partial(_borrow, line),
                quotes=(line,),
                divisible=most,
                uses={Resource(f"{line.id} {day}", most): most},
                cash=[CashMove(line.account, arrives, most)],
                awaits=window.awaits,
                changes=owing(outlook, line, day, most),
                trade=f"{line.id} {line.tenor}",
            )
            found += with_repayment(shortage, line, borrowing, may_end_early=False)
    return found


def _borrow(line: TenorLine, amount: Cents) -> list[Action]:
    return [BorrowWholesale(quote=line.reference, tenor=line.tenor, amount=money_text(amount))]
