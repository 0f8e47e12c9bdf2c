"""Exposure and CVA capital for derivatives."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from engine.calculator.fields import (
    MAX_ROWS,
    Amount,
    Answer,
    Calculation,
    Days,
    Number,
    Share,
    SignedAmount,
    Years,
    after,
    choices,
)
from engine.core.batches.models import Model, one_of
from engine.core.values import USUAL_CURRENCY
from engine.pricing import cva, saccr
from engine.pricing.weights import RATINGS

_TRADE_CLASSES = ("credit", "interest_rate")
_CREDIT_RATINGS = (*RATINGS, *saccr.INDEX_RATINGS)

TradeClass = Annotated[str, one_of(*_TRADE_CLASSES), choices(_TRADE_CLASSES)]
CreditRating = Annotated[str, one_of(*_CREDIT_RATINGS), choices(_CREDIT_RATINGS)]


class Trade(Model):
    """One derivative in a netting set."""

    asset_class: TradeClass = Field(description="The risk that drives the trade.")
    notional: Amount = Field(description="The amount traded; delta gives its direction.")
    start_years: Years = Field(0.0, description="Years until it starts; 0 once started.")
    end_years: Annotated[Years, after("start_years", or_same=True)] = Field(description="Years until it ends.")
    maturity_years: Years = Field(description="Years until the contract can last be active.")
    delta: Number = Field(description="+1 for paying fixed or buying protection, -1 for the reverse.")
    mtm: SignedAmount = Field(description="Its value to us.")
    reference: str = Field("", description="Credit only: the name or index referred to.")
    rating: CreditRating | None = Field(None, description="Credit only: its rating; IG or SG for an index.")
    currency: str = Field(
        default_factory=lambda: USUAL_CURRENCY,  # A factory keeps it out of the schema, which any bank may read.
        description="Rates only: trades offset within a currency. Give it for all of them, or for none.",
    )

    @model_validator(mode="after")
    def _names_its_credit(self) -> Self:
        if self.asset_class == "credit" and not (self.reference and self.rating):
            raise ValueError("A credit trade needs a reference and a rating.")
        return self

    def terms(self) -> saccr.Trade:
        """The trade as the pricing layer takes it, with names that match whatever their case."""
        return saccr.Trade(**dict(self))._replace(
            reference=self.reference.strip().casefold(),
            rating=self.rating or "",
            currency=self.currency.strip().upper(),
        )


class _Agreement(Model):
    threshold: Amount = Field(0.0, description="The exposure that the counterparty leaves unsecured.")
    mta: Amount = Field(0.0, description="The minimum transfer amount.")
    nica: SignedAmount = Field(0.0, description="Independent collateral received, less that posted unsegregated.")


class Margin(_Agreement):
    """The terms of a margin agreement."""

    mpor_days: Days = Field(10, description="The margin period of risk in business days, after any floor.")


class Saccr(Calculation):
    """Exposure at default of one netting set under SA-CCR."""

    trades: list[Trade] = Field(max_length=MAX_ROWS, description="The trades in the netting set.")
    collateral: SignedAmount = Field(0.0, description="Net collateral held after haircuts, with any nica.")
    margin: Margin | None = Field(None, description="Leave out when unmargined.")
    other_addon: Amount = Field(0.0, description="The add-on of other asset classes.")
    other_mtm: SignedAmount = Field(0.0, description="The value of trades in other asset classes.")

    @field_validator("trades")
    @classmethod
    def _one_rating_each(cls, trades: list[Trade]) -> list[Trade]:
        ratings: dict[str, str | None] = {}
        for trade in (trade for trade in trades if trade.asset_class == "credit"):
            if (first := ratings.setdefault(trade.terms().reference, trade.rating)) != trade.rating:
                raise ValueError(f"{trade.reference!r} is rated both {first} and {trade.rating}.")
        return trades

    def answer(self) -> Answer:
        trades = [trade.terms() for trade in self.trades]
        margin = None if self.margin is None else saccr.Margin(**dict(self.margin))
        return saccr.saccr(trades, self.collateral, margin, self.other_addon, self.other_mtm)._asdict()


class ReplacementCost(_Agreement, Calculation):
    """The replacement cost of a margined netting set."""

    mtm: SignedAmount = Field(description="The netting set's value to us.")
    collateral: SignedAmount = Field(0.0, description="Net collateral held after haircuts, with any nica.")

    def answer(self) -> Answer:
        margin = saccr.Margin(self.threshold, self.mta, self.nica)
        return {"replacement_cost": saccr.replacement_cost(self.mtm, self.collateral, margin)}


class IndexHedge(Model):
    """Protection bought on an index."""

    risk_weight: Share = Field(description="The supervisory weight of what is referred to.")
    notional: Amount = Field(description="The amount protected.")
    maturity_years: Years = Field(description="Years until it expires.")


class Hedge(IndexHedge):
    """Protection bought on a single name."""

    correlation: Share = Field(1.0, description="1 for the counterparty, 0.8 a relative, 0.5 a peer.")


class BaCva(Calculation):
    """CVA capital for one counterparty and netting set under the basic approach, with any hedges."""

    ead: Amount = Field(description="Exposure at default.")
    maturity_years: Years = Field(description="The netting set's effective maturity, with no cap or floor.")
    risk_weight: Share = Field(description="The counterparty's supervisory CVA weight.")
    hedges: list[Hedge] = Field([], max_length=MAX_ROWS, description="Single-name protection.")
    index_hedges: list[IndexHedge] = Field([], max_length=MAX_ROWS, description="Index protection.")

    def answer(self) -> Answer:
        hedges = [cva.Hedge(**dict(hedge)) for hedge in self.hedges]
        counterparty = cva.Counterparty(self.risk_weight, [(self.ead, self.maturity_years)], hedges)
        found = cva.ba_cva([counterparty], [cva.Hedge(**dict(hedge)) for hedge in self.index_hedges])
        return {"scva": found.scva, "capital_reduced": found.capital_reduced, "capital": found.capital}
