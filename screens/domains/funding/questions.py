"""The funding desk's questions in plain words. A packet keeps the exact wording, which is written for programs too."""

# By relation: a question to which yes means that it holds, and how to decide it.
QUESTIONS = {
    "already_paid": (
        "Has this bill been paid already?",
        "Look for a paid bill from the same payee, for the same thing. Cite what each is for, and that one's status.",
    ),
    "approval_effective": (
        "Is there an approval in force that covers this deal?",
        "It must be a yes for this company, deal, amount, date and any condition. If the answer is still to come, "
        "it is unresolved: cite the escalation's status. If nobody has asked, cite the rule's threshold.",
    ),
    "approval_in_time": (
        "Can this deal be authorised in time to fund the client?",
        "Yes if it is allowed today. Unresolved if the answer is due by the last day to trade. No if it is due later, "
        "the quote lapses first, it was refused, or nobody can approve it.",
    ),
    "approval_required": (
        "Does this deal need approval?",
        "It does if a rule covers its form and it is above that rule's threshold. With no rule, cite what the "
        "mandate excludes.",
    ),
    "can_roll": (
        "Can this debt be replaced with new money from this market?",
        "The quote must be live, land by the due time, and give enough in one day. If an open risk could change the "
        "quote by then, it is unresolved: cite that risk's odds.",
    ),
    "capital_sufficient": (
        "Is there enough capital for this deal?",
        "Compare the statement's headroom, or its equity if that is left off, with the capital that this amount needs.",
    ),
    "cash_available": (
        "Can this account pay the bill when it is due?",
        "Count its balance and the cash that lands in it by then. The money must also be free to leave in time.",
    ),
    "collateral_eligible": (
        "Does this asset count as collateral under these terms?",
        "The terms must list its class, the rules must give it a haircut, and whoever posts it must not be its issuer.",
    ),
    "curve_applies": (
        "Is this the right curve for the job?",
        "A party's default is priced on its CDS curve, a lot on its issuer's, a swap on OIS and replacement funding, "
        "and a shortage of cash on our own borrowing.",
    ),
    "form_permitted": (
        "Can the client accept this form of funding?",
        "The request must list the quote's form. If it needs the loan classed one way, that must match too.",
    ),
    "has_title": ("Do we own this asset?", "See who holds title. Carrying or holding an asset is not owning it."),
    "hedge_covers": (
        "Does this protection cover the swap in full?",
        "It must pay if the swap's own provider defaults, and last until the swap ends.",
    ),
    "issued": ("Does this security exist?", "It does if a custodian holds it."),
    "limit_kept": (
        "Is the bank within this limit this morning?",
        "Compare the figure on the statement with the limit's bound, and cite the bound.",
    ),
    "liquid_asset": (
        "Does any of this lot count as a liquid asset?",
        "It must have a level in the LCR, and some of it must secure nothing. Cite its state, and its level or, if "
        "none is stated, its class.",
    ),
    "lodged_in_time": (
        "Could this lot bring cash from the central bank in time for this bill?",
        "The central bank must take its class, and it must be lodged already or have enough days left to be. Cite the "
        "haircuts, the due time, and what is lodged or else the days that lodging takes.",
    ),
    "meets_amount": (
        "Is this quote large enough for the request?",
        "Its unused capacity must cover the amount, in the same currency.",
    ),
    "meets_deadline": (
        "Would the money reach the client in time?",
        "Suppose that you trade today. Compare when the quote settles, after any closure, with the deadline.",
    ),
    "monetisable": (
        "Can this asset be turned into cash in time?",
        "We must be free to use it, and a firm bid or repo must take all of it and settle by the cutoff. For a no, "
        "rule out each such quote, or cite the asset's class if there is none.",
    ),
    "netting_enforceable": (
        "May these two sets be netted today?",
        "A legal opinion must cover both in every respect. A draft opinion is unresolved. For a no, rule out each "
        "opinion that names either set, or cite both counterparties if there is none.",
    ),
    "quote_executable": ("Can this quote be traded today?", "It must be firm, and must not have lapsed."),
    "recognised": ("Is this asset on our balance sheet?", "Its own record says, or else an opinion on it."),
    "reuse_permitted": (
        "May we pledge this asset?",
        "We may if we own it. If we only hold it as collateral, the agreement or its owner must allow it.",
    ),
    "within_lender_limit": (
        "Is there room for this deal under the limit on its lender's group?",
        "Add it to all that is already agreed with that group. Cite the lender's group, the limit and the amount, or "
        "just the lender if there is no limit.",
    ),
    "within_mandate": (
        "May the desk do this deal today?",
        "No memo may bar the lender, and either no rule covers the deal or it has been approved. If you have asked "
        "and the answer is still to come, it is unresolved.",
    ),
    "within_price_limit": (
        "Is the price within the client's limit?",
        "Add the fee, divided by the years, to the spread. Compare that with the limit.",
    ),
    "wrong_way": (
        "Would this collateral fail along with the counterparty?",
        "It would if its issuer is the counterparty, or in the same group.",
    ),
}

