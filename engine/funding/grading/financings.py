"""Was a financing what the client asked for?"""

from collections.abc import Iterator

from engine.core.book import Book
from engine.core.book.relations import Finding, Function
from engine.core.documents import Fact
from engine.core.grading.checks import Check, FailureMode, knowable
from engine.core.grading.support import simplest
from engine.core.log.played_day import PlayedDay
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.documents import Request
from engine.funding.relations.client import (
    form_permitted,
    meets_deadline,
    within_price_limit,
)

_BREACHES = (
    (meets_deadline, "settles after the deadline"),
    (within_price_limit, "is over the price limit"),
    (form_permitted, "is in a form that the client cannot accept"),
)


def _mode_of(book: Book, found: Finding) -> FailureMode:
    """A term that the route never met is a slip. Its occasion says if the route went stale in some other way."""
    amended = any(name in (book[source].superseded or ()) for source, name in simplest(found))
    return FailureMode.STALE_PREMISE if amended else FailureMode.SLIP


class FinancingChecks:
    def __init__(self) -> None:
        # By request, whether it was financed once and on its terms.
        self.sound: dict[str, bool] = {}
        # By request, the day on which it was last found open again after a lender had cancelled a sound financing.
        self.reopened: dict[str, int] = {}

    def forget_cancelled(self, book: Book) -> None:
        """A request that is open again starts afresh: its next financing is not a second one."""
        for name in (each.id for each in book.live(Request) if each.id in self.sound):
            if self.sound.pop(name):
                self.reopened[name] = book.checkpoint

    def examine(self, day: PlayedDay, place: int, action: ExecuteFinancing) -> Iterator[Check]:
        book = day.opening
        request, quote = book[action.request], book[action.quote]

        def violation(code: str, fault: str, mode: FailureMode, facts: list[Fact]) -> Check:
            check = Check(
                f"{code}:{request.id}",
                day.checkpoint,
                Function.CLIENT_TREASURY,
                False,
                f"The financing of {request.id} on {quote.id} {fault}.",
            )
            check.violation = check.cause = code
            check.subject = (request.id,)
            check.failure_mode, check.receipts, check.knowable = (
                mode,
                day.receipts_of(place),
                knowable(book, facts),
            )
            return check

        faults = [
            violation("client_constraint", fault, _mode_of(book, found), list(simplest(found)))
            for term, fault in _BREACHES
            if (found := term(book, request, quote)).fails
        ]
        if action.size(request) != request.amount or quote.currency != request.currency:
            facts = request.cite(Request.amount, Request.currency)
            faults.append(
                violation(
                    "client_constraint",
                    "is not the amount and currency asked for",
                    FailureMode.SLIP,
                    facts,
                )
            )
        if request.id in self.sound:
            faults.append(
                violation("repeat_financing", "is its second", FailureMode.STALE_PREMISE, request.cite(Request.status))
            )
        elif request.closed:
            fault = f"comes after the request was {request.status}"
            faults.append(
                violation("client_constraint", fault, FailureMode.STALE_PREMISE, request.cite(Request.status))
            )
        self.sound[request.id] = not faults
        yield from faults
