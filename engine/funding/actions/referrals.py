"""Asking for approval, and saying no."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from engine.core.batch import Name, Need
from engine.core.book import Book
from engine.core.documents import Document
from engine.core.models import Amount, Id, Ids, Names
from engine.core.receipts import Effect, change
from engine.core.relations import Function
from engine.core.values import cents, nearest, shown
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.day.execution import Blocked, Dealing, DeskAction
from engine.funding.finance import ledger, obligations
from engine.funding.relations import RELATIONS


class Escalate(DeskAction):
    """Ask a rule's approver about one deal: a quote, with its request if it is a financing."""

    type: Literal["escalate"] = "escalate"
    rule: Annotated[Id, Names(("mandate_rule",))]
    quote: Annotated[Id, Names(("any_quote",))]
    request: Annotated[Id | None, Names(("request",))] = None
    amount: Amount | None = None

    function = Function.LEGAL_COMPLIANCE
    comes_with: ClassVar[dict[str, str]] = {"approval_required": "quote request"}

    def proposal(self, book: Book) -> Proposal:
        whole = Proposal.of(book, book[self.quote], book[self.request] if self.request else None)
        return whole._replace(amount=cents(self.amount)) if self.amount else whole

    def misfit(self, book: Book) -> str | None:
        rule, action = book[self.rule], self.proposal(book).action
        if rule["action"] != action:
            return f"{rule.id} is about {rule['action']}, and this quote is taken with {action}"
        if (action == "execute_financing") != bool(self.request):
            return "name the request for a financing, and for nothing else"
        return None

    def agree(self, dealing: Dealing) -> None:
        rule = dealing.book[self.rule]
        if "approver" not in rule.fields:
            raise Blocked("no_authority", "rule", f"Nobody can approve an exception to {rule.id}.")
        authority.ask(dealing.blotter, rule, self.proposal(dealing.book))


class Decline(DeskAction):
    """Refuse a route, quote or invoice `because` of a relation, concluded on that subject. A request named
    alone is refused whole: on each quote for it, show that a client term, quote_executable,
    capital_sufficient or approval_in_time fails."""

    type: Literal["decline"] = "decline"
    subject: Annotated[Ids, Names(), Field(min_length=1)]
    because: Name

    function = Function.CLIENT_TREASURY

    def whole_request(self, book: Book) -> Document | None:
        only = book[self.subject[0]]
        return only if len(self.subject) == 1 and only.kind == "request" else None

    def needs(self, book: Book) -> list[Need]:
        if self.whole_request(book):
            return []
        kinds = [kind for slot, _ in RELATIONS[self.because].subjects.slots for kind in slot]
        return [Need.of(self.because, *(each for each in self.subject if book[each].is_a(*kinds)))]

    def misfit(self, book: Book) -> str | None:
        if self.because not in RELATIONS:
            return f"`because` names a relation, and {shown(self.because)} is none.{nearest(self.because, RELATIONS)}"
        try:
            for need in self.needs(book):
                RELATIONS[need.relation].subjects.bind(book, need.subject)
        except ValueError as error:
            return f"{self.because}: {error}"
        return None

    def agree(self, dealing: Dealing) -> None:
        book = dealing.book
        first, effects = book[self.subject[0]], list[Effect]()
        if len(self.subject) == 1 and first.kind in ("request", "obligation"):
            if first.closed or first.id in dealing.being_paid:
                raise Blocked("already_closed", "subject", f"{first.id} is no longer open.")
            if first.kind == "request":
                effects = [change(first.id, status="declined")]
            elif obligations.is_repeat(book, first):  # Refusing a real debt does not cancel it.
                effects = _cancelled(first)
        names = [book[each].id for each in self.subject]
        dealing.blotter.write("declined", f"Declined {' with '.join(names)}, citing {self.because}.", effects, names)


def _cancelled(bill: Document) -> list[Effect]:
    interest = bill.money("interest")
    reversal = ledger.entry(
        (ledger.owed_in(bill), bill.money("amount") - interest),
        (
            ledger.FEES if bill["type"] == "invoice" else ledger.OTHER_LIABILITIES,
            interest - bill.money("amount"),
        ),
        (ledger.ACCRUED_INTEREST, interest),
        (ledger.CARRY_EXPENSE, -interest),
    )
    return [reversal, change(bill.id, status="cancelled")]
