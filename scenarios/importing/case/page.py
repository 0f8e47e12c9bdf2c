"""YAML as a person would lay it out, with comments. It remembers which row of the sheets each line came from."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from engine.core.values import Cents, decimal_text, money_words
from scenarios.importing.sheets.rows import Row

WIDTH = 120
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9 _+.'%/()-]*(?<! )|-?[0-9][0-9.]*(?:%|[a-z]{1,2})?|(?:T\+|day |20)[0-9 :-]+")
# YAML readers take these for something other than text.
_SPECIAL = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


class Words(str):
    """A trainer's own text. It stays text, whatever it looks like."""


Value: TypeAlias = str | int | Sequence["Value"] | Mapping[str, "Value | None"]
Fields: TypeAlias = Mapping[str, Value | None]


def money(amount: Cents) -> str:
    """Without commas, which would need quotation marks."""
    return money_words(amount).replace(",", "").removesuffix(".00")


def percent(share: Fraction | None) -> str | None:
    return None if share is None else f"{decimal_text(share * 100)}%"


def points(spread: Fraction) -> str:
    return f"{decimal_text(spread * 10_000)}bp"


def written(value: Value) -> str:
    """On one line. A key whose value is None is left out."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(_pairs(value)) + "}"
    if not isinstance(value, str):
        return "[" + ", ".join(map(written, value)) + "]"
    if isinstance(value, Words):
        # A scenario reads `${` as the start of an expression, so the dollar sign becomes one.
        text = value.replace("${", "${'$'}{")
        if not text[0].isalpha() or text.lower() in _SPECIAL:
            return json.dumps(text, ensure_ascii=False)
        value = text
    return value if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)


def _pairs(fields: Fields) -> list[str]:
    return [f"{key}: {written(value)}" for key, value in fields.items() if value is not None]


class Page:
    def __init__(self) -> None:
        self._lines: list[str] = []
        # By line number, from 1.
        self.rows: dict[int, Row] = {}

    @property
    def text(self) -> str:
        return "\n".join(self._lines) + "\n"

    def line(self, text: str = "", row: Row | None = None) -> None:
        self._lines.append(text)
        if row:
            self.rows[len(self._lines)] = row

    def comment(self, text: str, indent: int = 0) -> None:
        lead = " " * indent + "# "
        self._lines += textwrap.wrap(text, WIDTH, initial_indent=lead, subsequent_indent=lead)

    def keys(self, fields: Fields, indent: int = 0, row: Row | None = None, *, is_item: bool = False) -> None:
        """One key on each line."""
        for place, pair in enumerate(_pairs(fields)):
            self.line(" " * (indent - 2) + "- " + pair if is_item and not place else " " * indent + pair, row)

    def items(self, key: str, items: Sequence[Value], indent: int = 0, row: Row | None = None) -> None:
        if items:
            self.line(f"{' ' * indent}{key}:", row)
        for each in items:
            self.item(each, indent + 2, row)

    def item(self, value: Value, indent: int, row: Row | None = None) -> None:
        """A mapping runs on over as many lines as it needs."""
        if not isinstance(value, Mapping):
            self.line(f"{' ' * indent}- {written(value)}", row)
            return
        first, *others = _pairs(value)
        line = f"{' ' * indent}- {{{first}"
        for pair in others:
            if len(line) + len(pair) + 3 > WIDTH:
                self.line(f"{line},", row)
                line = " " * (indent + 3) + pair
            else:
                line += f", {pair}"
        self.line(line + "}", row)
