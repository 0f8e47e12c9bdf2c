"""The units that a heading or a title states, as in `Balance (EUR m)`, `Rate, %` or `All amounts in thousands`."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from unicodedata import normalize

from engine.core.values.currencies import MARKS
from scenarios.importing.sheets.layout import key_of

_SCALES = {
    **dict.fromkeys(("unit", "units", "ones"), "1"),
    **dict.fromkeys(("k", "thousand", "thousands", "ths", "tsd", "000", "000s"), "1k"),
    **dict.fromkeys(("m", "mm", "mn", "mln", "mio", "mil", "million", "millions"), "1m"),
    **dict.fromkeys(("b", "bn", "bln", "mrd", "billion", "billions"), "1bn"),
}
_RATE_UNITS = {"%": "%", "percent": "%", "pct": "%", "bp": "bp", "bps": "bp"}
_CURRENCY_NAMES = {"euro": "EUR", "euros": "EUR", "dollars": "$", "pounds": "GBP"}
_FILLERS = {"in", "of", "x", "pa", "(", ")"}
_ORDERS = {"ddmmyyyy": "day", "ddmmyy": "day", "mmddyyyy": "month", "mmddyy": "month", "yyyymmdd": ""}
# In a sentence these are words, whatever they are in the list of currencies.
_ALSO_WORDS = {"all", "top"}
_TOKEN = re.compile(r"[a-z]{0,2}\$|[^\W_]+(?:[.,/][0-9]+)*|[%()€£¥₹₩₺₪₦]")
_PERIOD = re.compile(r"(?:week|wk|month|mth|quarter|year|yr)s?|[wy]")
_THOUSAND = ("1000", "1,000", "1.000")
_FUSED = re.compile(r"([ktm])([a-z]{3})|([a-z]{3})(k|m|mm|mn|bn|000)")


class Unit(NamedTuple):
    # As a number that the parser reads, such as `1m`.
    scale: str = ""
    currency: str = ""
    rate: str = ""
    # Whether the `day` or the `month` comes first in a date.
    order: str = ""
    # A length of time that no column takes, such as `months`.
    period: str = ""

    def over(self, other: "Unit") -> "Unit":
        """This one, with the other's parts where it states none."""
        return Unit(*(mine or theirs for mine, theirs in zip(self, other, strict=True)))


def _tokens(text: str) -> Iterator[str]:
    text = normalize("NFKC", text[:500]).casefold().replace("[", "(").replace("]", ")")
    text = re.sub(r"\b(dd|mm|yyyy)[-/.](dd|mm)[-/.](yyyy|yy|dd)\b", r"\1\2\3", text)
    for old, new in (("per cent", "%"), ("basis points", "bp"), ("p.a.", "pa")):
        text = text.replace(old, new)
    for token in _TOKEN.findall(text):
        fused = _FUSED.fullmatch(token)
        if fused and (code := fused[2] or fused[3]).upper() in MARKS and code not in _ALSO_WORDS:
            yield from (code, (fused[1] or fused[4]).replace("t", "k"))
        else:
            yield token


def _currency(token: str) -> str:
    return token.upper() if token.upper() in MARKS else _CURRENCY_NAMES.get(token, "")


def _only_units(tokens: list[str]) -> Unit | None:
    unit = Unit()
    for token in tokens:
        scale = "1k" if token in _THOUSAND else _SCALES.get(token, "")
        part = Unit(scale, _currency(token), _RATE_UNITS.get(token, ""), _ORDERS.get(token, ""))
        if (scale and unit.scale) or not (any(part) or token in _FILLERS or token in _ORDERS):
            return None
        unit = unit.over(part)
    return unit


def as_unit(text: str) -> Unit | None:
    """The unit, if the text is one and nothing else."""
    return _only_units(list(_tokens(text)))


class Heading(NamedTuple):
    name: str
    unit: Unit
    # It ends with words in brackets that are no unit.
    has_aside: bool = False


def heading(text: str, known: Mapping[str, str]) -> Heading | None:
    """The column or setting that a text names, with any unit that follows the name."""
    if name := known.get(key_of(text)):
        return Heading(name, Unit(currency=next(filter(None, map(_sign, text)), ""), rate="%" * ("%" in text)))
    tokens = list(_tokens(text))[:20]
    for end in range(len(tokens) - 1, 0, -1):
        if tokens[end - 1] in "(%" or _sign(tokens[end - 1]) or not (name := known.get(key_of("".join(tokens[:end])))):
            continue
        if (unit := _only_units(tokens[end:])) is not None:
            return Heading(name, unit)
        if tokens[end] == "(" and tokens[-1] == ")":
            unit = next(units_in(" ".join(tokens[end:])), Unit())
            period = next((each for each in tokens[end:] if _PERIOD.fullmatch(each)), "")
            return Heading(name, unit._replace(period=period), has_aside=True)
    return None


def _sign(token: str) -> str:
    return "" if token.isalpha() else _currency(token)


def units_in(sentence: str) -> Iterator[Unit]:
    """The scales and currencies that a title states. `Deposits over EUR 5 million` and `Business units` state none."""
    tokens = ["", *_tokens(sentence), "", ""]
    for place, token in enumerate(tokens):
        if (
            tokens[place - 1] == "in"
            and token not in _ALSO_WORDS
            and tokens[place + 1] not in _SCALES
            and _currency(token)
        ):
            yield Unit(currency=_currency(token))
        is_thousand = token in _THOUSAND and "in" in (tokens[place - 1], tokens[place - 2])  # As in `in EUR 1000`.
        if is_thousand and (currency := _currency(tokens[place - 1]) or _currency(tokens[place + 1])):
            yield Unit("1k", currency)
        if token not in _SCALES or tokens[place - 1][:1].isdigit():
            continue
        before, after = tokens[place - 1], tokens[place + 1 + (tokens[place + 1] == "of")]
        currency = next(
            (_currency(each) for each in (before, after) if each not in _ALSO_WORDS and _currency(each)), ""
        )
        if currency or before in ("in", "(") or token in ("thousands", "millions", "billions"):
            yield Unit(_SCALES[token], currency)