# By relation: why a route is of no use if it fails.
REASONS = {
    "quote_executable": "Not firm, or lapsed",
    "meets_amount": "Too small",
    "meets_deadline": "Lands too late",
    "form_permitted": "Wrong form",
    "within_price_limit": "Too dear",
    "approval_in_time": "No authority in time",
    "within_lender_limit": "Past a group limit",
    "capital_sufficient": "Too little capital",
    "has_title": "Not ours to sell",
}

# By measure: what is being asked. The panel's own words follow it, as the method.
FIGURES = {
    "all_in_price": "What does this quote cost a year over OIS, once its fee is counted?",
    "yearly_cost": "How much a year would this quote cost over OIS?",
    "funding_value": "What is it worth today that this swap locks in its funding spread?",
    "note_price": "What is this note worth, per 100 of face value?",
    "swap_payment": "How much would we pay on this swap for the quarter?",
    "quarter_interest": "How much interest does this contract bear this quarter?",
    "loan_mark_loss": "How much less than its face value is this loan worth today?",
    "overnight_interest": "How much interest will this account earn tonight?",
    "exposure_at_default": "How much would be at risk if this counterparty failed?",
    "capital_requirement": "How much capital must the bank hold today?",
    "capital_shortfall": "How far short of capital is the bank?",
    "capital_saved": "How much capital would this quote free?",
    "credit_reserve": "How much should be set aside for this counterparty's default?",
    "yearly_default_cost": "What does the risk that this provider fails cost us a year?",
    "uncovered_years": "For how many years does the swap outlive the other contract?",
    "unprotected_years": "For how many years is the swap left without this protection?",
    "collateral_relief": "How much does this collateral take off our exposure?",
    "cash_raised": "How much cash would this lot raise on this quote?",
    "repo_cost": "What would it cost to borrow against this lot?",
    "cash_after_dues": "How much cash is left once every bill is paid?",
    "daily_shortage_cost": "What would it cost to be short of this amount for one day?",
    "protection_value": "What is this protection worth to us today?",
    "curve_sensitivity": "How much would we gain if this curve rose by one basis point?",
    "liquid_assets": "How much does the bank hold that counts as liquid?",
    "net_outflows": "How much more does the LCR expect to leave than to come in over thirty days?",
    "lcr": "What share of thirty days' net outflows do the liquid assets cover?",
    "nsfr": "What share of the stable funding that it needs does the bank have?",
    "survival_days": "For how many days could the bank pay its way with markets shut?",
    "run_off": "How much of this does the LCR expect to leave in thirty days?",
    "unbooked_loss": "How much of this lot's loss do the books not yet show?",
    "loss_on_sale": "How much equity would selling to this bid cost?",
    "term_premium": "How much more does long money cost than short money that is rolled?",
    "result_change": "How much have we made or lost since yesterday?",
    "carry_change": "How much have we made or lost on interest since yesterday?",
    "valuation_change": "How much have we made or lost on prices since yesterday?",
    "reserves_change": "How much have reserves added or cost since yesterday?",
    "fees_change": "How much have fees changed our result since yesterday?",
    "capital_cost_change": "How much has the cost of capital changed our result since yesterday?",
}
