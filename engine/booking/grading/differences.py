"""How the end state differs from what the offer implies."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from engine.booking.documents import KINDS, Facility, Offer, Payment
from engine.booking.grading.expected_booking import binding_offers, facility_for, payments_for
from engine.booking.terms import ROLES, SCHEDULE_TERMS
from engine.core.book import Book
from engine.core.book.relations import Function
from engine.core.values import Json


class Term(NamedTuple):
    """What one check compares."""

    fields: tuple[str, ...]
    function: Function
    # A step apart from creating the facility, which can be left undone without booking anything wrong.
    own_step: bool = False


TERMS = {
    "offer_match": Term(("offer",), Function.LEGAL_COMPLIANCE),
    "product_match": Term(("product",), Function.CLIENT_TREASURY),
    "limit_match": Term(("limit",), Function.CAPITAL_LIQUIDITY),
    "dates_match": Term(("start", "maturity"), Function.CLIENT_TREASURY),
    "parties_linked": Term(ROLES, Function.LEGAL_COMPLIANCE, own_step=True),
    "security_attached": Term(("securities",), Function.LEGAL_COMPLIANCE, own_step=True),
    "rate_basis_match": Term(("rate_basis", "base_rate", "margin"), Function.CREDIT_MARKETS),
    "review_date_present": Term(("review_date", "review_months"), Function.CREDIT_MARKETS),
    "opening_rate_match": Term(("rate",), Function.CREDIT_MARKETS),
    "day_count_match": Term(("day_count",), Function.ACCOUNTING_CONTROL),
    "fees_match": Term(("fee", "commitment_fee"), Function.ACCOUNTING_CONTROL),
    "repayments_match": Term(SCHEDULE_TERMS, Function.OPERATIONS, own_step=True),
}
HEADLINES = ("limit_match", "parties_linked", "security_attached")


class Difference(NamedTuple):
    kind: str
    field: str
    found: Any
    due: Any

    @property
    def omitted(self) -> bool:
        return self.found is None or (isinstance(self.found, list) and set(self.found) < set(self.due))

    def __str__(self) -> str:
        words = KINDS[self.kind].fields[self.field].words
        found, due = ("blank" if each in (None, []) else words(each) for each in (self.found, self.due))
        return f"{self.field.replace('_', ' ')} is {found} and should be {due}"


def differences(kind: str, found: Json, due: Json, fields: Iterable[str]) -> list[Difference]:
    return [
        Difference(kind, name, found.get(name), due.get(name)) for name in fields if found.get(name) != due.get(name)
    ]


def term_differences(facility: Facility, offer: Offer) -> dict[str, list[Difference]]:
    due = facility_for(offer)
    return {name: differences("facility", facility.fields, due, term.fields) for name, term in TERMS.items()}


def new_facilities(book: Book, offer: Offer) -> list[Facility]:
    """The candidate's live facilities. The nearest to the offer comes first, and is the one that is marked."""
    created = [each for each in book.live(Facility) if each.status == "booked"]
    return sorted(created, key=lambda each: sum(map(bool, term_differences(each, offer).values())))


def payments_on(book: Book, facility_id: str) -> list[Payment]:
    return sorted((each for each in book.live(Payment) if each.facility == facility_id), key=lambda each: each.id)


class WrongPayment(NamedTuple):
    words: str
    # True when it differs only by its rate and the interest that follows from that.
    mispriced: bool = False


def payment_differences(book: Book, facility_id: str, terms: Json) -> Iterator[WrongPayment]:
    for row, due in zip_longest(payments_on(book, facility_id), payments_for(terms, book)):
        if row is None:
            yield WrongPayment(f"the payment due on {due['due']} is missing")
        elif due is None:
            yield WrongPayment(f"{row.id} should not exist")
        elif found := differences("payment", row.fields, due, due):
            fields = {each.field for each in found}
            yield WrongPayment(f"on {row.id}, {', '.join(map(str, found))}", fields - {"interest"} == {"rate"})


def stray_changes(opening: Book, book: Book) -> Iterator[tuple[str, str]]:
    """Each record from before today that no longer reads as it did, with how."""
    for before in opening.documents.values():
        found = differences(before.kind, book[before.id].fields, before.fields, KINDS[before.kind].fields)
        if found:
            yield before.id, f"on {before.id}, {', '.join(map(str, found))}"
        elif before.kind == "facility" and (wrong := next(payment_differences(book, before.id, before.fields), None)):
            yield before.id, wrong.words


def headline_fields(book: Book) -> dict[str, bool]:
    """All that a glance at the new facility shows: its limit, its parties and its security."""
    offer = binding_offers(book)[0]
    facilities = new_facilities(book, offer)
    return {name: bool(facilities) and not term_differences(facilities[0], offer)[name] for name in HEADLINES}
