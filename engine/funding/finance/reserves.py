"""The credit reserve that each netting set needs."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Effect
from engine.core.values import Cents, rounded
from engine.funding.documents import Conventions
from engine.funding.finance import ledger, market, protection
from engine.funding.finance.exposure import SetExposure, exposures
from engine.pricing.reserve import credit_reserve


class ReserveTerms(NamedTuple):
    """The arguments of `credit_reserve`."""

    value: float
    years: float
    ois: float
    cds_spread: float
    recovery: float
    cap: float | None
    protection: tuple[tuple[float, float], ...]


class Reserve(NamedTuple):
    netting_set: str
    amount: float
    terms: ReserveTerms
    name: str


def reserves(book: Book, sets: Sequence[SetExposure] | None = None) -> Iterator[Reserve]:
    if book.only(Conventions).holds_reserve:
        yield from expected_losses(book, exposures(book) if sets is None else sets)


def expected_losses(book: Book, sets: Sequence[SetExposure]) -> Iterator[Reserve]:
    """What providers' defaults are expected to cost, whether or not the desk reserves for it."""
    conventions, unused = book.only(Conventions), protection.hedges(book)
    # A party's protection counts once, against its largest netting set.
    for each in sorted(sets, key=lambda each: -each.value):
        party, value = each.netting_set.counterparty, each.value
        covers = [cover for cover in unused if cover.reference_entity == party]
        unused = [cover for cover in unused if cover not in covers]
        terms = ReserveTerms(
            value if each.netted else value - each.collateral,
            max(market.years_to(book, swap.end) for swap in each.swaps),
            market.level(book, "ois"),
            max(0.0, market.level(book, "provider_cds", party)),
            float(conventions.recovery),
            max(each.margin.threshold + each.margin.mta, value - each.collateral) if each.margin else None,
            tuple((cover.notional / 100, market.years_to(book, cover.end)) for cover in covers),
        )
        yield Reserve(each.netting_set.id, _reserve_on(terms), terms, each.name)


@lru_cache(maxsize=64)
def _reserve_on(terms: ReserveTerms) -> float:
    """The capital requirement and the morning's statement both ask for the same reserves."""
    return credit_reserve(*terms)


def total(book: Book) -> Cents:
    return sum(rounded(each.amount * 100) for each in reserves(book))


def top_up(book: Book) -> Cents:
    """What the reserve needs beyond what has been posted. It is negative for a release."""
    return total(book) + book.balances.get(ledger.CREDIT_RESERVE, 0)


def posting(amount: Cents) -> Effect:
    return ledger.move(amount, debit=ledger.RESERVES, credit=ledger.CREDIT_RESERVE)
