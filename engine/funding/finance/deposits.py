"""Deposits, committed lines and the bank's other positions: what has been called for, and what they accrue."""

from collections.abc import Iterator
from fractions import Fraction

from engine.core.book import Book
from engine.core.documents import Effect
from engine.core.values import Cents
from engine.funding.documents import Commitment, Deposit, Obligation, OnCall, Position
from engine.funding.finance import ledger, market


def behind(book: Book, debt: Obligation) -> OnCall | None:
    """The deposit that a withdrawal comes out of, or the commitment that a drawdown does."""
    source = book.documents.get(debt.under or "") if debt.type in ("withdrawal", "drawdown") else None
    return source if isinstance(source, OnCall) else None


def not_called(book: Book, source: OnCall) -> Cents:
    """What its client has yet to ask for."""
    return source.at_call - sum(each.principal for each in book.live(Obligation) if behind(book, each) is source)


def paid_out(source: OnCall, amount: Cents) -> Effect:
    if isinstance(source, Deposit):
        return source.change(Deposit.balance.to(source.balance - amount))
    assert isinstance(source, Commitment)
    return source.change(Commitment.undrawn.to(source.undrawn - amount), Commitment.drawn.to(source.drawn + amount))


def carried(document: Deposit | Position) -> tuple[str, Cents]:
    """Its account in the ledger, and its balance there."""
    if isinstance(document, Deposit):
        return ledger.DEPOSITS, -document.balance
    if document.treatment.is_asset:
        return ledger.POSITIONS_HELD, document.amount
    return ledger.POSITIONS_OWED, -document.amount


def accruing(book: Book) -> Iterator[tuple[Cents, Fraction]]:
    """Each balance with its rate. The balance is negative if the bank owes it."""
    stated: list[Deposit | Position] = [*book.live(Deposit), *book.live(Position)]
    yield from ((carried(each)[1], each.rate) for each in stated)
    yield from ((each.drawn, market.rate_of(book, "ois")) for each in book.live(Commitment))
