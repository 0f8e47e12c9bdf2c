"""Exposure at default: what each counterparty's failure would put at risk."""

from typing import NamedTuple

from engine.core.book import Book
from engine.funding.documents import (
    ClassificationLetter,
    CollateralAgreement,
    Curve,
    Lot,
    Mandate,
    NettingSet,
    Party,
    Protection,
    Swap,
)
from engine.funding.finance import collateral, market
from engine.pricing.haircuts import lent_haircut, repo_exposure, supervisory_haircut
from engine.pricing.saccr import Exposure, Margin, Trade, saccr

REPO_HOLDING_DAYS = 5
DAILY_MARGIN = Margin(threshold=0.0, mta=0.0)
# Every kind of document that an exposure is worked out from.
_READS = [
    each.kind for each in (Swap, Lot, Curve, NettingSet, CollateralAgreement, ClassificationLetter, Party, Mandate)
]


class SetExposure(NamedTuple):
    """One netting set's exposure, with the parts that it was worked out from."""

    netting_set: NettingSet
    swaps: list[Swap]
    values: list[float]
    agreement: CollateralAgreement | None
    collateral: float
    # By swap. Only what is classed as a derivative comes under SA-CCR, and bears CVA capital.
    trades: dict[str, Trade]
    margin: Margin | None
    derivatives: Exposure
    ead: float

    @property
    def maturity_years(self) -> float:
        """Weighted by notional, and at least a year."""
        notional = sum(trade.notional for trade in self.trades.values())
        weighted = sum(trade.notional * trade.maturity_years for trade in self.trades.values())
        return max(1.0, weighted / notional) if notional else 1.0


def exposures(book: Book) -> list[SetExposure]:
    """Each netting set that has swaps in it. Callers share the list, and must not change it."""
    return book.remembered(_exposures, _READS)


def _exposures(book: Book) -> list[SetExposure]:
    in_use = sorted({swap.netting_set for swap in book.live(Swap)})
    return [exposure(book, book[name]) for name in in_use]


def exposure(book: Book, netting_set: NettingSet) -> SetExposure:
    swaps = sorted(market.swaps_in(book, netting_set.id), key=lambda swap: swap.id)
    values = [market.swap_value(book, swap) for swap in swaps]
    agreement = collateral.agreement_on(book, netting_set.id)
    held = collateral.held_for_capital(book, agreement) if agreement else 0.0
    margin = Margin(agreement.threshold / 100, agreement.minimum_transfer / 100) if agreement else None
    financings = [each.covers for each in book.live(ClassificationLetter) if each.treatment != "derivative"]
    trades: dict[str, Trade] = {}
    financed = 0.0
    for swap, value in zip(swaps, values, strict=True):
        if swap.id in financings:
            financed += repo_exposure(*financing_legs(book, swap))
        else:
            trades[swap.id] = _swap_trade(book, swap, value)
    # Collateral counts once: against the derivatives, or against the financings where there are none.
    derivatives = saccr(list(trades.values()), held, margin) if trades else saccr([])
    ead = derivatives.ead + financed if trades else max(0.0, financed - held)
    return SetExposure(netting_set, swaps, values, agreement, held, trades, margin, derivatives, ead)


def _swap_trade(book: Book, swap: Swap, value: float) -> Trade:
    lot, years = book[swap.lot], market.years_to(book, swap.end)
    # Receiving the return is long the issuer's credit, as selling protection is.
    return Trade("credit", swap.notional / 100, 0, years, years, -swap.sign, value, lot.issuer, lot.rating)


def financing_legs(book: Book, swap: Swap) -> tuple[float, float, float, float]:
    """A swap classed as a securities financing: what is lent and what is received, each with its haircut."""
    lot = book[swap.lot]
    note, terms = swap.face / 100 * market.price(book, lot) / 100, collateral.lot_terms(book, lot)
    cash = (swap.notional if swap.financing is None else swap.financing) / 100
    if swap.sign > 0:
        return note, lent_haircut(*terms), cash, 0.0
    haircut = supervisory_haircut(*terms, holding_days=REPO_HOLDING_DAYS)
    return cash, 0.0, note, 1.0 if haircut is None else haircut


def protection_trade(book: Book, cover: Protection) -> Trade:
    """Protection is margined daily from a nil threshold, so its value never adds to the exposure."""
    years, reference = market.years_to(book, cover.end), book[cover.reference_entity]
    return Trade("credit", cover.notional / 100, 0, years, years, 1, 0.0, reference.id, reference.rating)


def seller_exposure(book: Book, cover: Protection) -> Exposure:
    return saccr([protection_trade(book, cover)], 0.0, DAILY_MARGIN)
