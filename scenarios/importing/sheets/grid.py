"""A sheet's cells, whichever kind of file they came from, and the limits on their number."""

from datetime import date, time
from typing import NamedTuple

from engine.core.text.reading import MIB
from scenarios.importing.sheets.findings import SheetError, Spot

MAX_FILE_BYTES = 10 * MIB
MAX_ROWS = 10_000
MAX_COLUMNS = 100


class Figure(NamedTuple):
    """A workbook's number. Unlike typed text, it has only one reading."""

    digits: str
    # The unit that its format shows, such as `%`.
    unit: str = ""
    # Its format only displays it in thousands or millions, so no heading's scale applies to it.
    is_whole: bool = False

    def __str__(self) -> str:
        return self.digits + self.unit


class Broken(NamedTuple):
    """A cell with no value to read. That is a mistake only if the cell is needed."""

    cause: str


Cell = str | Figure | date | time | Broken
# By column, the cells of one row that are not empty.
Cells = dict[int, Cell]


class Grid(NamedTuple):
    name: str
    # By row, from 1. Empty rows are left out.
    rows: dict[int, Cells]
    # Empty for a workbook.
    separator: str = ""
    # The day that a date stands for if it has lost its format and shows as 0.
    epoch: date = date(1899, 12, 30)


def too_large(spot: Spot) -> SheetError:
    return spot.mistake(f"this is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns in a sheet")


def error_cell(shows: str) -> Broken:
    return Broken(f"the cell shows the error {shows[:20]}. Mend its formula, or type the value")


NO_VALUE = Broken("the cell's formula has no stored value. Recalculate and save it in a spreadsheet, or type the value")
