"""A figure in the unit that a question asks for, such as `basis points`, `per cent` or `USD m`."""

from contextlib import suppress
from fractions import Fraction

from engine.core.values.currencies import currency_of_unit
from engine.core.values.numbers import has_rate_unit, has_scale, parse_number
from engine.core.values.words import shown

BASIS_POINTS = "basis points"
PER_CENT = "per cent"


def per_whole(unit: str) -> int:
    """How many of this unit make 100%. It is 1 for a unit that is not one of rate or of price."""
    if unit == BASIS_POINTS:
        return 10_000
    return 100 if unit.lower() in (PER_CENT, "percent", "%") or " per 100" in unit else 1


def parse_figure(raw: object, unit: str, currency: str | None) -> Fraction:
    """Asked for per cent, `4.5` and `4.5%` are the same. Asked for `USD m`, so are `1.35` and `1.35m`."""
    value, is_rate = parse_number(raw, currency), has_rate_unit(str(raw))
    if not currency_of_unit(unit) or per_whole(unit) > 1:
        return value * per_whole(unit) if is_rate else value
    if is_rate:
        raise ValueError(f"{shown(raw)} is a rate, and an amount in {unit} is needed")
    return value / _scale_of(unit) if has_scale(str(raw)) else value


def _scale_of(unit: str) -> Fraction:
    with suppress(ValueError):
        return parse_number(f"1 {unit.partition(' ')[2].removesuffix('s')}", None)
    return Fraction(1)
