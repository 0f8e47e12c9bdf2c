"""The ways of borrowing cash for days: drawings, and what every borrowing shares, such as its repayment."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.documents import Document
from engine.core.values import Cents, Day, days_between, money_text
from engine.funding.actions import costs
from engine.funding.actions.liquidity import DrawFacility
from engine.funding.documents import CentralBankQuote, FacilityQuote, Lot, RepoQuote, ShortTermLine, TenorLine
from engine.funding.finance import board, liquidity_items, market, obligations
from engine.funding.finance.cash import CashMove
from engine.funding.planning.options.option import Change, Option, Release, Resource, nothing
from engine.funding.planning.options.permissions import Window, borrowing_windows
from engine.funding.planning.options.registry import raising
from engine.funding.planning.options.shortage import Shortage
from engine.funding.planning.outlook import Outlook

# A drawing is rounded up, and the extra bears interest. One part in this many is set aside for that.
CUSHION = 5_000_000


class Start(NamedTuple):
    day: Day
    window: Window
    # The line's unused capacity, or as much of it as there is authority for.
    room: Resource
    most: Cents


def starts_on(shortage: Shortage, line: ShortTermLine) -> Iterator[Start]:
    if (last := shortage.last_day(line)) is None:
        return
    for window, size in borrowing_windows(shortage.outlook, line, last):
        room = Resource(line.id, size - line.used)
        newly_ready = shortage.outlook.days_collateral_is_ready if isinstance(line, CentralBankQuote) else ()
        for day in sorted(
            {*shortage.starts(line.settlement, window, shortage.borrow_by), *filter(window.holds, newly_ready)}
        ):
            # On a later day, what is outstanding now may have been repaid.
            if (most := size - line.used if day == shortage.outlook.today else size) > 0:
                yield Start(day, window, room, most)


@raising.offering(DrawFacility)
def _drawings(shortage: Shortage) -> Iterator[Option]:
    for line in sorted(shortage.outlook.book.live(FacilityQuote), key=lambda each: each.id):
        yield from shortage.once(line, _drawings_on)


def _drawings_on(shortage: Shortage, line: FacilityQuote) -> list[Option]:
    found = list[Option]()
    for start in starts_on(shortage, line):
        drawing = unsecured(shortage.outlook, line, start, line.id, partial(_draw, line))
        found += with_repayment(shortage, line, drawing, may_end_early=True)
    return found


def unsecured(
    outlook: Outlook,
    line: ShortTermLine,
    start: Start,
    name: str,
    actions: Callable[[Cents], list[Action]],
    trade: str = "",
) -> Option:
    """Borrowing any part of what a line could lend on one day, before its repayment is allowed for."""
    book, (day, window, room, most) = outlook.book, start
    arrives = board.arrival(book, line, day)
    return Option(
        f"{name} {day} {most} {len(window.awaits)}",
        day,
        costs.over_ois(book, most, line.rate, arrives.day, board.due_back(book, line, day)),
        actions,
        quotes=(line,),
        divisible=most,
        uses={room: most},
        cash=[CashMove(line.account, arrives, most)],
        awaits=window.awaits,
        changes=owing(outlook, line, day, most),
        trade=trade,
    )


def owing(outlook: Outlook, line: ShortTermLine, day: Day, amount: Cents, lot: Lot | None = None) -> list[Change]:
    """What a borrowing changes beside the cash. `lot` is what secures it."""
    if not outlook.limits_liquidity:
        return []
    book, back = outlook.book, board.due_back(outlook.book, line, day)
    if lot is None:
        return [Change(day, 1, liquidity_items.unsecured(book, line.id, line.lender, amount, back))]
    held = liquidity_items.holding(book, lot, is_ready=isinstance(line, CentralBankQuote))
    return [
        Change(day, 1, liquidity_items.secured(book, line.id, line.lender, amount, back, [lot], line)),
        Change(day, -1, held),
    ]


def pool_of(lot: Lot, line: Document | None = None) -> str:
    """The name of the resource that a lender draws on: what is lodged of a lot, or else what is free of it."""
    return f"lodged {lot.id}" if isinstance(line, CentralBankQuote) else lot.id


def rolling_cost(outlook: Outlook, line: RepoQuote, amount: Cents, due: Day) -> Cents | None:
    """A repo that falls due after the period can be rolled on its own collateral, if its lender was open to the end.

    It is charged to a day past those planned for, at no less than the bank's own rate. None if it cannot be rolled.
    """
    book = outlook.book
    if not (outlook.last_day < due <= outlook.ends and line.status == "firm" and line.expires.day >= outlook.last_day):
        return None
    rate = max(line.rate, market.own_borrowing_rate(book))
    return costs.over_ois(book, amount, rate, due, book.calendar.add(outlook.ends, 1))


def with_repayment(shortage: Shortage, line: ShortTermLine, option: Option, *, may_end_early: bool) -> Iterator[Option]:
    """The borrowing with its repayment set aside, the same without, and each way of ending it early."""
    outlook, (_, arrives, amount, _) = shortage.outlook, option.cash[0]
    book, back = outlook.book, board.due_back(outlook.book, line, option.day)

    def owed_on(day: Day) -> Cents:
        interest = max(0, obligations.simple_interest(amount, line.rate, days_between(arrives.day, day)))
        return amount + interest + (amount // CUSHION if option.divisible else 0)

    def freed_after(day: Day, sign: int = 1) -> list[Release]:
        """Trades are agreed before payments are made, so what a repayment frees can be used only the next day."""
        uses = {} if isinstance(line, TenorLine) else option.uses  # The market's cap is for one day.
        return [Release(each.name, book.calendar.add(day, 1), sign * used) for each, used in uses.items()]

    repayment = [CashMove(line.account, shortage.repayment(line, option.day), -owed_on(back))] * (back <= outlook.ends)
    early = shortage.days_to_end(line, arrives.day, back) if may_end_early else []
    if repayment and not isinstance(line, TenorLine):
        yield replace(option, name=f"{option.name} unrepaid", unrepaid=amount)
    outstanding = Resource(f"owed on {option.name}", 0)
    frees = [*freed_after(back), *[Release(outstanding.name, option.day, amount)] * bool(early)]
    ended = [each.undone_on(back) for each in option.changes]
    yield replace(option, cash=[*option.cash, *repayment], frees=frees, changes=[*option.changes, *ended])
    for day in early:
        yield Option(
            f"{option.name} repaid {day}",
            day,
            -costs.over_ois(book, amount, line.rate, day, back),
            nothing,
            divisible=option.divisible,
            uses={outstanding: amount},
            changes=[*(each.undone_on(day) for each in option.changes), *(each.undone_on(back) for each in ended)],
            frees=[*freed_after(day), *freed_after(back, -1)],
            cash=[
                CashMove(line.account, day.close, -owed_on(day)),
                *(each._replace(amount=-each.amount, undoes_payment=True) for each in repayment),
            ],
        )


def _draw(line: FacilityQuote, amount: Cents) -> list[Action]:
    return [DrawFacility(quote=line.reference, amount=money_text(amount))]
