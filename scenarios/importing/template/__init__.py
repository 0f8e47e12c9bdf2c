"""The example bank. Its CSV sheets are kept beside this file, and the workbook is made from them."""

import csv
import io
import os
import re
from datetime import date, datetime
from pathlib import Path

import xlsxwriter  # type: ignore[import-untyped]

from engine.core.errors import DeskError
from engine.core.values import parse_rate
from scenarios.catalogue.authoring import write_new
from scenarios.importing.sheets.layout import LAYOUTS

WORKBOOK = "bank.xlsx"
_WIDEST = 70


def write_template(folder: Path) -> list[Path]:
    """If any of the files is there already, none is written."""
    sheets = {name: Path(__file__).with_name(f"{name}.csv").read_text(encoding="utf-8") for name in LAYOUTS}
    paths = [*(folder / f"{name}.csv" for name in sheets), folder / WORKBOOK]
    if taken := next(filter(os.path.lexists, paths), None):
        raise DeskError(f"{taken} already exists, and is never overwritten.")
    for path, text in zip(paths, sheets.values(), strict=False):
        write_new(path, text)
    with paths[-1].open("xb") as file:
        file.write(_workbook(sheets))
    return paths


def _workbook(sheets: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2027, 1, 1)})  # So that every copy has the same bytes.
        header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#E8EEF4"})
        formats = {each: book.add_format({"num_format": each}) for each in ("#,##0", "0.00%", "yyyy-mm-dd", "General")}
        for name, text in sheets.items():
            sheet, rows = book.add_worksheet(name.capitalize()), list(csv.reader(io.StringIO(text)))
            sheet.write_row(0, 0, rows[0], header)
            sheet.freeze_panes(1, 1)
            for column, cells in enumerate(zip(*rows, strict=True)):
                sheet.set_column(column, column, min(_WIDEST, max(map(len, cells)) + 5))
                for row, cell in enumerate(cells[1:], 1):
                    if cell:
                        value, number_format = _typed(cell)
                        sheet.write(row, column, value, formats[number_format])
    return packed.getvalue()


def _typed(cell: str) -> tuple[object, str]:
    """A cell as a spreadsheet holds it, with its number format."""
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", cell):
        return date.fromisoformat(cell), "yyyy-mm-dd"
    if re.fullmatch(r"-?[0-9.]+%", cell):
        return float(parse_rate(cell)), "0.00%"
    if re.fullmatch(r"-?[0-9.]+", cell):
        return float(cell), "General" if "." in cell else "#,##0"
    return cell, "General"
