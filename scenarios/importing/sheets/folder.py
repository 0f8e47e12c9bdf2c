"""Reading a folder of CSV sheets."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from engine.core.text.reading import MIB, Unreadable, decode
from scenarios.importing.sheets.findings import Findings, Spot
from scenarios.importing.sheets.grid import (
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_ROWS,
    Cell,
    Cells,
    Grid,
    error_cell,
    too_large,
)
from scenarios.importing.sheets.layout import LAYOUTS, Layout, chosen
from scenarios.importing.sheets.tables import HEADER_WITHIN, headings_in

ENDINGS = (".csv", ".tsv", ".txt")
# Where two fit as well, as in a sheet of one column, the first cuts the fewest dates in two.
_SEPARATORS = "\t;|,"
_ERROR = re.compile(r"#(?:REF!|DIV/0!|VALUE!|N/A|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|#{2,})")


def read_folder(folder: Path, encoding: str | None, findings: Findings) -> dict[str, Grid]:
    """By layout. The hidden files that editors and macOS leave behind are no sheets."""
    paths = sorted(each for each in folder.iterdir() if not each.name.startswith((".", "~$")))
    files = [each for each in paths if each.suffix.lower() in ENDINGS and each.is_file()]
    for path in sorted(set(paths) - set(files)):
        advice = ". To read it in place of the CSV sheets, import that file" * (path.suffix.lower() == ".xlsx")
        findings.note(Spot(path.name), f"this is not a CSV sheet, and is left out{advice}")
    sheets = chosen([(each.name, each.stem) for each in files], findings)
    return {name: _read(folder / file, LAYOUTS[name], encoding) for name, file in sheets.items()}


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise Spot(path.name).mistake(f"this is past the limit of {MAX_FILE_BYTES // MIB} MiB for a file")
    return data


def _read(path: Path, layout: Layout, encoding: str | None) -> Grid:
    try:
        text = decode(read_bytes(path), encoding)
    except Unreadable as error:
        raise Spot(path.name, error.line).mistake(error.cause) from None
    # Excel takes this line as an instruction, and does not count it as a row.
    stated = re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE)
    text = text[stated.end() :] if stated else text
    separator = stated[1] if stated and stated[1] != '"' else _separator(text, layout)
    return Grid(path.name, dict(_rows(text, separator, path.name)), separator)


def _separator(text: str, layout: Layout) -> str:
    """The one under which a line names the most columns."""
    lines = list(islice(filter(str.strip, text[:MIB].split("\n")), HEADER_WITHIN))

    def named(separator: str) -> int:
        rows = (dict(enumerate(line.replace('"', "").split(separator, MAX_COLUMNS))) for line in lines)
        return max((len(headings_in(each, layout)) for each in rows), default=0)

    return max(_SEPARATORS, key=lambda each: (named(each), any(line.endswith(each) for line in lines)))


def _rows(text: str, separator: str, name: str) -> Iterator[tuple[int, Cells]]:
    # Empty rows at the end count for nothing, however many a spreadsheet has saved.
    lines, number = io.StringIO(text.rstrip(f"\n {separator}")), 0
    try:
        for number, row in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1):
            cells = {column: _cell(each) for column, each in enumerate(row[:MAX_COLUMNS]) if each.strip()}
            if number > MAX_ROWS or "".join(row[MAX_COLUMNS:]).strip():
                raise too_large(Spot(name, number))
            if runs_on := [column for column, each in enumerate(row) if _has_swallowed_a_row(each, separator)]:
                raise Spot(name, number, runs_on[0]).mistake("a quotation mark opens here, and takes in the next rows")
            if cells:
                yield number, cells
    except csv.Error as error:
        raise Spot(name, number + 1).mistake(f"this row cannot be read: {error}") from None


def _has_swallowed_a_row(cell: str, separator: str) -> bool:
    """A cell may have several lines, but a line full of separators is a row that an open quotation has taken in."""
    return any(len(re.findall(rf"{re.escape(separator)}(?! )", line)) > 1 for line in cell.split("\n")[1:])


def _cell(text: str) -> Cell:
    text = " ".join(text.split())
    return error_cell(text) if _ERROR.fullmatch(text) else text
