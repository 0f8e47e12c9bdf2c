"""The typed numbers behind a `${...}`. Arithmetic drops their units, so a field looks here to see what was meant."""

import ast
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from engine.core.values import currency_mark, decimal_text, has_rate_unit, parse_plain_number
from scenarios.files.expressions import trees_in

# This bounds the work on a long chain of variables.
_MOST_BARE = 20
# As a fraction. A larger result, as of `98 * 95%`, is a price or an amount that a rate has scaled.
LARGEST_RATE = 5
_TO_POINTS = {"100", "10000", "10k"}


class Origin(NamedTuple):
    # The codes and signs of currencies.
    marks: frozenset[str] = frozenset()
    # Whether any value names a currency or a unit of rate.
    has_unit: bool = False
    # The values that name neither, and are not multiplied by one that does.
    bare: tuple[str, ...] = ()
    # Whether it comes from a rate that has not been turned into points, as `spread * 100` and `spread / 1bp` are.
    is_rate: bool = False

    @classmethod
    def of(cls, typed: str) -> "Origin":
        if mark := currency_mark(typed):
            return cls(frozenset({mark}), has_unit=True)
        return cls(has_unit=True, is_rate=True) if has_rate_unit(typed) else cls(bare=(typed,))


def _joined(origins: Iterable[Origin]) -> Origin:
    marks, units, bare, rates = zip(Origin(), *origins, strict=True)
    return Origin(frozenset().union(*marks), any(units), tuple(sorted(set().union(*bare))[:_MOST_BARE]), any(rates))


class Variables(dict[str, str]):
    """Each variable's value, and the texts that it came from."""

    def __init__(self, values: dict[str, str], written: dict[str, list[str]]) -> None:
        """In `written`, a variable comes after those that it uses."""
        super().__init__(values)
        self._written = written

    @cached_property
    def name_a_currency(self) -> bool:
        return any(currency_mark(text) for name, texts in self._written.items() for text in (self[name], *texts))

    def origin(self, text: str) -> Origin:
        return self._origin(text, self._origins)

    def with_its_unit(self, text: str, filled: str) -> str:
        """A rate that has been worked out, as a percentage. Anything else is left as it is."""
        with suppress(ValueError):
            if self.origin(text).is_rate and abs(value := parse_plain_number(filled)) < LARGEST_RATE:
                return f"{decimal_text(100 * value)}%"
        return filled

    @cached_property
    def _origins(self) -> dict[str, Origin]:
        known: dict[str, Origin] = {}
        for name, texts in self._written.items():
            stated = Origin.of(self[name])._replace(bare=())  # As in `${currency} 5m`.
            known[name] = _joined([stated, *(self._origin(each, known) for each in texts)])
        return known

    def _origin(self, text: str, known: dict[str, Origin]) -> Origin:
        if "${" not in text:
            return Origin.of(text)
        return _joined(_walk(each, known) for each in trees_in(text, self))


def _walk(node: ast.AST, known: dict[str, Origin]) -> Origin:
    match node:
        case ast.Constant(value=bytes() as digits):
            return Origin.of(digits.decode())
        case ast.Name(id=name):
            return known.get(name, Origin())
        case ast.IfExp(body=then, orelse=otherwise):
            parts: list[ast.AST] = [then, otherwise]
        case _:
            parts = list(ast.iter_child_nodes(node))
    found = []
    for part in parts:  # A plain loop takes one frame a level, as working the expression out does.
        found.append(_walk(part, known))
    whole = _joined(found)
    if not (whole.has_unit and isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div)):
        return whole
    in_points = found[-1].is_rate if isinstance(node.op, ast.Div) else not _TO_POINTS.isdisjoint(whole.bare)
    return whole._replace(bare=(), is_rate=whole.is_rate and not in_points)
