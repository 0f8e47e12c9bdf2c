"""Numbers, money and dates: read as people type them, and written one way only.

Every parser raises ValueError with a message fit to show. Nothing here uses the decimal module's
context, so a caller's settings cannot change a book.
"""

import difflib
import re
from collections.abc import Iterable
from datetime import date, datetime
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias
from unicodedata import normalize

Json: TypeAlias = dict[str, Any]
Cents: TypeAlias = int

MAX_DIGITS = 24
_LAST_PLACE = 10**MAX_DIGITS
YEARS = range(1900, 2301)

_SCALES = {
    "": Fraction(1),
    **dict.fromkeys(("k", "thousand"), Fraction(10**3)),
    **dict.fromkeys(("m", "mm", "mn", "million"), Fraction(10**6)),
    **dict.fromkeys(("b", "bn", "billion"), Fraction(10**9)),
    **dict.fromkeys(("bp", "bps"), Fraction(1, 10**4)),
    "%": Fraction(1, 100),
}
_RATE_UNITS = ("bp", "bps", "%")
_NUMBER = re.compile(
    r"(?P<sign>[-+]?) ?(?:usd|us\$|\$)? ?(?P<late_sign>-?)(?P<digits>[0-9.][0-9,.'_ ]*?)"
    r"(?:e(?P<exponent>[-+]?[0-9]{1,4}))? ?(?P<unit>[a-z]*?|%)(?: ?usd)?"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?P<mark>[,'_ ])[0-9]{3}(?:(?P=mark)[0-9]{3})*(?:\.[0-9]*)?")
_PLAIN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
_THREE_DECIMALS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(r"([0-9]{1,2})(?::([0-9]{2})(?::00)?)? ?(am|pm)?")


def shown(raw: object) -> str:
    """Quote outside text for a message: short, and with control characters spelt out."""
    try:
        text = ascii(raw) if not isinstance(raw, str) else repr(raw)
    except ValueError:  # An integer too long for Python to print.
        return "a very long number"
    return text if len(text) <= 60 else text[:56] + "..."


def nearest(word: object, names: Iterable[str]) -> str:
    """A sentence that suggests the closest name, or nothing."""
    by_lower = {name.lower(): name for name in names}
    close = difflib.get_close_matches(str(word)[:80].lower(), by_lower, n=1)
    return f" Did you mean {by_lower[close[0]]!r}?" if close else ""


def tidy(raw: object, wanted: str) -> str:
    """A scalar as single-spaced text."""
    if type(raw) is str:
        return " ".join(raw.split())
    if isinstance(raw, bool) or (not isinstance(raw, str | int | float) and not hasattr(raw, "as_tuple")):
        raise ValueError(f"expected {wanted}, not {shown(raw)}")
    if isinstance(raw, int) and abs(raw) >= 10**MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    return " ".join(str(raw).split())


def parse_number(raw: object) -> Fraction:
    """An exact number from `150m`, `1bn`, `150,000,000`, `70bp`, `4%` or a JSON number."""
    return _read_number(tidy(raw, "a number"))[0]


@lru_cache(maxsize=4096)
def _read_number(text: str) -> tuple[Fraction, str]:
    if len(text) > 3 * MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    plain = text.lower().replace("\N{MINUS SIGN}", "-")
    if plain.startswith("(") and plain.endswith(")"):
        plain = "-" + plain[1:-1]
    match = _NUMBER.fullmatch(plain)
    if not match or match["unit"] not in _SCALES or (match["sign"] and match["late_sign"]):
        raise ValueError(f"{shown(text)} is not a finite number; write it like 150000000, 150m or 70bp")
    digits = _ungrouped(match["digits"].strip(), text)
    exponent = int(match["exponent"] or 0)
    # Zeros that end the decimals do not count: we add them ourselves when an amount is stored.
    counted = digits.rstrip("0") if "." in digits else digits
    if sum(map(str.isdigit, counted.lstrip("0."))) > MAX_DIGITS or abs(exponent) > MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    value = Fraction(digits) * Fraction(10) ** exponent * _SCALES[match["unit"]]
    if value >= 10**MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    return (-value if "-" in (match["sign"], match["late_sign"]) else value), match["unit"]


def _ungrouped(digits: str, text: str) -> str:
    if _PLAIN.fullmatch(digits):
        return digits
    if re.fullmatch(r"[0-9]{1,3},[0-9]{3}", digits):
        whole, decimal = digits.replace(",", ""), digits.replace(",", ".")
        raise ValueError(f"{shown(text)} is ambiguous: it could be {whole} or {decimal}; write one of those")
    if _GROUPED.fullmatch(digits):
        return re.sub(r"[,'_ ]", "", digits)
    raise ValueError(f"{shown(text)} is ambiguous: use a point for decimals, and group digits in threes")


def has_rate_unit(text: str) -> bool:
    return text.rstrip(") ").lower().endswith(_RATE_UNITS)


def parse_rate(raw: object) -> Fraction:
    """A rate as a fraction. A bare number above 1 could be per cent or basis points, so it is refused."""
    text = tidy(raw, "a rate")
    value, unit = _read_number(text)
    if unit not in _RATE_UNITS and (unit or abs(value.numerator) > value.denominator):
        raise ValueError(f"{shown(text)} is ambiguous as a rate: write it like 70bp, 0.7% or 0.007")
    return value


def parse_money(raw: object) -> Cents:
    text = tidy(raw, "an amount")
    value, unit = _read_number(text)
    if unit in _RATE_UNITS:
        raise ValueError(f"{shown(text)} is a rate, and an amount of money is needed")
    if _THREE_DECIMALS.fullmatch(text):
        raise ValueError(f"{shown(text)} is ambiguous: the point could mark thousands or decimals")
    if 100 % value.denominator:
        raise ValueError(f"{shown(text)} has a fraction of a cent")
    return value.numerator * 100 // value.denominator


def parse_count(raw: object) -> int:
    if type(raw) is int and 0 <= raw <= 10_000:
        return raw
    value = parse_number(raw)
    if value.denominator != 1 or not 0 <= value <= 10_000:
        raise ValueError(f"{shown(raw)} is not a whole number from 0 to 10000")
    return int(value)


def parse_flag(raw: object) -> bool:
    if isinstance(raw, bool):
        return raw
    word = tidy(raw, "yes or no").lower()
    if word not in ("yes", "true", "no", "false"):
        raise ValueError(f"{shown(raw)} is neither yes nor no")
    return word in ("yes", "true")


def parse_word(raw: object, options: Iterable[str]) -> str:
    """One of a fixed set of names, in any case, with spaces or hyphens for underscores."""
    text = tidy(raw, "a name")
    if text in options:
        return text
    by_key = {re.sub(r"(?<=\w)[ -](?=\w)", "_", option.lower()): option for option in options}
    if found := by_key.get(re.sub(r"(?<=\w)[ -](?=\w)", "_", normalize("NFKC", text).lower())):
        return found
    hint = nearest(text, options) or f" Choose from: {', '.join(options)}."
    raise ValueError(f"{shown(text)} is not known.{hint}")


def parse_date(raw: object) -> date:
    """A date from `2027-01-15`, `15 Jan 2027`, or `15/01/2027` where only one reading exists."""
    if isinstance(raw, date) and not isinstance(raw, datetime):
        raw = raw.isoformat()
    return _read_date(tidy(raw, "a date"))


@lru_cache(maxsize=4096)
def _read_date(text: str) -> date:
    parts = re.split(r"[-/., ]+", text.lower())
    words = [part for part in parts if not (part.isascii() and part.isdigit() and len(part) <= 4)]
    numbers = [int(part) for part in parts if part not in words]
    if len(parts) == 3 and not words and len(parts[0]) == 4:
        year, month, day = numbers
    elif len(parts) == 3 and not words and len(parts[2]) == 4:
        day, month, year = numbers
        if day != month and max(day, month) <= 12:
            raise ValueError(f"{shown(text)} is ambiguous: day or month could come first; write YYYY-MM-DD")
        day, month = max(day, month), min(day, month)
    elif len(parts) == 3 and len(words) == 1 and words[0][:3] in _MONTHS:
        (day, year), month = sorted(numbers), _MONTHS.index(words[0][:3]) + 1
    else:
        raise ValueError(f"{shown(text)} is not a date; write YYYY-MM-DD")
    if year not in YEARS:
        raise ValueError(f"{shown(text)} is outside the years {YEARS[0]} to {YEARS[-1]}")
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"{shown(text)} is not a day of the calendar") from None


def parse_time(raw: object) -> str:
    match = _TIME.fullmatch(tidy(raw, "a time").lower())
    if match and (match[2] or match[3]):
        hour, minute = int(match[1]), int(match[2] or 0)
        if match[3] and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (match[3] == "pm")
        if hour < 24 and minute < 60:
            return f"{hour:02}:{minute:02}"
    raise ValueError(f"{shown(raw)} is not a time of day; write it like 14:00")


def parse_moment(raw: object) -> str:
    """A date and time as `2027-01-15T14:00`. Moments in this form sort as text."""
    match = re.fullmatch(r"(.+?)[Tt ]([0-9]{1,2}(?::[0-9:]+ ?|\s?(?=[ap]))(?:[ap]m)?)", tidy(raw, "a time"))
    if not match:
        raise ValueError(f"{shown(raw)} needs a date and a time, like 2027-01-15 14:00")
    return f"{parse_date(match[1])}T{parse_time(match[2])}"


def parse_lag(raw: object) -> str:
    """A settlement time as `T+1 15:00`: business days after the trade, then the time of day."""
    match = re.fullmatch(r"t ?\+ ?([0-9]{1,3}),? (?:at )?(.+)", tidy(raw, "a settlement time").lower())
    if not match:
        raise ValueError(f"{shown(raw)} is not a settlement time; write it like T+1 15:00")
    return f"T+{int(match[1])} {parse_time(match[2])}"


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


def spaced(name: str) -> str:
    return name.replace("_", " ")


def titled(name: str) -> str:
    return spaced(name).capitalize()


def money_words(amount: Cents) -> str:
    """An amount for people, never rounded: `150m`, `1bn`, `412,500` or `3,125,000.50`."""
    for unit, size in (("bn", 10**11), ("m", 10**8)):
        if abs(amount) >= size and amount % (size // 100) == 0:
            return decimal_text(Fraction(amount, size)) + unit
    whole, part = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{whole:,}" + (f".{part:02}" if part or 999 < whole < 10**6 else "")


def dollars_words(amount: Cents) -> str:
    """A cost, to the dollar or, from a million, to the ten thousand."""
    if amount >= 1_000_000_00:
        return f"USD {money_words(round(amount, -6))}"
    return f"USD {round(amount / 100):,}"


def rate_words(rate: Fraction) -> str:
    return f"{decimal_text(rate * 10**4)}bp" if abs(rate) < Fraction(3, 100) else f"{decimal_text(rate * 100)}%"


def date_words(moment: str) -> str:
    """`15 Jan 2027`, with the time if there is one. Independent of the locale."""
    words = f"{int(moment[8:10])} {_MONTHS[int(moment[5:7]) - 1].title()} {moment[:4]}"
    return f"{words} {moment[11:]}".rstrip()
