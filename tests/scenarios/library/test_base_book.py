"""The base illustration. Expected figures are worked here, longhand, from the inputs and the Basel tables."""

from math import exp

import pytest

from tests.scenarios.files.editing import edited
from tests.support import Table, played


def longhand(
    notional=1e9, spread=0.007, replacement=0.01, ois=0.04, years=20, equity=99e6,
    loan_weight=1.0, note_weight=0.2, factor=0.0038, bank_weight=0.3, cva_weight=0.05,
):  # fmt: skip
    value = notional * (replacement - spread) * 0.25 * sum((1 + ois / 4) ** -k for k in range(1, 4 * years + 1))
    duration = (1 - exp(-0.05 * years)) / 0.05
    addon = factor * duration * notional
    multiplier = min(1, 0.05 + 0.95 * exp(value / (1.9 * addon)))
    ead = 1.4 * (max(value, 0) + multiplier * addon)
    credit_risk = 0.08 * (notional * loan_weight + notional * note_weight + ead * bank_weight)
    requirement = credit_risk + 0.65 * cva_weight * duration * ead / 1.4
    return value, requirement, max(0, requirement - equity)


def headline(scenario):
    working = Table(scenario).session.read("working")
    figures = working["funding_value"], working["capital"]["requirement"], working["capital"]["shortfall"]
    return tuple(map(float, figures))


def test_the_three_figures_arise_from_the_inputs():
    assert [round(each / 1e6, 3) for each in headline("base-book")] == [41.166, 135.651, 36.651]
    assert headline("base-book") == pytest.approx(longhand(), abs=0.03)


@pytest.mark.parametrize(
    ("old", "new", "inputs"),
    [
        ("replacement: 100bp", "replacement: 130bp", {"replacement": 0.013}),
        ("replacement: 100bp", "replacement: 40bp", {"replacement": 0.004}),
        ("swap_spread: 70bp", "swap_spread: 100bp", {"spread": 0.01}),
        ("ois: 4%", "ois: 6.5%", {"ois": 0.065}),
        ("ois: 4%", "ois: 0%", {"ois": 0}),
        ("ois: 4%", "ois: -0.75%", {"ois": -0.0075}),
        ("notional: 1bn", "notional: 400m", {"notional": 4e8}),
        ("swap_years: 20", "swap_years: 7", {"years": 7}),
        ("equity: 100m", "equity: 150m", {"equity": 149e6}),
        ("setup_fee: 1m", "setup_fee: 3m", {"equity": 97e6}),
        ("provider_rating: A", "provider_rating: BB", {"bank_weight": 1.0, "cva_weight": 0.12}),
        ("note_rating: AAA", "note_rating: BBB", {"note_weight": 0.75, "factor": 0.0054}),
        ("borrower_rating: BB", "borrower_rating: B", {"loan_weight": 1.5}),
        ("start: 2027-01-15", "start: 2028-02-29", {}),
        ("start: 2027-01-15", "start: 2027-08-31", {}),
        # These price other things, and must move nothing.
        ("provider_cds: 90bp", "provider_cds: 400bp", {}),
        ("own_spread: 140bp", "own_spread: 400bp", {}),
        ("loan_years: 5", "loan_years: 10", {}),
    ],
)
def test_they_follow_an_edited_input(tmp_path, old, new, inputs):
    assert headline(edited(tmp_path, "base-book", (old, new))) == pytest.approx(longhand(**inputs), abs=0.03)


def test_a_fee_beyond_the_cash_costs_equity_and_overdraws_nothing(tmp_path):
    desk = Table(edited(tmp_path, "base-book", ("cash: 40m", "cash: 250k")))
    assert (desk.fields("ACC-1")["balance"], desk.fields("ST-1")["equity"]) == ("0.00", "99000000.00")
    assert desk.run.verify()


def test_the_packet_holds_none_of_the_answers():
    packet = str(Table("base-book").session.packet(full=True))
    assert not [each for each in ("41166", "124890", "135650", "36650") if each in packet.replace(",", "")]


def test_the_grid_is_the_value_in_each_market():
    grid = Table("base-book").session.read("working")["grid"]
    row, column = grid["today"]
    assert (grid["rates"][row], grid["spreads"][column]) == ("0.04", "0.01")
    for rate, values in zip(grid["rates"], grid["values"], strict=True):
        expected = [longhand(ois=float(rate), replacement=float(each))[0] for each in grid["spreads"]]
        assert list(map(float, values)) == pytest.approx(expected, abs=0.01)


def test_title_goes_one_way_and_the_return_the_other():
    working = Table("base-book").session.read("working")
    swap = [(each["what"], each["from"], each["to"]) for each in working["flows"] if each["source"] == "SW-1"]
    us, them = "Meridian Bank plc", "Corvane Bank"
    assert swap == [("title", us, them), ("cash", them, us), ("return", them, us), ("cash", us, them)]
    ladder = {each["id"]: (each["side"], each["years"]) for each in working["ladder"]}
    assert (ladder["LN-1"], ladder["SW-1"], ladder["LOT-1"]) == (("asset", 5), ("funding", 20), ("asset", 20))


def test_the_reference_finds_the_shortfall():
    assert played("base-book", protected=True).grade().score == 100
