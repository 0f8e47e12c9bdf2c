"""Sheets as people keep them give the same case as clean ones."""

import random
import re
from datetime import date, datetime
from decimal import Decimal

import pytest
import yaml

from tests.scenarios.importing.sheets import AMOUNTS, as_folder, as_workbook, case_text, example, put, rewritten

AMOUNT, DATE, PERCENT, DECIMAL = r"-?[0-9]{7,}", r"20..-..-..", r"-?[0-9.]+%", r"-?[0-9]+\.[0-9]+%?"


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return case_text(as_folder(example(), tmp_path_factory.mktemp("clean")))[0]


def each_sheet(change):
    return lambda sheets: {name: change(rows) for name, rows in sheets.items()}


def cells(pattern, change):
    return lambda sheets: rewritten(sheets, pattern, change)


def dates(form):
    return cells(DATE, lambda cell: date.fromisoformat(cell).strftime(form))


def grouped(mark):
    return cells(AMOUNT, lambda cell: f"{int(cell):,}".replace(",", mark))


def both(*changes):
    def changed(sheets):
        for change in changes:
            sheets = change(sheets)
        return sheets

    return changed


def headed(form, columns=AMOUNTS):
    def change(sheets):
        for rows in sheets.values():
            rows[0] = [form.format(each) if each in columns else each for each in rows[0]]
        sheets["bank"] = [
            [form.format(row[0]) if row[0] in ("Equity",) and columns == AMOUNTS else row[0], *row[1:]]
            for row in sheets["bank"]
        ]
        return sheets

    return change


def scaled(by, form="{:f}"):
    return cells(AMOUNT, lambda cell: form.format((Decimal(cell) / by).normalize()))


def with_total(rows, label="Total"):
    sums = [
        str(sum(int(row[column] or 0) for row in rows[1:])) if name in AMOUNTS else ""
        for column, name in enumerate(rows[0])
    ]
    return [*rows, [label, *sums[1:]]] if label or set(rows[0]) & {"Amount", "Balance"} else rows


def shuffled(rows):
    order = random.Random(len(rows)).sample(range(len(rows[0])), len(rows[0]))
    return [[row[each] for each in order] for row in rows]


def only(name, change):
    return lambda sheets: sheets | {name: change(sheets)[name]}


def setting(*row):
    return lambda sheets: sheets | {"bank": [*sheets["bank"], [*row, ""]]}


def units_row(rows):
    return [rows[0], ["EUR m" if each in AMOUNTS else "" for each in rows[0]], *rows[1:]]


