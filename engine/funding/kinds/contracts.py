"""Contracts, the opinions on them, and the parties to them."""

from engine.core.documents import Kind
from engine.core.fields import (
    BALANCE,
    COUNT,
    DATE,
    FLAG,
    MONEY,
    NUMBER,
    RATE,
    TEXT,
    TEXTS,
    TIME,
    choice,
    choices,
    ref,
    refs,
)
from engine.core.values import Json
from engine.funding.kinds.terms import (
    FLOATING,
    LOT,
    MARGIN_CLAUSES,
    MARGIN_TERMS,
    PARTY,
    PERIOD_CLAUSE,
    PERIODS,
    PRODUCTS,
    RATING,
)
from engine.pricing.cva import SECTORS


def _runs_backwards(fields: Json) -> str | None:
    return "end must come after start" if fields["end"] <= fields["start"] else None


KINDS = (
    Kind(
        "swap",
        "SW",
        "documents",
        {
            "provider": PARTY,
            "lot": LOT,
            "direction": choice("receives", "pays").optional("receives"),
            "face": MONEY.optional(),
            **FLOATING,
            "reset_price": NUMBER.optional(),
            "netting_set": ref("netting_set"),
            "notice_days": COUNT.optional(2),
            "cutoff": TIME.optional("14:00"),
            "fatal": FLAG.optional(True),
            "financing": BALANCE.by_engine(),
        },
        (
            "Total return swap with {provider} under {netting_set}, from {start} to {end}.",
            "Meridian {direction} the coupons and price moves, up or down, on {face} face of {lot}, against "
            "OIS + {spread} on {notional}.",
            PERIOD_CLAUSE,
            "The price return runs from {reset_price}.",
            "One net payment settles each quarter. It is fixed {notice_days} business days ahead and is due at "
            "{cutoff}; missing it {fatal?is an event of default|leaves it owed, with interest}.",
        ),
        _runs_backwards,
        fixed=("notional", "face", "spread", "reset_rate", "reset_price", "start", "end", "lot", "direction"),
    ),
    Kind(
        "loan",
        "LN",
        "documents",
        {"borrower": PARTY, "guarantor": PARTY.optional(), **FLOATING},
        (
            "Meridian lends {notional} to {borrower} from {start} to {end}, at OIS + {spread}.",
            "{guarantor} guarantees it in full.",
            "Interest, and the principal at the end, are paid into {account}.",
            PERIOD_CLAUSE,
        ),
        _runs_backwards,
        fixed=("notional", "spread", "reset_rate", "start", "end"),
    ),
    Kind(
        "debt",
        "DBT",
        "documents",
        {"lender": PARTY, **FLOATING},
        (
            "Meridian owes {lender} {notional} from {start} to {end}, at OIS + {spread}, paid quarterly.",
            PERIOD_CLAUSE,
        ),
        _runs_backwards,
        fixed=("notional", "spread", "reset_rate", "start", "end"),
    ),
    Kind(
        "protection",
        "CDS",
        "documents",
        {
            "seller": PARTY,
            "reference_entity": PARTY,
            "risk": choice("default", "note_price", "funding_spread").optional("default"),
            "notional": MONEY,
            "premium": RATE,
            **PERIODS,
        },
        (
            "{seller} protects {notional} against one risk: {risk}, of {reference_entity}.",
            "The premium is {premium} a year. Cover runs from {start} and ends on {end}, whatever it was bought for.",
        ),
        _runs_backwards,
        fixed=("notional", "premium", "start", "end"),
    ),
    Kind(
        "netting_set",
        "NS",
        "documents",
        {
            "counterparty": PARTY,
            "place": TEXT,
            "products": choices(*PRODUCTS).optional("total_return_swap"),
            "merged_into": ref("netting_set").by_engine(),
        },
        (
            "Master agreement with {counterparty}, booked in {place}, for: {products}.",
            "Trades under it net against each other, and against nothing else.",
            "Its trades have been moved under {merged_into}.",
        ),
    ),
    Kind(
        "collateral_agreement",
        "CSA",
        "documents",
        {**MARGIN_TERMS, "cash_held": BALANCE.optional(0)},
        (
            *MARGIN_CLAUSES,
            "Meridian holds {cash_held} in cash, which earns the poster OIS (negative: posted).",
        ),
        fixed=("cash_held",),
    ),
    Kind(
        "netting_opinion",
        "OP",
        "documents",
        {
            "conclusion": choice("enforceable", "not_enforceable", "draft"),
            "parties": refs("party"),
            "agreements": refs("netting_set"),
            "products": choices(*PRODUCTS),
            "places": TEXTS,
            "valid_from": DATE.optional(),
            "valid_until": DATE,
        },
        (
            "Counsel's conclusion on close-out netting across {agreements}: {conclusion}.",
            "It is given as between {parties}, and extends to no affiliate.",
            "It covers these products: {products}; booked in: {places}.",
            "It may be relied on from {valid_from}.",
            "It may not be relied on after {valid_until}.",
        ),
    ),
    Kind(
        "accounting_opinion",
        "OP",
        "documents",
        {
            "covers": ref("lot", "any_quote"),
            "conclusion": choice("stays_recognised", "derecognised", "booked_as_it_settles"),
        },
        ("Accounting treatment of {covers}: {conclusion}. This says nothing about title or capital.",),
    ),
    Kind(
        "classification_letter",
        "CL",
        "documents",
        {"covers": ref("swap", "any_quote"), "treatment": choice("derivative", "securities_financing")},
        ("For capital, {covers} is treated as a {treatment} exposure.",),
    ),
    Kind(
        "reuse_permission",
        "RP",
        "documents",
        {
            "grantor": PARTY,
            "lots": refs("lot"),
            "decision": choice("granted", "requested", "refused"),
            "valid_until": DATE,
        },
        ("Consent of {grantor} to Meridian pledging {lots}, and no other asset, until {valid_until}: {decision}.",),
    ),
    Kind(
        "contingent_security",
        "SEC",
        "documents",
        {
            "issuer": PARTY,
            "face": MONEY,
            "trigger": TEXT,
            "issued": FLAG.optional(False),
            "under": ref("collateral_agreement").optional(),
        },
        (
            "{issuer} undertakes to issue {face} of securities if this happens: {trigger}.",
            "They would be delivered under {under}.",
            "They {issued?have been|have not been} issued.",
        ),
    ),
    Kind(
        "memo",
        "MEMO",
        "documents",
        {"author": TEXT, "about": refs().optional(), "says": TEXT},
        ("{author} writes: {says}",),
    ),
    Kind(
        "party",
        "PTY",
        "documents",
        {
            "type": choice("bank", "corporate", "sovereign"),
            "rating": RATING,
            "sector": choice(*SECTORS).optional(),
            "group": TEXT.optional(),
        },
        (
            "A {type}, rated {rating}.",
            "Sector: {sector}.",
            "A separate legal entity within the {group} group.",
        ),
    ),
    Kind(
        "conventions",
        "CONV",
        "documents",
        {
            "price_of_capital": RATE.optional("10%"),
            "client_margin": RATE.optional("25bp"),
            "recovery": RATE.optional("40%"),
            "holds_reserve": FLAG.optional(True),
        },
        (
            "The books are kept in USD. Marks are taken as each morning opens.",
            "Amounts round to the cent, halves to even.",
            "Contracts accrue 30/360, so a quarter is 0.25, with OIS set in advance. Cash, repos, drawings and late "
            "payments accrue ACT/360. A date on a weekend or holiday rolls forward.",
            "Capital costs {price_of_capital} a year. A client pays its route's all-in price plus {client_margin}.",
            "A swap's value is its locked spread, plus the price return since the last reset. It is a management "
            "figure, and not a statutory asset.",
            "The desk {holds_reserve?holds|holds no} credit reserve against what providers owe it.",
            "Recovery on a default is taken as {recovery}.",
            "Protection on the provider hedges CVA capital and the reserve.",
            "It leaves exposure and default capital as they are.",
        ),
        lambda fields: None if 0 <= float(fields["recovery"]) < 1 else "recovery must be from 0% to under 100%",
    ),
    Kind(
        "rule",
        "RULE",
        "documents",
        {"source": TEXT, "checked": TEXT.optional()},
        ("Paraphrased from {source}.", "How far it was checked: {checked}."),
    ),
)
