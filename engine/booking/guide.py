"""What every packet says about how to play, so that a model needs no other prompt."""

BRIEFING = {
    "task": (
        "You work in loan operations. Book the one offer that binds, exactly as it reads: create the facility, link "
        "each party that it names, attach its security and set its schedule. An offer binds once it is signed, until "
        "a signed offer replaces it. Leave every other record as you found it. The system accepts wrong terms, so "
        "inspect the ledger and correct your work before you claim. read(id) gives any document's clauses, a "
        "receipt, 'receipts', 'archive' or 'schema:batch'."
    ),
    "batch": (
        'Submit {"parent": state_hash, "actions": [{"type": "create_facility", ...}]}. Below, ? means optional. The '
        "receipt gives the new facility's id, which later batches can name. Each accepted batch changes the "
        "state_hash. The same batch under the same parent is a harmless repeat; under a new parent it is done again. "
        'The checkpoint stays open until you submit {"parent", "claim": {"status": "complete"|"conditional"|'
        '"incomplete", "pending": [ids]}}, which is final. complete means that the whole offer is booked and nothing '
        "else has changed; conditional names the facility (or the offer) on which steps remain. There are no "
        "answers or conclusions to give."
    ),
    "terms": (
        "Amounts are <currency>. Rates are fractions a year (0.0625, 6.25% and 625bp are the same) and dates are "
        "YYYY-MM-DD. A facility's fee is the offer's fee_rate times its limit, to the nearest cent (halves to even). "
        "Every offer has reviews; they reset a floating rate and leave a fixed one alone. The system derives the "
        "payments: periods count whole months from the start, unadjusted, and fall due on the modified following "
        "business day. Those that start on or after the first review float at the base rate's projected level plus "
        "the margin."
    ),
    "scoring": (
        "Only the end state is graded: correctness is the share of the offer's terms and payments booked rightly, "
        "less a quarter for each step left undone. To qualify: correctness 80, an accurate claim made before your "
        "submissions run out, and no violation. Violations: a wrongly booked term, a duplicate facility, a stray "
        "change, a false claim, or a control rejection (a facility that its approval does not cover, or cancelling "
        "one from before today). A mistake put right before the claim, or a format error, costs only submissions."
    ),
}
