"""Slips in a batch that the learner's own screens already show. None of this asks whether a move is a good one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.values import Cents, cents
from engine.funding.actions.action import DeskAction
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility, SellAsset
from engine.funding.actions.payments import Discharge
from engine.funding.actions.referrals import Decline
from engine.funding.actions.treasury import BorrowWholesale, LodgeCollateral
from engine.funding.documents import Account, CentralBankQuote, FundingQuote, Lot, SettlingQuote
from engine.funding.finance import buffer, obligations
from screens.domains.run_facts import RunFacts
from screens.widgets.text import short_date, short_money


class Store(NamedTuple):
    """What a quote or a lot has to give today."""

    id: str
    has: Cents
    words: str


def settled(action: Action, book: Book) -> tuple[str, str] | None:
    """The matter that an action would close, and how."""
    match action:
        case ExecuteFinancing():
            return book[action.request].id, "funded"
        case Discharge():
            return book[action.obligation].id, "paid"
        case Decline(subject=(only,)):
            return book[only].id, "declined"
    return None


def clash(one: Action, other: Action, book: Book) -> str:
    first, second = settled(one, book), settled(other, book)
    if first and second and first[0] == second[0]:
        how = f"{first[1]} twice" if first == second else f"both {first[1]} and {second[1]}"
        return f"{first[0]} {book[first[0]].title} would be {how}."
    if isinstance(one, DeskAction) and _papers(one) == _papers(other):
        return f"The batch would {one.words(book)}, and {'do so' if one == other else 'use the same papers'} again."
    shared = (book[each] for each in one.subject_ids() if each in other.subject_ids())
    are_whole = not any(isinstance(each, Decline) or "face" in each.to_dict() for each in (one, other))
    lot = next((each for each in shared if isinstance(each, Lot) and are_whole and each.state != "split"), None)
    return f"{lot.id} {lot.title} would be used twice." if lot else ""


def _papers(action: Action) -> tuple[object, ...]:
    return action.type, action.subject_ids(), action.to_dict().get("tenor")


def slips(run: RunFacts) -> Iterator[str]:
    book, uses = run.book, defaultdict[Store, list[Cents]](list)
    for action in run.drafted:
        yield from _too_soon(action, book)
        for store, amount in _uses(action, book):
            uses[store].append(amount)
    for (name, has, words), amounts in uses.items():
        # Whether one quote is large enough for one client is a judgement.
        if sum(amounts) > has and (len(amounts) > 1 or not isinstance(book[name], FundingQuote)):
            yield f"The batch takes {short_money(sum(amounts))} from {name}, which has {short_money(has)} {words}."


def _too_soon(action: Action, book: Book) -> Iterator[str]:
    if isinstance(action, ExecuteFinancing) and (request := book[action.request]).opens > book.today:
        yield f"{request.id} {request.title} cannot sign before {short_date(request.opens)}."
    if isinstance(action, Discharge):
        debt = book[action.obligation]
        if debt.due.day > book.today and not obligations.may_be_repaid_early(book, debt):
            yield f"{debt.id} {debt.title} has a fixed term, to {short_date(debt.due.day)}."
        elif debt.drawn and debt.drawn.day >= book.today:
            yield f"{debt.id} {debt.title} cannot be repaid until the day after its cash arrives."
        for account in map(book.__getitem__, action.subject_ids()):
            if isinstance(account, Account) and not account.can_pay_on(book.today):
                yield f"The batch pays from {account.id} {account.title}, which cannot pay today."


def _uses(action: Action, book: Book) -> Iterator[tuple[Store, Cents]]:
    def left(quote: SettlingQuote) -> Store:
        return Store(quote.id, quote.remaining, "left")

    def free(lot: Lot) -> Store:
        return Store(lot.id, lot.free_face, "of face value free")

    match action:
        case ExecuteFinancing():
            yield left(book[action.quote]), action.size(book[action.request])
        case DrawFacility() | BorrowWholesale():
            yield left(book[action.quote]), cents(action.amount)
        case LodgeCollateral():
            yield free(book[action.lot]), cents(action.face) if action.face else book[action.lot].free_face
        case SellAsset() if isinstance(lot := book[action.lot], Lot) and book[action.quote].parts:
            face = cents(action.face) if action.face else lot.free_face
            yield from ((left(book[action.quote]), face), (free(lot), face))
        case AllocateRepo() if book[action.quote].parts:
            is_central = isinstance(book[action.quote], CentralBankQuote)
            for each in (each for name in action.lots if isinstance(each := book[name], Lot)):
                store = (
                    Store(each.id, buffer.ready(book, each, book.today), "lodged and ready")
                    if is_central
                    else free(each)
                )
                yield store, cents(action.face) if action.face else store.has or each.face
