"""The example bank as lists of rows, with ways to edit it, to make it large and to save it."""

import csv
import io
import random
import re
from datetime import date, timedelta
from itertools import count
from pathlib import Path

import xlsxwriter

from scenarios.importing import template
from scenarios.importing.bank.whole import read_bank
from scenarios.importing.case.scenario import scenario_page
from scenarios.importing.importer import grids_in, import_bank
from scenarios.importing.sheets.findings import Findings, Spot

AMOUNTS = {"Amount", "Balance", "Face", "Lodged", "Pledged", "Capacity", "Step"}
_numbers = count()


def example():
    files = sorted(Path(template.__file__).parent.glob("*.csv"))
    return {each.stem: list(csv.reader(io.StringIO(each.read_text(encoding="utf-8")))) for each in files}


def _set(rows, row, column, value):
    """A column that the sheet lacks is added."""
    if column not in rows[0]:
        for each in rows:
            each.append(column if each is rows[0] else "")
    row[rows[0].index(column)] = value


def put(sheets, sheet, name, column, value):
    """Change the first row that starts with `name`."""
    _set(sheets[sheet], next(each for each in sheets[sheet] if each[0] == name), column, value)
    return sheets


def add(sheets, sheet, **cells):
    rows = sheets[sheet]
    rows.append([""] * len(rows[0]))
    for column, value in cells.items():
        _set(rows, rows[-1], column.replace("_", " "), value)
    return sheets


def rewritten(sheets, pattern, change):
    """Every cell that matches, changed."""
    return {
        name: [[change(cell) if re.fullmatch(pattern, cell) else cell for cell in row] for row in rows]
        for name, rows in sheets.items()
    }


def as_folder(sheets, parent, separator=",", encoding="utf-8", name="{}.csv".format):
    folder = Path(parent, f"sheets-{next(_numbers)}")
    folder.mkdir()
    for sheet, rows in sheets.items():
        with (folder / name(sheet)).open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    return folder


def as_workbook(sheets, parent, edit=None, **options):
    """Text is written as text. A pair is a value with its number format."""
    path = Path(parent, f"book-{next(_numbers)}.xlsx")
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "in_memory": True, **options}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    value, style = cell if isinstance(cell, tuple) else (cell, None)
                    sheet.write(row, column, value, style and book.add_format({"num_format": style}))
        if edit:
            edit(book)
    return path


def case_text(source, encoding=None):
    """The scenario and the notes, without the cost of checking it."""
    findings = Findings()
    bank = read_bank(grids_in(source, encoding, findings), Spot("sheets"), findings)
    return scenario_page(bank).text, "\n".join(findings.notes)


def imported(sheets, parent):
    out = Path(parent, f"case-{next(_numbers)}.yaml")
    return out, import_bank(as_folder(sheets, parent), out)


def large(rows, seed=1):
    """The example with small rows of every kind added, to about so many in all. Other assets keep it in balance."""
    chance, sheets, first = random.Random(seed), example(), date(2027, 3, 15)
    gap = 0

    def day(*spans):
        return str(first + timedelta(days=chance.randint(1, chance.choice(spans))))

    def rate():
        return f"{chance.randint(50, 500) / 100}%"

    for number in range(rows - sum(len(each) - 1 for each in sheets.values())):
        # The small rows come to about the same sum, however many they are.
        name, size = f"Row {number}", chance.randint(1, 4000) * (1_000_000 // rows)
        kind = chance.choice(["deposit"] * 8 + ["security"] * 4 + ["loan"] * 3 + ["line", "funding", "flow", "repo"])
        if kind == "deposit":
            category = chance.choice(("retail stable", "retail less stable", "operational", "corporate", "financial"))
            matures = chance.choice(("", "", day(60, 800)))
            add(sheets, "deposits", Name=name, Class=category, Balance=str(size), Rate=rate(), Matures=matures)
            gap += size
        elif kind in ("security", "repo"):
            category, level = chance.choice((("sovereign", "level 1"), ("corporate", "2A"), ("corporate", "other")))
            terms = {"Class": category, "Level": level, "Held_at": "cost", "Rating": chance.choice(("AA", "A"))}
            terms |= {"Price": str(chance.randint(8000, 10200) / 100), "Matures": day(3000)}
            add(sheets, "positions", Name=name, Type="security", Amount=str(size), Lodged=str(size // 4), **terms)
            gap -= size
            if kind == "repo":
                terms = {"Amount": str(size // 3), "Collateral": name, "Face": str(size // 2), "Matures": day(90)}
                add(sheets, "funding", Name=f"Repo {number}", Type="repo", Rate=rate(), **terms)
                gap += size // 3
        elif kind == "loan":
            category = chance.choice(("mortgages", "loans", "loans to banks"))
            add(sheets, "positions", Name=name, Type=category, Amount=str(size), Rate=rate(), Matures=day(400, 4000))
            gap -= size
        elif kind == "line":
            add(sheets, "positions", Name=name, Type="committed line", Class="corporate", Amount=str(size))
        elif kind == "funding":
            add(sheets, "funding", Name=name, Type="wholesale", Amount=str(size), Rate=rate(), Matures=day(60, 500))
            gap += size
        else:
            add(sheets, "flows", Name=name, Date=day(40), Amount=str(chance.choice((-1, 1)) * size // 10))
    if gap > 0:
        return add(sheets, "positions", Name="The rest", Type="other assets", Amount=str(gap))
    return add(sheets, "funding", Name="The rest", Type="other liabilities", Amount=str(-gap))
