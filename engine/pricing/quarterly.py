"""The book's own convention: a flat rate compounded quarterly, with accrual of 0.25 a quarter.

Payments fall at `years`, `years - 0.25` and so on. A broken first period accrues only what remains of
it, so every value is clean and moves smoothly through a payment date.
"""

from math import exp, expm1, log1p


def discount(rate: float, years: float) -> float:
    """The value today of 1 paid after `years`."""
    return exp(-4 * years * log1p(rate / 4))


def annuity(rate: float, years: float) -> float:
    """The value of 1 a year, paid quarterly until `years`."""
    if years <= 0:
        return 0.0
    growth = 4 * log1p(rate / 4)
    if abs(growth) < 1e-18:
        return years
    stub = years % 0.25
    return exp(-growth * stub) * (stub - expm1(-growth * (years - stub)) / rate)


def locked_spread_value(notional: float, spread: float, rate: float, years: float) -> float:
    """The value of paying `spread` less than replacement funding would cost."""
    return notional * spread * annuity(rate, years)


def note_price(coupon: float, rate: float, years: float) -> float:
    """The clean price per 100 of a note that yields `rate`: par, plus the value of its excess coupon."""
    return 100 * (1 + (coupon - rate) * annuity(rate, years))
