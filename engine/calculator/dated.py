"""Calculations on calendar dates and a discount curve."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from engine.calculator.fields import (
    MAX_ROWS,
    Amount,
    Answer,
    Calculation,
    Day,
    Flag,
    Intensity,
    Rate,
    Share,
    SignedAmount,
    Spread,
    after,
    choices,
)
from engine.core.batches.models import Model, one_of
from engine.pricing import isda
from engine.pricing.bonds import bond_price, spread_annuity
from engine.pricing.cds import cds_legs, hazard_from_spread
from engine.pricing.curves import Curve, discount_curve, survival_curve
from engine.pricing.dates import Roll

_SCHEDULES = ("forward", "backward")
_MODELS = ("midpoint", "isda")

EndDay = Annotated[Day, after("start_date")]
Schedule = Annotated[str, one_of(*_SCHEDULES), choices(_SCHEDULES)]
CdsModel = Annotated[str, one_of(*_MODELS), choices(_MODELS)]

_SCHEDULE = "Count payment dates forward from the start, with any stub last, or backward from the end."
_END_OF_MONTH = "If the schedule is counted from a month's last day, pay on the last day of each month."


class Pillar(Model):
    """One point of a discount curve."""

    date: Day = Field(description="The pillar's date.")
    zero_rate: Rate = Field(description="Continuously compounded, ACT/365F.")


class HazardStep(Model):
    """One step of a hazard curve."""

    date: Day = Field(description="The day until which this hazard holds; the last holds for ever.")
    hazard: Intensity = Field(description="Default intensity a year, ACT/365F. It may exceed 1.")


Point = TypeVar("Point", Pillar, HazardStep)


def _in_order(points: Sequence[Point], info: ValidationInfo) -> Sequence[Point]:
    previous, name = info.data.get("valuation_date"), "valuation_date"
    for point in points:
        if previous is not None and point.date <= previous:
            raise ValueError(f"{point.date} must be after {name}, which is {previous}.")
        previous, name = point.date, "the date before it"
    return points


def _roll(schedule: str | None, end_of_month: bool) -> Roll:
    return Roll(schedule == "backward", end_of_month)


_ROWS = Field(min_length=1, max_length=MAX_ROWS)


class _OnCurve(Calculation):
    valuation_date: Day = Field(description="Today. A payment due on this day is already gone.")
    curve: Annotated[list[Pillar], _ROWS, AfterValidator(_in_order)] = Field(
        description="Zero rates in date order. One pillar is a flat curve."
    )

    def discounting(self) -> Curve:
        return discount_curve(self.valuation_date, [(pillar.date, pillar.zero_rate) for pillar in self.curve])


class DiscountFactor(_OnCurve):
    """The value today of 1 paid on a later date."""

    date: Annotated[Day, after("valuation_date", or_same=True)] = Field(description="The day of payment.")

    def answer(self) -> Answer:
        return {"discount_factor": self.discounting().factor(self.date)}


class SpreadAnnuity(_OnCurve):
    """The value of a running spread, paid quarterly on ACT/360."""

    notional: SignedAmount = Field(description="The amount on which the spread accrues.")
    spread: Spread = Field(description="The spread a year.")
    discount_spread: Rate = Field(0.0, description="Added to the curve's zero rates.")
    start_date: Day = Field(description="The first day of accrual.")
    end_date: EndDay = Field(description="The day of the last payment.")
    schedule: Schedule = Field("forward", description=_SCHEDULE)
    end_of_month: Flag = Field(False, description=_END_OF_MONTH)

    def answer(self) -> Answer:
        terms = (self.notional, self.spread, self.start_date, self.end_date, self.discount_spread)
        return {"pv": spread_annuity(self.discounting(), *terms, _roll(self.schedule, self.end_of_month))}


class BondPrice(_OnCurve):
    """The price per 100 of a bond that pays twice a year on 30/360."""

    coupon: Rate = Field(description="The coupon a year.")
    z_spread: Rate = Field(0.0, description="Added to the curve's zero rates.")
    issue_date: Day = Field(description="The first day of accrual.")
    maturity_date: Annotated[Day, after("issue_date")] = Field(description="The day of repayment.")
    schedule: Schedule = Field("forward", description=_SCHEDULE)
    end_of_month: Flag = Field(False, description=_END_OF_MONTH)

    def answer(self) -> Answer:
        terms = (self.coupon, self.issue_date, self.maturity_date, self.z_spread)
        return bond_price(self.discounting(), *terms, _roll(self.schedule, self.end_of_month))._asdict()


class _Protection(_OnCurve):
    recovery: Share = Field(description="The share of the debt recovered after default.")
    start_date: Day = Field(description="The first day of protection.")
    end_date: EndDay = Field(description="The last day of protection.")
    model: CdsModel = Field(
        "midpoint", description="The market's convention is isda, which rebates the premium accrued so far."
    )
    schedule: Schedule | None = Field(
        None, description=f"{_SCHEDULE} If left out, midpoint counts forward and isda pays on the standard 20ths."
    )
    end_of_month: Flag = Field(False, description=_END_OF_MONTH)

    @field_validator("end_of_month")
    @classmethod
    def _has_a_schedule(cls, end_of_month: bool, info: ValidationInfo) -> bool:
        if end_of_month and info.data.get("model") == "isda" and info.data.get("schedule") is None:
            raise ValueError("A standard contract pays on the 20th. For month ends, give a schedule as well.")
        return end_of_month

    def roll(self) -> Roll:
        return _roll(self.schedule, self.end_of_month)

    def contract(self) -> isda.Contract:
        return isda.Contract(self.start_date, self.end_date, self.roll() if self.schedule else None)


class Cds(_Protection):
    """Both legs and the fair spread of a credit default swap."""

    notional: Amount = Field(description="The amount protected.")
    spread: Rate = Field(description="The premium a year.")
    hazard_curve: Annotated[list[HazardStep], _ROWS, AfterValidator(_in_order)] = Field(
        description="Hazard rates in date order."
    )

    def answer(self) -> Answer:
        survival = survival_curve(self.valuation_date, [(step.date, step.hazard) for step in self.hazard_curve])
        terms = (self.discounting(), survival, self.notional, self.spread, self.recovery)
        if self.model == "isda":
            return isda.cds_legs(*terms, self.contract())._asdict()
        return cds_legs(*terms, self.start_date, self.end_date, self.roll())._asdict()


class HazardFromSpread(_Protection):
    """The constant hazard rate that a credit default swap's spread implies."""

    par_spread: Intensity = Field(description="The fair premium a year. A bare 2 is 200%: write 2% or 200bp.")

    def answer(self) -> Answer:
        terms = (self.discounting(), self.par_spread, self.recovery)
        if self.model == "isda":
            return {"hazard": isda.hazard_from_spread(*terms, self.contract())}
        return {"hazard": hazard_from_spread(*terms, self.start_date, self.end_date, self.roll())}


class SimpleInterest(Calculation):
    """Interest between two dates on ACT/360, without compounding."""

    principal: SignedAmount = Field(description="The amount lent or borrowed.")
    rate: Rate = Field(description="The whole rate a year, with any spread.")
    start_date: Day = Field(description="The first day that earns interest.")
    end_date: Annotated[Day, after("start_date", or_same=True)] = Field(description="The day of repayment.")

    def answer(self) -> Answer:
        days = (self.end_date - self.start_date).days
        return {"interest": self.principal * self.rate * days / 360, "days": days}
