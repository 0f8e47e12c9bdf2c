"""A row's cells as typed values. Each mistake names its sheet, row and column."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from fractions import Fraction
from typing import TypeVar
from unicodedata import normalize

from engine.core.documents.fields import PRICE, RATE, Field
from engine.core.text.harmless import harmless
from engine.core.values import (
    Cents,
    Day,
    check_currency,
    exact,
    has_rate_unit,
    nearest,
    parse_amount,
    parse_count,
    parse_date,
    parse_number,
    parse_plain_number,
    parse_rate,
    rounded,
    shown,
    spaced,
)
from engine.core.values.currencies import MARKS
from scenarios.files.timeline import Timeline
from scenarios.importing.sheets.conventions import Conventions
from scenarios.importing.sheets.findings import Findings, SheetError, Spot
from scenarios.importing.sheets.grid import Broken, Figure
from scenarios.importing.sheets.layout import key_of
from scenarios.importing.sheets.tables import Entry, Record, Table
from scenarios.importing.sheets.units import Unit, as_unit

MAX_TEXT = 1000
# No bank is this large, in any currency, and the planner's floats would lose its cents.
MAX_AMOUNT = 10**18
# A date that has lost its format shows as a number of days. These are the years from about 2009 to 2118.
_SERIALS = range(40_000, 80_000)
T = TypeVar("T")


@dataclass
class Context:
    """What holds for every sheet. The bank sheet fills it in."""

    conventions: Conventions
    findings: Findings
    currency: str = ""
    unit: Unit = field(default_factory=Unit)
    timeline: Timeline | None = None


class Row:
    """A method that reads a cell refuses an empty one. `maybe` allows it."""

    def __init__(self, record: Record, table: Table, context: Context) -> None:
        self.spot, self._entries = record
        self._table, self._context = table, context
        self._used = {"notes"}

    def __contains__(self, column: str) -> bool:
        return column in self._entries

    def at(self, column: str) -> Spot:
        heading = self._table.columns.get(column)
        return heading._replace(row=self.spot.row or heading.row) if heading else self.spot

    def mistake(self, column: str, message: object) -> SheetError:
        return self.at(column).mistake(message)

    def note(self, column: str, message: str) -> None:
        self._context.findings.note(self.at(column), message)

    def name_unused(self) -> None:
        for column in (each for each in self._entries if each not in self._used):
            self.note(column, "this cell does not apply to such a row, and is left out")

    def skip(self, column: str) -> None:
        """For a cell that adds nothing to the row's others, and needs no note."""
        self._used.add(column)

    def maybe(self, read: Callable[[str], T], column: str) -> T | None:
        return read(column) if column in self else None

    def parsed(self, column: str, parse: Callable[[Entry], T]) -> T:
        if not (entry := self._entries.get(column)):
            lacking = "" if column in self._table.columns else ", and the sheet has no place for it"
            raise self.mistake(column, f"a value for {column!r} is needed here{lacking}")
        self._used.add(column)
        if isinstance(entry.cell, Broken):
            raise self.mistake(column, entry.cell.cause)
        try:
            return parse(entry)
        except ValueError as error:
            raise self.mistake(column, error) from None

    @property
    def remark(self) -> str:
        entry = self._entries.get("notes")
        return "" if entry is None or isinstance(entry.cell, Broken) else _printable(str(entry.cell))

    def text(self, column: str) -> str:
        if not 0 < len(text := self.parsed(column, lambda entry: _printable(str(entry.cell)))) <= MAX_TEXT:
            raise self.mistake(column, f"a text has from 1 to {MAX_TEXT:,} characters")
        return text

    def word(self, column: str, known: Mapping[str, str]) -> str:
        """One of some `spellings`."""
        if (key := key_of(text := self.text(column))) not in known:
            names = [spaced(each) for each in dict.fromkeys(known.values())]
            raise self.mistake(
                column, f"{shown(text)} is not known.{nearest(text, names)} Choose from: {', '.join(names)}"
            )
        return known[key]

    def check_currency(self) -> None:
        if "currency" in self:
            unit, currency = as_unit(text := self.text("currency")) or Unit(), self._context.currency
            if unit.scale or currency not in MARKS.get(unit.currency, ()):
                raise self.mistake(
                    "currency", f"this row is in {shown(text)}. Give it in {currency}: nothing is converted"
                )

    def signed_amount(self, column: str) -> Cents:
        return self.parsed(column, self._cents)

    def amount(self, column: str) -> Cents:
        if (amount := self.signed_amount(column)) < 0:
            raise self.mistake(column, "this amount is below zero, and cannot be")
        return amount

    def _cents(self, entry: Entry) -> Cents:
        context = self._context
        unit = entry.unit.over(self._table.unit).over(context.unit)
        check_currency(unit.currency, context.currency)
        text, one = context.conventions.number(entry, is_scaled=unit.scale not in ("", "1"))
        value = parse_amount(text, context.currency)
        has_own_scale = abs(parse_number(one, None)) != 1 or (isinstance(entry.cell, Figure) and entry.cell.is_whole)
        value *= 1 if has_own_scale else parse_number(unit.scale or "1")
        if abs(value) >= MAX_AMOUNT:
            raise ValueError("this amount is too large. Is its scale stated twice?")
        return rounded(100 * value)

    def _small(self, entry: Entry) -> str:
        return self._context.conventions.number(entry, is_small=True)[0]

    def _fraction(self, entry: Entry, field: Field) -> Fraction:
        text = self._small(entry)
        if entry.unit.rate and not has_rate_unit(text):
            return parse_plain_number(text) * parse_rate(f"1{entry.unit.rate}")
        return exact(field.parse_typed(text))

    def rate(self, column: str) -> Fraction:
        """What is paid, such as a spread or a fee."""
        if abs(rate := self.parsed(column, lambda entry: self._fraction(entry, PRICE))) > 1:
            raise self.mistake(column, "this rate is over 100%")
        return rate

    def ratio(self, column: str) -> Fraction:
        """A share that may be below nil or above the whole."""
        return self.parsed(column, lambda entry: self._fraction(entry, RATE))

    def share(self, column: str) -> Fraction:
        if not 0 <= (share := self.ratio(column)) <= 1:
            raise self.mistake(column, "this must be a share from 0% to 100%")
        return share

    def allowance(self, column: str) -> Fraction | Cents:
        """A share, or an amount. A bare number that could be either needs a unit, in its cell or its heading."""

        def is_share(entry: Entry) -> bool:
            text = str(entry.cell).replace(",", ".")
            if entry.unit.rate or has_rate_unit(text):
                return True
            is_small = re.fullmatch(r"([0-9]{1,2}|100)(\.[0-9]{1,2})?|0\.[0-9]+", text)
            if not is_small or entry.unit.scale or entry.unit.currency:
                return False
            if doubt := Field("allowance").doubt(text, self._context.currency):
                raise ValueError(doubt)
            return True

        return self.share(column) if self.parsed(column, is_share) else self.amount(column)

    def floor(self, column: str) -> Fraction:
        """A ratio's floor is near 100%, so a bare 1.1 has only one reading."""
        with suppress(SheetError):
            if (
                Fraction(1, 2)
                <= (bare := self.parsed(column, lambda entry: parse_plain_number(self._small(entry))))
                <= 3
            ):
                return bare
        return self.ratio(column)

    def points(self, column: str) -> Fraction:
        """Per 100 of face value, which is also written as a percentage."""

        def parse(entry: Entry) -> Fraction:
            text = self._small(entry)
            return 100 * parse_rate(text) if has_rate_unit(text) else parse_plain_number(text)

        return self.parsed(column, parse)

    def price(self, column: str) -> Fraction:
        if not 2 <= (price := self.points(column)) < 1000:
            raise self.mistake(column, "a price is per 100 of face value, such as 97.5, and is from 2 to 999")
        return price

    def count(self, column: str) -> int:
        return self.parsed(column, self._days)

    def _days(self, entry: Entry) -> int:
        _check_is_in_days(entry)
        return parse_count(re.sub(r"(?i) ?(business )?days?$", "", self._small(entry)))

    def date(self, column: str) -> Day:
        """A date, or a business day of the case, as `day 5` or 5."""
        return self.parsed(column, lambda entry: self._day(entry, is_maturity=column == "matures"))

    def _day(self, entry: Entry, *, is_maturity: bool) -> Day:
        if isinstance(entry.cell, date):
            return Day.of(parse_date(entry.cell))
        text, timeline = self._context.conventions.date(entry), self._context.timeline
        whole = re.fullmatch(r"([0-9]{1,5})(?:[.,]0+)?", text)
        if whole and int(whole[1]) in _SERIALS:
            return Day.of(self._table.grid.epoch + timedelta(days=int(whole[1])))
        if whole and len(whole[1]) <= 3:
            _check_is_in_days(entry)
            text = f"day {whole[1]}"
            if is_maturity:
                raise ValueError(f"{shown(whole[1])} is ambiguous: it could be a term. Give the date, or {text!r}")
        return Day.of(parse_date(timeline.resolve(text) if timeline else text))


