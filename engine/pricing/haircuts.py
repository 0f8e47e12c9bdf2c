"""Supervisory haircuts and the exposure left after collateral (Basel CRE22)."""

from bisect import bisect_left
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from engine.pricing.weights import rating_band

ASSET_CLASSES = ("cash", "sovereign", "corporate", "securitisation", "main_index_equity", "other_equity", "gold")
DEBT_CLASSES = ("sovereign", "corporate", "securitisation")

_CURRENCY_MISMATCH = 0.08
_INELIGIBLE_LENT = 0.30

# CRE22.49, for ten days. Debt has one figure for each maturity bucket; upper bounds are inclusive.
_BUCKET_YEARS = (1, 3, 5, 10)
_DEBT = {
    ("sovereign", "AA"): (0.005, 0.02, 0.02, 0.04, 0.04),
    ("sovereign", "A"): (0.01, 0.03, 0.03, 0.06, 0.06),
    ("sovereign", "BB"): (0.15, 0.15, 0.15, 0.15, 0.15),
    ("corporate", "AA"): (0.01, 0.03, 0.04, 0.06, 0.12),
    ("corporate", "A"): (0.02, 0.04, 0.06, 0.12, 0.20),
    ("securitisation", "AA"): (0.02, 0.08, 0.08, 0.16, 0.16),
    ("securitisation", "A"): (0.04, 0.12, 0.12, 0.24, 0.24),
}
_OTHER = {"cash": 0.0, "main_index_equity": 0.20, "other_equity": 0.30, "gold": 0.20}


class Position(NamedTuple):
    """The net position in one security or currency: positive when lent, negative when received."""

    net: float
    haircut: float


def supervisory_haircut(
    asset_class: str,
    rating: str,
    years: float,
    holding_days: int = 10,
    remargin_days: int = 1,
    currency_mismatch: bool = False,
    own_issue: bool = False,
) -> float | None:
    """The haircut on collateral received, or None where it is ineligible. Only debt reads the rating."""
    ten_day = _ten_day_haircut(asset_class, rating, years)
    if ten_day is None or own_issue:
        return None
    return (ten_day + _CURRENCY_MISMATCH * currency_mismatch) * _scale(holding_days, remargin_days)


def lent_haircut(asset_class: str, rating: str, years: float, holding_days: int = 5, remargin_days: int = 1) -> float:
    """The haircut that grosses up an asset lent or posted (CRE22.54 where it is ineligible)."""
    ten_day = _ten_day_haircut(asset_class, rating, years)
    return (_INELIGIBLE_LENT if ten_day is None else ten_day) * _scale(holding_days, remargin_days)


def repo_exposure(lent: float, lent_haircut: float, received: float, received_haircut: float | None) -> float:
    """CRE22.46. Ineligible collateral earns nothing, and no haircut makes collateral a liability."""
    relief = 0.0 if received_haircut is None else received * max(0.0, 1 - received_haircut)
    return max(0.0, lent * (1 + lent_haircut) - relief)


def netted_repo_exposure(
    lent: float, received: float, securities: Sequence[Position], currencies: Sequence[Position] = ()
) -> float:
    """CRE22.65, for repos under one master agreement. `lent` and `received` are totals, with cash."""
    largest = max((abs(position.net) for position in securities), default=0.0)
    issues = sum(10 * abs(position.net) >= largest for position in securities)
    net = abs(sum(position.net * position.haircut for position in securities))
    gross = sum(abs(position.net) * position.haircut for position in securities)
    currency = sum(abs(position.net) * position.haircut for position in currencies)
    return max(0.0, lent - received + 0.4 * net + 0.6 * gross / sqrt(max(issues, 1)) + currency)


def recognised_protection(
    amount: float, protection_years: float, exposure_years: float, original_years: float
) -> float:
    """CRE22.10-14: what protection counts for when it may end before the exposure does."""
    if protection_years >= exposure_years:
        return amount
    if original_years < 1 or protection_years <= 0.25:
        return 0.0
    horizon = min(5.0, exposure_years)
    return amount * (min(horizon, protection_years) - 0.25) / (horizon - 0.25)


def _ten_day_haircut(asset_class: str, rating: str, years: float) -> float | None:
    if asset_class in _OTHER:
        return _OTHER[asset_class]
    if asset_class not in DEBT_CLASSES:
        raise ValueError(f"Unknown asset class {asset_class!r}; use one of {', '.join(ASSET_CLASSES)}.")
    band = rating_band(rating)
    row = _DEBT.get((asset_class, "A" if band == "BBB" else band))
    return None if row is None else row[bisect_left(_BUCKET_YEARS, years)]


def _scale(holding_days: int, remargin_days: int) -> float:
    return sqrt((remargin_days + holding_days - 1) / 10)
