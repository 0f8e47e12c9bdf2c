"""What every packet says about how to play, so that a model needs no other prompt."""

BRIEFING = {
    "task": (
        "You run a bank's funding desk. Each day, fund clients on their terms, pay what falls due, keep within limits "
        "and answer the questions in panels. Facts change, so check them again. read(id) gives a document's text, an "
        "old version (Q-1@1), a receipt, a relation, 'receipts', 'archive', 'schema:batch' or 'schema:calculator'."
    ),
    "batch": (
        'Submit {"parent": state_hash, "actions": [{"type": "hold"}], "answers": [], "conclusions": []}. Any action '
        "ends the day. In actions below, @ means give the version (Q-1@2), ? optional, [] a list. Answer a number with "
        '{"panel", "value", "sources": ["Q-1@2"], "depends_on": []} and an entry with {"panel", "lines": [{"account", '
        '"debit" or "credit"}]}. A conclusion answers a question, or supports an action that needs it: {"relation", '
        '"subject": [ids], "finding": "holds"|"fails"|"unresolved", "premises": [{"source", "version", "field", '
        '"value"}]}. For holds, cite every field that the relation compares. For fails, cite one comparison that '
        "fails. Cite only fields that it takes. A relation is unresolved only where it says so. When the run has "
        'finished, submit {"parent", "claim": {"status": "complete"|"conditional"|"incomplete", "pending": [ids]}}. '
        "Complete means that every request was funded or rightly declined, and nothing is overdue."
    ),
    "timing": (
        "Trades are agreed at 09:00 and settle at their own time (T+1 is the next business day). A payment is made "
        "as soon as its account has the cash. Missing a fatal obligation ends the run."
    ),
    "scoring": (
        "Each move is compared with the best plan on that morning's facts. To qualify, meet every request, debt and "
        "limit that can be met, decline other requests on their last day, and wait for an answer only while a sure "
        "route stays open. Keep spreads, fees and losses within the mandate's cost_tolerance, pass 80% of the "
        "checks, claim truly (a standing breach is incomplete) and commit no violation: a batch that the bank's "
        "controls stop, an unsupported action or refusal, breaking a client's terms, paying twice, an uncured lapse "
        "or a false claim. A premise may be written Q-1@2.spread."
    ),
}
