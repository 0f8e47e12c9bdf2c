"""What a scenario keeps from the candidate: how approvers will answer, and which duties earn marks."""

from engine.core.documents import Kind
from engine.core.fields import (
    COUNT,
    DATE,
    MONEY,
    NUMBER,
    RATE,
    choice,
    ref,
    refs,
)

KINDS = (
    Kind(
        "response",
        "",
        "approvals",
        {
            "subject": refs(),
            "decision": choice("approved", "refused").optional("approved"),
            "after_days": COUNT.optional(),
            "not_before": DATE.optional(),
            "amount": MONEY.optional(),
            "max_spread": RATE.optional(),
            "valid_days": COUNT.optional(5),
        },
    ),
    Kind("duty", "", "ledger", {"about": ref(), "weight": NUMBER.optional(1)}),
    Kind("within_limit", "", "ledger", {"about": ref("limit"), "weight": NUMBER.optional(1)}),
    # The day's repos must raise `need` by the obligation's cutoff, for at most `tolerance` over the least cost.
    Kind(
        "allocation",
        "",
        "ledger",
        {"about": ref("obligation"), "need": MONEY, "tolerance": RATE, "weight": NUMBER.optional(1)},
    ),
)