decimal_commas = cells(DECIMAL, lambda cell: cell.replace(".", ","))
CHANGES = {
    "titles": each_sheet(lambda rows: [["Lindhaven Bank"], ["Name", "Treasury"], ["Over EUR 5 million"], [], *rows]),
    "a footnote and a heading": each_sheet(
        lambda rows: [rows[0], ["Main part"], *rows[1:], [], ["Source: the ledger"]]
    ),
    "empty rows and columns": each_sheet(
        lambda rows: [new for row in rows for new in ([], ["", row[0], " ", *row[1:], ""])]
    ),
    "totals": each_sheet(with_total),
    "totals with no label": each_sheet(lambda rows: with_total(rows, "")),
    "a header on each page": each_sheet(lambda rows: [*rows[:2], ["---"] * len(rows[0]), rows[0], *rows[2:]]),
    "columns in another order": each_sheet(lambda rows: shuffled(with_total(rows, "Grand total:"))),
    "headings in capitals": each_sheet(
        lambda rows: [[f" {each.upper().replace(' ', '_')} " for each in rows[0]], *rows[1:]]
    ),
    "stray spaces": cells(".+", lambda cell: f"\N{NO-BREAK SPACE}{cell.replace(' ', '  ')} "),
    "words in capitals": cells("[a-z][a-z ]*(1|2A)?", str.upper),
    "columns under other names": each_sheet(
        lambda rows: [["Remarks", "Description", *rows[0]], *(["x", "y", *row] for row in rows[1:])]
    ),
    "dashes for nothing": each_sheet(lambda rows: [[each or "-" for each in row] for row in rows]),
    **{
        f"thousands by {mark!r}": grouped(mark)
        for mark in (",", " ", "'", "\N{NARROW NO-BREAK SPACE}", "\N{RIGHT SINGLE QUOTATION MARK}")
    },
    "decimal commas": decimal_commas,
    "continental": both(
        decimal_commas, cells(AMOUNT, lambda cell: f"{int(cell):,},00 €".replace(",", ".", f"{int(cell):,}".count(",")))
    ),
    "lakhs": cells(AMOUNT, lambda cell: re.sub(r"(?<=[0-9])(?=([0-9]{2})*[0-9]{3}$)", ",", cell)),
    "exponents": cells(AMOUNT, lambda cell: f"{int(cell):.4E}"),
    "units in cells": cells(AMOUNT, lambda cell: f"EUR {int(cell) // 10**6}m"),
    "units in cells and headings": both(scaled(10**6, "{:f}m"), headed("{} (EUR m)")),
    "brackets": cells(r"-[0-9]+%?", lambda cell: f"({cell[1:]})"),
    "minus last": cells(r"-[0-9]+", lambda cell: f"{cell[1:]}-"),
    "payments above nil": cells(r"-[0-9]+", lambda cell: cell[1:]),
    "deposits as credits": only("deposits", cells(AMOUNT, "({})".format)),
    # The cost tolerance is 20%, and as a bare 0.2 it would be refused.
    "rates as fractions": cells(f"(?!20%){PERCENT}", lambda cell: str(Decimal(cell[:-1]) / 100)),
    "basis points": cells(PERCENT, lambda cell: f"{Decimal(cell[:-1]) * 100:.0f} bp"),
    "per cent in the heading": only(
        "deposits", both(cells(PERCENT, lambda cell: cell[:-1]), headed("{} (% p.a.)", {"Rate"}))
    ),
    **{
        f"dates as {form}": dates(form)
        for form in (
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%y",
            "%d-%b-%y",
            "%B %d, %Y",
            "%A, %d %B %Y",
            "%Y/%m/%d",
            "%Y%m%d",
            "%Y-%m-%d 00:00:00",
        )
    },
    "dates that lost their format": cells(DATE, lambda cell: str((date.fromisoformat(cell) - date(1899, 12, 30)).days)),
    **{
        f"millions as {form}": both(scaled(10**6), headed(form))
        for form in ("{} (EUR m)", "{}, €m", "{} in millions", "{} [MEUR]")
    },
    "millions with commas": both(scaled(10**6, "{:,f}"), headed("{} (EUR m)")),
    "millions with points": both(
        decimal_commas, cells(AMOUNT, lambda cell: f"{int(cell) // 10**6:,}".replace(",", ".")), headed("{} (Mio. EUR)")
    ),
    "thousands": both(scaled(1000), headed("{} (€'000)")),
    "billions": both(scaled(10**9), headed("{} (bn)")),
    "millions in each title": both(scaled(10**6), each_sheet(lambda rows: [["All amounts in EUR millions"], *rows])),
    "millions in one title": only("quotes", both(scaled(10**6), each_sheet(lambda rows: [["Board, €m"], *rows]))),
    "millions in the bank's title": both(
        scaled(10**6), only("bank", each_sheet(lambda rows: [["In millions of euros"], *rows]))
    ),
    "an empty setting with a scale": lambda sheets: put(sheets, "bank", "Minimum cash", "Setting", "Minimum cash (m)"),
    "millions on the bank sheet": both(scaled(10**6), setting("Amounts in", "millions")),
    "millions in a row of units": only("positions", both(scaled(10**6), each_sheet(units_row))),
}


@pytest.mark.parametrize("name", CHANGES)
def test_another_spelling_gives_the_same_case(tmp_path, clean, name):
    sheets = CHANGES[name](example())
    assert sheets != example()
    separator = random.Random(name).choice(",;\t")
    assert case_text(as_folder(sheets, tmp_path, separator))[0] == clean


@pytest.mark.sampled
@pytest.mark.parametrize("name", CHANGES)
def test_so_does_the_same_text_in_a_workbook(tmp_path, clean, name):
    assert case_text(as_workbook(CHANGES[name](example()), tmp_path))[0] == clean


