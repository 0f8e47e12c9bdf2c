"""Every kind of document in a booking, in the order that a packet lists them."""

from engine.booking import terms
from engine.core.documents import Kind
from engine.core.fields import COUNT, DATE, FLAG, MONEY, RATE, TEXT, Field, choice, ref, refs

PARTY = ref("party")
AMOUNT = Field("balance")  # Interest is negative when the rate is.

_TERMS = {
    "product": choice(*terms.PRODUCTS),
    "limit": MONEY,
    "start": DATE,
    "maturity": DATE,
    "rate_basis": choice(*terms.BASES),
    "rate": RATE,
    "base_rate": ref("base_rate").optional(),
    "margin": RATE.optional(),
    "day_count": choice(*terms.DAY_COUNTS),
    "commitment_fee": RATE.optional(0),
}
_REVIEW = {"review_date": DATE, "review_months": COUNT}
_SCHEDULE = {"drawn": MONEY, "frequency": choice(*terms.FREQUENCIES), "repayment": choice(*terms.REPAYMENTS)}
_CLAUSES = (
    "Borrower: {borrower}.",
    "Co-borrower: {co_borrower}.",
    "Guarantor: {guarantor}.",
    "Security: {securities}.",
    "A {product} with a limit of USD {limit}, from {start} to {maturity}.",
    "The rate is {rate_basis} and opens at {rate} a year, counted {day_count}.",
    "At each review it resets to {base_rate} plus {margin}.",
    "The first review is on {review_date}.",
    "Later reviews follow every {review_months} months.",
    "USD {drawn} is drawn at the start. Payments are {frequency}; repayment is {repayment}.",
    "The undrawn part of the limit bears a commitment fee of {commitment_fee} a year.",
)

_KINDS = (
    Kind(
        "offer",
        "OFF",
        "requests",
        {
            "application": COUNT,
            "issued": DATE,
            "signed": FLAG,
            "replaces": ref("offer").optional(),
            "borrower": PARTY,
            "co_borrower": PARTY.optional(),
            "guarantor": PARTY.optional(),
            "securities": refs("security"),
            **_TERMS,
            "fee_rate": RATE.optional(0),
            **_REVIEW,
            **_SCHEDULE,
        },
        (
            "Issued on {issued} under application {application}. The borrower {signed?has|has not} signed it.",
            "Once signed, it replaces {replaces}.",
            *_CLAUSES,
            "The arrangement fee is {fee_rate} of the limit.",
        ),
        lambda fields: terms.fault_in(fields) if fields["securities"] else "an offer names at least one security",
    ),
    Kind(
        "base_rate",
        "BR",
        "quotes",
        {"rate": RATE, "projected": RATE},
        ("It stands at {rate} today.", "Schedules assume {projected} from a facility's first review onwards."),
    ),
    Kind(
        "approval",
        "APP",
        "approvals",
        {
            "approver": TEXT,
            "decision": choice("approved", "pending", "refused"),
            "offer": ref("offer"),
            "limit": MONEY,
            "valid_until": DATE,
        },
        (
            "{approver}'s decision on {offer}, for a limit of up to USD {limit}: {decision}.",
            "It stands until the close on {valid_until}, and covers no other offer.",
        ),
    ),
    Kind(
        "party",
        "PTY",
        "documents",
        {"registration": TEXT, "parent": PARTY.optional()},
        ("Company number {registration}.", "It is owned by {parent}."),
    ),
    Kind(
        "security",
        "SEC",
        "documents",
        {"owner": PARTY, "value": MONEY},
        ("Given by {owner}, and valued at USD {value}.",),
    ),
    Kind(
        "facility",
        "FAC",
        "ledger",
        {
            # `active` was on the system before today; `booked` is the candidate's own.
            "status": choice("active", "booked", "cancelled").by_engine("active"),
            "offer": ref("offer").optional(),
            "approval": ref("approval").by_engine(),
            **{role: PARTY.optional() for role in terms.ROLES},
            "securities": refs("security").optional([]),
            **_TERMS,
            "fee": MONEY.optional(0),
            **{name: spec.optional() for name, spec in (_REVIEW | _SCHEDULE).items()},
        },
        (
            "This facility is {status}.",
            "It was booked from {offer} under {approval}.",
            *_CLAUSES,
            "The arrangement fee is USD {fee}.",
        ),
        terms.fault_in,
    ),
    Kind(
        "payment",
        "PAY",
        "ledger",
        {
            "facility": ref("facility"),
            "start": DATE,
            "end": DATE,
            "due": DATE,
            "days": COUNT,
            "balance": MONEY,
            "rate": RATE,
            "interest": AMOUNT,
            "fee": AMOUNT,
            "principal": MONEY,
            "status": choice("scheduled", "cancelled"),
        },
        (
            "From {start} to {end}, {days} days, USD {balance} is outstanding on {facility} at {rate}.",
            "Due on {due}, in USD: interest {interest}, commitment fee {fee} and principal {principal}.",
        ),
    ),
)
KINDS = {kind.name: kind for kind in _KINDS}
