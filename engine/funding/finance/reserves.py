"""The credit reserve that each netting set needs."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.book import Book
from engine.core.values import Cents, rounded
from engine.funding.documents import Conventions, Protection
from engine.funding.finance import market
from engine.funding.finance.exposure import exposures
from engine.pricing.reserve import credit_reserve


class Terms(NamedTuple):
    """The arguments of `credit_reserve`."""

    value: float
    years: float
    ois: float
    cds_spread: float
    recovery: float
    cap: float | None
    protection: list[tuple[float, float]]


class Reserve(NamedTuple):
    netting_set: str
    amount: float
    terms: Terms


def reserves(book: Book) -> Iterator[Reserve]:
    conventions = book.only(Conventions)
    if not conventions.holds_reserve:
        return
    unused = [cover for cover in book.live(Protection) if cover.risk == "default"]
    # A party's protection counts once, against its largest netting set.
    for each in sorted(exposures(book), key=lambda each: -sum(each.values)):
        party, value = each.netting_set.counterparty, sum(each.values)
        covers = [cover for cover in unused if cover.reference_entity == party]
        unused = [cover for cover in unused if cover not in covers]
        terms = Terms(
            value,
            max(market.years_to(book, swap.end) for swap in each.swaps),
            market.level(book, "ois"),
            max(0.0, market.level(book, "provider_cds", party)),
            float(conventions.recovery),
            max(each.margin.threshold + each.margin.mta, value - each.collateral) if each.margin else None,
            [(cover.notional / 100, market.years_to(book, cover.end)) for cover in covers],
        )
        yield Reserve(each.netting_set.id, credit_reserve(*terms), terms)


def total(book: Book) -> Cents:
    return sum(rounded(each.amount * 100) for each in reserves(book))
