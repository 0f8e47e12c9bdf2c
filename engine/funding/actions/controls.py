"""Controls that several actions share."""

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.receipts import Effect, change
from engine.core.values import Cents, money_text
from engine.funding.day.execution import Blocked
from engine.funding.finance import collateral, deals, ledger
from engine.funding.relations.assets import reuse_permitted

ASSET = ("lot", "contingent_security")


def usable_lot(book: Book, reference: str, field: str, *, or_reused: bool = False) -> Document:
    """A lot that exists, is free, and is ours to part with."""
    lot = book[reference]
    if lot.kind != "lot":
        raise Blocked("not_issued", field, f"{lot.id} is an undertaking to issue securities. There is no asset.")
    if not (reuse_permitted(book, lot).holds if or_reused else collateral.is_ours(book, lot)):
        raise Blocked(
            "no_title",
            field,
            f"Title to {lot.id} is with {book.name_of(lot['title_holder'])}, and we have no right to use it.",
        )
    if lot.closed or lot["state"] not in ("free", "held"):
        raise Blocked("encumbered", field, f"{lot.id} is not free: it is {lot['state'].replace('_', ' ')}.")
    return lot


def use_capacity(quote: Document, amount: Cents) -> Effect:
    if amount > deals.remaining(quote):
        raise Blocked(
            "no_capacity",
            "quote",
            f"{quote.id} has {ledger.usd(deals.remaining(quote))} left, less than {ledger.usd(amount)}.",
        )
    return change(quote.id, used=money_text(quote.money("used") + amount))
