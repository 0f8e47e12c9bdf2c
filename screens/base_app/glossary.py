"""The desk's terms in plain words, and finding them in whatever is on screen."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tomllib import loads
from typing import ClassVar

from textual.binding import Binding, BindingType

from screens.widgets.chooser import Chooser
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.text import MUTED, text

# By term, a pattern that rules out the word's everyday sense, as in "Note from the treasurer".
_EVERYDAY = {"Note issue": "(?! (?:from|to|that|for)\\b)"}


@cache
def terms() -> dict[str, str]:
    """Meanings by term. A term's other spellings follow its first, after commas."""
    return loads(Path(__file__).with_name("glossary.toml").read_text(encoding="utf-8"))


def terms_in(words: str) -> list[str]:
    """In the order that they first appear."""
    places = {}
    for term in terms():
        spellings = "|".join(map(re.escape, term.split(", ")))
        if match := re.search(
            rf"(?<![a-z])(?:{spellings})s?(?![a-z]){_EVERYDAY.get(_name(term), '')}", words, re.IGNORECASE
        ):
            places[term] = match.start()
    return sorted(places, key=places.__getitem__)


def _name(term: str) -> str:
    return term.partition(",")[0]


def term_rows(rows: Sequence[Row], most: int = 4) -> list[Row]:
    """The first few terms that some rows use, explained."""
    found = terms_in(" ".join(row.text.plain for row in rows))[:most]
    return section("Terms", [said((_name(term), "bold"), (f" {terms()[term]}", MUTED)) for term in found])


def _meaning(term: str) -> list[Row]:
    return [said((term, "bold")), BLANK, said(terms()[term])]


class Glossary(Chooser):
    HELP = "The terms that were under the cursor come first. Type to find any other."

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Close", priority=True)]

    def __init__(self, words: str) -> None:
        here = terms_in(words)
        rest = sorted(terms().keys() - set(here), key=str.lower)
        rows = [Row(text(_name(term)), term) for term in (*here, *rest)]
        if here:
            rows = [aside("Under the cursor"), *rows[: len(here)], aside("Other terms"), *rows[len(here) :]]
        super().__init__("Glossary", rows, _meaning, words_of=lambda term: f"{term} {terms()[term]}")
