"""What is wrong or ambiguous is refused with its sheet, row and column. What is left out is named."""

import zipfile

import pytest

from scenarios.importing.sheets.findings import SheetError
from tests.scenarios.importing.sheets import add, as_folder, as_workbook, case_text, example, imported, put

BONDS, LEAVES = "Averne government bonds", "Solvane Chemicals leaves"


def refusal(source):
    with pytest.raises(SheetError) as raised:
        case_text(source)
    return str(raised.value)


@pytest.mark.parametrize(
    ("sheet", "name", "column", "value", "place", "words"),
    [
        ("flows", "Payroll", "Date", "03/04/2027", "4, column C", "the day or the month could come first"),
        ("flows", "Payroll", "Amount", "1,500", "4, column D", "it could be 1500, or 1 and 500 thousandths"),
        ("flows", "Payroll", "Amount", "1.500", "4, column D", "ambiguous"),
        ("flows", "Payroll", "Amount", "1500,000", "4, column D", "ambiguous"),
        ("flows", "Payroll", "Amount", "14,00,0000", "4, column D", "group digits in threes"),
        ("flows", "Payroll", "Amount", "$14m", "4, column D", "nothing is converted"),
        ("flows", "Payroll", "Amount", "=A1*2", "4, column D", "a formula with no stored value"),
        ("flows", "Payroll", "Amount", "#REF!", "4, column D", "shows the error #REF!"),
        ("flows", "Payroll", "Amount", "nan", "4, column D", "not a finite number"),
        ("flows", "Payroll", "Date", "2027-03-12", "4, column C", "before the first day"),
        ("flows", "Payroll", "Currency", "GBP", "4, column H", "Give it in EUR"),
        ("flows", "Mortgage instalments", "Amount", "(60000000)", "2, column D", "comes in"),
        ("deposits", "Online savings", "Rate", "4", "3, column E", "ambiguous as a rate"),
        ("deposits", "Online savings", "Rate", "0.5", "3, column E", "write 0.5% or 50%"),
        ("deposits", "Online savings", "Class", "retial stable", "3, column B", "Did you mean 'retail stable'?"),
        ("deposits", "Online savings", "Balance", "", "3, column C", "a value for 'balance' is needed"),
        ("deposits", "Online savings", "Balance", "-5", "3, column C", "below zero"),
        ("positions", BONDS, "Price", "0.88", "3, column J", "per 100"),
        ("positions", BONDS, "Price", "", "3, column J", "a value for 'price' is needed"),
        ("positions", BONDS, "Lodged", "3bn", "3, column K", "more than the face value"),
        ("positions", BONDS, "Pledged", "3bn", "3, column L", "more than the face value"),
        ("positions", "Covered bonds", "Price", "90", "4, column C", "comes to EUR 540m"),
        ("funding", "Running repo", "Face", "301m", "3, column H", "the EUR 300m that is pledged"),
        ("funding", "Running repo", "Collateral", "Averne govt bonds", "3, column G", f"Did you mean '{BONDS}'?"),
        ("quotes", "Money market", "Tenor", "1w", "3, column F", "another row for '1w'"),
        ("quotes", "Bid for government bonds", "Step", "1m", "10, column O", "at most 10 steps"),
        ("risks", LEAVES, "Amount", "2bn", "2, column K", "more than the EUR 1bn"),
        ("risks", LEAVES, "Share", "5%", "2, column K", "only one of them"),
        ("risks", LEAVES, "On", "Council term deposit", "2, column I", "fixed until 15 Oct 2027"),
        ("risks", LEAVES, "Day", "16", "2, column C", "after the last day"),
        ("risks", LEAVES, "Odds", "40", "2, column B", "ambiguous"),
        ("risks", LEAVES, "Given", "Others follow", "2, column D", "known no later"),
        ("bank", "Currency", "Value", "$", "3, column B", "does not name one currency"),
        ("bank", "OIS", "Value", "4", "7, column B", "ambiguous as a rate"),
        ("bank", "Cost tolerance", "Value", "20", "13, column B", "ambiguous"),
        ("bank", "Cost tolerance", "Value", "0.5", "13, column B", "write 0.5% or 50%"),
        ("deposits", "Council term deposit", "Matures", "2026-10-15", "7, column F", "before the first day"),
        ("deposits", "Council term deposit", "Matures", "27-10-15", "7, column F", "the year could come first"),
        ("holidays", "2027-03-29", "Date", "27/03/29", "3, column A", "the year could come first"),
        ("funding", "Senior bonds", "Matures", "3", "4, column E", "it could be a term"),
        ("flows", "Coupon on senior bonds", "Amount", "9m", "3, column D", "interest that is received as income"),
        ("bank", "Equity", "Value", "799999000", "6, column B", "come to EUR 1,000.00 less"),
        ("bank", "LCR floor", "Setting", "LCR flor", "9, column A", "Did you mean 'lcr floor'?"),
        ("deposits", "Name", "Matures", "Maturs", "1, column F", "Did you mean 'matures'?"),
        ("deposits", "Name", "Rate", "Balance (m)", "1, column E", "both give the balance"),
    ],
)
def test_a_mistake_names_its_cell(tmp_path, sheet, name, column, value, place, words):
    told = refusal(as_folder(put(example(), sheet, name, column, value), tmp_path))
    assert told.startswith(f"{sheet}.csv, row {place}")
    assert words in told


