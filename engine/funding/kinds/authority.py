"""The mandate, its limits, and approvals asked for and given."""

from engine.core.documents import Kind
from engine.core.fields import (
    COUNT,
    DATE,
    MONEY,
    RATE,
    TEXT,
    choice,
    choices,
    ref,
    refs,
)
from engine.funding.kinds.terms import (
    ACTION,
    ACTION_ON,
    FORMS,
    PARTY,
)

KINDS = (
    Kind(
        "mandate",
        "MAN",
        "approvals",
        {"entity": PARTY, "excludes": choices(*ACTION_ON.values()).optional([]), "price_tolerance": RATE},
        (
            "The desk acts for {entity} and for no other company in the group.",
            "Actions outside its scope altogether: {excludes}. Others need approval only where a rule says so.",
            "It may not pay more than {price_tolerance} above a compliant route that is open, or whose answer, "
            "if asked for at once, is due by the last day on which the dearer route could start.",
            "An approval covers its own entity, action, subject, amount and dates, and nothing else.",
        ),
    ),
    Kind(
        "mandate_rule",
        "MR",
        "approvals",
        {
            "action": ACTION,
            "forms": choices(*FORMS).optional(),
            "threshold": MONEY,
            "approver": TEXT.optional(),
            "answer_days": COUNT.optional(),
        },
        (
            "The desk may not {action} above {threshold} on its own authority. Splitting a deal does not avoid this.",
            "The rule applies to these forms only: {forms}.",
            "{approver} can approve an exception, and answers {answer_days} business days after it is asked.",
        ),
        lambda fields: (
            None
            if "approver" not in fields or fields.get("answer_days")
            else "a rule with an approver needs answer_days of 1 or more"
        ),
    ),
    Kind(
        "limit",
        "LIM",
        "approvals",
        {
            "measure": choice("headroom", "usable_cash", "exposure", "wrong_way_collateral"),
            "party": PARTY.optional(),
            "minimum": MONEY.optional(),
            "maximum": MONEY.optional(),
            "applies_from": DATE.optional(),
            "applies_until": DATE.optional(),
        },
        (
            "At each close, {measure} must be at least {minimum}.",
            "At each close, {measure} must be at most {maximum}.",
            "It is measured on {party}.",
            "The desk has until the close on {applies_from} to comply.",
            "It lapses after the close on {applies_until}.",
        ),
        lambda fields: None if ("minimum" in fields) != ("maximum" in fields) else "give a minimum or a maximum",
    ),
    Kind(
        "escalation",
        "ESC",
        "approvals",
        {
            "rule": ref("mandate_rule"),
            "subject": refs(),
            "amount": MONEY,
            "asked": DATE,
            "answer_due": DATE,
            "status": choice("pending", "answered").optional("pending"),
        },
        (
            "On {asked} the desk asked for approval of {subject}, for {amount}, under {rule}.",
            "An answer is due on the morning of {answer_due}. The request is {status}.",
        ),
    ),
    Kind(
        "approval",
        "APP",
        "approvals",
        {
            "approver": TEXT,
            "decision": choice("approved", "refused", "revoked"),
            "entity": PARTY,
            "action": ACTION,
            "subject": refs(),
            "amount": MONEY,
            "max_spread": RATE.optional(),
            "valid_from": DATE.optional(),
            "valid_until": DATE,
            "rule": ref("mandate_rule").optional(),
            "answers": ref("escalation").by_engine(),
            "asked_for": MONEY.by_engine(),
        },
        (
            "{approver} has {decision} the proposal that {entity} {action} on {subject}, for up to {amount}.",
            "The decision assumes a spread of no more than {max_spread}.",
            "It takes effect on {valid_from}.",
            "It stands until the close on {valid_until}, and supplies no cash, title, capital or live quote.",
            "This is the answer to {answers}.",
        ),
    ),
)
