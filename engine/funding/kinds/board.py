"""Requests, quotes and curves: what the client needs and what can be traded."""

from engine.core.documents import Kind
from engine.core.fields import (
    COUNT,
    CURRENCY,
    LAG,
    MOMENT,
    MONEY,
    NUMBER,
    RATE,
    choice,
    choices,
    rates,
    ref,
)
from engine.core.values import Json
from engine.funding.kinds.terms import (
    ACCOUNT,
    CLASSIFICATIONS,
    FORMS,
    LOT,
    MARGIN_CLAUSES,
    MARGIN_TERMS,
    OFFER,
    OFFER_CLAUSE,
    PARTY,
)
from engine.pricing.haircuts import ASSET_CLASSES


def _incomplete_sale(fields: Json) -> str | None:
    if fields["form"] == "sale_and_swap" and not {"lot", "netting_set"} <= fields.keys():
        return "a sale_and_swap quote needs the lot that is sold and the swap's netting_set"
    return (
        "a quote in another currency needs usd_per_unit"
        if fields["currency"] != "USD" and "usd_per_unit" not in fields
        else None
    )


def _no_tenor(fields: Json) -> str | None:
    return None if 1 <= fields["years"] <= 100 else "years must be from 1 to 100"


KINDS = (
    Kind(
        "request",
        "REQ",
        "requests",
        {
            "client": PARTY,
            "amount": MONEY,
            "currency": CURRENCY.optional("USD"),
            "deadline": MOMENT,
            "forms": choices(*FORMS),
            "classification": choice(*CLASSIFICATIONS).optional(),
            "price_limit": RATE,
            "years": COUNT,
            "status": choice("open", "agreed", "funded", "declined", "cancelled").optional("open"),
            "funded_at": MOMENT.by_engine(),
        },
        (
            "{client} asks for {currency} {amount} for {years} years, in one drawing.",
            "The money must be in its account by {deadline}. It is of no use later.",
            "It can accept these forms only: {forms}.",
            "Its covenants require the financing to be classed as {classification}.",
            "It will pay at most OIS + {price_limit} all in: the spread, plus the fee spread over the term.",
            "This request is {status}.",
        ),
        _no_tenor,
    ),
    Kind(
        "funding_quote",
        "Q",
        "quotes",
        {
            "lender": PARTY,
            "request": ref("request").optional(),
            "form": choice(*FORMS),
            "classification": choice(*CLASSIFICATIONS).optional(),
            "currency": CURRENCY.optional("USD"),
            "usd_per_unit": NUMBER.optional(),
            "spread": RATE,
            "fee": RATE.optional(0),
            "capacity": MONEY,
            "used": MONEY.by_engine(),
            "settlement": LAG,
            "years": COUNT.optional(),
            "guarantor": PARTY.optional(),
            "lot": LOT.optional(),
            "netting_set": ref("netting_set").optional(),
            "account": ACCOUNT,
            **OFFER,
        },
        (
            "{lender} offers up to {currency} {capacity} by way of {form}, at OIS + {spread}.",
            "The offer is for {request} only.",
            "The borrower would class it as {classification}.",
            "Meridian sells {lot} and takes back its total return under {netting_set}.",
            "The funding runs for {years} years, whatever the term of the loan.",
            "{guarantor} guarantees the loan in full.",
            "Meridian pays a fee of {fee} of the amount from {account} on the trade date.",
            "The money reaches the client at {settlement}.",
            OFFER_CLAUSE,
        ),
        _incomplete_sale,
    ),
    Kind(
        "collateral_quote",
        "Q",
        "quotes",
        {**MARGIN_TERMS, "fee": MONEY.optional(0), **OFFER},
        (*MARGIN_CLAUSES, "Signing costs {fee}. The first call is made the next morning.", OFFER_CLAUSE),
    ),
    Kind(
        "offset_quote",
        "Q",
        "quotes",
        {
            "provider": PARTY,
            "swap": ref("swap"),
            "notional": MONEY,
            "spread": RATE,
            "fee": MONEY.optional(0),
            "netting_set": ref("netting_set"),
            "account": ACCOUNT,
            **OFFER,
        },
        (
            "{provider} offers the reverse of {swap} on {notional}, to the same end date: Meridian pays the "
            "note's total return and receives OIS + {spread}.",
            "It is a new contract under {netting_set}. It cancels nothing, and moves no title.",
            "The fee is {fee}, paid from {account}.",
            OFFER_CLAUSE,
        ),
    ),
    Kind(
        "protection_quote",
        "Q",
        "quotes",
        {
            "seller": PARTY,
            "reference_entity": PARTY,
            "risk": choice("default", "note_price", "funding_spread").optional("default"),
            "notional": MONEY,
            "premium": RATE,
            "years": COUNT,
            "fee": MONEY.optional(0),
            "account": ACCOUNT,
            **OFFER,
        },
        (
            "{seller} sells {notional} of protection for {years} years, margined daily.",
            "It pays on one risk only: {risk}, of {reference_entity} and of no other entity.",
            "The premium is {premium} a year, paid quarterly. The fee is {fee}, paid from {account}.",
            OFFER_CLAUSE,
        ),
        _no_tenor,
    ),
    Kind(
        "repo_quote",
        "Q",
        "quotes",
        {
            "lender": PARTY,
            "rate": RATE,
            "haircuts": rates(*ASSET_CLASSES),
            "capacity": MONEY,
            "issuer_limit": MONEY.optional(),
            "used": MONEY.by_engine(),
            "settlement": LAG,
            "term_days": COUNT,
            "account": ACCOUNT,
            **OFFER,
        },
        (
            "{lender} lends up to {capacity} at {rate}, ACT/360, against whole lots.",
            "It takes these assets only, at these haircuts: {haircuts}. It takes none of the borrower's own paper.",
            "At most {issuer_limit} may be raised on any one issuer's paper.",
            "Cash reaches {account} at {settlement}, and is due back {term_days} business days later.",
            OFFER_CLAUSE,
        ),
    ),
    Kind(
        "sale_quote",
        "Q",
        "quotes",
        {
            "buyer": PARTY,
            "lot": LOT,
            "price": NUMBER,
            "capacity": MONEY,
            "settlement": LAG,
            "account": ACCOUNT,
            **OFFER,
        },
        (
            "{buyer} bids {price} per 100 for {lot}, whole, in a size of up to {capacity} face.",
            "Cash reaches {account} at {settlement}, against title.",
            OFFER_CLAUSE,
        ),
    ),
    Kind(
        "facility_quote",
        "Q",
        "quotes",
        {
            "lender": PARTY,
            "rate": RATE,
            "capacity": MONEY,
            "used": MONEY.by_engine(),
            "settlement": LAG,
            "term_days": COUNT,
            "account": ACCOUNT,
            **OFFER,
        },
        (
            "{lender} lends up to {capacity} in all, unsecured, at {rate}, ACT/360.",
            "A drawing reaches {account} at {settlement}. It is due back {term_days} business days later, and "
            "may be repaid sooner.",
            "{used} is drawn.",
            OFFER_CLAUSE,
        ),
    ),
    Kind(
        "curve",
        "CV",
        "quotes",
        {
            "role": choice("ois", "replacement", "provider_cds", "own_borrowing", "issuer"),
            "party": PARTY.optional(),
            "rate": RATE,
        },
        (
            "The {role} curve is flat at {rate}. OIS compounds quarterly; every other curve is a spread.",
            "It is the curve of {party}.",
        ),
        lambda fields: None if float(fields["rate"]) > -0.5 else "a curve's rate must be above -50%",
    ),
)