def test_a_number_of_days_is_not_read_from_a_column_of_months(tmp_path):
    assert "counts in months" in refusal(
        as_folder(put(example(), "quotes", "Name", "Term days", "Term (months)"), tmp_path)
    )


@pytest.mark.parametrize(("setting", "value"), [("OIS", ["0", "5%"]), ("Minimum cash", ["500", "000"])])
def test_half_of_a_number_is_not_taken_for_a_note(tmp_path, setting, value):
    sheets = example()
    next(row for row in sheets["bank"] if row[0] == setting)[1:] = value
    assert "is split between the notes and the cell before" in refusal(as_folder(sheets, tmp_path))
    case_text(as_folder(sheets, tmp_path, separator=";"))


def test_a_tolerance_takes_its_unit_from_its_setting(tmp_path):
    sheets = put(example(), "bank", "Cost tolerance", "Value", "0.5")
    put(sheets, "bank", "Cost tolerance", "Setting", "Cost tolerance (EUR m)")
    assert "cost_tolerance: 500" in case_text(as_folder(sheets, tmp_path))[0].replace('"', "")


def test_a_title_may_state_thousands_in_figures(tmp_path):
    sheets = put(example(), "flows", "Payroll", "Amount", "-14000")
    put(
        put(sheets, "flows", "Coupon on senior bonds", "Amount", "-9000"),
        "flows",
        "Mortgage instalments",
        "Amount",
        "60000",
    )
    sheets["flows"][:0] = [["in EUR 1000"]]
    assert "amount: 14m" in case_text(as_folder(sheets, tmp_path))[0]


def test_a_heading_in_another_currency_is_refused(tmp_path):
    assert "in USD" in refusal(as_folder(put(example(), "deposits", "Name", "Balance", "Balance (USD)"), tmp_path))


@pytest.mark.parametrize(
    ("titles", "words"),
    [(["All amounts in USD"], "is in USD"), (["In millions", "EUR '000"], "row 2: this sheet states two")],
)
def test_titles_in_another_currency_or_in_two_scales_are_refused(tmp_path, titles, words):
    sheets = example()
    sheets["flows"][:0] = [[each] for each in titles]
    assert words in refusal(as_folder(sheets, tmp_path))


def test_one_run_reports_the_mistakes_of_several_rows(tmp_path):
    sheets = put(put(example(), "deposits", "Online savings", "Rate", "4"), "positions", "Reserves", "Type", "gold")
    assert [each.partition(", column")[0] for each in refusal(as_folder(sheets, tmp_path)).split("\n")] == [
        "positions.csv, row 2",
        "deposits.csv, row 3",
    ]


