"""The liquidity coverage ratio and the net stable funding ratio."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from engine.calculator.fields import MAX_ROWS, Amount, Answer, Calculation, Months, Share, choices
from engine.core.batches.models import NUMBER_SCHEMA, Model, one_of
from engine.core.values import parse_count
from engine.pricing import liquidity
from engine.pricing.liquidity import ASSETS, AVAILABLE, INFLOW_RATES, OUTFLOW_RATES, REQUIRED, SECURED_RUN_OFF_CAPS

_SIDES = ("funding", "lending")
Level = Annotated[str, one_of(*ASSETS), choices(list(ASSETS))]
OutflowCategory = Annotated[str, one_of(*OUTFLOW_RATES), choices(list(OUTFLOW_RATES))]
InflowCategory = Annotated[str, one_of(*INFLOW_RATES), choices(list(INFLOW_RATES))]
Side = Annotated[str, one_of(*_SIDES), choices(_SIDES)]
Lender = Annotated[str, one_of(*SECURED_RUN_OFF_CAPS), choices(list(SECURED_RUN_OFF_CAPS))]
FundingCategory = Annotated[str, one_of(*AVAILABLE), choices(list(AVAILABLE))]
AssetCategory = Annotated[str, one_of(*REQUIRED), choices(list(REQUIRED))]
DaysAway = Annotated[int, BeforeValidator(parse_count), NUMBER_SCHEMA]


class LiquidHolding(Model):
    """A holding today, with repo cash and collateral received."""

    category: Level = Field(description="Its level of liquid asset.")
    amount: Amount = Field(0.0, description="Its market value.")
    encumbered: Amount = Field(0.0, description="How much of that is pledged.")

    @model_validator(mode="after")
    def _within_the_holding(self) -> Self:
        if self.encumbered > self.amount:
            raise ValueError("More is encumbered than is held.")
        return self


class Outflow(Model):
    """A balance or a commitment that may run off."""

    category: OutflowCategory = Field(description="What it is, which sets its run-off rate.")
    amount: Amount = Field(0.0, description="Its size before that rate.")
    days: DaysAway = Field(0, description="Calendar days until it can leave. Past 30 it is ignored.")


class Inflow(Model):
    """An amount that is due to the bank."""

    category: InflowCategory = Field(description="Who owes it, which sets how much of it counts.")
    amount: Amount = Field(0.0, description="Its size before that rate.")
    days: DaysAway = Field(0, description="Calendar days until it is due. Past 30 it is ignored.")


class Secured(Model):
    """A repo or a reverse repo."""

    side: Side = Field(description="Whether the bank borrowed the cash or lent it.")
    cash: Amount = Field(0.0, description="The cash leg.")
    collateral: Level = Field(description="The collateral's level of liquid asset.")
    collateral_value: Amount = Field(0.0, description="The collateral's market value.")
    days: DaysAway = Field(0, description="Calendar days until it matures. Past 30 it is ignored.")
    counterparty: Lender = Field("market", description="Who is on the other side.")


class Lcr(Calculation):
    """The liquidity coverage ratio: liquid assets over thirty days of stressed net outflows."""

    assets: list[LiquidHolding] = Field([], max_length=MAX_ROWS, description="What is held today.")
    outflows: list[Outflow] = Field([], max_length=MAX_ROWS, description="What may run off.")
    inflows: list[Inflow] = Field([], max_length=MAX_ROWS, description="What is due.")
    secured: list[Secured] = Field([], max_length=MAX_ROWS, description="Repos and reverse repos.")

    def answer(self) -> Answer:
        sums = liquidity.tally(
            [(each.category, each.amount - each.encumbered) for each in self.assets],
            [liquidity.DatedFlow(each.category, each.amount, each.days) for each in self.outflows],
            [liquidity.DatedFlow(each.category, each.amount, each.days) for each in self.inflows],
            [
                liquidity.SecuredTrade(each.side == "funding", **each.model_dump(exclude={"side"}))
                for each in self.secured
            ],
        )
        return liquidity.coverage(sums)._asdict()


class FundingSource(Model):
    """Capital or a liability, at its carrying value."""

    category: FundingCategory = Field(description="What it is, which sets how stable it is taken to be.")
    amount: Amount = Field(0.0, description="Its carrying value.")
    months: Months = Field(0.0, description="Months left to run.")


class FundedAsset(Model):
    """An asset, at its carrying value."""

    category: AssetCategory = Field(description="What it is, which sets how much stable funding it needs.")
    amount: Amount = Field(0.0, description="Its carrying value.")
    months: Months = Field(0.0, description="Months left to run.")
    encumbered_months: Months = Field(0.0, description="Months for which it stays pledged.")


class DerivativeTotals(Model):
    """All the bank's derivatives together."""

    assets: Amount = Field(0.0, description="What is owed to the bank.")
    cash_margin_received: Amount = Field(0.0, description="Variation margin received in cash.")
    liabilities: Amount = Field(0.0, description="What the bank owes, before margin.")
    margin_posted: Amount = Field(0.0, description="Variation margin posted.")
    addon_rate: Share = Field(0.0, description="The supervisor's charge on the liabilities, from 5% to 20%.")


class Nsfr(Calculation):
    """The net stable funding ratio: the stable funding that is available over what is required."""

    funding: list[FundingSource] = Field([], max_length=MAX_ROWS, description="Capital and liabilities.")
    assets: list[FundedAsset] = Field([], max_length=MAX_ROWS, description="Assets.")
    undrawn: Amount = Field(0.0, description="Commitments that clients have yet to draw.")
    derivatives: DerivativeTotals | None = Field(None, description="Derivatives, which are not among the assets.")

    def answer(self) -> Answer:
        available = sum((liquidity.available_funding(**each.model_dump()) for each in self.funding), 0.0)
        required = sum((liquidity.required_funding(**each.model_dump()) for each in self.assets), 0.0)
        required += liquidity.required_for_commitments(self.undrawn)
        if self.derivatives:
            required += liquidity.required_for_derivatives(**self.derivatives.model_dump())
        return {"asf": available, "rsf": required, "nsfr": available / required if required else None}
