"""Checks that a log holds nothing impossible. They share no code with the actions, so one bug cannot hide in both."""

from collections.abc import Iterable, Iterator

from engine.booking.documents import KINDS, Facility, Payment
from engine.booking.grading.differences import payment_differences
from engine.booking.grading.expected_booking import opening_book
from engine.core.book import Book
from engine.core.book.draw import Draw, empty_book
from engine.core.book.receipts import Receipt
from engine.core.documents import Effect
from engine.core.documents.effects import documents_touched


def broken_invariants(draw: Draw, receipts: Iterable[Receipt]) -> Iterator[str]:
    book, log = empty_book(draw, KINDS), list(receipts)
    first_action = next((place for place, each in enumerate(log) if each.action is not None), len(log))
    for receipt in log[:first_action]:
        book.apply(receipt)
    yield from _not_as_delivered(book, opening_book(draw))
    for receipt in log[first_action:]:
        faults = [_impossible(effect, receipt, book) for effect in receipt.effects]
        book.apply(receipt)
        changed = (book[name] for name in documents_touched(receipt.effects))
        faults += [_unsound(each, book) for each in changed if isinstance(each, Facility)]
        yield from (f"receipt {receipt.id}: {fault}" for fault in faults if fault)
    if any(effect["op"] == "post" for receipt in log for effect in receipt.effects):
        yield "money moves, and a booking moves none"
    yield from _unscheduled(book)


def _not_as_delivered(book: Book, opening: Book) -> Iterator[str]:
    found, due = (
        {name: (each.kind, each.fields) for name, each in side.documents.items() if each.kind != "payment"}
        for side in (book, opening)
    )
    for name in sorted(found | due):
        if found.get(name) != due.get(name):
            yield f"{name} does not open the day as the scenario delivers it"


def _impossible(effect: Effect, receipt: Receipt, book: Book) -> str | None:
    if effect["op"] == "post":
        return None
    name, fields, before = effect["id"], effect["fields"], book.documents.get(effect["id"])
    kind = before.kind if before else effect.get("kind")
    if receipt.action is None:
        return f"{name} is written with no action behind it"
    if kind == "payment":
        return None  # Checked at the end, against the facility's terms.
    if kind != "facility":
        return f"{name} is a paper on the file, which no action can write"
    if before is None:
        return None if fields["status"] == "booked" else f"{name} is passed off as an older facility"
    if before.closed:
        return f"{name} is changed after it was cancelled"
    if "status" in fields and (before["status"], fields["status"]) != ("booked", "cancelled"):
        return f"{name} cannot go from {before['status']} to {fields['status']}"
    if "offer" in fields or "approval" in fields:
        return f"{name} is moved to another offer or approval"
    return None


def _unsound(facility: Facility, book: Book) -> str | None:
    for field, value in facility.fields.items():
        spec = Facility.schema.fields[field]
        for name in {"ref": [value], "refs": value}.get(spec.type, ()):
            if name not in book or book[name].kind not in spec.options:
                return f"{facility.id} names {name}, which is no {spec.options[0].replace('_', ' ')} on the file"
    if facility.status != "booked":
        return None
    approval = book[facility.approval] if facility.approval else None
    if approval is None:
        return f"{facility.id} is booked under no approval"
    covered = (approval.decision, approval.offer) == ("approved", facility.offer)
    if covered and facility.limit <= approval.limit and book.today <= approval.valid_until:
        return None
    return f"{facility.id} is beyond what {approval.id} approves"


def _unscheduled(book: Book) -> Iterator[str]:
    facilities = {each.id: each for each in book.every(Facility)}
    for name, facility in facilities.items():
        if (facility.drawn or 0) > facility.limit:
            yield f"{name} is drawn beyond its limit"
        if wrong := next(payment_differences(book, name, {} if facility.closed else facility.fields), None):
            yield f"the payments of {name} do not follow from its terms: {wrong.words}"
    for payment in book.live(Payment):
        if payment.facility not in facilities:
            yield f"{payment.id} belongs to no facility"
