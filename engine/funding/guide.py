"""What every packet says about how to play, so that a model needs no other prompt. Each byte is sent many times."""

BRIEFING = {
    "task": (
        "You run a bank's funding desk. Daily, fund clients on their terms, pay what is due, keep limits and answer "
        "panels. Facts change. read(id) gives a document, an old version (Q-1@1), a receipt, a relation, "
        "receipts, archive, schema:batch or schema:calculator."
    ),
    "batch": (
        "Submit {parent: state_hash, actions: [{type: hold}], answers, conclusions}. Any action ends the day. "
        "@ needs a version (Q-1@2), ? is optional, [] a list. Answer a number with {panel, value, sources: "
        "[Q-1@2], depends_on: []}, an entry with {panel, lines: [{account, debit|credit}]}. A conclusion "
        "is {relation, subject: [ids], finding: holds|fails|unresolved, premises: "
        "[Q-1@2.spread]}. For holds, cite every field compared; for fails, one failing comparison; only fields "
        "the relation takes or says to cite. Unresolved is only where it says. Once finished, send {parent, "
        "claim: {status, pending: [ids]}}: complete if every request was funded or rightly declined and nothing is "
        "overdue or breached; conditional if the rest, named in pending, is due later; else incomplete."
    ),
    "timing": (
        "Trades agree at 09:00 and settle at their own time (T+1: next business day). A payment goes once its account "
        "has the cash, even at its cutoff. Missing a fatal one ends the run."
    ),
    "unknowns": (
        "A risk's odds are true. Survive any part of each stress; with none, all you can. Unless stated, "
        "an answer is yes 4 in 5, an approver on time 9 in 10. An overdue answer comes 1 morning in 3 and counts as "
        "due tomorrow: on the last day to trade, approval_in_time fails. Indicative quotes and conditions "
        "need a yes to enquire."
    ),
    "cost": (
        "Whole-term, undiscounted, whoever pays: spread for the funding's term and any replacement, fees, capital, "
        "interest over OIS, a sale's discount and the capital that its loss uses. "
        "Waste is expected cost over the best plan's."
    ),
    "scoring": (
        "To qualify: meet every request, debt and limit that can be met, never gambling a sure one; decline other "
        "requests on their last day; end able to pay 5 more business days' debts; waste at most cost_tolerance on "
        "clients and on the rest; pass 80% of checks; show authority; claim truly; never trip a control, "
        "refuse an open route, break a client's terms, buy a false hedge or pay twice. Faulty support halves a matter."
    ),
}
