"""Capital for CVA risk under the basic approach, reduced and hedged (Basel MAR50)."""

from collections.abc import Sequence
from math import expm1, sqrt
from typing import NamedTuple

from engine.pricing.saccr import ALPHA
from engine.pricing.weights import INVESTMENT_GRADE, rating_band

_RHO = 0.5
_BETA = 0.25
_DISCOUNT_SCALAR = 0.65
_INDEX_SCALAR = 0.7

# MAR50.16: investment grade, then high yield or unrated.
_WEIGHTS = {
    "sovereign": (0.005, 0.02),
    "local_government": (0.01, 0.04),
    "financial": (0.05, 0.12),
    "industrial": (0.03, 0.07),
    "consumer": (0.03, 0.085),
    "technology": (0.02, 0.055),
    "health": (0.015, 0.05),
    "other": (0.05, 0.12),
}
SECTORS = tuple(_WEIGHTS)


class Hedge(NamedTuple):
    """Bought protection. Correlation is 1 on the counterparty, 0.8 on a relative, 0.5 on a peer."""

    risk_weight: float
    notional: float
    maturity_years: float
    correlation: float = 1.0


class Counterparty(NamedTuple):
    """One counterparty, with each netting set as (exposure at default, maturity in years)."""

    risk_weight: float
    netting_sets: Sequence[tuple[float, float]]
    hedges: Sequence[Hedge] = ()


class CvaCapital(NamedTuple):
    """`scva` sums the stand-alone charges; `capital` recognises hedges and `capital_reduced` does not."""

    scva: float
    capital_reduced: float
    capital: float
    k_reduced: float
    k_hedged: float


def cva_weight(sector: str, rating: str) -> float:
    """The supervisory risk weight as a fraction."""
    if sector not in _WEIGHTS:
        raise ValueError(f"Unknown sector {sector!r}; use one of {', '.join(SECTORS)}.")
    investment_grade, high_yield = _WEIGHTS[sector]
    return investment_grade if rating_band(rating) in INVESTMENT_GRADE else high_yield


def discounted_maturity(years: float) -> float:
    """M x DF(M): the only way in which maturity, and so a mismatch, enters the charge."""
    return -expm1(-0.05 * years) / 0.05


def ba_cva(counterparties: Sequence[Counterparty], index_hedges: Sequence[Hedge] = ()) -> CvaCapital:
    """MAR50.14 and 50.20. An index hedge's correlation is not used."""
    charges = [stand_alone(counterparty) for counterparty in counterparties]
    k_reduced = _aggregate(charges)
    reduced = _DISCOUNT_SCALAR * k_reduced
    if not index_hedges and not any(counterparty.hedges for counterparty in counterparties):
        return CvaCapital(sum(charges, 0.0), reduced, reduced, k_reduced, k_reduced)
    net_charges = [
        charge - sum(hedge.correlation * hedge_size(hedge) for hedge in counterparty.hedges)
        for charge, counterparty in zip(charges, counterparties, strict=True)
    ]
    misalignment = sum(
        (1 - hedge.correlation**2) * hedge_size(hedge) ** 2
        for counterparty in counterparties
        for hedge in counterparty.hedges
    )
    index = _INDEX_SCALAR * sum(hedge_size(hedge) for hedge in index_hedges)
    k_hedged = _aggregate(net_charges, index, misalignment)
    capital = _DISCOUNT_SCALAR * (_BETA * k_reduced + (1 - _BETA) * k_hedged)
    return CvaCapital(sum(charges, 0.0), reduced, capital, k_reduced, k_hedged)


def stand_alone(counterparty: Counterparty) -> float:
    """SCVA, by MAR50.15."""
    exposure = sum(ead * discounted_maturity(years) for ead, years in counterparty.netting_sets)
    return counterparty.risk_weight * exposure / ALPHA


def hedge_size(hedge: Hedge) -> float:
    """MAR50.23, before the correlation."""
    return hedge.risk_weight * hedge.notional * discounted_maturity(hedge.maturity_years)


def _aggregate(charges: Sequence[float], index: float = 0.0, misalignment: float = 0.0) -> float:
    idiosyncratic = (1 - _RHO**2) * sum(charge**2 for charge in charges)
    return sqrt((_RHO * sum(charges) - index) ** 2 + idiosyncratic + misalignment)
