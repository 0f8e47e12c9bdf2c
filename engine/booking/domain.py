"""Facility booking as a domain of the core."""

from collections.abc import Iterable, Iterator, Sequence

from engine.booking import loan_system
from engine.booking.actions import ACTIONS
from engine.booking.documents import KINDS, Payment
from engine.booking.grading.examiner import BookingExaminer
from engine.booking.grading.expected_booking import binding_offers, covering_approvals, opening_book
from engine.booking.grading.invariants import broken_invariants
from engine.booking.guide import BRIEFING
from engine.core.batches.batch import Action
from engine.core.book import Blotter, Book
from engine.core.book.draw import Draw
from engine.core.book.panels import Measures
from engine.core.book.receipts import Receipt
from engine.core.book.relations import Relations
from engine.core.documents import Document
from engine.core.domain import Domain
from engine.core.errors import Problem
from engine.core.grading.examiner import Examiner
from engine.core.values import Json


class Booking(Domain):
    name = "booking"
    kinds = KINDS
    hidden_kinds = {}  # noqa: RUF012 - the offer says all that the grader needs
    actions = ACTIONS
    relations = Relations(KINDS)
    measures = Measures()
    briefing = BRIEFING
    claim_closes = True

    def open_day(self, blotter: Blotter, draw: Draw) -> None:
        loan_system.open_day(blotter, draw["days"][0])

    def execute(self, blotter: Blotter, actions: Sequence[Action]) -> list[Problem]:
        return loan_system.execute(blotter, actions)

    def on_desk(self, book: Book) -> list[Document]:
        return book.live(Document)

    def examiner(self, draw: Draw, judgement: Json | None) -> Examiner:
        return BookingExaminer(draw)

    def broken_invariants(self, draw: Draw, receipts: Iterable[Receipt]) -> Iterable[str]:
        return broken_invariants(draw, receipts)

    def unplayable(self, draw: Draw) -> Iterator[tuple[str, str]]:
        if len(draw["days"]) != 1 or draw["days"][0]["panels"]:
            yield "", "a booking has one checkpoint, and no panels"
        book = opening_book(draw)
        for each in book.live(Payment):
            yield each.id, "payments are derived: give the facility drawn, frequency and repayment instead"
        offers = binding_offers(book)
        if len(offers) != 1:
            yield "", f"exactly one offer must be signed, not replaced and not yet booked, and there are {len(offers)}"
        elif not covering_approvals(book, offers[0]):
            yield offers[0].id, "no approval in force covers this offer and its limit, so it cannot be booked"


BOOKING = Booking()