@pytest.mark.parametrize(
    ("encoding", "named", "name"),
    [
        ("utf-8-sig", None, lambda sheet: f"{sheet.upper()}.CSV"),
        ("utf-16", None, lambda sheet: f"Our bank - {sheet.title()}.tsv"),
        ("cp1252", "windows-1252", lambda sheet: f"0{len(sheet)} {sheet}.txt"),
    ],
)
def test_files_in_other_encodings_and_under_other_names(tmp_path, clean, encoding, named, name):
    sheets = put(example(), "deposits", "Online savings", "Counterparty", "Épargnants")
    text, _ = case_text(as_folder(sheets, tmp_path, "\t", encoding, name), named)
    assert text == clean.replace("title: Online savers", 'title: "Épargnants"')


def test_excels_own_line_names_the_separator(tmp_path, clean):
    path = as_folder(example(), tmp_path, ";") / "flows.csv"
    path.write_text("sep=;\n" + path.read_text())
    assert case_text(path.parent)[0] == clean


@pytest.mark.parametrize("options", [{}, {"date_1904": True}, {"constant_memory": True, "in_memory": False}])
def test_typed_cells_formulas_and_other_sheets(tmp_path, clean, options):
    def typed(cell):
        if re.fullmatch(PERCENT, cell):
            return float(cell[:-1]) / 100, "0.0%"
        return (datetime.fromisoformat(cell), "dd/mm/yy") if re.fullmatch(DATE, cell) else float(cell)

    sheets = headed("{} (%)", {"Rate"})(rewritten(example(), f"{DATE}|{PERCENT}|-?[0-9.]+", typed))
    sheets["deposits"][0][2] = "Balance (EUR m)"
    for row in sheets["deposits"][1:]:  # The format hides the last six digits, and the values are whole.
        row[2] = row[2], "#,##0,,"

    def edit(book):
        flows = book.get_worksheet_by_name("flows")
        flows.write_formula(3, 3, "=-(0.1+0.2)/0.3*14000000", None, -(0.1 + 0.2) / 0.3 * 14_000_000)
        flows.write_row(4, 0, ["Total"])
        flows.write_formula(4, 3, "=SUM(D2:D4)")
        book.add_worksheet("Read me").write(900_000, 9000, "Far away")
        book.add_worksheet("Workings").hide()

    text, notes = case_text(
        as_workbook(
            {name.upper() if name == "bank" else name: rows for name, rows in sheets.items()}, tmp_path, edit, **options
        )
    )
    assert text == clean
    assert all(
        each in notes
        for each in ("'Read me' is not known", "'Workings' is not known", "flows, row 5: this is a totals")
    )


def test_a_merged_cell_stands_in_each_of_its_rows(tmp_path, clean):
    def edit(book):
        book.get_worksheet_by_name("deposits").merge_range(4, 1, 6, 1, "corporate")

    assert case_text(as_workbook(example(), tmp_path, edit))[0] == clean


@pytest.mark.parametrize(
    ("stated", "cell", "expected"),
    [
        (("Date order", "day first"), ("Date", "06/04/2027"), {"at": "day 15 10:00"}),
        (("Date order", "month first"), ("Date", "04/06/2027"), {"at": "day 15 10:00"}),
        (("Decimal mark", "point"), ("Amount", "1,500"), {"amount": 1500}),
    ],
)
def test_the_bank_sheet_settles_what_is_ambiguous(tmp_path, stated, cell, expected):
    sheets = setting(*stated)(put(example(), "flows", "Mortgage instalments", *cell))
    documents = yaml.safe_load(case_text(as_folder(sheets, tmp_path))[0])["documents"]
    assert expected.items() <= next(each for each in documents if each["id"] == "FL-1").items()


def test_a_first_amount_of_a_thousand_is_no_row_of_units(tmp_path):
    sheets = put(example(), "positions", "Reserves", "Amount", "1000")
    assert "cash: 1000\n" in case_text(as_folder(put(sheets, "bank", "Equity", "Value", "1000"), tmp_path))[0]


def test_another_date_settles_the_order(tmp_path):
    sheets = put(dates("%m/%d/%Y")(example()), "flows", "Mortgage instalments", "Date", "04/06/2027")
    assert "amount: 60m, at: day 15 10:00" in case_text(as_folder(sheets, tmp_path))[0]
