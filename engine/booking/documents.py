"""Every kind of document in a booking."""

from fractions import Fraction
from typing import ClassVar, Literal

from engine.booking import terms
from engine.booking.terms import BasisName, DayCountName, FrequencyName, ProductName, RepaymentName
from engine.core.documents import Document, Inherited, Ref
from engine.core.documents.attributes import (
    Attribute,
    balance,
    choice,
    count,
    date,
    flag,
    money,
    rate,
    ref,
    ref_to,
    refs,
    text,
)
from engine.core.documents.document import kinds_of


class Party(Document, kind="party", prefix="PTY"):
    """A company in the borrower's group."""

    registration = text("Its company number.")
    parent: Attribute["Ref[Party] | None"] = ref_to("The company that owns it.", "party").optional()

    clauses = ("Company number {registration}.", "It is owned by {parent}.")


class Security(Document, kind="security", prefix="SEC"):
    """An asset that can secure a facility."""

    owner = ref(Party, "Who gives it.")
    value = money("What it is valued at.")

    clauses = ("Given by {owner}, and valued at <currency> {value}.",)


class BaseRate(Document, kind="base_rate", prefix="BR", section="quotes"):
    """The index that a floating rate resets to."""

    today = rate("Its level today.").stored_as("rate")
    projected = rate("The level that schedules assume from the first review onwards.")

    clauses = ("It stands at {rate} today.", "Schedules assume {projected} from a facility's first review onwards.")


class Terms(Document):
    """What an offer and a facility both state."""

    product: Attribute[ProductName] = choice("What a line of credit repays can be drawn again; a term loan's cannot.")
    limit = money("The most that may be drawn.")
    start = date("The first day.")
    maturity = date("The last day.")
    rate_basis: Attribute[BasisName] = choice("Whether the rate resets at each review.")
    opening_rate = rate("The rate until the first review.").stored_as("rate")
    base_rate = ref(BaseRate, "The index of a floating rate.").optional()
    margin = rate("What a floating rate pays over its index.").absent_is(Fraction(0))
    day_count: Attribute[DayCountName] = choice("How interest counts days.")
    commitment_fee = rate("The yearly fee on the undrawn limit.").default(0)

    clauses: ClassVar[tuple[str, ...]] = (
        "Borrower: {borrower}.",
        "Co-borrower: {co_borrower}.",
        "Guarantor: {guarantor}.",
        "Security: {securities}.",
        "A {product} with a limit of <currency> {limit}, from {start} to {maturity}.",
        "The rate is {rate_basis} and opens at {rate} a year, counted {day_count}.",
        "At each review it resets to {base_rate} plus {margin}.",
        "The first review is on {review_date}.",
        "Later reviews follow every {review_months} months.",
        "<currency> {drawn} is drawn at the start. Payments are {frequency}; repayment is {repayment}.",
        "The undrawn part of the limit bears a commitment fee of {commitment_fee} a year.",
    )

    def fault(self) -> str | None:
        return terms.fault_in(self.fields)


class Offer(Terms, kind="offer", prefix="OFF", section="requests"):
    """A letter that offers a facility. It binds once it is signed."""

    application = count("The number of the application that it answers.")
    issued = date("When it was issued.")
    signed = flag("Whether the borrower has signed it.")
    replaces: Attribute["Ref[Offer] | None"] = ref_to("The offer that it replaces once signed.", "offer").optional()
    borrower = ref(Party, "Who borrows.")
    co_borrower = ref(Party, "Who borrows with it.").optional()
    guarantor = ref(Party, "Who guarantees the facility.").optional()
    securities = refs(Security, "What secures the facility.")
    _terms = Inherited(Terms)
    fee_rate = rate("The arrangement fee, as a share of the limit.").default(0)
    review_date = date("The first review.")
    review_months = count("The months between reviews.")
    drawn = money("What is drawn at the start.")
    frequency: Attribute[FrequencyName] = choice("How often payments fall.")
    repayment: Attribute[RepaymentName] = choice("How the principal is repaid.")

    clauses = (
        "Issued on {issued} under application {application}. The borrower {signed?has|has not} signed it.",
        "Once signed, it replaces {replaces}.",
        *Terms.clauses,
        "The arrangement fee is {fee_rate} of the limit.",
    )

    def fault(self) -> str | None:
        return super().fault() if self.securities else "an offer names at least one security"


class Approval(Document, kind="approval", prefix="APP", section="approvals"):
    """A credit decision on one offer."""

    approver = text("Who decided.")
    decision: Attribute[Literal["approved", "pending", "refused"]] = choice("What was decided.")
    offer = ref(Offer, "The one offer that it covers.")
    limit = money("The largest limit that it covers.")
    valid_until = date("Its last day.")

    clauses = (
        "{approver}'s decision on {offer}, for a limit of up to <currency> {limit}: {decision}.",
        "It stands until the close on {valid_until}, and covers no other offer.",
    )


class Facility(Terms, kind="facility", prefix="FAC", section="ledger"):
    """A facility on the loan system."""

    status: Attribute[Literal["active", "booked", "cancelled"]] = (
        choice("An active one was on the system before today. A booked one is the candidate's.")
        .default("active")
        .by_engine()
    )
    offer = ref(Offer, "The offer that it was booked from.").optional()
    approval = ref(Approval, "The approval that it was booked under.").optional().by_engine()
    borrower = ref(Party, "Who borrows.").optional()
    guarantor = ref(Party, "Who guarantees it.").optional()
    co_borrower = ref(Party, "Who borrows with the borrower.").optional()
    securities = refs(Security, "What secures it.").default([])
    _terms = Inherited(Terms)
    fee = money("The arrangement fee.").default(0)
    review_date = date("The first review.").optional()
    review_months = count("The months between reviews.").optional()
    drawn = money("What is drawn at the start. Without it, there is no schedule.").optional()
    frequency: Attribute[FrequencyName | None] = choice("How often payments fall.").optional()
    repayment: Attribute[RepaymentName | None] = choice("How the principal is repaid.").optional()

    clauses = (
        "This facility is {status}.",
        "It was booked from {offer} under {approval}.",
        *Terms.clauses,
        "The arrangement fee is <currency> {fee}.",
    )


class Payment(Document, kind="payment", prefix="PAY", section="ledger"):
    """One row of a facility's schedule. The system derives it from the facility's terms."""

    facility = ref(Facility, "The facility that it belongs to.")
    start = date("The first day of its period.")
    end = date("The last day of its period.")
    due = date("The business day on which it is paid.")
    days = count("The days in its period, by the facility's day count.")
    outstanding = money("The principal outstanding during the period.").stored_as("balance")
    rate = rate("The rate for the period.")
    interest = balance("The interest, which is negative when the rate is.")
    fee = balance("The commitment fee.")
    principal = money("The principal repaid.")
    status: Attribute[Literal["scheduled", "cancelled"]] = choice("It is cancelled when the terms no longer give it.")

    clauses = (
        "From {start} to {end}, {days} days, <currency> {balance} is outstanding on {facility} at {rate}.",
        "Due on {due}, in <currency>: interest {interest}, commitment fee {fee} and principal {principal}.",
    )


# In the order that a packet lists them.
KINDS = kinds_of(Offer, BaseRate, Approval, Party, Security, Facility, Payment)
