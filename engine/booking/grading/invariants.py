"""What must be true of any honest log. Written apart from the actions, and sharing none of their code."""

from collections.abc import Iterable, Iterator

from engine.booking.grading.differences import payment_differences
from engine.booking.grading.implied import opening_book
from engine.core.book import Book
from engine.core.documents import Document
from engine.core.draw import Draw, empty_book
from engine.core.receipts import Effect, Receipt

ON_THE_SYSTEM = ("facility", "payment")


def broken_invariants(draw: Draw, receipts: Iterable[Receipt]) -> Iterator[str]:
    opening, book = opening_book(draw), empty_book(draw)
    for receipt in receipts:
        faults = [_impossible(effect, receipt, book, opening) for effect in receipt["effects"]]
        book.apply(receipt)
        changed = (book[effect["id"]] for effect in receipt["effects"] if "id" in effect)
        faults += [_unapproved(each, book) for each in changed if each.kind == "facility" and each.id not in opening]
        yield from (f"receipt {receipt['id']}: {fault}" for fault in faults if fault)
    for paper in opening.documents.values():
        if paper.id not in book or (paper.kind not in ON_THE_SYSTEM and book[paper.id].fields != paper.fields):
            yield f"{paper.id} does not read as the scenario delivered it"
    for facility in book.every("facility"):
        if wrong := next(payment_differences(book, facility.id, {} if facility.closed else facility.fields), None):
            yield f"the payments of {facility.id} do not follow from its terms: {wrong.words}"
    for payment in book.live("payment"):
        if payment["facility"] not in book:
            yield f"{payment.id} belongs to no facility"


def _impossible(effect: Effect, receipt: Receipt, book: Book, opening: Book) -> str | None:
    if effect["op"] == "post":
        return "money moves, and a booking moves none"
    name, before = effect["id"], book.documents.get(effect["id"])
    kind = before.kind if before else effect["kind"]
    if kind == "payment":
        return None  # Checked at the end, against the facility's terms.
    if receipt["action"] is None:
        as_drawn = name in opening and effect["op"] != "set" and opening[name].kind == kind
        return None if as_drawn else f"{name} is written with no action behind it"
    if kind != "facility":
        return f"{name} is a paper on the file, which no action can write"
    if before is None:
        return None if effect["fields"]["status"] == "booked" else f"{name} is passed off as an older facility"
    if before.closed:
        return f"{name} is changed after it was cancelled"
    if "status" in effect["fields"] and (before["status"], effect["fields"]["status"]) != ("booked", "cancelled"):
        return f"{name} cannot go from {before['status']} to {effect['fields']['status']}"
    return None


def _unapproved(facility: Document, book: Book) -> str | None:
    approval = book[facility["approval"]]
    covered = (approval["decision"], approval["offer"]) == ("approved", facility["offer"])
    if covered and facility.money("limit") <= approval.money("limit") and book.today <= approval["valid_until"]:
        return None
    return f"{facility.id} is beyond what {approval.id} approves"
