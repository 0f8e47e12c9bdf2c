"""The terms of a facility: their names, and the types that actions read them with."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from engine.core.batches.models import NUMBER_SCHEMA, keeping_mark, one_of
from engine.core.documents.fields import DATE, MONEY, RATE
from engine.core.values import Json, cents, exact, parse_count, parse_word, shown, tidy

ProductName = Literal["line_of_credit", "term_loan"]
BasisName = Literal["fixed", "floating"]
DayCountName = Literal["act/360", "act/365", "30/360"]
FrequencyName = Literal["monthly", "quarterly", "half_yearly"]
RepaymentName = Literal["bullet", "equal_principal"]
RoleName = Literal["borrower", "guarantor", "co_borrower"]

PRODUCTS, BASES, DAY_COUNTS = get_args(ProductName), get_args(BasisName), get_args(DayCountName)
FREQUENCIES, REPAYMENTS, ROLES = get_args(FrequencyName), get_args(RepaymentName), get_args(RoleName)

SCHEDULE_TERMS = ("drawn", "frequency", "repayment")
MAX_YEARS = 30
MAX_CENTS = 10**17


def _money(raw: object) -> str:
    text: str = MONEY.parse(raw, None)
    if cents(text) >= MAX_CENTS:
        raise ValueError(f"{shown(raw)} is over the limit of 15 digits before the point")
    return keeping_mark(text, raw)


def _rate(raw: object) -> str:
    text: str = RATE.parse(raw)
    if abs(exact(text)) > 1:
        raise ValueError(f"{shown(raw)} is over the limit of 100%")
    return text


def _day_count(raw: object) -> str:
    return parse_word(tidy(raw, "a day count").lower().replace("actual", "act").replace(" ", ""), DAY_COUNTS)


Product = Annotated[ProductName, one_of(*PRODUCTS)]
Basis = Annotated[BasisName, one_of(*BASES)]
DayCount = Annotated[DayCountName, BeforeValidator(_day_count)]
Frequency = Annotated[FrequencyName, one_of(*FREQUENCIES)]
Repayment = Annotated[RepaymentName, one_of(*REPAYMENTS)]
Role = Annotated[RoleName, one_of(*ROLES)]
Money = Annotated[str, PlainValidator(_money), NUMBER_SCHEMA]
Rate = Annotated[str, BeforeValidator(_rate), NUMBER_SCHEMA]
Date = Annotated[str, BeforeValidator(DATE.parse), WithJsonSchema({"type": "string", "format": "date"})]
Months = Annotated[int, BeforeValidator(parse_count)]


def fault_in(terms: Json) -> str | None:
    """Why the terms of an offer or a facility do not fit together, whether or not they are the right ones."""
    start, maturity = terms["start"], terms["maturity"]
    floating_terms = [name for name in ("base_rate", "margin") if name in terms]
    scheduled = [name for name in SCHEDULE_TERMS if name in terms]
    faults = {
        "the limit must be above zero": not cents(terms["limit"]),
        "maturity must come after the start": maturity <= start,
        f"the term is over the limit of {MAX_YEARS} years": maturity > f"{int(start[:4]) + MAX_YEARS}{start[4:]}",
        "a floating rate needs a base_rate and a margin": terms["rate_basis"] == "floating" and len(floating_terms) < 2,
        "a fixed rate has no base_rate or margin": terms["rate_basis"] == "fixed" and floating_terms,
        "review_date must fall between the start and maturity": (
            "review_date" in terms and not start < terms["review_date"] < maturity
        ),
        "review_months must be 1 or more": terms.get("review_months") == 0,
        "a schedule needs drawn, frequency and repayment": 0 < len(scheduled) < len(SCHEDULE_TERMS),
        "drawn must be above zero and within the limit": (
            "drawn" in terms and not 0 < cents(terms["drawn"]) <= cents(terms["limit"])
        ),
    }
    return next((fault for fault, found in faults.items() if found), None)
