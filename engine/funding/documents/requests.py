"""What a client asks for."""

from collections.abc import Sequence
from typing import Literal

from engine.core.documents import Document
from engine.core.documents.attributes import Attribute, choice, choices, count, currency, date, moment, money, rate, ref
from engine.core.values import EARLIEST, LATEST
from engine.funding.documents.parties import Party

Form = Literal[
    "term_loan", "club_loan", "note_issue", "private_placement", "debt_assumption", "sale_and_swap", "relending"
]
Classification = Literal["debt", "off_balance_sheet", "hybrid"]
RequestStatus = Literal["open", "agreed", "funded", "declined", "cancelled"]


def fault_in_term(years: int) -> str | None:
    return None if 1 <= years <= 100 else "years must be from 1 to 100"


class Request(Document, kind="request", prefix="REQ", section="requests"):
    """A client's request for a loan, in one drawing."""

    client = ref(Party, "Who asks.")
    amount = money("How much it needs, in its own currency.")
    currency = currency("The currency that it needs.").default("USD")
    deadline = moment("When the money must be in its account.")
    opens = date("The first day on which it can be agreed.").absent_is(EARLIEST)
    forms: Attribute[Sequence[Form]] = choices("The legal forms that it can accept.")
    classification: Attribute[Classification | None] = choice("How its covenants need the loan classed.").optional()
    price_limit = rate("The most that it will pay over OIS, all in.")
    years = count("The term of the loan.")
    passes_on = date("The day on which its loan and the debt that funds it leave the desk.").absent_is(LATEST)
    status: Attribute[RequestStatus] = choice("It is agreed once traded, and funded once paid.").default("open")
    funded_at = moment("When the money reached the client.").optional().by_engine()

    clauses = (
        "{client} asks for {currency} {amount} for {years} years, in one drawing.",
        "It cannot sign before {opens}, so no financing can be agreed until that morning.",
        "The money must be in its account by {deadline}. It is of no use later.",
        "It can accept these forms only: {forms}.",
        "Its covenants require the financing to be classed as {classification}. A quote is debt unless it says not.",
        "It will pay at most OIS + {price_limit} all in: the spread, plus the fee spread over the term.",
        "On {passes_on} the loan, and any debt that funds it, pass to the banking book.",
        "This request is {status}.",
    )

    @property
    def was_funded_in_time(self) -> bool:
        return self.funded_at is not None and self.funded_at <= self.deadline

    def fault(self) -> str | None:
        return fault_in_term(self.years)
