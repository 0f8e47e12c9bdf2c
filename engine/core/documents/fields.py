"""The types that a document's fields can have: how each is read, stored and put into words.

Stored values are plain JSON in one canonical form, so two equal facts are always equal text.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from engine.core import values
from engine.core.values import USUAL_CURRENCY, shown, spaced, tidy

_AS_STORED = re.compile(r"[A-Z][A-Z0-9._-]{0,39}(?:@[1-9][0-9]{0,5})?")
_REFERENCE = re.compile(r"([A-Z][A-Z0-9._-]{0,39})(?: ?(?:@V?| V)([0-9]{1,6}))?")


def parse_reference(raw: object) -> str:
    """An id with an optional version, as `Q-41` or `Q-41@2`; also `q-41 v2` and `{"id", "version"}`."""
    if type(raw) is str and _AS_STORED.fullmatch(raw):
        return raw
    if isinstance(raw, dict) and "id" in raw and set(raw) <= {"id", "version"}:
        raw = raw["id"] if raw.get("version") is None else f"{raw['id']}@{raw['version']}"
    match = _REFERENCE.fullmatch(tidy(raw, "an id").upper())
    if not match:
        raise ValueError(f"{shown(raw)} is not an id; write it like Q-41, or Q-41@2 with its version")
    return f"{match[1]}@{int(match[2])}" if match[2] else match[1]


def split_reference(reference: str) -> tuple[str, int | None]:
    name, _, version = reference.partition("@")
    return name, int(version) if version else None


def as_list(raw: object) -> list[Any]:
    """A list, from a list, one item, or items with commas between."""
    if isinstance(raw, list | tuple):
        return list(raw)
    if isinstance(raw, str):
        return [item for item in raw.split(",") if item.strip()]
    return [raw]


@dataclass(frozen=True)
class Field:
    """One typed field of a kind of document. `options` are a choice's names or a reference's kinds."""

    type: str
    options: tuple[str, ...] = ()
    required: bool = True
    default: Any = None
    # Written by the engine as the run goes on, so a scenario cannot set it.
    kept: bool = False
    meaning: str = ""
    # A rate that is paid, such as a spread or a fee. Unlike a haircut, it is seldom as much as a tenth.
    is_price: bool = False
    # A number of points per 100 of face value, which people also write as a percentage.
    is_points: bool = False

    def parse(self, raw: object, currency: str | None = USUAL_CURRENCY) -> Any:
        """The stored form of a typed value. An amount that names a currency must name this one."""
        if self.is_points:
            return values.decimal_text(values.parse_figure(raw, values.PER_CENT, currency))
        if self.type in _AMOUNT_PARSERS:
            return _AMOUNT_PARSERS[self.type](raw, currency)
        if self.type == "choice":
            return values.parse_word(raw, self.options)
        if self.type == "choices":
            return sorted({values.parse_word(item, self.options) for item in as_list(raw)})
        if self.type == "rates":
            if not isinstance(raw, dict):
                raise ValueError(f"expected a rate for each name, not {shown(raw)}")
            return {values.parse_word(name, self.options): _rate(rate) for name, rate in sorted(raw.items())}
        return _PARSERS[self.type](raw)

    @property
    def takes_amounts(self) -> bool:
        return self.type in _AMOUNT_PARSERS

    def parse_typed(self, raw: object, currency: str = USUAL_CURRENCY) -> Any:
        """Like `parse`, for what a person wrote. A bare number that they may have meant in another unit is refused."""
        value = self.parse(raw, currency)
        if doubt := self.doubt(raw, currency):
            raise ValueError(doubt)
        return value

    def doubt(self, raw: object, currency: str = USUAL_CURRENCY) -> str | None:
        """The two readings of a bare number that could be a fraction or a percentage in this field."""
        if self.type == "rates" and isinstance(raw, dict):
            return next(filter(None, map(RATE.doubt, raw.values())), None)
        if self.type not in ("rate", "allowance"):
            return None
        try:
            value = values.parse_plain_number(raw)
        except ValueError:
            return None
        # A share such as a haircut is often 0.4, but 1 is as likely to mean 1% as the whole.
        least = Fraction(1, 10) if self.is_price or self.type == "allowance" else 1
        if not least <= abs(value) <= (100 if self.type == "allowance" else 1):
            return None
        number = values.decimal_text(value)
        other = f"{currency} {number}" if value > 1 else f"{values.decimal_text(value * 100)}%"
        return f"{shown(str(raw).strip())} is ambiguous: write {number}% or {other}"

    def words(self, value: Any) -> str:
        """A stored value as a person would write it; `parse` reads it back."""
        if self.type == "rates":
            return ", ".join(f"{spaced(name)} {RATE.words(rate)}" for name, rate in value.items())
        return _WORDS.get(self.type, str)(value)


def _rate(raw: object) -> str:
    return values.decimal_text(values.parse_rate(raw))


def _odds(raw: object) -> str:
    value = values.parse_rate(raw)
    if not 0 <= value <= 1:
        raise ValueError(f"{shown(raw)} is not a share from 0% to 100%")
    return values.decimal_text(value)


def _allowance(raw: object, currency: str | None) -> str:
    """A share, up to 1, or else an amount."""
    value = values.parse_number(raw, currency)
    if 0 < value <= 1 and values.currency_mark(raw):
        raise ValueError(f"{shown(raw)} is too small: an amount here is 0, or above 1")
    if value < 0 or (value > 1 and values.has_rate_unit(str(raw))):
        raise ValueError(f"{shown(raw)} is neither an amount nor a share from 0% to 100%")
    return values.decimal_text(value if value <= 1 else Fraction(values.parse_money(raw, currency), 100))


def _allowance_words(text: str) -> str:
    value = values.exact(text)
    return f"{values.decimal_text(value * 100)}%" if 0 < value <= 1 else values.money_words(int(value * 100))


def _currency(raw: object) -> str:
    code = tidy(raw, "a currency").upper()
    if not re.fullmatch(r"[A-Z]{3}", code):
        raise ValueError(f"{shown(raw)} is not a three-letter currency code")
    return code


def _size(raw: object, currency: str | None) -> str:
    amount = values.parse_money(raw, currency)
    if amount < 0:
        raise ValueError(f"{shown(raw)} is below zero")
    return values.money_text(amount)


_AMOUNT_PARSERS: dict[str, Callable[[Any, str | None], str]] = {
    "number": lambda raw, currency: values.decimal_text(values.parse_number(raw, currency)),
    "money": _size,
    "balance": lambda raw, currency: values.money_text(values.parse_money(raw, currency)),
    "allowance": _allowance,
}
_PARSERS: dict[str, Callable[[Any], Any]] = {
    "text": lambda raw: tidy(raw, "text"),
    "texts": lambda raw: sorted({tidy(item, "text") for item in as_list(raw)}),
    "flag": values.parse_flag,
    "count": values.parse_count,
    "rate": _rate,
    "odds": _odds,
    "currency": _currency,
    "date": lambda raw: values.parse_date(raw).isoformat(),
    "moment": values.parse_moment,
    "time": values.parse_time,
    "lag": values.parse_lag,
    "ref": parse_reference,
    "refs": lambda raw: sorted({parse_reference(item) for item in as_list(raw)}),
    "data": lambda raw: raw,
}
_WORDS: dict[str, Callable[[Any], str]] = {
    "texts": lambda items: ", ".join(items) or "none",
    "refs": lambda items: ", ".join(items) or "none",
    "flag": lambda flag: "yes" if flag else "no",
    "money": lambda text: values.money_words(values.cents(text)),
    "balance": lambda text: values.money_words(values.cents(text)),
    "rate": lambda text: values.rate_words(values.exact(text)),
    "odds": lambda text: values.odds_words(values.exact(text)),
    "allowance": _allowance_words,
    "date": values.date_words,
    "moment": values.date_words,
    "choice": spaced,
    "choices": lambda names: ", ".join(map(spaced, names)) or "none",
}

# For reading a value that belongs to no document.
MONEY = Field("money")
RATE = Field("rate")
PRICE = Field("rate", is_price=True)
DATE = Field("date")
IDS = Field("refs")
CURRENCY = Field("currency")
