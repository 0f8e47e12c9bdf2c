"""Sums typed into a form, in the desk's own numbers: `150m * (80bp + 20bp / 5)`."""

import re
from fractions import Fraction

from engine.core.values import (
    OneCurrency,
    check_currency,
    currency_mark,
    currency_of_unit,
    decimal_text,
    exact,
    has_rate_unit,
    parse_figure,
    parse_number,
    per_whole,
    shown,
)
from engine.core.values.currencies import MARK_PATTERN
from scenarios.files.expressions import fill
from scenarios.files.origins import LARGEST_RATE

# It only finds a number, with any unit and currency. `parse_number` reads it.
_NUMBER = re.compile(
    rf"(?:{MARK_PATTERN} ?)?[0-9.][0-9.,_']*(?:e[-+]?[0-9]+)?(?: ?(?:%|(?!x)[a-z]+))?(?: ?{MARK_PATTERN})?"
)
_SIGNS = str.maketrans({"x": "*", "\N{MULTIPLICATION SIGN}": "*", "\N{DIVISION SIGN}": "/", "\N{MINUS SIGN}": "-"})


def is_sum(typed: str) -> bool:
    """Whether an operator follows a number. A sign in front, or in an exponent, makes no sum."""
    return bool(re.search(r"[0-9].*(?:(?<![0-9]e)[-+]|[*/])", typed.lower().translate(_SIGNS)))


def worked_out(typed: str) -> Fraction:
    """One number or a sum, in any one currency. Raises ValueError with the cause."""
    if not is_sum(typed):
        return parse_number(typed, None)
    _mark_in(typed)
    plain = _NUMBER.sub(lambda match: decimal_text(parse_number(match[0], None)), typed.lower()).translate(_SIGNS)
    if not re.fullmatch(r"[-+*/(). 0-9]+", plain) or re.search(r"\*\*|//", plain):
        raise ValueError(f"{shown(typed)} is not a sum; use numbers, + - * / and brackets")
    try:
        return exact(fill(f"${{{plain}}}", {}))
    except ValueError as error:
        raise ValueError(
            str(error) if "expression" not in str(error) or "zero" in str(error) else _UNFINISHED
        ) from None


_UNFINISHED = "the sum is not finished; check its signs and brackets"


def _numbers_in(typed: str) -> list[str]:
    return _NUMBER.findall(typed.lower()) if is_sum(typed) else [typed]


def _mark_in(typed: str) -> str | None:
    currency = OneCurrency()
    for number in _numbers_in(typed):
        currency.add(currency_mark(number))
    return currency.mark


def as_one_number(typed: str) -> str:
    """A sum worked out, with its currency kept for the field to check."""
    return f"{_mark_in(typed) or ''} {decimal_text(worked_out(typed))}".strip()


def in_unit(typed: str, unit: str) -> Fraction:
    """Asked for basis points, `84` and `84bp` are the same answer."""
    if currency := currency_of_unit(unit):
        check_currency(_mark_in(typed), currency)
    if not is_sum(typed):
        return parse_figure(typed, unit, None)
    value = worked_out(typed)
    # `80bp + 20bp / 5` comes to a rate, and `98 * 95%` to a price.
    is_rate = any(map(has_rate_unit, _numbers_in(typed))) and abs(value) < LARGEST_RATE
    return value * per_whole(unit) if is_rate else value
