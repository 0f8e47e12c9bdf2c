"""How a sheet writes its numbers and dates. Once that is settled, the text is rewritten for the desk's own parsers.

`1,500` and `03/04/2027` can each be read in two ways. A statement on the bank sheet settles it. Failing that, cells
with only one reading do: those of the same column, then of the sheet, then of all sheets. Nothing else is a hint.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from unicodedata import normalize

from engine.core.values import Day, as_date, shown
from scenarios.importing.sheets.findings import Spot
from scenarios.importing.sheets.layout import WORDS
from scenarios.importing.sheets.tables import Entry, Table

_NUMBER = re.compile(
    r"(?P<before>[^0-9.,]{0,8})(?P<digits>[.,]?[0-9](?:[0-9.,' ]{0,80}[0-9])?)(?P<exponent>[eE][-+]?[0-9]+)?"
    r"(?P<after>[^0-9]{0,16})"
)
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
# After four digits or more the mark is a decimal one, unless it is a slip, as in 1500,000.
_ENDS_IN_THREE = re.compile(r"[1-9][0-9]*[.,][0-9]{3}")
_IN_LAKHS = re.compile(r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}(?:\.[0-9]+)?")
_OTHER = {".": ",", ",": "."}
_IN_FIGURES = re.compile(r"([0-9]{1,2})[-/. ]+([0-9]{1,2})[-/. ]+([0-9]{4}|[0-9]{2})(?: 0?0:00(?::00)?)?")
_SHORT_YEAR = re.compile(r"([0-9]{1,2}[-/. ]+[a-z]{3,9}|[a-z]{3,9}[-/. ]+[0-9]{1,2})[-/., ']+([0-9]{2})")
_ORNAMENTS = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(?<=[0-9])(?:st|nd|rd|th)\b(?: of)?"
    r"|[t ](?:0?0:00(?::00(?:\.0+)?)?z?|12:00(?::00)? am)$"
)


def _plain(text: str) -> str:
    text = normalize("NFKC", text[:200]).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", text).removeprefix("'")


def _decimal_mark(digits: str) -> str:
    """The mark, if the digits alone show it."""
    marks = re.findall("[.,]", digits)
    if not marks or _EITHER.fullmatch(digits):
        return ""
    return _OTHER[marks[0]] if len(marks) > 1 else marks[0]


def _date_order(first: str, second: str) -> str:
    return "day" if int(first) > 12 >= int(second) else "month" if int(second) > 12 >= int(first) else ""


def _scopes(spot: Spot) -> tuple[object, ...]:
    return (spot.sheet, spot.column), spot.sheet, None


class Conventions:
    def __init__(self, tables: Iterable[Table]) -> None:
        # What the bank sheet states, if anything.
        self.mark = self.order = ""
        # The last two figures of the year, if the first day gives all four.
        self._year = ""
        self._marks, self._orders = defaultdict[object, set[str]](set), defaultdict[object, set[str]](set)
        # The columns that have a long number with no separator between its thousands.
        self._ungrouped = set[object]()
        for record in (each for table in tables for each in table.records):
            for name, entry in record.entries.items():
                if name not in WORDS and isinstance(entry.cell, str):
                    self._learn(_plain(entry.cell), entry.spot)

    def opens(self, written: str, first: Day) -> None:
        year = str(as_date(first).year)
        self._year = year[2:] if year in written else ""

    def _learn(self, text: str, spot: Spot) -> None:
        if match := _IN_FIGURES.fullmatch(_ORNAMENTS.sub("", text.lower())):
            seen, shows = self._orders, _date_order(match[1], match[2])
        elif match := _NUMBER.fullmatch(text):
            seen, shows = (
                self._marks,
                "" if _ENDS_IN_THREE.fullmatch(match["digits"]) else _decimal_mark(match["digits"]),
            )
            if re.match("[0-9]{4}", match["digits"]):
                self._ungrouped.add(_scopes(spot)[0])
        else:
            return
        for scope in _scopes(spot) if shows else ():
            seen[scope].add(shows)

    @staticmethod
    def _nearest(seen: dict[object, set[str]], spot: Spot) -> str:
        """What the nearest cells show, if they agree."""
        shown_by = next((seen[scope] for scope in _scopes(spot) if scope in seen), set())
        return min(shown_by) if len(shown_by) == 1 else ""

    def number(self, entry: Entry, *, is_small: bool = False, is_scaled: bool = False) -> tuple[str, str]:
        """The cell with a point for decimals, and the same with 1 for its digits, which leaves its sign and its unit.

        What `is_small`, such as a rate or a price, never runs to thousands.
        """
        text = _plain(str(entry.cell))
        if text.startswith("="):
            raise ValueError(f"{shown(text)} is a formula with no stored value. Save the sheet's values, or type it")
        if not (match := _NUMBER.fullmatch(text)):
            return text, text
        before, digits, after = match.group("before", "digits", "after")
        if after.endswith("-"):  # Some ledgers put the sign last.
            before, after = f"-{before}", after[:-1]
        if not isinstance(entry.cell, str):
            mark = "."
        elif is_small and _EITHER.fullmatch(digits):
            mark = digits[-4]
        else:
            is_scaled = is_scaled or bool(re.match(r" ?(?:[kmb]|mm|mn|bn|[mb]illion|thousand)\b", after.lower()))
            mark = self._mark_of(digits, entry.spot, is_scaled=is_scaled or bool(match["exponent"]))
        if mark == "." and _IN_LAKHS.fullmatch(digits):
            digits = digits.replace(",", "")
        digits = digits.replace(_OTHER[mark], "_").replace(mark, ".")
        # A fourth place tells the parser that the point does not mark thousands.
        digits += "0" * bool(_EITHER.fullmatch(digits))
        return f"{before}{digits}{match['exponent'] or ''}{after}", f"{before}1{after}"

    def _mark_of(self, digits: str, spot: Spot, *, is_scaled: bool) -> str:
        own = _decimal_mark(digits)
        if own and self.mark not in ("", own):
            raise ValueError(f"{shown(digits)} does not have the decimal mark that the bank sheet states")
        if self.mark or not _ENDS_IN_THREE.fullmatch(digits):
            return self.mark or own or "."
        mark = self._nearest(self._marks, spot)
        # Money has two places, and a column that separates its thousands does so throughout.
        fits = is_scaled if mark == digits[-4] else _scopes(spot)[0] not in self._ungrouped
        if own and mark in ("", own):
            return own
        if mark and fits and not own:
            return mark
        whole, part = digits[:-4], digits[-3:]
        raise ValueError(
            f"{shown(digits)} is ambiguous: it could be {whole}{part}, or {whole} and {part} thousandths. "
            "Write it with no separator or with a fourth place, or state the Decimal mark on the bank sheet"
        )

    def date(self, entry: Entry) -> str:
        """The cell with its year in full and, if it is all figures and that can be settled, with the year first."""
        text = _ORNAMENTS.sub("", _plain(str(entry.cell)).lower())
        if match := re.fullmatch("(20[0-9]{2})([0-9]{2})([0-9]{2})", text):
            return "-".join(match.groups())
        if match := _SHORT_YEAR.fullmatch(text):
            return f"{match[1]} 20{match[2]}"
        if not (match := _IN_FIGURES.fullmatch(text)):
            return text
        first, second, year = match.groups()
        if len(year) == 2 and first == self._year != year and not (entry.unit.order or self.order):
            raise ValueError(f"{shown(entry.cell)} is ambiguous: the year could come first. Write it in full")
        order = entry.unit.order or self.order or _date_order(first, second) or self._nearest(self._orders, entry.spot)
        if not order and int(first) != int(second) and int(first) <= 12:
            raise ValueError(
                f"{shown(entry.cell)} is ambiguous: the day or the month could come first. "
                "Write it as YYYY-MM-DD, or state the Date order on the bank sheet"
            )
        day, month = (second, first) if order == "month" else (first, second)
        return f"{year if len(year) == 4 else f'20{year}'}-{month}-{day}"
