"""Moves and matters in plain words, with the documents' titles and the amounts."""

from collections.abc import Iterable, Sequence

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.values import cents, money_words
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility, SellAsset, TransferCash
from engine.funding.actions.payments import Discharge, MeetMarginCall, RepayFacility
from engine.funding.actions.referrals import Decline, Escalate
from engine.funding.actions.relief import ConsolidateNetting, TakeQuote
from engine.funding.actions.substitution import SubstituteCollateral
from engine.funding.finance.ledger import usd

MOST_LISTED = 4


def named(book: Book, reference: str) -> str:
    return f"“{book[reference].title}” ({book[reference].id})"


def listed(items: Iterable[str]) -> str:
    parts = list(items)
    if len(parts) > MOST_LISTED:
        parts[MOST_LISTED - 1 :] = [f"{len(parts) - MOST_LISTED + 1} more"]
    return " and ".join(parts) if len(parts) < 3 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def move_words(book: Book, actions: Sequence[Action]) -> str:
    """What a move does, to follow "to"."""
    return listed(words for action in actions if (words := _action_words(book, action))) or "hold"


def _action_words(book: Book, action: Action) -> str:
    match action:
        case ExecuteFinancing():
            size = money_words(action.size(request := book[action.request]))
            return f"fund {named(book, request.id)} with {request.currency} {size} from {named(book, action.quote)}"
        case Escalate():
            return f"ask {book[action.rule].approver} to approve {named(book, action.quote)}"
        case Decline():
            return f"decline {listed(named(book, each) for each in action.subject)}"
        case Discharge():
            return _payment_words(book, action)
        case DrawFacility():
            return f"draw {usd(cents(action.amount))} on {named(book, action.quote)}"
        case AllocateRepo():
            return f"pledge {listed(named(book, each) for each in action.lots)} to {named(book, action.quote)}"
        case SellAsset():
            return f"sell {named(book, action.lot)} to {named(book, action.quote)}"
        case TransferCash():
            return f"move {usd(cents(action.amount))} from {named(book, action.account)} to {named(book, action.to)}"
        case TakeQuote():
            return f"take {named(book, action.quote)}"
        case ConsolidateNetting():
            return f"merge {named(book, action.netting_set)} into {named(book, action.into)}"
        case SubstituteCollateral():
            instead = named(book, action.replacement) if action.replacement else "cash"
            return f"exchange {named(book, action.lot)} for {instead}"
    return ""


def _payment_words(book: Book, action: Discharge) -> str:
    debt = book[action.obligation]
    if isinstance(action, MeetMarginCall) and action.lot:
        return f"meet {named(book, debt.id)} with {named(book, action.lot)}"
    part = action.amount if isinstance(action, RepayFacility) else None
    return f"pay {usd(cents(part) if part else debt.amount)} on {named(book, debt.id)}"
