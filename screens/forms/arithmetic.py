"""Sums typed into a form, in the desk's own numbers: `150m * (80bp + 20bp / 5)`."""

import re
from fractions import Fraction

from engine.core.book.panels import BASIS_POINTS
from engine.core.values import decimal_text, exact, parse_number, shown
from scenarios.files.expressions import fill

_NUMBER = re.compile(r"\$?[0-9.][0-9.,_']*(?:e[-+]?[0-9]+)?(?: ?(?:%|(?!x)[a-z]+))?")
_SIGNS = str.maketrans({"x": "*", "\N{MULTIPLICATION SIGN}": "*", "\N{DIVISION SIGN}": "/", "\N{MINUS SIGN}": "-"})
_RATE_UNIT = re.compile(r"bp|%", re.IGNORECASE)


def is_sum(typed: str) -> bool:
    """Whether an operator follows a number. A sign in front, or in an exponent, makes no sum."""
    return bool(re.search(r"[0-9].*(?:(?<![0-9]e)[-+]|[*/])", typed.lower().translate(_SIGNS)))


def worked_out(typed: str) -> Fraction:
    """One number or a sum. Raises ValueError with the cause."""
    if not is_sum(typed):
        return parse_number(typed)
    plain = _NUMBER.sub(lambda match: decimal_text(parse_number(match[0])), typed.lower()).translate(_SIGNS)
    if not re.fullmatch(r"[-+*/(). 0-9]+", plain) or re.search(r"\*\*|//", plain):
        raise ValueError(f"{shown(typed)} is not a sum; use numbers, + - * / and brackets")
    try:
        return exact(fill(f"${{{plain}}}", {}))
    except ValueError as error:
        raise ValueError(
            str(error) if "expression" not in str(error) or "zero" in str(error) else _UNFINISHED
        ) from None


_UNFINISHED = "the sum is not finished; check its signs and brackets"


def in_unit(typed: str, unit: str) -> Fraction:
    """Asked for basis points, `84` and `84bp` are the same answer."""
    return worked_out(typed) * (10_000 if unit == BASIS_POINTS and _RATE_UNIT.search(typed) else 1)
