"""The ways of borrowing in the wholesale market: each tenor, on each day."""

from collections.abc import Iterator
from functools import partial

from engine.core.batches.batch import Action
from engine.core.values import Cents, money_text
from engine.funding.actions.treasury import BorrowWholesale
from engine.funding.documents import TenorLine, WholesaleQuote
from engine.funding.finance import board
from engine.funding.planning.options.borrowings import Start, unsecured, with_repayment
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
    name = f"{line.id} {line.tenor}"
    wanted_until = max(shortage.short_until, *shortage.borrow_by).day
    for window, most in borrowing_windows(outlook, line, min(last, wanted_until)):
        for day in filter(window.holds, outlook.days_after(book.clock)):
            start = Start(day, window, Resource(f"{line.id} {day}", most), most)
            borrowing = unsecured(outlook, line, start, name, partial(_borrow, line), trade=name)
            found += with_repayment(shortage, line, borrowing, may_end_early=False)
    return found


def _borrow(line: TenorLine, amount: Cents) -> list[Action]:
    return [BorrowWholesale(quote=line.reference, tenor=line.tenor, amount=money_text(amount))]
