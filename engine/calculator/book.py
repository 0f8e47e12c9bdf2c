"""Calculations in the book's own conventions: a flat rate compounded quarterly, and times in years."""

from fractions import Fraction
from math import lcm

from pydantic import Field

from engine.calculator.fields import (
    MAX_ROWS,
    Amount,
    Answer,
    Calculation,
    Premium,
    Rate,
    Share,
    SignedAmount,
    Spread,
    Years,
)
from engine.core.batches.models import Model
from engine.pricing.margin import margin_call
from engine.pricing.quarterly import annuity, locked_spread_value, note_price
from engine.pricing.reserve import credit_reserve


class LockedSpreadValue(Calculation):
    """The value of funding locked in below its replacement cost."""

    notional: SignedAmount = Field(description="The amount funded.")
    spread: Spread = Field(description="The replacement spread less the locked spread.")
    rate: Rate = Field(description="The flat discount rate, compounded quarterly.")
    years: Years = Field(description="Years left to run.")

    def answer(self) -> Answer:
        value = locked_spread_value(self.notional, self.spread, self.rate, self.years)
        return {"pv": value, "annuity": annuity(self.rate, self.years)}


class NotePrice(Calculation):
    """The clean price per 100 of a note that pays quarterly."""

    coupon: Rate = Field(description="The coupon a year.")
    rate: Rate = Field(description="The yield, with the issuer's spread, compounded quarterly.")
    years: Years = Field(description="Years left to run.")

    def answer(self) -> Answer:
        return {"clean": note_price(self.coupon, self.rate, self.years)}


class Cover(Model):
    """Protection bought on the counterparty."""

    notional: Amount = Field(description="The amount protected.")
    years: Years = Field(description="Years until it expires.")


class CreditReserve(Calculation):
    """The expected loss on a value that runs off like an annuity."""

    value: SignedAmount = Field(description="What the counterparty's default would put at risk today.")
    years: Years = Field(description="Years left to run.")
    rate: Rate = Field(description="The flat discount rate, compounded quarterly.")
    cds_spread: Premium = Field(description="The counterparty's CDS spread.")
    recovery: Share = Field(description="The share recovered after default.")
    cap: Amount | None = Field(None, description="The most that margin leaves uncovered.")
    protection: list[Cover] = Field([], max_length=MAX_ROWS, description="Protection bought.")

    def answer(self) -> Answer:
        covers = [(cover.notional, cover.years) for cover in self.protection]
        terms = (self.value, self.years, self.rate, self.cds_spread, self.recovery, self.cap)
        return {"reserve": credit_reserve(*terms, covers)}


class MarginCall(Calculation):
    """The collateral that moves under a two-way agreement: positive to us, negative from us."""

    exposure: SignedAmount = Field(description="The netting set's value to us.")
    held: SignedAmount = Field(0.0, description="Collateral held after haircuts; negative when we have posted.")
    threshold: Amount = Field(0.0, description="The exposure that either side leaves unsecured.")
    minimum_transfer: Amount = Field(0.0, description="Smaller amounts do not move.")
    rounding: Amount = Field(0.0, description="Deliveries round up, and returns down, to this multiple.")

    def answer(self) -> Answer:
        # A unit that makes every input whole keeps the rounding exact, whether they are in millions or not.
        inputs = (self.exposure, self.held, self.threshold, self.minimum_transfer, self.rounding)
        amounts = [Fraction(repr(amount)) for amount in inputs]
        units = lcm(*(amount.denominator for amount in amounts))
        return {"transfer": margin_call(*(int(amount * units) for amount in amounts)) / units}
