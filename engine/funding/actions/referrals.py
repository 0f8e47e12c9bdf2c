"""Asking for approval, enquiring, and saying no."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from engine.core.batches.batch import Name, Need
from engine.core.batches.models import Amount, IdOf, Ids, Names
from engine.core.book import Book
from engine.core.documents import Effect
from engine.core.values import Cents, cents, nearest, shown
from engine.funding.actions.action import CashLeg, DeskAction
from engine.funding.actions.wording import listed, named
from engine.funding.authority import Proposal
from engine.funding.day import approvers
from engine.funding.day.execution import Blocked, Execution
from engine.funding.documents import Approval, MandateRule, Obligation, Quote, Request
from engine.funding.finance import ledger, obligations
from engine.funding.relations import RELATIONS


class Escalate(DeskAction):
    """Ask a rule's approver about a quote, with its request if it is a financing."""

    type: Literal["escalate"] = "escalate"
    rule: Annotated[IdOf[MandateRule], Names.of(MandateRule)]
    quote: Annotated[IdOf[Quote], Names.of(Quote)]
    request: Annotated[IdOf[Request] | None, Names.of(Request)] = None
    amount: Amount | None = None

    comes_with: ClassVar[dict[str, str]] = {"approval_required": "quote request"}

    def proposal(self, book: Book) -> Proposal:
        whole = Proposal.of(book, book[self.quote], book[self.request] if self.request else None)
        return whole._replace(amount=cents(self.amount)) if self.amount else whole

    def misfit(self, book: Book) -> str | None:
        rule, action = book[self.rule], self.proposal(book).action
        if rule.action != action:
            return f"{rule.id} is about {rule.action}, and this quote is taken with {action}"
        if (action == "execute_financing") != bool(self.request):
            return "name the request for a financing, and for nothing else"
        return None

    def words(self, book: Book) -> str:
        return f"ask {book[self.rule].approver} to approve {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        return 0

    def cash(self, book: Book) -> Iterable[CashLeg]:
        return ()

    def agree(self, execution: Execution) -> None:
        rule = execution.book[self.rule]
        if rule.approver is None:
            raise Blocked("no_authority", "rule", f"Nobody can approve an exception to {rule.id}.")
        approvers.ask(execution.blotter, rule, self.proposal(execution.book))


class Enquire(DeskAction):
    """Ask whether an indicative quote will be made firm, or an approval's condition confirmed."""

    type: Literal["enquire"] = "enquire"
    quote: Annotated[IdOf[Quote] | None, Names.of(Quote)] = None
    approval: Annotated[IdOf[Approval] | None, Names.of(Approval)] = None

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if (self.quote is None) == (self.approval is None):
            raise ValueError("give either a quote or an approval")
        return self

    def subject(self, book: Book) -> Quote | Approval:
        found = book[self.quote or self.approval or ""]
        assert isinstance(found, Quote | Approval)
        return found

    def words(self, book: Book) -> str:
        return f"enquire about {named(book, self.subject(book).id)}"

    def cost(self, book: Book) -> Cents:
        return 0

    def cash(self, book: Book) -> Iterable[CashLeg]:
        return ()

    def agree(self, execution: Execution) -> None:
        approvers.enquire(execution.blotter, self.subject(execution.book))


class Decline(DeskAction):
    """Refuse a route, quote or invoice `because` of a relation, concluded on that subject. A request
    alone is refused whole: on each of its quotes, show that a client term, quote_executable,
    within_lender_limit, capital_sufficient or approval_in_time fails; one is `because`."""

    type: Literal["decline"] = "decline"
    subject: Annotated[Ids, Names(), Field(min_length=1)]
    because: Name

    def whole_request(self, book: Book) -> Request | None:
        only = book[self.subject[0]]
        return only if len(self.subject) == 1 and isinstance(only, Request) else None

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

    def words(self, book: Book) -> str:
        return f"decline {listed(named(book, each) for each in self.subject)}"

    def cost(self, book: Book) -> Cents:
        return 0

    def cash(self, book: Book) -> Iterable[CashLeg]:
        return ()

    def agree(self, execution: Execution) -> None:
        book = execution.book
        first, effects = book[self.subject[0]], list[Effect]()
        if len(self.subject) == 1 and isinstance(first, Request | Obligation):
            if first.closed or first.id in execution.being_paid:
                raise Blocked("already_closed", "subject", f"{first.id} is no longer open.")
            if isinstance(first, Request):
                effects = [first.change(Request.status.to("declined"))]
            elif obligations.is_repeat(book, first):  # Refusing a real debt does not cancel it.
                effects = _cancelled(first)
        names = [book[each].id for each in self.subject]
        execution.blotter.write("declined", f"Declined {' with '.join(names)}, citing {self.because}.", effects, names)


def _cancelled(bill: Obligation) -> list[Effect]:
    interest = bill.interest
    reversal = ledger.entry(
        (ledger.owed_in(bill), bill.amount - interest),
        (
            ledger.FEES if bill.type == "invoice" else ledger.OTHER_LIABILITIES,
            interest - bill.amount,
        ),
        (ledger.ACCRUED_INTEREST, interest),
        (ledger.CARRY_EXPENSE, -interest),
    )
    return [reversal, bill.change(Obligation.status.to("cancelled"))]
