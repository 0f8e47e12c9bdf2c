"""Names and groups of fields that several kinds of document share."""

from engine.core.fields import (
    DATE,
    FLAG,
    LAG,
    MOMENT,
    MONEY,
    RATE,
    choice,
    choices,
    ref,
)
from engine.pricing.haircuts import ASSET_CLASSES
from engine.pricing.weights import RATINGS

FORMS = (
    "term_loan",
    "club_loan",
    "note_issue",
    "private_placement",
    "debt_assumption",
    "sale_and_swap",
    "relending",
)
CLASSIFICATIONS = ("debt", "off_balance_sheet", "hybrid")
PRODUCTS = ("total_return_swap", "credit_default_swap", "interest_rate_swap", "repo")
# The action that takes each kind of quote. These are the actions that a mandate can govern.
ACTION_ON = {
    "funding_quote": "execute_financing",
    "collateral_quote": "execute_collateral_agreement",
    "offset_quote": "execute_offset",
    "protection_quote": "buy_protection",
    "repo_quote": "allocate_repo",
    "sale_quote": "sell_asset",
    "facility_quote": "draw_facility",
}
OBLIGATIONS = (
    "invoice",
    "swap_payment",
    "interest",
    "principal",
    "margin_call",
    "facility",
    "repo",
    "client_payment",
)

PARTY, ACCOUNT, LOT = ref("party"), ref("account"), ref("lot")
RATING, ACTION = choice(*RATINGS), choice(*ACTION_ON.values())

OFFER = {
    "expires": MOMENT,
    "status": choice("firm", "indicative", "withdrawn", "market_closed", "taken").optional("firm"),
}
OFFER_CLAUSE = "This quote is {status}, and lapses at {expires}."
PERIODS = {
    "start": DATE,
    "end": DATE,
    "account": ACCOUNT,
    "period_start": DATE.by_engine(),
    "period_end": DATE.by_engine(),
    "status": choice("ended").by_engine(),
}
FLOATING = {"notional": MONEY, "spread": RATE, "reset_rate": RATE.optional(), **PERIODS}
PERIOD_CLAUSE = "The current quarter runs from {period_start} to {period_end}, with OIS set at {reset_rate}."
MARGIN_TERMS = {
    "counterparty": PARTY,
    "netting_set": ref("netting_set"),
    "threshold": MONEY,
    "minimum_transfer": MONEY,
    "rounding": MONEY.optional("10000"),
    "eligible": choices(*ASSET_CLASSES).optional("cash"),
    "haircut": RATE.optional("2%"),
    "reuse": FLAG.optional(False),
    "delivery": LAG.optional("T+0 12:00"),
    "calls_due": LAG.optional("T+1 12:00"),
    "fatal": FLAG.optional(False),
    "account": ACCOUNT,
}
MARGIN_CLAUSES = (
    "Meridian and {counterparty} each collateralise what they owe under {netting_set} above a threshold of "
    "{threshold}. Transfers under {minimum_transfer} are not made; others are rounded to {rounding}.",
    "Eligible collateral: {eligible}. Securities count at market value less {haircut}.",
    "The holder {reuse?may|may not} sell or pledge securities that it receives.",
    "The counterparty delivers at {delivery}, to {account}. A call on Meridian is due at {calls_due}; missing it "
    "{fatal?is an event of default|leaves it owed, with interest}.",
)
