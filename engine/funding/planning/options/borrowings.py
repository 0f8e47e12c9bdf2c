"""The ways of borrowing cash for days: drawings and repos, each with its repayment."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.values import Cents, Day, days_between, money_text, rounded
from engine.funding.actions import costs
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility
from engine.funding.documents import FacilityQuote, Lot, RepoQuote, ShortTermLine
from engine.funding.finance import board, market, obligations, repos
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import HEADROOM
from engine.funding.planning.options.option import Option, Release, Resource, Shift, nothing
from engine.funding.planning.options.permissions import Window, borrowing_windows
from engine.funding.planning.options.registry import raising
from engine.funding.planning.options.shortage import Shortage
from engine.funding.planning.outlook import Outlook
from engine.funding.relations.assets import pledgeable

# Past this many repos, each lot and lender is listed on its first two days alone, and none is ended early.
MOST_REPOS = 400
# A drawing is rounded up, and the extra bears interest. One part in this many is set aside for that.
_CUSHION = 5_000_000


class _Start(NamedTuple):
    day: Day
    window: Window
    # The line's unused capacity, or as much of it as there is authority for.
    room: Resource
    most: Cents


def _starts(shortage: Shortage, line: ShortTermLine) -> Iterator[_Start]:
    if (last := shortage.last_day(line)) is None:
        return
    for window, size in borrowing_windows(shortage.outlook, line, last):
        room = Resource(line.id, size - line.used)
        for day in shortage.starts(line.settlement, window, shortage.borrow_by):
            # On a later day, what is outstanding now may have been repaid.
            if (most := room.available if day == shortage.outlook.today else size) > 0:
                yield _Start(day, window, room, most)


@raising.offering(DrawFacility)
def _drawings(shortage: Shortage) -> Iterator[Option]:
    for line in sorted(shortage.outlook.book.live(FacilityQuote), key=lambda each: each.id):
        yield from shortage.once(line, _drawings_on)


def _drawings_on(shortage: Shortage, line: FacilityQuote) -> list[Option]:
    book, found = shortage.outlook.book, list[Option]()
    for day, window, room, most in _starts(shortage, line):
        arrives = board.arrival(book, line, day)
        drawing = Option(
            f"{line.id} {day} {most} {len(window.awaits)}",
            day,
            costs.over_ois(book, most, line.rate, arrives.day, board.due_back(book, line, day)),
            partial(_draw, line),
            quotes=(line,),
            divisible=most,
            uses={room: most},
            cash=[CashMove(line.account, arrives, most)],
            awaits=window.awaits,
        )
        found += _with_repayment(shortage, line, drawing, may_end_early=True)
    return found


@raising.offering(AllocateRepo)
def _repos(shortage: Shortage) -> Iterator[Option]:
    book = shortage.outlook.book
    lots = sorted((*pledgeable(book), *coming_back(book)), key=lambda each: each.id)
    starts = {line: list(_starts(shortage, line)) for line in sorted(book.live(RepoQuote), key=lambda each: each.id)}
    is_crowded = len(lots) * sum(map(len, starts.values())) > MOST_REPOS
    for line, days in starts.items():
        lent = repos.pledged_by_issuer(book, line)
        for day, window, room, _ in days[:2] if is_crowded else days:
            then, back = shortage.outlook.book_on(day), board.due_back(book, line, day)
            for lot in (each for each in lots if each.in_hand or day > book.today):
                if not (pledge := repos.pledge(then, lot, line)):
                    continue
                raised, held = pledge.cash, rounded(pledge.capital)
                uses = {lot_resource(lot): 1, room: raised}
                if line.issuer_limit is not None:
                    uses[Resource(f"{line.id} {lot.issuer}", line.issuer_limit - lent[lot.issuer])] = raised
                repo = Option(
                    f"{line.id} {lot.id} {day} {len(window.awaits)}",
                    day,
                    rounded(pledge.cost),
                    partial(_pledge, line, lot),
                    quotes=(line,),
                    uses=uses,
                    cash=[CashMove(line.account, board.arrival(book, line, day), raised)],
                    shifts=[Shift(HEADROOM, day, -held), Shift(HEADROOM, back, held)] if held else (),
                    adds_capital=held > 0,
                    awaits=window.awaits,
                )
                if (rolling := rolling_cost(shortage.outlook, line, raised, back)) is not None:
                    yield replace(repo, name=f"{repo.name} rolled", cost=repo.cost + rolling)
                yield from _with_repayment(shortage, line, repo, may_end_early=not (line.fixed_term or is_crowded))


def coming_back(book: Book) -> list[Lot]:
    """The desk's own lots that repaying a repo will free."""
    return [lot for lot in book.live(Lot) if lot.pledged_for and market.is_ours(book, lot)]


def lot_resource(lot: Lot) -> Resource:
    return Resource(lot.id, 0 if lot.pledged_for else 1)


def rolling_cost(outlook: Outlook, line: RepoQuote, amount: Cents, due: Day) -> Cents | None:
    """A repo that falls due after the period can be rolled on its own collateral, if its lender was open to the end.

    It is charged to a day past those planned for, at no less than the bank's own rate. None if it cannot be rolled.
    """
    book = outlook.book
    if not (outlook.last_day < due <= outlook.ends and line.status == "firm" and line.expires.day >= outlook.last_day):
        return None
    rate = max(line.rate, market.own_borrowing_rate(book))
    return costs.over_ois(book, amount, rate, due, book.calendar.add(outlook.ends, 1))


def _with_repayment(
    shortage: Shortage, line: ShortTermLine, option: Option, *, may_end_early: bool
) -> Iterator[Option]:
    """The borrowing with its repayment set aside, the same without, and each way of ending it early."""
    outlook, (_, arrives, amount, _) = shortage.outlook, option.cash[0]
    book, back = outlook.book, board.due_back(outlook.book, line, option.day)

    def owed_on(day: Day) -> Cents:
        interest = max(0, obligations.simple_interest(amount, line.rate, days_between(arrives.day, day)))
        return amount + interest + (amount // _CUSHION if option.divisible else 0)

    def freed_after(day: Day, sign: int = 1) -> list[Release]:
        """Trades are agreed before payments are made, so what a repayment frees can be used only the next day."""
        return [Release(each.name, book.calendar.add(day, 1), sign * used) for each, used in option.uses.items()]

    repayment = [CashMove(line.account, shortage.repayment(line, option.day), -owed_on(back))] * (back <= outlook.ends)
    early = shortage.days_to_end(line, arrives.day, back) if may_end_early else []
    if repayment:
        yield replace(option, name=f"{option.name} unrepaid", unrepaid=amount)
    outstanding = Resource(f"owed on {option.name}", 0)
    frees = [*freed_after(back), *[Release(outstanding.name, option.day, amount)] * bool(early)]
    yield replace(option, cash=[*option.cash, *repayment], frees=frees)
    for day in early:
        yield Option(
            f"{option.name} repaid {day}",
            day,
            -costs.over_ois(book, amount, line.rate, day, back),
            nothing,
            divisible=option.divisible,
            uses={outstanding: amount},
            frees=[*freed_after(day), *freed_after(back, -1)],
            cash=[
                CashMove(line.account, day.close, -owed_on(day)),
                *(each._replace(amount=-each.amount, undoes_payment=True) for each in repayment),
            ],
        )


def _draw(line: FacilityQuote, amount: Cents) -> list[Action]:
    return [DrawFacility(quote=line.reference, amount=money_text(amount))]


def _pledge(line: RepoQuote, lot: Lot, amount: Cents) -> list[Action]:
    return [AllocateRepo(quote=line.reference, lots=(lot.id,))]
