"""Bought protection: when it counts as a hedge, and what it is worth."""

from math import exp
from typing import NamedTuple

from engine.core.book import Book
from engine.funding.documents import Conventions, Curve, Protection, ProtectionQuote, ProtectionTerms
from engine.funding.finance import board, market
from engine.pricing.quarterly import annuity


class Mark(NamedTuple):
    """The value of protection to the bank, clean of accrued premium, with what it was worked out from."""

    value: float
    spread: float
    years: float
    risky_annuity: float


def is_wrong_way(book: Book, cover: ProtectionTerms) -> bool:
    """Its seller would fail together with the name that it pays on."""
    return market.related(book, cover.seller, cover.reference_entity)


def hedges(book: Book) -> list[Protection]:
    """The protection that may give relief today."""
    held = (each for each in book.live(Protection) if each.risk == "default")
    return [each for each in held if each.start <= book.today and not is_wrong_way(book, each)]


def priced_by(book: Book, cover: ProtectionTerms) -> Curve | None:
    """The name's CDS curve, or else the curve of its paper. No curve prices a risk other than default."""
    if cover.risk != "default" or is_wrong_way(book, cover):
        return None
    return next(iter(market.curves(book, "provider_cds", "issuer", party=cover.reference_entity)), None)


def mark(book: Book, cover: Protection | ProtectionQuote) -> Mark:
    """Cover that no curve prices is worth nothing, so only its premiums count and it can never show a profit."""
    curve = priced_by(book, cover)
    spread = max(0.0, curve.level) if curve else 0.0
    hazard = spread / (1 - float(book.only(Conventions).recovery))
    # Survival acts as a further discount. The cap keeps an absurd hazard from overflowing.
    rate = (4 + market.level(book, "ois")) * exp(min(hazard / 4, 50)) - 4
    years = market.years_to(book, board.protection_end(book, cover))
    waiting = market.years_to(book, cover.start) if isinstance(cover, Protection) else 0.0
    risky = annuity(rate, years) - annuity(rate, waiting)
    return Mark(cover.notional / 100 * (spread - float(cover.premium)) * risky, spread, years, risky)
