"""`desk explain`, as a person and a script meet it."""

import json

import pytest

import desk
from tests.desk.test_cli import cli  # noqa: F401 - a fixture
from tests.support import Table, case_file, played
from tests.treasuries import treasury


@pytest.fixture
def explain(cli):  # noqa: F811
    return lambda run, *flags: cli("explain", run.path, *flags)


def test_the_base_book_for_a_script(explain):
    run = desk.start("base-book", path="a.desk")
    status, out, err = explain(run, "--json")
    working = json.loads(out)
    capital = [working["capital"][name] for name in ("equity", "requirement", "shortfall")]
    assert [round(float(each) / 1e6, 3) for each in (working["funding_value"], *capital)] == [
        41.166,
        99,
        135.651,
        36.651,
    ]
    assert [round(float(each["amount"]) / 1e6, 3) for each in working["capital"]["lines"]] == [80, 16, 2.997, 36.653]
    assert working["pnl"]["management"]["equity_change"] == working["pnl"]["statutory"]["fees"] == "-1000000.00"
    assert (status, "marked assisted" in err, run.grade().assisted) == (0, True, True)


def test_for_a_person_it_fits_eighty_columns(explain):
    status, out, err = explain(played("practice", path="a.desk"))
    assert (status, err, max(map(len, out.splitlines())) <= 80) == (0, "", True)
    for words in ("MAR50.15", "Formula", "Statutory result", "Management result", "Title", "Maturities", "* today"):
        assert words in out


@pytest.mark.parametrize(
    ("panel", "assisted"),
    [
        ("{conclude: recognised, about: [LOT-1]}", False),
        ("{ask: quarter_interest, about: [LN-1]}", False),
        ("{ask: credit_reserve, about: [NS-1]}", True),
        ("{ask: capital_requirement}", True),
    ],
)
def test_only_the_working_of_an_open_question_is_assistance(explain, tmp_path, panel, assisted):
    table = Table(case_file(tmp_path, f"days: [{{day: 1, panels: [{panel}]}}]"), path="a.desk")
    before = table.hash
    assert explain(table.run)[0] == 0
    assert (table.run.grade().assisted, table.hash) == (assisted, before)


def test_a_finished_run_keeps_its_standing(explain):
    run = played("base-book", path="a.desk")
    assert (explain(run)[0], run.grade().assisted) == (0, False)


@pytest.mark.parametrize(
    ("scenario", "protected", "words"), [("base-book", True, "practice runs only"), ("fac-6105", False, "no marks")]
)
def test_where_there_is_no_working(explain, scenario, protected, words):
    run = desk.start(scenario, path="a.desk", protected=protected)
    status, out, err = explain(run, "--json")
    assert (status, out, words in err, run.grade().assisted) == (2, "", True, False)


def test_the_maturities_take_in_deposits_and_wholesale_money(explain, tmp_path):
    _, out, _ = explain(desk.start(treasury(tmp_path), path="a.desk"))
    rungs = [" ".join(each.split()) for each in out.partition("Maturities")[2].splitlines()[1:4]]
    assert rungs == [
        "DEP-1 500m on demand 0.0 years =",
        "OB-2 30m 13 Jan 2027 0.0 years =",
        "DEP-2 50m 22 Jan 2027 0.0 years =",
    ]