def test_what_only_the_scenarios_check_finds_is_told_by_its_row_and_nothing_is_written(tmp_path):
    with pytest.raises(SheetError, match=r"risks.csv, row 2, column F \(Happens\): the odds are 0%"):
        imported(put(example(), "risks", LEAVES, "Odds", "0%"), tmp_path)
    assert not list(tmp_path.glob("*.yaml"))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b"The staff,,", b"Smith, Jones, and, others,,", "row 4, column H: 'others' stands past the last column"),
        (b"Coupon on", b'"Coupon on', "row 3, column A: a quotation mark opens here"),
        (b"Payroll", b"Paie \xe9t\xe9", "row 4: the byte 0xe9 is not UTF-8 text"),
        (b"Name,Type,Date", b"Name,Type,When", "row 1: there is no column 'date'"),
        (b"Payroll", b"\n" * 10_000 + b"Payroll", "row 10001: this is past the limit of 10,000 rows"),
        (b"Payroll", b"," * 100 + b"Payroll", "row 4: this is past the limit"),
        (b"Payroll", b"x" * 11 * 2**20, "past the limit of 10 MiB"),
    ],
    ids=range(7),
)
def test_a_damaged_or_huge_file_is_refused(tmp_path, old, new, words):
    path = as_folder(example(), tmp_path) / "flows.csv"
    path.write_bytes(path.read_bytes().replace(old, new))
    assert words in refusal(path.parent)


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (
            lambda sheet: sheet.write_formula(3, 3, "=-14*10^6"),
            "row 4, column D (Amount): the cell's formula has no stored",
        ),
        (lambda sheet: sheet.write_formula(3, 3, "=-14*10^6", None, ""), "the cell's formula has no stored value"),
        (
            lambda sheet: sheet.write_formula(3, 4, "=1/0", None, "#DIV/0!"),
            "column E (Counterparty): the cell shows the error #DIV/0!",
        ),
        (lambda sheet: sheet.write(1_048_575, 16_383, 1), "row 1048576, column XFD: this is past the limit"),
        (lambda sheet: [sheet.write(row, 9, "x" * 32_000) for row in range(2000)], "50 MiB of text in cells"),
    ],
)
def test_a_workbooks_cell_with_no_value_or_past_a_limit_is_refused(tmp_path, write, words):
    assert words in refusal(as_workbook(example(), tmp_path, lambda book: write(book.get_worksheet_by_name("flows"))))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b"<sheetData>", lambda: b"<sheetData>" + b" " * 51 * 2**20, "50 MiB and 2,000 parts"),
        (b"<sheetData>", lambda: b"<sheetData>" + b"<c/>" * 2_000_000, "2,000,000 XML tags"),
        (b"<worksheet", lambda: b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet', "declares a document type"),
        (b"</sheetData>", lambda: b"", "cannot be read as a workbook"),
    ],
)
def test_a_workbook_that_is_made_to_swell_is_refused(tmp_path, old, new, words):
    with (
        zipfile.ZipFile(as_workbook(example(), tmp_path)) as sound,
        zipfile.ZipFile(tmp_path / "bad.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bad,
    ):
        for name in sound.namelist():
            bad.writestr(
                name, sound.read(name).replace(old, new()) if name.endswith("sheet1.xml") else sound.read(name)
            )
    assert words in refusal(tmp_path / "bad.xlsx")


def test_a_misspelt_or_repeated_sheet_is_refused(tmp_path):
    sheets = example()
    assert "is the risks sheet too" in refusal(as_folder(sheets | {"risks ": sheets["risks"]}, tmp_path))
    sheets["holydays"] = sheets.pop("holidays")
    assert "Did you mean 'holidays'?" in refusal(as_folder(sheets, tmp_path))


def test_all_that_is_left_out_or_doubted_is_named(tmp_path):
    sheets = put(example(), "deposits", "Online savings", "Branch", "Harbour Street")
    put(sheets, "positions", "Reserves", "Price", "100")
    add(sheets, "bank", Setting="Prepared by", Value="Treasury")
    add(sheets, "funding", Name="Total", Amount="1550000001000")
    add(sheets, "deposits", Name="A new client")
    sheets["flows"] = [[*row[:3], row[3].removesuffix("000000"), *row[4:]] for row in sheets["flows"]]
    del sheets["holidays"]
    notes = case_text(as_folder(sheets | {"workings": [["1"]], "Old - Flows": [["1"]]}, tmp_path))[1]
    for each in (
        "workings.csv: the sheet 'workings' is not known",
        "there is no holidays sheet",
        "Old - Flows.csv: 'flows.csv' is the flows sheet, so this one is left out",
        "deposits.csv, row 1, column H: the column 'Branch' is not known",
        "deposits.csv, row 8: 'A new client' is taken as a title or a remark",
        "positions.csv, row 2, column J (Price): this cell does not apply",
        "bank.csv, row 14, column A (Setting): the setting 'Prepared by' is not known",
        "funding.csv, row 6, column C (Amount): this total is not the sum",
        "flows.csv, row 2, column D (Amount): the largest amount here is read as EUR 60,",
    ):
        assert each in notes
