"""The bank sheet and the holidays: whose books these are, over which days, and under what mandate."""

from datetime import timedelta
from fractions import Fraction
from typing import NamedTuple

from engine.core.values import Bank, Calendar, Cents, Day, as_date, date_words, days_between, shown
from engine.core.values.currencies import MARKS
from engine.funding.planning.outlook import DAYS_PAST_THE_END
from engine.pricing.liquidity import STRESS_DAYS
from scenarios.files.timeline import Timeline
from scenarios.importing.sheets.layout import spellings
from scenarios.importing.sheets.rows import Context, Row, read_rows
from scenarios.importing.sheets.tables import Table
from scenarios.importing.sheets.units import Unit, as_unit

MAX_DAYS = 250
USUAL_DAYS = 20
USUAL_TOLERANCE = Fraction(1, 5)
USUAL_OWN_SPREAD = Fraction(1, 100)
_ORDERS = spellings("day: day first, dmy, dd/mm/yyyy", "month: month first, mdy, mm/dd/yyyy")
_MARK_NAMES = spellings("point: dot, full stop, period", "comma")


class Settings(NamedTuple):
    row: Row
    bank: Bank
    timeline: Timeline
    equity: Cents
    ois: Fraction
    own_spread: Fraction
    # A share or, as an int, an amount.
    tolerance: Fraction | Cents
    lcr_floor: Fraction | None
    nsfr_floor: Fraction | None
    survival_days: int | None
    minimum_cash: Cents | None
    # The case's id, title and summary, where they are given.
    about: dict[str, str]

    @property
    def first(self) -> Day:
        return self.timeline.dates[0]

    @property
    def days(self) -> int:
        return len(self.timeline.dates)

    @property
    def last_planned(self) -> int:
        """The number of the last day that the planner plans for."""
        return self.days + DAYS_PAST_THE_END

    @property
    def horizon(self) -> Day:
        return self.timeline.day(self.last_planned)

    @property
    def last_counted(self) -> Day:
        """The last day whose flows could count in the LCR of a day that is planned for."""
        return Day.of(as_date(self.horizon) + timedelta(days=STRESS_DAYS))

    def not_before_first(self, row: Row, column: str) -> Day:
        if (day := row.date(column)) < self.first:
            raise row.mistake(column, f"{date_words(day)} is before the first day, {date_words(self.first)}")
        return day

    def due(self, row: Row, column: str) -> Day:
        """Nothing is paid on a weekend or a holiday."""
        return self.timeline.calendar.add(self.not_before_first(row, column), 0)

    def wait(self, day: Day) -> int:
        return days_between(self.first, day)


def read_settings(table: Table, holidays: Table | None, context: Context) -> Settings:
    """It also fills in the context, for the other sheets."""
    row = Row(table.records[0], table, context)
    _read_conventions(row, context)
    first, closed = row.date("first day"), set[str]()
    context.conventions.opens(row.text("first day"), first)

    def read_holiday(holiday: Row) -> None:
        closed.add(holiday.date("date"))
        holiday.skip("name")

    read_rows(holidays, context, read_holiday)
    days = USUAL_DAYS if "days" not in row else row.count("days")
    if not 1 <= days <= MAX_DAYS:
        raise row.mistake("days", f"the limit is from 1 to {MAX_DAYS} business days")
    context.timeline = Timeline.daily(Calendar(frozenset(closed)), first, days)
    if (opens := context.timeline.dates[0]) != first:
        row.note("first day", f"this is no business day, so the case opens on {date_words(opens)}")
    return Settings(
        row=row,
        bank=Bank(row.text("name"), context.currency),
        timeline=context.timeline,
        equity=row.signed_amount("equity"),
        ois=row.rate("ois"),
        own_spread=row.rate("own spread") if "own spread" in row else USUAL_OWN_SPREAD,
        tolerance=row.allowance("cost tolerance") if "cost tolerance" in row else USUAL_TOLERANCE,
        lcr_floor=row.maybe(row.floor, "lcr floor"),
        nsfr_floor=row.maybe(row.floor, "nsfr floor"),
        survival_days=row.maybe(row.count, "survival days"),
        minimum_cash=row.maybe(row.amount, "minimum cash"),
        about={each: row.text(each) for each in ("id", "title", "summary") if each in row},
    )


def _read_conventions(row: Row, context: Context) -> None:
    unit = as_unit(text := row.text("currency")) or Unit()
    if len(codes := MARKS.get(unit.currency, ())) != 1:
        raise row.mistake("currency", f"{shown(text)} does not name one currency. Give its three-letter code")
    context.currency, context.unit = min(codes), Unit(unit.scale)
    if "amounts in" in row:
        if not (stated := as_unit(text := row.text("amounts in"))) or not (stated.scale or stated.currency):
            raise row.mistake("amounts in", f"{shown(text)} is no scale. Write units, thousands, millions or billions")
        context.unit = stated.over(context.unit)
    if "decimal mark" in row:
        if (mark := row.text("decimal mark")) not in (".", ","):
            mark = "." if row.word("decimal mark", _MARK_NAMES) == "point" else ","
        context.conventions.mark = mark
    if "date order" in row:
        context.conventions.order = row.word("date order", _ORDERS)
