"""The ways of borrowing against lots: repos in the market, and the central bank's line with the lodging before it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.values import Cents, Day, money_text, rounded
from engine.funding.actions.liquidity import AllocateRepo
from engine.funding.actions.treasury import LodgeCollateral
from engine.funding.documents import CentralBankQuote, Lot, RepoQuote, Risk
from engine.funding.finance import board, buffer, liquidity_items, market, repos
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import HEADROOM
from engine.funding.planning.options.borrowings import (
    CUSHION,
    Start,
    owing,
    pool_of,
    rolling_cost,
    starts_on,
    with_repayment,
)
from engine.funding.planning.options.option import Change, Option, Release, Resource, Shift
from engine.funding.planning.options.permissions import window
from engine.funding.planning.options.registry import raising
from engine.funding.planning.options.shortage import Shortage
from engine.funding.relations.assets import pledgeable

# Past this many repos of whole lots, each lot and lender is listed on its first two days, and none is ended early.
MOST_REPOS = 400


def coming_back(book: Book) -> list[Lot]:
    """The desk's own lots that repaying a repo will free."""
    return [lot for lot in book.live(Lot) if lot.pledged_for and market.is_ours(book, lot)]


def can_be_split(book: Book, lot: Lot) -> bool:
    """It is the desk's own, and some of it is free or will be once a repo is repaid."""
    return market.is_ours(book, lot) and not lot.closed and lot.face > 0 and lot.state in ("free", "split", "pledged")


def lot_resource(lot: Lot) -> Resource:
    """The share of a lot that is free."""
    return Resource(pool_of(lot), lot.free_face / lot.face if lot.face else 1)


@raising.offering(AllocateRepo)
def _repos(shortage: Shortage) -> Iterator[Option]:
    book = shortage.outlook.book
    whole = sorted((*pledgeable(book), *coming_back(book)), key=lambda each: each.id)
    starts = {line: list(starts_on(shortage, line)) for line in sorted(book.live(RepoQuote), key=lambda each: each.id)}
    is_crowded = len(whole) * sum(len(days) for line, days in starts.items() if not line.parts) > MOST_REPOS
    for line, days in starts.items():
        if line.parts:
            yield from shortage.once(line, _on_parts)
        lots = [
            each for each in whole if not buffer.takes_part(book, line, each) and not isinstance(line, CentralBankQuote)
        ]
        for start in days[:2] if is_crowded else days:
            for lot in (each for each in lots if each.in_hand or start.day > book.today):
                yield from _repo(shortage, line, start, lot, lot_resource(lot), may_end_early=not is_crowded)


def _on_parts(shortage: Shortage, line: RepoQuote) -> list[Option]:
    book, found = shortage.outlook.book, list[Option]()
    lots = sorted((each for each in book.live(Lot) if can_be_split(book, each)), key=lambda each: each.id)
    soonest = book.calendar.add(book.today, line.lodging_days if isinstance(line, CentralBankQuote) else 1)
    for start in starts_on(shortage, line):
        for lot in lots:
            face = buffer.available_to(book, line, lot, start.day)
            could_be_more = lot.lodged if isinstance(line, CentralBankQuote) else lot.face - lot.lodged
            if face or start.day >= soonest or (could_be_more and start.day > book.today):
                found += _repo(
                    shortage, line, start, lot, Resource(pool_of(lot, line), face / lot.face), may_end_early=True
                )
    return found


def _repo(
    shortage: Shortage, line: RepoQuote, start: Start, lot: Lot, pool: Resource, *, may_end_early: bool
) -> Iterator[Option]:
    outlook, book, (day, days, room, _) = shortage.outlook, shortage.outlook.book, start
    if not (pledge := repos.pledge(outlook.book_on(day), lot, line)):
        return
    raised, held, back = pledge.cash, rounded(pledge.capital), board.due_back(book, line, day)
    is_part = buffer.takes_part(book, line, lot)
    # The cash on a part is rounded, and must not pass the lender's limits by a cent.
    counted = raised + raised // CUSHION * is_part
    uses = {pool: 1, room: counted}
    if line.issuer_limit is not None:
        lent = repos.pledged_by_issuer(book, line)[lot.issuer]
        uses[Resource(f"{line.id} {lot.issuer}", line.issuer_limit - lent)] = counted
    repo = Option(
        f"{line.id} {lot.id} {day} {len(days.awaits)}",
        day,
        rounded(pledge.cost),
        partial(_pledge, line, lot, is_part),
        quotes=(line,),
        divisible=lot.face * is_part,
        uses=uses,
        cash=[CashMove(line.account, board.arrival(book, line, day), raised)],
        shifts=[Shift(HEADROOM, day, -held), Shift(HEADROOM, back, held)] if held else (),
        adds_capital=held > 0,
        awaits=days.awaits,
        changes=owing(outlook, line, day, raised, lot),
        trade=f"{line.id} {lot.id}" * is_part,
    )
    if (rolling := rolling_cost(outlook, line, raised, back)) is not None and not _may_change(book, line, day):
        yield replace(repo, name=f"{repo.name} rolled", cost=repo.cost + rolling)
    yield from with_repayment(shortage, line, repo, may_end_early=may_end_early and not line.fixed_term)


def _may_change(book: Book, line: RepoQuote, day: Day) -> bool:
    """A risk that is known later could change the lender's terms, so nobody can count on rolling with it."""
    later = (each for each in book.live(Risk) if each.known_on > day)
    return any(amendment["id"] == line.id for each in later for amendment in each.brings["amendments"])


@raising.offering(LodgeCollateral)
def _lodgings(shortage: Shortage) -> Iterator[Option]:
    """Lodging costs the same on any day, so it is listed today and on each morning that brings news."""
    outlook, book = shortage.outlook, shortage.outlook.book
    if (line := buffer.central_bank(book)) is None or (last := shortage.last_day(line)) is None:
        return
    for days in window(outlook, outlook.today, last):
        for lot in sorted(book.live(Lot), key=lambda each: each.id):
            if can_be_split(book, lot) and lot.lodged < lot.face and board.repo_cash(book, lot, line):
                yield _lodging(shortage, line, lot, days.first)


def _lodging(shortage: Shortage, line: CentralBankQuote, lot: Lot, day: Day) -> Option:
    book, fee = shortage.outlook.book, board.lodging_fee(line, lot.face)
    ready = book.calendar.add(day, line.lodging_days)
    held = [liquidity_items.holding(book, lot, is_ready=each) for each in (False, True)]
    return Option(
        f"lodge {lot.id} {day}",
        day,
        fee,
        partial(_lodge, line, lot),
        quotes=(line,),
        divisible=lot.face,
        uses={lot_resource(lot): 1},
        frees=[Release(pool_of(lot, line), ready, 1)],
        cash=[CashMove(line.account, day.close, -fee)] * bool(fee),
        changes=[Change(ready, -1, held[0]), Change(ready, 1, held[1])],
        trade=f"lodge {lot.id}",
    )


def _pledge(line: RepoQuote, lot: Lot, is_part: bool, amount: Cents) -> list[Action]:
    return [AllocateRepo(quote=line.reference, lots=(lot.id,), face=money_text(amount) if is_part else None)]


def _lodge(line: CentralBankQuote, lot: Lot, amount: Cents) -> list[Action]:
    return [LodgeCollateral(quote=line.reference, lot=lot.id, face=money_text(amount))]
