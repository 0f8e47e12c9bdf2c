"""Marks: prices and swap values from the curves on the board."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Ref
from engine.core.values import Cents, Day, as_date, exact, rounded
from engine.funding.documents import Curve, Loan, Lot, Mandate, NettingSet, Party, Swap
from engine.funding.documents.quotes import CurveRole
from engine.pricing.dates import days_30_360
from engine.pricing.quarterly import annuity, note_price

PRICE_PLACES = 6


def curve(book: Book, role: CurveRole, party: Ref[Party] | None = None) -> Curve | None:
    for each in book.live(Curve):
        if each.role == role and (party is None or party == each.party):
            return each
    return None


def curves(book: Book, *roles: CurveRole, party: Ref[Party] | None = None) -> list[Curve]:
    """Those of the curves that are on the board. `party` picks among the curves that belong to one party."""
    found = (curve(book, role, party if role in ("issuer", "provider_cds") else None) for role in roles)
    return [each for each in found if each]


def rate_of(book: Book, role: CurveRole, party: Ref[Party] | None = None) -> Fraction:
    found = curve(book, role, party)
    return found.rate if found else Fraction(0)


def level(book: Book, role: CurveRole, party: Ref[Party] | None = None) -> float:
    """A curve's rate as the pricing functions take it."""
    found = curve(book, role, party)
    return found.level if found else 0.0


def at_price(face: Cents, price: Fraction) -> Cents:
    """What so much face value fetches at a price in points."""
    return rounded(face * price / 100)


def own_borrowing_rate(book: Book) -> Fraction:
    return rate_of(book, "ois") + rate_of(book, "own_borrowing")


def years_to(book: Book, end: Day) -> float:
    return _years_between(book.today, end)


@lru_cache(maxsize=4096)
def _years_between(start: Day, end: Day) -> float:
    return max(0, days_30_360(as_date(start), as_date(end))) / 360


class SpreadAnnuity(NamedTuple):
    """The value of a contract's spread against the market's, with its parts."""

    notional: float
    market_spread: float
    own_spread: float
    rate: float
    years: float

    @property
    def yearly(self) -> float:
        return self.notional * (self.market_spread - self.own_spread)

    @property
    def annuity(self) -> float:
        return annuity(self.rate, self.years)

    @property
    def value(self) -> float:
        return self.yearly * self.annuity


class NoteYield(NamedTuple):
    """What a lot with no mark of its own is priced from."""

    coupon: float
    ois: float
    spread: float
    years: float

    @property
    def rate(self) -> float:
        return self.ois + self.spread

    @property
    def price(self) -> float:
        return note_price(self.coupon, self.rate, self.years)


def note_yield(book: Book, lot: Lot) -> NoteYield:
    years = years_to(book, lot.maturity or book.today)
    return NoteYield(float(lot.coupon), level(book, "ois"), level(book, "issuer", lot.issuer), years)


def price(book: Book, lot: Lot) -> float:
    """The clean price per 100: the lot's own mark, or else its value on its issuer's curve."""
    return book.remembered_of(_on_its_curve, lot, Curve.kind) if lot.price is None else lot.derived(_marked)


def _marked(lot: Lot) -> float:
    return float(lot.price or 0)


def _on_its_curve(book: Book, lot: Lot) -> float:
    return round(note_yield(book, lot).price, PRICE_PLACES)


def exact_price(book: Book, lot: Lot) -> Fraction:
    """The price as a contract records it."""
    return exact(f"{price(book, lot):.{PRICE_PLACES}f}")


def market_value(book: Book, lot: Lot) -> Cents:
    return rounded(lot.face * price(book, lot) / 100)


def funding_value(book: Book, swap: Swap) -> float:
    """What the locked spread is worth against funding at today's replacement spread."""
    return book.remembered_of(_funding_value, swap, Curve.kind)


def _funding_value(book: Book, swap: Swap) -> float:
    return locked_spread(book, swap).value


def locked_spread(book: Book, swap: Swap, curves: Sequence[float] = ()) -> SpreadAnnuity:
    """On today's OIS and replacement spread, or on the two `curves` in their place."""
    ois, replacement = curves or (level(book, "ois"), level(book, "replacement"))
    notional = swap.sign * swap.notional / 100
    return SpreadAnnuity(notional, replacement, float(swap.spread), ois, years_to(book, swap.end))


def struck_value(book: Book, swap: Swap) -> float:
    """What the locked spread would be worth today, had the curves stayed as they were when it came on the book."""
    return book.remembered_of(_struck_value, swap, Curve.kind)


def _struck_value(book: Book, swap: Swap) -> float:
    return locked_spread(book, swap, [float(each) for each in swap.struck or ()]).value


def price_return(book: Book, swap: Swap) -> float:
    """The move in the note since the last reset. It is owed one way or the other, but is not yet cash."""
    return swap.sign * (swap.face / 100) * (price(book, book[swap.lot]) - float(swap.reset_price)) / 100


def swap_value(book: Book, swap: Swap) -> float:
    return funding_value(book, swap) + price_return(book, swap)


def loan_mark_loss(book: Book, loan: Loan) -> SpreadAnnuity:
    """How far below par a loan stands on its borrower's curve. It is held at cost, so this is never posted."""
    spread, years = level(book, "issuer", loan.borrower), years_to(book, loan.end)
    return SpreadAnnuity(loan.notional / 100, spread, float(loan.spread), level(book, "ois") + spread, years)


def swaps_in(book: Book, netting_set: Ref[NettingSet]) -> list[Swap]:
    return [swap for swap in book.live(Swap) if swap.netting_set == netting_set]


def surviving_set(book: Book, netting_set: Ref[NettingSet]) -> NettingSet:
    """The netting set that a trade under this agreement lands in, after any merger."""
    found = book[netting_set]
    return surviving_set(book, found.merged_into) if found.merged_into else found


def our_entity(book: Book) -> Ref[Party]:
    return book.only(Mandate).entity


def is_ours(book: Book, lot: Lot) -> bool:
    return lot.title_holder == our_entity(book)


def is_free(book: Book, lot: Lot) -> bool:
    """It is the desk's own and secures nothing, so it can be sold, pledged or posted."""
    return is_ours(book, lot) and lot.in_hand and not lot.closed


def related(book: Book, one: Ref[Party], other: Ref[Party]) -> bool:
    return book[one].is_related_to(book[other])
