"""Exposure at default of one netting set under SA-CCR (Basel CRE52), for rates and credit."""

from collections.abc import Sequence
from math import exp, hypot, sqrt
from typing import NamedTuple

from engine.pricing.weights import rating_band

ALPHA = 1.4
INDEX_RATINGS = ("IG", "SG")

_BUSINESS_DAYS = 250
_FLOOR_YEARS = 10 / _BUSINESS_DAYS
_RATE_FACTOR = 0.005
_INDEX_FACTORS = {"IG": 0.0038, "SG": 0.0106}
_SINGLE_NAME_FACTORS = {
    "AA": 0.0038,
    "A": 0.0042,
    "BBB": 0.0054,
    "BB": 0.0106,
    "B": 0.016,
    "CCC": 0.06,
    "unrated": 0.0054,  # The table has no such row; the desk treats an unrated name as BBB.
}


class Trade(NamedTuple):
    """One derivative. Delta is +1 for paying fixed or buying protection, and -1 for the reverse."""

    asset_class: str
    notional: float
    start_years: float
    end_years: float
    maturity_years: float
    delta: float
    mtm: float
    reference: str = ""
    rating: str = ""
    currency: str = "USD"


class Margin(NamedTuple):
    """The terms of a margin agreement. `nica` is net independent collateral held."""

    threshold: float
    mta: float
    nica: float = 0.0
    mpor_days: int = 10


class Exposure(NamedTuple):
    """The result with its parts. Where the unmargined cap binds, only `ead` shows it."""

    replacement_cost: float
    addon_interest_rate: float
    addon_credit: float
    addon: float
    multiplier: float
    ead: float

    @property
    def future_exposure(self) -> float:
        """After the multiplier, and after the cap where it binds."""
        return self.ead / ALPHA - self.replacement_cost


def supervisory_duration(start: float, end: float) -> float:
    """CRE52.34, in years. A trade that has already started counts from today."""
    return max((exp(-0.05 * max(start, 0.0)) - exp(-0.05 * end)) / 0.05, _FLOOR_YEARS)


def maturity_factor(maturity_years: float, margin: Margin | None = None) -> float:
    """CRE52.48 without margin, CRE52.52 with it."""
    if margin is None:
        return sqrt(min(max(maturity_years, _FLOOR_YEARS), 1.0))
    return 1.5 * sqrt(margin.mpor_days / _BUSINESS_DAYS)


def credit_factor(rating: str) -> float:
    """The supervisory factor of CRE52.72 for a single name's rating, or for an IG or SG index."""
    return _INDEX_FACTORS.get(rating) or _SINGLE_NAME_FACTORS[rating_band(rating)]


def replacement_cost(mtm: float, collateral: float, margin: Margin | None = None) -> float:
    """CRE52.10 and 52.18: today's uncovered value, or what could build up without a call."""
    uncalled = 0.0 if margin is None else margin.threshold + margin.mta - margin.nica
    return max(0.0, mtm - collateral, uncalled)


def saccr(
    trades: Sequence[Trade],
    collateral: float = 0.0,
    margin: Margin | None = None,
    other_addon: float = 0.0,
    other_mtm: float = 0.0,
) -> Exposure:
    """The netting set's exposure. `other_addon` and `other_mtm` stand in for other asset classes."""
    mtm = sum(trade.mtm for trade in trades) + other_mtm
    cost = replacement_cost(mtm, collateral, margin)
    rates, credit = _addons(trades, margin)
    addon = rates + credit + other_addon
    multiplier = _multiplier(mtm - collateral, addon)
    ead = ALPHA * (cost + multiplier * addon)
    if margin is not None:
        ead = min(ead, saccr(trades, collateral, None, other_addon, other_mtm).ead)
    return Exposure(cost, rates, credit, addon, multiplier, ead)


def _multiplier(uncovered: float, addon: float) -> float:
    if uncovered >= 0 or addon <= 0:
        return 1.0
    return 0.05 + 0.95 * exp(uncovered / (1.9 * addon))


def _addons(trades: Sequence[Trade], margin: Margin | None) -> tuple[float, float]:
    """The add-ons for rates and for credit."""
    buckets: dict[str, list[float]] = {}
    entities: dict[tuple[str, float], float] = {}
    for trade in trades:
        duration = supervisory_duration(trade.start_years, trade.end_years)
        size = trade.delta * trade.notional * duration * maturity_factor(trade.maturity_years, margin)
        if trade.asset_class == "interest_rate":
            bucket = (trade.end_years >= 1) + (trade.end_years > 5)
            buckets.setdefault(trade.currency, [0.0, 0.0, 0.0])[bucket] += size
        elif trade.asset_class == "credit":
            entity = (trade.reference, 0.8 if trade.rating in INDEX_RATINGS else 0.5)
            entities[entity] = entities.get(entity, 0.0) + credit_factor(trade.rating) * size
        else:
            raise ValueError(f"Unknown asset class {trade.asset_class!r}; use credit or interest_rate.")
    return sum((_rate_addon(*sizes) for sizes in buckets.values()), 0.0), _credit_addon(entities)


def _rate_addon(short: float, medium: float, long: float) -> float:
    cross = 1.4 * short * medium + 1.4 * medium * long + 0.6 * short * long
    return _RATE_FACTOR * sqrt(short**2 + medium**2 + long**2 + cross)


def _credit_addon(entities: dict[tuple[str, float], float]) -> float:
    systematic = sum(rho * addon for (_, rho), addon in entities.items())
    return hypot(systematic, *(sqrt(1 - rho**2) * addon for (_, rho), addon in entities.items()))