def _check_is_in_days(entry: Entry) -> None:
    if entry.unit.period:
        raise ValueError(f"the heading counts in {entry.unit.period}, and a number here counts days")


def _printable(text: str) -> str:
    """Without what could steer a display or that YAML does not allow, and with each accent in one form."""
    text = normalize("NFC", text)
    return " ".join(re.sub("[\ufeff\ufffe\uffff]", "", harmless(text, stand_in=" ")).split())


def rows_of(table: Table | None, context: Context) -> list[Row]:
    return [Row(each, table, context) for each in table.records] if table else []


def read_rows(table: Table | None, context: Context, read: Callable[[Row], object]) -> None:
    """A mistake in one row does not hide those in the next. A cell that means nothing for its row is named."""
    for row in rows_of(table, context):
        with context.findings:
            row.check_currency()
            read(row)
            row.name_unused()


def signs_in(table: Table | None, column: str, context: Context) -> set[int]:
    """1 if any amount in a column is above nil, and -1 if any is below."""
    signs = set[int]()
    for row in rows_of(table, context):
        with suppress(SheetError):
            if amount := row.signed_amount(column):
                signs.add(1 if amount > 0 else -1)
    return signs


def check_totals(table: Table, context: Context) -> None:
    """A total that is neither that of its section nor that of all above it may mean that a row has been lost."""
    column = "balance" if "balance" in table.columns else "amount"
    if not table.totals:
        return
    with suppress(SheetError):
        sums, start = [0], 0
        for row in rows_of(table, context):
            sums.append(sums[-1] + (row.maybe(row.signed_amount, column) or 0))
        for end, record in table.totals:
            row = Row(record, table, context)
            stated = row.maybe(row.signed_amount, column)
            if stated is not None and min(abs(stated - sums[end] + sums[each]) for each in (0, start)) > 100:
                row.note(column, "this total is not the sum of the rows above it. Check that none is missing")
            start = end
