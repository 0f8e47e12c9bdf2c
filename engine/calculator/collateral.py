"""Risk weights, haircuts and the exposure left after collateral or protection."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from engine.calculator.fields import (
    MAX_ROWS,
    Amount,
    Answer,
    Calculation,
    Days,
    Flag,
    PositiveRate,
    Rating,
    SignedAmount,
    Years,
    after,
    choices,
)
from engine.core.batches.models import Model, one_of
from engine.pricing import haircuts
from engine.pricing.haircuts import ASSET_CLASSES, DEBT_CLASSES
from engine.pricing.weights import BANK_GRADES, CAPITAL_RATIO, EXPOSURE_CLASSES, risk_weight

AssetClass = Annotated[str, one_of(*ASSET_CLASSES), choices(ASSET_CLASSES)]
ExposureClass = Annotated[str, one_of(*EXPOSURE_CLASSES), choices(EXPOSURE_CLASSES)]
BankGrade = Annotated[str, one_of(*BANK_GRADES), choices(BANK_GRADES)]


class RiskWeight(Calculation):
    """The standardised risk weight and, for an exposure, its weighted amount and capital."""

    exposure_class: ExposureClass = Field(description="Who owes the money.")
    rating: Rating = Field(description="Its rating.")
    short_term: Flag = Field(False, description="Banks only: an original term of three months or less.")
    bank_grade: BankGrade = Field("B", description="Unrated banks only: the supervisory grade.")
    exposure: Amount | None = Field(None, description="The amount to weight.")

    def answer(self) -> Answer:
        weight = risk_weight(self.exposure_class, self.rating, self.short_term, self.bank_grade)
        if self.exposure is None:
            return {"risk_weight": weight}
        weighted = weight * self.exposure
        return {"risk_weight": weight, "rwa": weighted, "capital": CAPITAL_RATIO * weighted}


class Haircut(Calculation):
    """The supervisory haircuts on an asset when it is received and when it is lent."""

    asset_class: AssetClass = Field(description="Debt of banks and companies is corporate.")
    rating: Rating | None = Field(None, description="Debt only: the issue's rating.")
    years: Years | None = Field(None, description="Debt only: years left to run.")
    holding_days: Days = Field(10, description="5 for repo, 10 for derivatives, 20 for secured loans.")
    remargin_days: Days = Field(1, description="Business days between margin calls.")
    currency_mismatch: Flag = Field(False, description="The exposure is in another currency.")
    own_issue: Flag = Field(False, description="The party that posts it, or a relative, issued it.")

    @model_validator(mode="after")
    def _debt_has_terms(self) -> Self:
        if self.asset_class in DEBT_CLASSES and (self.rating is None or self.years is None):
            raise ValueError(f"A haircut on {self.asset_class} debt needs its rating and years.")
        return self

    def answer(self) -> Answer:
        asset = (self.asset_class, self.rating or "unrated", self.years or 0.0)
        days = (self.holding_days, self.remargin_days)
        received = haircuts.supervisory_haircut(*asset, *days, self.currency_mismatch, self.own_issue)
        return {
            "eligible": received is not None,
            "haircut": 1.0 if received is None else received,
            "lent_haircut": haircuts.lent_haircut(*asset, *days),
        }


class RepoExposure(Calculation):
    """The exposure left on one repo after haircuts."""

    lent: Amount = Field(description="The value of the cash or securities given.")
    lent_haircut: PositiveRate = Field(description="The haircut on what was given; 0 for cash.")
    received: Amount = Field(description="The value of the cash or securities received.")
    received_haircut: PositiveRate = Field(description="The haircut on that; 0 for cash, 1 if ineligible.")

    def answer(self) -> Answer:
        return {"exposure": haircuts.repo_exposure(**dict(self))}


class Position(Model):
    """The net position in one security or currency."""

    net: SignedAmount = Field(description="Positive when lent, negative when received.")
    haircut: PositiveRate = Field(description="Its supervisory haircut.")


class NettedRepoExposure(Calculation):
    """The exposure on all the repos under one master netting agreement."""

    lent: Amount = Field(description="All the cash and securities given.")
    received: Amount = Field(description="All the cash and eligible securities received.")
    securities: list[Position] = Field(max_length=MAX_ROWS, description="One row for each issue.")
    currencies: list[Position] = Field([], max_length=MAX_ROWS, description="Each foreign currency.")

    def answer(self) -> Answer:
        securities = [haircuts.Position(**dict(position)) for position in self.securities]
        currencies = [haircuts.Position(**dict(position)) for position in self.currencies]
        return {"exposure": haircuts.netted_repo_exposure(self.lent, self.received, securities, currencies)}


class MaturityMismatch(Calculation):
    """What credit protection counts for when it ends before the exposure."""

    amount: Amount = Field(description="The amount of protection.")
    exposure_years: Years = Field(description="Years left on the exposure.")
    protection_years: Years = Field(description="Years left on the protection.")
    original_years: Annotated[Years, after("protection_years", or_same=True)] = Field(
        description="The protection's term when it was bought."
    )

    def answer(self) -> Answer:
        return {"recognised": haircuts.recognised_protection(**dict(self))}
