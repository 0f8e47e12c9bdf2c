"""The sheets and their columns, with the other names that people give them."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

from engine.core.values import shown
from scenarios.importing.sheets.findings import Findings, Spot
from scenarios.importing.sheets.grid import MAX_ROWS


def key_of(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", name).casefold())


def spellings(*entries: str) -> dict[str, str]:
    """From `matures: maturity, due`, the first name under the key of each."""
    names = ([name.strip() for name in re.split("[:,]", entry)] for entry in entries)
    return {key_of(name): each[0] for each in names for name in each}


class Layout(NamedTuple):
    name: str
    columns: Mapping[str, str]
    required: tuple[str, ...]
    # The column that says what a row is. A totals row leaves it empty.
    kind: str
    most_rows: int = MAX_ROWS


_EVERYWHERE = ("notes: note, comment, comments, remarks", "currency: ccy")
_NAME = "name: title, description, item"
_MATURES = "matures: maturity, maturity date, matures on, due, due date"
_RATE = "rate: interest rate, coupon"
_RUN_OFF = "run-off: run-off rate"
_PARTY = "counterparty: issuer, client, depositor, lender, buyer, payee"
_PARTY_TYPE = "counterparty type: lender type"


def _layout(name: str, required: str, kind: str, *columns: str, most_rows: int = MAX_ROWS) -> Layout:
    return Layout(name, spellings(*columns, *_EVERYWHERE), tuple(required.split()), kind, most_rows)


LAYOUTS = {
    each.name: each
    for each in (
        _layout("bank", "setting value", "", "setting: key, item, field, parameter, name", "value", most_rows=100),
        _layout(
            "positions",
            "name type amount",
            "type",
            *(_NAME, "type: kind", "amount: balance, book value, carrying amount", "class: asset class", _PARTY),
            *("face: face value, nominal", "price", "market value", "level: hqla level", "rating", "held at"),
            *("lodged", "pledged", _MATURES, _RATE, "risk weight", _RUN_OFF),
        ),
        _layout(
            "deposits",
            "name class balance",
            "class",
            *(_NAME, "class: type, category", "balance: amount", _PARTY, _RATE, _MATURES, _RUN_OFF),
        ),
        _layout(
            "funding",
            "name type amount",
            "type",
            *(_NAME, "type: kind", "amount: balance", _PARTY, _PARTY_TYPE, _MATURES, _RATE),
            *("collateral: security", "face: face value, collateral face"),
        ),
        _layout(
            "quotes",
            "name type",
            "type",
            *(_NAME, "type: kind", _PARTY, "rating", "capacity: size, daily cap", "tenor", "spread: spread over ois"),
            *("rate", "class: asset class", "haircut", "security: lot", "price", "step", "falls", "term days: term"),
            *("settlement", "lodging days", "lodging fee", "expires: expiry"),
            most_rows=500,
        ),
        _layout(
            "flows",
            "name date amount",
            "type",
            *(_NAME, "type: kind", "date: day, due, due date", "time", "amount", _PARTY, "class", "on: of"),
        ),
        _layout("holidays", "date", "", "date: day, holiday date", f"{_NAME}, holiday", most_rows=1000),
        _layout(
            "risks",
            "name odds day effect",
            "effect",
            *(f"{_NAME}, risk", "odds: probability", "day: date", "given", "odds if given", "stress: stresses"),
            *("effect: type", "on: of", "class", "amount", "share", "change", "news", "announced", "happens"),
            most_rows=500,
        ),
    )
}
# The rows of the bank sheet.
SETTINGS = spellings(
    *("name: bank, bank name", "currency", "first day: start, start date", "days: business days, checkpoints"),
    *("equity", "ois: ois rate", "own spread", "lcr floor", "nsfr floor", "survival days", "minimum cash"),
    *("cost tolerance: tolerance", "id", "title", "summary", "decimal mark", "date order"),
    "amounts in: amounts, all amounts in, amounts are in, unit, units, scale",
)
# Their cells are words, and say nothing of how a sheet writes numbers and dates.
WORDS = {"name", "notes", "counterparty", "collateral", "security", "on", "given", "stress", "news", "title", "summary"}
_SHEETS = spellings(*LAYOUTS, "bank: settings", "positions: assets", "flows: cash flows") | {
    name.removesuffix("s"): name for name in LAYOUTS
}


def chosen(names: Sequence[tuple[str, str]], findings: Findings) -> dict[str, str]:
    """By layout, the sheet that holds it. Each sheet comes with its name as shown, and without a file's ending."""
    found: dict[str, str] = {}
    others, own_names = [], {key_of(stem) for _, stem in names}
    for sheet, stem in sorted(names, key=lambda each: key_of(each[1]) not in LAYOUTS):
        # A download is called "Book - Deposits", and people number their tabs.
        if not (layout := _SHEETS.get(key_of(stem.rpartition(" - ")[2]).lstrip("0123456789"))):
            others.append((sheet, stem))
        elif layout in own_names and key_of(stem) != layout:
            findings.note(Spot(sheet), f"{shown(found[layout])} is the {layout} sheet, so this one is left out")
        elif found.setdefault(layout, sheet) != sheet:
            raise Spot(sheet).mistake(f"{shown(found[layout])} is the {layout} sheet too. Keep one of them")
    missing = [name for name in LAYOUTS if name not in found]
    for sheet, stem in others:
        left_out(Spot(sheet), "sheet", stem, missing, findings)
    return found


def left_out(spot: Spot, what: str, name: str, missing: Iterable[str], findings: Findings) -> None:
    """Name what is not known. What looks like a misspelling is refused, since the case would change without it."""
    by_key = {key_of(each): each for each in missing}
    if close := difflib.get_close_matches(key_of(name[:80]), by_key, n=1, cutoff=0.82):
        advice = f"Did you mean {by_key[close[0]]!r}? If not, give it a name that is less like that"
        raise spot.mistake(f"the {what} {shown(name)} is not known. {advice}")
    findings.note(spot, f"the {what} {shown(name)} is not known, and is left out")
