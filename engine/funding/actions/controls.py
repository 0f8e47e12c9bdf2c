"""Controls that several actions share."""

from engine.core.batches.models import Names
from engine.core.book import Book
from engine.core.documents import Effect, Ref
from engine.core.values import Cents, spaced
from engine.funding.day.execution import Blocked
from engine.funding.documents import CollateralAgreement, ContingentSecurity, CreditLine, FundingQuote, Lot
from engine.funding.finance import buffer, lenders, market
from engine.funding.relations.assets import Asset, can_pledge, reuse_permitted

AN_ASSET = Names.of(Lot, ContingentSecurity)


def usable_lot(book: Book, reference: Ref[Asset], field: str, *, or_reused: bool = False) -> Lot:
    """A lot that exists, is free, and is ours to part with."""
    lot = book[reference]
    if not isinstance(lot, Lot):
        raise Blocked("not_issued", field, f"{lot.id} is an undertaking to issue securities. There is no asset.")
    if can_pledge(book, lot) if or_reused else market.is_free(book, lot):
        return lot
    if not (reuse_permitted(book, lot).holds if or_reused else market.is_ours(book, lot)):
        owner = book[lot.title_holder].title
        raise Blocked("no_title", field, f"Title to {lot.id} is with {owner}, and we have no right to use it.")
    raise Blocked("encumbered", field, f"{lot.id} is not free: it is {spaced(lot.state)}.")


def usable_part(book: Book, reference: Ref[Asset], face: Cents, field: str) -> Lot:
    """So much of a lot, if that is free and ours to part with."""
    lot = book[reference]
    if not isinstance(lot, Lot) or lot.state != "split":
        lot = usable_lot(book, reference, field)
    free = buffer.own_free_face(book, lot)
    if not 0 < face <= free:
        raise Blocked("encumbered", field, f"Only {book.bank.money(free)} face of {lot.id} is free.")
    return lot.part(face)


def require_eligible(lot: Lot, agreement: CollateralAgreement, field: str) -> None:
    if lot.asset_class not in agreement.eligible:
        raise Blocked("ineligible", field, f"{agreement.id} does not take {spaced(lot.asset_class)} paper.")


def use_capacity(book: Book, quote: CreditLine, amount: Cents) -> Effect:
    if amount > quote.remaining:
        message = f"{quote.id} has {book.bank.money(quote.remaining)} left, less than {book.bank.money(amount)}."
        raise Blocked("no_capacity", "quote", message)
    return quote.with_used(quote.used + amount)


def require_room_with_lender(book: Book, quote: FundingQuote, principal: Cents) -> None:
    for limit in lenders.limits_on(book, quote):
        if principal > (room := lenders.room(book, limit)):
            left = book.bank.money(max(0, room))
            raise Blocked("lender_limit", "quote", f"{limit.id} leaves {left} for the {limit.group} group.")
