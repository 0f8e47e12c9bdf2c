"""Numbers, money and rates: read as people type them, and written one way only.

Every parser raises ValueError with a message fit to show. One that takes a `currency` refuses an amount that names
another; with None, the caller checks `currency_mark` itself. Nothing here uses the decimal module's context, so a
caller's settings cannot change a book.
"""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from engine.core.values.currencies import MARK_PATTERN, MARKS, USUAL_CURRENCY, check_currency
from engine.core.values.words import MAX_DIGITS, shown, tidy

Cents: TypeAlias = int

_LAST_PLACE = 10**MAX_DIGITS

_SCALES = {
    "": Fraction(1),
    **dict.fromkeys(("k", "thousand"), Fraction(10**3)),
    **dict.fromkeys(("m", "mm", "mn", "million"), Fraction(10**6)),
    **dict.fromkeys(("b", "bn", "billion"), Fraction(10**9)),
    **dict.fromkeys(("bp", "bps"), Fraction(1, 10**4)),
    "%": Fraction(1, 100),
}
_RATE_UNITS = ("bp", "bps", "%")
_LONGEST = 3 * MAX_DIGITS
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{MARK_PATTERN})? ?(?P<late_sign>-?)(?P<bracket>\()?(?P<digits>[0-9.][0-9,.'_ ]*?)"
    rf"(?:e(?P<exponent>[-+]?[0-9]{{1,4}}))? ?(?P<unit>{'|'.join(sorted(_SCALES, key=len, reverse=True))})"
    rf"(?(bracket)\)) ?(?P<after>{MARK_PATTERN})?"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?P<mark>[,'_ ])[0-9]{3}(?:(?P=mark)[0-9]{3})*(?:\.[0-9]*)?")
_PLAIN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
_THREE_DECIMALS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


class _Reading(NamedTuple):
    value: Fraction
    unit: str
    # The code or sign of a currency.
    mark: str | None
    # As typed. It is empty if an exponent follows.
    digits: str


def parse_number(raw: object, currency: str | None = USUAL_CURRENCY) -> Fraction:
    """An exact number from `150m`, `EUR 1bn`, `150,000,000`, `70bp`, `4%` or a JSON number."""
    return _read_in(tidy(raw, "a number"), currency).value


def _read_in(text: str, currency: str | None) -> _Reading:
    reading = _read_number(text)
    if reading.mark and currency:
        check_currency(reading.mark, currency)
    return reading


@lru_cache(maxsize=4096)
def _read_number(text: str) -> _Reading:
    if len(text) > _LONGEST:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    if not (match := _matched(text)):
        raise ValueError(f"{shown(text)} is not a finite number; write it like 150000000, 150m or 70bp")
    digits = _ungrouped(match["digits"].strip(), text)
    exponent = int(match["exponent"] or 0)
    # Zeros that end the decimals do not count: we add them ourselves when an amount is stored.
    counted = digits.rstrip("0") if "." in digits else digits
    if sum(map(str.isdigit, counted.lstrip("0."))) > MAX_DIGITS or abs(exponent) > MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    value = Fraction(digits) * Fraction(10) ** exponent * _SCALES[unit := match["unit"]]
    if value >= 10**MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    is_negative = match["bracket"] or "-" in (match["sign"], match["late_sign"])
    return _Reading(-value if is_negative else value, unit, _mark(match), match["digits"].strip() * (not exponent))


@lru_cache(maxsize=4096)
def _matched(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST:
        return None
    plain = text.lower().replace("\N{MINUS SIGN}", "-").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if plain.startswith("(") and plain.endswith(")"):
        plain = "-" + plain[1:-1]
    match = _NUMBER.fullmatch(plain)
    if not match or sum(map(bool, match.group("sign", "late_sign", "bracket"))) > 1:
        return None
    marks = [each.upper() for each in match.group("before", "after") if each]
    if not all(each in MARKS for each in marks) or (marks and match["unit"] in _RATE_UNITS):
        return None
    # `$5m USD` names one currency twice.
    return match if len(marks) < 2 or MARKS[marks[0]] >= MARKS[marks[1]] else None


def _mark(match: re.Match[str]) -> str | None:
    return (match["after"] or match["before"] or "").upper() or None


def _ungrouped(digits: str, text: str) -> str:
    if _PLAIN.fullmatch(digits):
        return digits
    if re.fullmatch(r"[0-9]{1,3},[0-9]{3}", digits):
        whole, decimal = digits.replace(",", ""), digits.replace(",", ".")
        raise ValueError(f"{shown(text)} is ambiguous: it could be {whole} or {decimal}; write one of those")
    if _GROUPED.fullmatch(digits):
        return re.sub(r"[,'_ ]", "", digits)
    raise ValueError(f"{shown(text)} is ambiguous: use a point for decimals, and group digits in threes")


def currency_mark(raw: object) -> str | None:
    """The code or sign of the currency that a typed amount names, if it is an amount and names one."""
    if not isinstance(raw, str) or _PLAIN.fullmatch(raw):
        return None
    match = _matched(tidy(raw, "an amount"))
    return _mark(match) if match else None


def has_rate_unit(text: str) -> bool:
    match = _matched(tidy(text, "a number"))
    return match is not None and match["unit"] in _RATE_UNITS


def has_scale(text: str) -> bool:
    """Whether it ends in thousands, millions or billions."""
    match = _matched(tidy(text, "a number"))
    return match is not None and _SCALES[match["unit"]] > 1


def parse_rate(raw: object) -> Fraction:
    """A rate as a fraction. A bare number above 1 could be per cent or basis points, so it is refused."""
    text = tidy(raw, "a rate")
    value, unit, mark, _ = _read_number(text)
    if mark:
        raise ValueError(f"{shown(text)} is an amount of money, and a rate is needed")
    if unit not in _RATE_UNITS and (unit or abs(value.numerator) > value.denominator):
        raise ValueError(f"{shown(text)} is ambiguous as a rate: write it like 70bp, 0.7% or 0.007")
    return value


def parse_amount(raw: object, currency: str | None = USUAL_CURRENCY) -> Fraction:
    """An amount of money, to any number of places."""
    text = tidy(raw, "an amount")
    value, unit, _, digits = _read_in(text, currency)
    if unit in _RATE_UNITS:
        raise ValueError(f"{shown(text)} is a rate, and an amount of money is needed")
    # A JSON number has only one reading.
    if isinstance(raw, str) and not unit and _THREE_DECIMALS.fullmatch(digits):
        raise ValueError(f"{shown(text)} is ambiguous: the point could mark thousands or decimals")
    return value


def parse_money(raw: object, currency: str | None = USUAL_CURRENCY) -> Cents:
    value = parse_amount(raw, currency)
    if 100 % value.denominator:
        raise ValueError(f"{shown(tidy(raw, 'an amount'))} has a fraction of a cent")
    return value.numerator * 100 // value.denominator


def parse_plain_number(raw: object) -> Fraction:
    """A number with no unit, such as a term. As months, `6m` would otherwise be six million."""
    text = tidy(raw, "a number")
    value, unit, mark, _ = _read_number(text)
    if unit or mark:
        raise ValueError(f"{shown(text)} has a unit, and a plain number is needed")
    return value


def parse_count(raw: object) -> int:
    if type(raw) is int and 0 <= raw <= 10_000:
        return raw
    value, unit, mark, _ = _read_number(tidy(raw, "a number"))
    if mark or unit in _RATE_UNITS or value.denominator != 1 or not 0 <= value <= 10_000:
        raise ValueError(f"{shown(raw)} is not a whole number from 0 to 10000")
    return int(value)


def decimal_text(value: Fraction) -> str:
    """The shortest decimal string for a number, to 24 places."""
    if value.denominator == 1:
        return str(value.numerator)
    scaled = divided(value.numerator * _LAST_PLACE, value.denominator)
    whole, part = divmod(abs(scaled), _LAST_PLACE)
    return f"{'-' * (scaled < 0)}{whole}.{part:0{MAX_DIGITS}}".rstrip("0").rstrip(".")


def money_text(amount: Cents) -> str:
    digits = str(amount) if abs(amount) > 99 else "-" * (amount < 0) + f"{abs(amount):03}"
    return f"{digits[:-2]}.{digits[-2:]}"


def cents(text: str) -> Cents:
    """The inverse of `money_text`, for stored amounts only."""
    return int(text.replace(".", ""))


@lru_cache(maxsize=4096)
def exact(text: str) -> Fraction:
    """The inverse of `decimal_text`, for stored rates and numbers only."""
    return Fraction(text)


def rounded(amount: Fraction | float) -> Cents:
    """Whole cents, halves to even: the one rounding on the way into a receipt."""
    return round(amount)


def divided(amount: int, by: int) -> int:
    """`rounded(Fraction(amount, by))`, without the cost of making the Fraction. `by` is above nil."""
    whole, rest = divmod(amount, by)
    return whole + (2 * rest + whole % 2 > by)


def money_words(amount: Cents) -> str:
    """An amount for people, never rounded: `150m`, `1bn`, `412,500` or `3,125,000.50`."""
    for unit, size in (("bn", 10**11), ("m", 10**8)):
        if abs(amount) >= size and amount % (size // 100) == 0:
            return decimal_text(Fraction(amount, size)) + unit
    whole, part = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{whole:,}" + (f".{part:02}" if part or 999 < whole < 10**6 else "")


def rate_words(rate: Fraction) -> str:
    return f"{decimal_text(rate * 10**4)}bp" if abs(rate) < Fraction(3, 100) else f"{decimal_text(rate * 100)}%"


def odds_words(share: Fraction | float) -> str:
    """Always as a percentage, since small odds in basis points would read as a price."""
    return f"{float(share) * 100:.4f}".rstrip("0").rstrip(".") + "%"
