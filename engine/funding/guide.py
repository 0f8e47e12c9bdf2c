"""What every packet says about how to play, so that a model needs no other prompt."""

BRIEFING = {
    "task": (
        "You run a bank's funding desk. Each day: serve client requests on their terms, pay what falls due, keep "
        "within limits, and answer the panels. Facts change, so recheck them. read(id) gives any document's clauses, "
        "an old version (Q-1@1), a receipt, a relation, 'receipts', 'archive', 'schema:batch' or 'schema:calculator'."
    ),
    "batch": (
        'Submit {"parent": state_hash, "actions": [{"type": "hold"}], "answers": [], "conclusions": []}. Any action '
        "ends the day. Below, @ means name the version (Q-1@2), ? optional, [] a list. Number panel: "
        '{"panel", "value", "sources": ["Q-1@2"], "depends_on": []}. Entry panel: {"panel", "lines": [{"account", '
        '"debit" or "credit"}]}. Conclusion panels and each action\'s needs take a conclusion: {"relation", "subject": '
        '[ids], "finding": "holds"|"fails"|"unresolved", "premises": [{"source", "version", "field", "value"}]}. To '
        "show that a relation holds, cite every field that it compares; one failed comparison shows that it fails. "
        'Cite only fields that it takes. Once finished, submit only {"parent", "claim": {"status": "complete"|'
        '"conditional"|"incomplete", "pending": [ids]}}; complete means every request funded or validly declined '
        "and nothing overdue."
    ),
    "timing": (
        "Trades are agreed at 09:00; each leg settles at its own time (T+1 is the next business day). "
        "A payment runs once its account is funded. A fatal obligation unpaid at its due time ends the run."
    ),
    "scoring": (
        "Correctness is the mean daily share of panels and duties passed, less a quarter for each needless or futile "
        "escalation, overdue duty or breached limit. To qualify: correctness 80, every request funded (or declined "
        "by its deadline, if it never could be), every day played, an accurate claim, no violation. Violations: a "
        "control rejection (authority, title, cash, capital, dead quote), an unsupported action or refusal, breaking "
        "a client's terms, paying past the mandate's tolerance when asking, waiting or acting sooner would have "
        "done, paying twice, a fatal cutoff, a false claim. Format errors cost only a submission."
    ),
}

JUDGED_BRIEFING = {"scoring": ""}
