"""The contracts, debts and promises that live on after the period, each with its own end."""

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.values import Cents, Json, money_text
from engine.funding.documents import CollateralAgreement, Contract, Flow, Lot
from engine.funding.finance import collateral, market, obligations


def surviving_obligations(book: Book) -> list[Json]:
    held = [(lot, collateral.agreement_behind(book, lot)) for lot in book.live(Lot) if lot.is_collateral]
    return [
        *(_row(each, each.notional, each.end) for each in book.live(Contract)),
        *(_row(each, each.amount, each.due) for each in obligations.owed(book)),
        *(_row(each, each.amount, each.settles) for each in book.live(Flow)),
        *(_row(each, each.cash_held, _last_swap_end(book, each)) for each in book.live(CollateralAgreement)),
        *(_row(lot, lot.face, _held_until(book, lot, agreement)) for lot, agreement in held),
    ]


def _row(document: Document, amount: Cents, expires: str | None) -> Json:
    return {
        "id": document.id,
        "kind": document.kind,
        "title": document.title,
        "amount": money_text(amount),
        "expires": expires and str(expires),
    }


def _held_until(book: Book, lot: Lot, agreement: CollateralAgreement | None) -> str | None:
    ends = _last_swap_end(book, agreement) if agreement else None
    return min(ends, lot.maturity) if ends and lot.maturity else ends


def _last_swap_end(book: Book, agreement: CollateralAgreement) -> str | None:
    return max((swap.end for swap in market.swaps_in(book, agreement.netting_set)), default=None)
