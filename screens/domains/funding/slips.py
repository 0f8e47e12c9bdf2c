"""Slips in a batch that the learner's own screens already show. None of this asks whether a move is a good one."""

from collections import Counter
from collections.abc import Iterator

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.values import Cents, cents
from engine.funding.actions.action import DeskAction
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import DrawFacility
from engine.funding.actions.payments import Discharge
from engine.funding.actions.referrals import Decline
from engine.funding.documents import Account, CreditLine, Lot
from screens.domains.run_facts import RunFacts
from screens.widgets.text import short_date, short_money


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
    if isinstance(one, DeskAction) and (one.type, one.subject_ids()) == (other.type, other.subject_ids()):
        return f"The batch would {one.words(book)}, and {'do so' if one == other else 'use the same papers'} again."
    shared = (book[each] for each in one.subject_ids() if each in other.subject_ids())
    are_whole = not (getattr(one, "amount", None) or getattr(other, "amount", None))
    lot = next((each for each in shared if isinstance(each, Lot) and are_whole), None)
    return f"{lot.id} {lot.title} would be used twice." if lot and not isinstance(one, Decline) else ""


def slips(run: RunFacts) -> Iterator[str]:
    book, taken, takers = run.book, Counter[str](), Counter[str]()
    for action in run.drafted:
        if amount := _taken(action, book):
            taken[amount[0]] += amount[1]
            # Whether one quote is large enough for one client is a judgement.
            takers[amount[0]] += 1 if isinstance(action, ExecuteFinancing) else 2
        if isinstance(action, ExecuteFinancing) and (request := book[action.request]).opens > book.today:
            yield f"{request.id} {request.title} cannot sign before {short_date(request.opens)}."
        for account in (book[each] for each in action.subject_ids() if isinstance(action, Discharge)):
            if isinstance(account, Account) and not account.can_pay_on(book.today):
                yield f"The batch pays from {account.id} {account.title}, which cannot pay today."
    for name, total in taken.items():
        if isinstance(line := book[name], CreditLine) and takers[name] > 1 and total > line.remaining:
            yield f"The batch takes {short_money(total)} from {name}, which has {short_money(line.remaining)} left."


def _taken(action: Action, book: Book) -> tuple[str, Cents] | None:
    if isinstance(action, ExecuteFinancing):
        return book[action.quote].id, action.size(book[action.request])
    return (book[action.quote].id, cents(action.amount)) if isinstance(action, DrawFacility) else None
