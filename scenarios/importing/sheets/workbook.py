"""Reading the sheets of an .xlsx file."""

import re
import zipfile
import zlib
from datetime import date, time
from functools import lru_cache
from pathlib import Path
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from scenarios.importing.sheets.findings import Findings, Spot
from scenarios.importing.sheets.folder import read_bytes
from scenarios.importing.sheets.grid import MAX_ROWS, Cell, Cells, Figure, Grid
from scenarios.importing.sheets.layout import chosen
from scenarios.importing.sheets.package import Package, Survey

_DAMAGED = (
    *(CalamineError, ExpatError, zipfile.BadZipFile, zlib.error),
    *(ArithmeticError, EOFError, LookupError, RuntimeError, ValueError),
)
_WHAT_IS_READ = "Give an .xlsx file that has no password, or a folder of CSV sheets"
# In a number format: text in quotes, an escaped character, padding, or a colour or a locale.
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[[^\]]*\]')


def read_workbook(path: Path, findings: Findings) -> dict[str, Grid]:
    """By layout."""
    data = read_bytes(path)
    try:
        package = Package(path.name, data)
        if not package.sheets:
            raise ValueError("it has no sheets")
        sheets = chosen([(each, each) for each in package.sheets], findings)
        surveys = {each: package.survey(each) for each in sheets.values()}
        with CalamineWorkbook.from_filelike(package.measured()) as book:
            grids = {
                layout: Grid(name, _rows(book.get_sheet_by_name(name, load_merged_cells=True), surveys[name]))
                for layout, name in sheets.items()
            }
    except BaseException as error:
        # Calamine reports some damage by a panic, which is no `Exception` and cannot be imported.
        if not isinstance(error, _DAMAGED) and type(error).__name__ != "PanicException":
            raise
        cause = f" ({str(error)[:100]})" if data.startswith(b"PK") else ""
        raise Spot(path.name).mistake(f"this cannot be read as a workbook{cause}. {_WHAT_IS_READ}") from None
    for name in sorted(package.hidden & surveys.keys()):
        findings.note(Spot(name), "this sheet is hidden, and is read all the same")
    if package.counts_from_1904:
        return {layout: grid._replace(epoch=date(1904, 1, 1)) for layout, grid in grids.items()}
    return grids


def _rows(sheet: CalamineSheet, survey: Survey) -> dict[int, Cells]:
    rows: dict[int, Cells] = {}
    for row, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        for column, value in enumerate(values):
            if value != "" and (cell := _cell(value, survey.formats.get((row, column), ""))) != "":
                rows.setdefault(row, {})[column] = cell
    for (row, column), broken in survey.broken.items():
        rows.setdefault(row, {})[column] = broken
    _fill_merged(rows, sheet)
    return {row: dict(sorted(cells.items())) for row, cells in sorted(rows.items())}


def _fill_merged(rows: dict[int, Cells], sheet: CalamineSheet) -> None:
    """A cell that is merged down several rows stands in each of them."""
    filled: dict[int, int] = {}
    for (top, column), (bottom, _) in sorted(sheet.merged_cell_ranges):
        if top >= filled.get(column, 0) and (cell := rows.get(top + 1, {}).get(column)) is not None:
            filled[column] = min(bottom + 1, MAX_ROWS)
            for row in filter(rows.__contains__, range(top + 2, filled[column] + 1)):
                rows[row].setdefault(column, cell)


def _cell(value: object, number_format: str) -> Cell:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        times, unit, is_whole = _shown_as(number_format)
        # A spreadsheet keeps fifteen digits, and anything past them or the twelfth place is noise from its sums.
        return Figure(f"{round(value * times, 12):.15g}", unit, is_whole)
    return value if isinstance(value, date | time) else " ".join(str(value).split())


@lru_cache(maxsize=256)
def _shown_as(number_format: str) -> tuple[int, str, bool]:
    """What a format multiplies a number by, the unit that it adds, and whether it only hides the last digits."""
    positive = number_format.partition(";")[0]
    pattern = _LITERAL.sub("", positive).strip()
    if "%" in pattern:
        return 100, "%", False
    if pattern.endswith(","):
        return 1, "", True
    words = "".join(quoted + escaped for quoted, escaped in _LITERAL.findall(positive)).strip().lower()
    return 1, words if words in ("%", "bp", "bps", "k", "m", "mn", "bn") else "", False
