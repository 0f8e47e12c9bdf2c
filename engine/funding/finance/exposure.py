"""Exposure at default: what each counterparty's failure would put at risk."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Ref
from engine.funding.documents import (
    ClassificationLetter,
    CollateralAgreement,
    Commitment,
    Conventions,
    Curve,
    Flow,
    Lot,
    Mandate,
    NettingOpinion,
    NettingSet,
    Obligation,
    Party,
    Position,
    Protection,
    Swap,
)
from engine.funding.finance import collateral, market, netting, protection
from engine.funding.finance.collateral import REPO_HOLDING_DAYS
from engine.pricing.haircuts import lent_haircut, repo_exposure, supervisory_haircut
from engine.pricing.saccr import Exposure, Margin, Trade, saccr

DAILY_MARGIN = Margin(threshold=0.0, mta=0.0)
_NONE = saccr([])
# Every kind of document that an exposure is worked out from, when no swap has a payment waiting.
_TERMS = [
    each.kind
    for each in (
        Swap,
        Lot,
        Curve,
        NettingSet,
        CollateralAgreement,
        ClassificationLetter,
        Party,
        Mandate,
        Conventions,
        NettingOpinion,
    )
]
_READS = [*_TERMS, Obligation.kind, Flow.kind]
# The same for the capital on all but loans, which rests on the exposures.
CAPITAL_READS = [*_READS, Protection.kind, Position.kind, Commitment.kind]


class SetExposure(NamedTuple):
    """The exposure on swaps that net against each other, with the parts that it was worked out from."""

    netting_set: NettingSet
    swaps: list[Swap]
    values: list[float]
    # For each swap, what is fixed but unpaid. It is positive if owed to the bank.
    unpaid: list[float]
    agreement: CollateralAgreement | None
    collateral: float
    # By swap. Only what is classed as a derivative comes under SA-CCR, and bears CVA capital.
    trades: dict[str, Trade]
    margin: Margin | None
    derivatives: Exposure
    ead: float
    # False for a swap that stands alone because no opinion lets it net with the rest of its agreement.
    netted: bool = True

    @property
    def value(self) -> float:
        return sum(self.values) + sum(self.unpaid)

    @property
    def name(self) -> str:
        return self.netting_set.id if self.netted else f"{self.netting_set.id} {self.swaps[0].id}"

    @property
    def maturity_years(self) -> float:
        """Weighted by notional, and at least a year."""
        notional = sum(trade.notional for trade in self.trades.values())
        weighted = sum(trade.notional * trade.maturity_years for trade in self.trades.values())
        return max(1.0, weighted / notional) if notional else 1.0


def exposures(book: Book) -> list[SetExposure]:
    """Each netting set that has swaps in it, or each of its swaps where they do not net.

    Callers share the list, and must not change it.
    """
    return book.remembered(_exposures, _READS)


def _exposures(book: Book) -> list[SetExposure]:
    """Debts and flows change several times a day, and seldom belong to a swap."""
    return _with_unpaid(book, fixed) if (fixed := netting.unpaid(book)) else book.remembered(_with_none_unpaid, _TERMS)


def _with_none_unpaid(book: Book) -> list[SetExposure]:
    return _with_unpaid(book, Counter())


def _with_unpaid(book: Book, fixed: Counter[str]) -> list[SetExposure]:
    by_set: dict[Ref[NettingSet], list[Swap]] = {}
    for swap in sorted(netting.swaps_at_risk(book, fixed), key=lambda swap: swap.id):
        by_set.setdefault(netting.home_of(book, swap), []).append(swap)
    return [
        each
        for name, swaps in sorted(by_set.items())
        for each in _of_set(book, book[name], swaps, [fixed[swap.id] / 100 for swap in swaps])
    ]


def _of_set(book: Book, netting_set: NettingSet, swaps: list[Swap], unpaid: list[float]) -> list[SetExposure]:
    values = [netting.mark_of(book, swap) for swap in swaps]
    agreement = collateral.agreement_on(book, netting_set.id)
    held = collateral.held_for_capital(book, agreement) if agreement else 0.0
    whole = SetExposure(netting_set, swaps, values, unpaid, agreement, held, {}, None, _NONE, 0.0)
    if netting.nets(book, netting_set, swaps):
        return [measured(book, whole._replace(margin=_margin(book, agreement)) if agreement else whole)]
    # Margin is called on the net value, so it cannot be relied on to follow any one swap.
    shares = _shares(held, [value + fixed for value, fixed in zip(values, unpaid, strict=True)])
    return [
        measured(book, whole._replace(swaps=[swap], values=[value], unpaid=[fixed], collateral=share, netted=False))
        for swap, value, fixed, share in zip(swaps, values, unpaid, shares, strict=True)
    ]


def _margin(book: Book, agreement: CollateralAgreement) -> Margin:
    days = collateral.margin_period(book, agreement)
    return Margin(agreement.threshold / 100, agreement.minimum_transfer / 100, 0.0, days)


def _shares(held: float, values: Sequence[float]) -> list[float]:
    """Collateral held is shared among what is owed to us, and collateral posted among what we owe."""
    weights = [abs(value) if value * held > 0 else 0.0 for value in values]
    weights = weights if any(weights) else [1.0] * len(values)
    return [held * weight / sum(weights) for weight in weights]


def measured(book: Book, found: SetExposure, gains: Sequence[float] = ()) -> SetExposure:
    """The set with its exposure worked out. With `gains`, each swap is supposed to be worth that much more."""
    gains = gains or [0.0] * len(found.swaps)
    values = [value + gain for value, gain in zip(found.values, gains, strict=True)]
    financings = [each.covers for each in book.live(ClassificationLetter) if each.treatment != "derivative"]
    trades: dict[str, Trade] = {}
    financed = 0.0
    for swap, value, fixed, gain in zip(found.swaps, values, found.unpaid, gains, strict=True):
        if swap.id in financings:
            financed += repo_exposure(*financing_legs(book, swap, fixed + gain))
        else:
            trades[swap.id] = _swap_trade(book, swap, value + fixed)
    # Collateral counts once: against the derivatives, or against the financings where there are none.
    derivatives = saccr(list(trades.values()), found.collateral, found.margin) if trades else _NONE
    ead = derivatives.ead + financed if trades else max(0.0, financed - found.collateral)
    return found._replace(values=values, trades=trades, derivatives=derivatives, ead=ead)


def _swap_trade(book: Book, swap: Swap, value: float) -> Trade:
    lot, years = book[swap.lot], market.years_to(book, swap.end)
    # Receiving the return is long the issuer's credit, as selling protection is.
    return Trade("credit", swap.notional / 100, 0, years, years, -swap.sign, value, lot.issuer, lot.rating)


def financing_legs(book: Book, swap: Swap, unpaid: float = 0.0) -> tuple[float, float, float, float]:
    """A swap classed as a securities financing: what is lent and what is received, each with its haircut."""
    lot = book[swap.lot]
    note, terms = swap.face / 100 * market.price(book, lot) / 100, collateral.lot_terms(book, lot)
    # Each reset moves the cash leg to the note's price, but only once its payment is made.
    cash = swap.face / 100 * float(swap.reset_price) / 100 if swap.financing is None else swap.financing / 100
    cash -= swap.sign * unpaid
    days = collateral.ILLIQUID_HOLDING_DAYS if lot.illiquid or swap.hard_to_replace else REPO_HOLDING_DAYS
    if swap.sign > 0:
        return note, lent_haircut(*terms, days), cash, 0.0
    haircut = supervisory_haircut(*terms, holding_days=days)
    return cash, 0.0, note, 1.0 if haircut is None else haircut


def protection_trade(book: Book, cover: Protection) -> Trade:
    """Protection is margined daily. The book holds none of that margin, so a gain that is posted stays at risk."""
    years, reference = market.years_to(book, cover.end), book[cover.reference_entity]
    value = max(0.0, protection.mark(book, cover).value)
    return Trade("credit", cover.notional / 100, 0, years, years, 1, value, reference.id, reference.rating)


def seller_exposure(book: Book, cover: Protection) -> Exposure:
    return saccr([protection_trade(book, cover)], 0.0, DAILY_MARGIN)
