"""Marks: prices and swap values from the curves on the board."""

from fractions import Fraction

from engine.core.book import Book
from engine.core.calendar import as_date
from engine.core.documents import Document
from engine.core.values import Cents, rounded
from engine.pricing.dates import days_30_360
from engine.pricing.quarterly import locked_spread_value, note_price

PRICE_PLACES = 6


def curve(book: Book, role: str, party: str | None = None) -> Document | None:
    for each in book.live("curve"):
        if each.fields["role"] == role and (party is None or party == each.fields.get("party")):
            return each
    return None


def curves(book: Book, *roles: str, party: str | None = None) -> list[Document]:
    """Those of the curves that are on the board; `party` picks among the curves that belong to one."""
    found = (curve(book, role, party if role in ("issuer", "provider_cds") else None) for role in roles)
    return [each for each in found if each]


def rate_of(book: Book, role: str, party: str | None = None) -> Fraction:
    found = curve(book, role, party)
    return found.rate("rate") if found else Fraction(0)


def level(book: Book, role: str, party: str | None = None) -> float:
    """A curve's rate as the pricing functions take it."""
    found = curve(book, role, party)
    return float(found.fields["rate"]) if found else 0.0


def own_borrowing_rate(book: Book) -> Fraction:
    return rate_of(book, "ois") + rate_of(book, "own_borrowing")


def years_to(book: Book, end: str) -> float:
    return max(0, days_30_360(as_date(book.clock), as_date(end))) / 360


def price(book: Book, lot: Document) -> float:
    """Clean, per 100: the lot's own mark, or else its value on its issuer's curve."""
    if "price" in lot.fields:
        return float(lot["price"])
    rate = level(book, "ois") + level(book, "issuer", lot["issuer"])
    return round(note_price(float(lot["coupon"]), rate, years_to(book, lot["maturity"])), PRICE_PLACES)


def price_text(value: float) -> str:
    return f"{value:.{PRICE_PLACES}f}".rstrip("0").rstrip(".")


def market_value(book: Book, lot: Document) -> Cents:
    return rounded(lot.money("face") * price(book, lot) / 100)


def sign(swap: Document) -> int:
    return 1 if swap["direction"] == "receives" else -1


def funding_value(book: Book, swap: Document) -> float:
    """What the locked spread is worth against funding at today's replacement spread."""
    locked = level(book, "replacement") - float(swap["spread"])
    years = years_to(book, swap["end"])
    return sign(swap) * locked_spread_value(swap.dollars("notional"), locked, level(book, "ois"), years)


def price_return(book: Book, swap: Document) -> float:
    """The move in the note since the last reset: owed one way or the other, but not yet cash."""
    return sign(swap) * swap.dollars("face") * (price(book, book[swap["lot"]]) - float(swap["reset_price"])) / 100


def swap_value(book: Book, swap: Document) -> float:
    return funding_value(book, swap) + price_return(book, swap)


def loan_mark_loss(book: Book, loan: Document) -> float:
    """How far below par a loan stands on its borrower's curve. It is held at cost, so this is never posted."""
    spread = level(book, "issuer", loan["borrower"])
    rate, years = level(book, "ois") + spread, years_to(book, loan["end"])
    return locked_spread_value(loan.dollars("notional"), spread - float(loan["spread"]), rate, years)


def swaps_in(book: Book, netting_set: str) -> list[Document]:
    return [swap for swap in book.live("swap") if swap["netting_set"] == netting_set]


def surviving_set(book: Book, netting_set: str) -> Document:
    """The netting set that a trade under this agreement lands in, after any merger."""
    found = book[netting_set]
    return surviving_set(book, found["merged_into"]) if "merged_into" in found.fields else found


def our_entity(book: Book) -> str:
    return str(book.only("mandate")["entity"])


def related(book: Book, one: str, other: str) -> bool:
    group = book[one].get("group")
    return one == other or (group is not None and group == book[other].get("group"))
