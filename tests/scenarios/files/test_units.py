"""A value with two readings is refused, and a block can be built on."""

import pytest

import desk
from engine.calculator import calculate
from engine.core.text.reading import read_message
from engine.domains import book_of
from tests.manual import run_desk
from tests.worlds import bid, bonds, line, repo, request, world


def first_packet(path):
    return desk.start(path).session.packet()


@pytest.mark.parametrize(
    ("document", "readings"),
    [
        (line("Q-1", 70, spread="0.85"), "0.85% or 85%"),
        (line("Q-1", 70, fee=0.1), "0.1% or 10%"),
        (request("REQ-1", price_limit=1), "1% or 100%"),
        (repo("Q-1", haircuts={"sovereign": 1}), "1% or 100%"),
        (line("Q-1", 70, settlement="T+1 1:30"), "13:30, or 01:30"),
        (line("Q-1", 70, expires="day 2 4:00"), "16:00, or 04:00"),
        ({"id": "MAN-1", "cost_tolerance": 1}, "1% or 100%"),
        ({"id": "MAN-1", "cost_tolerance": 0.5}, "0.5% or 50%"),
        ({"id": "MAN-1", "cost_tolerance": 5}, "5% or USD 5"),
    ],
)
def test_a_value_with_two_readings_is_refused_with_both(tmp_path, document, readings):
    with pytest.raises(desk.DeskError, match=f"is ambiguous: write {readings}"):
        desk.start(world(tmp_path, document))


@pytest.mark.parametrize(
    ("document", "field", "stored"),
    [
        (line("Q-1", 70, spread="0.0085"), "spread", "0.0085"),
        (line("Q-1", 70, spread="85%"), "spread", "0.85"),
        (line("Q-1", 70, settlement="T+1 1:30pm"), "settlement", "T+1 13:30"),
        (line("Q-1", 70, settlement="T+1 9:30"), "settlement", "T+1 09:30"),
        ({"id": "MAN-1", "cost_tolerance": 0.05}, "cost_tolerance", "0.05"),
        ({"id": "MAN-1", "cost_tolerance": "USD 5"}, "cost_tolerance", "5"),
        ({"id": "MAN-1", "cost_tolerance": 2500}, "cost_tolerance", "2500"),
    ],
)
def test_a_value_with_one_reading_is_taken(tmp_path, document, field, stored):
    assert book_of(first_packet(world(tmp_path, document)))[document["id"]].fields[field] == stored


@pytest.mark.parametrize(
    ("spread", "variables"),
    [
        ("${x}", {"x": 0.85}),
        ("${x + 10bp}", {"x": 0.85}),
        ("${y}", {"y": "${round(x / 2, 1bp)}", "x": 0.85}),
        ("${x}", {"x": {"value": 0.85, "from": 0.85, "to": 0.95, "step": 0.05}}),
        ("${x}", {"x": {"value": 0.85, "one_of": [0.85]}}),
        ("${0.85 if yes else 70bp}", {}),
    ],
)
@pytest.mark.parametrize("seed", [None, 1])
def test_a_bare_spread_is_questioned_through_a_variable(tmp_path, spread, variables, seed):
    with pytest.raises(desk.DeskError, match=r"is ambiguous: write 0.85% or 85%"):
        desk.start(world(tmp_path, line("Q-1", 70, spread=spread), variables=variables), seed=seed)


def test_a_twin_and_a_tolerance_are_questioned_through_a_variable(tmp_path):
    papers = [{"id": "MAN-1", "cost_tolerance": "${x}"}]
    path = world(tmp_path, *papers, variables={"x": "5%"}, twins={"bare": {"set": {"x": 5}}})
    desk.start(path)
    with pytest.raises(desk.DeskError, match="5% or USD 5"):
        desk.start(path, twin="bare")


@pytest.mark.parametrize(
    ("spread", "x", "stored"),
    [
        ("${x}%", 0.85, "0.0085"),
        ("${x / 100}", 0.85, "0.0085"),
        ("${x / 100}", 15, "0.15"),
        ("${x * 20%}", 0.85, "0.17"),
        ("${x + 200BPS}", "10%", "0.12"),
        ("${x}", {"value": "12%", "from": "12%", "to": "12%", "step": "1bp"}, "0.12"),
    ],
)
def test_a_spread_whose_unit_is_stated_somewhere_is_taken(tmp_path, spread, x, stored):
    path = world(tmp_path, line("Q-1", 70, spread=spread), variables={"x": x})
    quotes = desk.start(path, seed=1).session.packet()["quotes"]
    assert [each["fields"]["spread"] for each in quotes if each["kind"] == "funding_quote"] == [stored]


def test_the_calculator_questions_a_bare_funding_spread():
    asked = {"kind": "locked_spread_value", "notional": "1bn", "rate": "4%", "years": 20}
    assert "0.85% or 85%" in calculate(asked | {"spread": 0.85})["error"]["message"]


def test_the_calculator_questions_any_other_bare_rate_from_a_half():
    asked = {"kind": "simple_interest", "principal": 1200, "start_date": "2027-01-01", "end_date": "2027-01-31"}
    assert "0.75% or 75%" in calculate(asked | {"rate": 0.75})["error"]["message"]
    assert [calculate(asked | {"rate": each})["interest"] for each in (0.12, "75%")] == pytest.approx([12, 75])


@pytest.mark.parametrize(
    ("price", "x"),
    [
        ("88%", 0),
        ("${x}", "88%"),
        ("${x}", {"value": "88%", "from": "88%", "to": "88%", "step": "1%"}),
        ("${x - 2%}", "90%"),
        ("${100 * (1 - x)}", "12%"),
        ("${x * 80%}", 110),
    ],
)
def test_a_price_may_be_a_percentage_of_face_value(tmp_path, price, x):
    papers = (
        bonds("LOT-1", "10m") | {"price": price},
        bid("Q-1", "LOT-1", price, parts="yes", step="200m", falls="0.4%"),
    )
    book = book_of(desk.start(world(tmp_path, *papers, variables={"x": x} if x else {}), seed=1).session.packet())
    [quote] = book.live_named("sale_quote")
    assert (quote["price"], book[quote["lot"]]["price"], quote["falls"]) == ("88", "88", "0.4")


@pytest.mark.parametrize("capacity", ["${min(x, 200,000,000)}", "${min(x, 1,500)}", "${max(1,000)}"])
def test_commas_in_a_number_do_not_split_a_call(tmp_path, capacity):
    with pytest.raises(desk.DeskError, match="is ambiguous: leave out its commas"):
        desk.start(world(tmp_path, line("Q-1", 70, capacity), variables={"x": "50m"}))


def test_two_arguments_need_no_space(tmp_path):
    assert book_of(first_packet(world(tmp_path, line("Q-1", 70, "${max(50,100)}"))))["Q-1"]["capacity"] == "100.00"


def test_months_are_a_plain_number():
    def nsfr(months):
        return calculate({"kind": "nsfr", "funding": [{"category": "financial", "amount": 100, "months": months}]})

    # Basel counts half of what a bank lends for six months to a year, and none of what is shorter.
    assert (nsfr("5.999")["asf"], nsfr("6.125")["asf"]) == (0, 50)
    for typed in ("3m", "$3", "3%"):
        assert "a plain number is needed" in nsfr(typed)["error"]["message"]


@pytest.mark.parametrize(("principal", "words"), [("1.500", "ambiguous"), ("85 bps", "is a rate")])
def test_the_calculator_reads_amounts_as_a_batch_does(principal, words):
    asked = {"kind": "simple_interest", "rate": "4%", "start_date": "2027-01-01", "end_date": "2027-01-31"}
    assert words in calculate(asked | {"principal": principal})["error"]["message"]
    assert calculate(asked | {"principal": 900.375})["interest"] == pytest.approx(900.375 * 0.04 / 12)


def test_a_json_number_with_three_places_is_a_decimal_when_it_comes_as_text():
    asked = '{"kind": "repo_exposure", "lent_haircut": 0, "received": 0, "received_haircut": 0, "lent": '
    assert calculate(read_message(asked + "2.345}")) == {"exposure": 2.345}
    assert "ambiguous" in calculate(read_message(asked + "1.500}"))["error"]["message"]


def test_holidays_add_up_with_those_of_a_block(tmp_path):
    (tmp_path / "blocks").mkdir()
    (tmp_path / "blocks" / "closed.yaml").write_text("holidays: 2027-01-12")
    path = world(tmp_path, use=["small-desk", "closed"], holidays=["2027-01-13"])
    assert first_packet(path)["holidays"] == ["2027-01-12", "2027-01-13"]


def test_a_shipped_block_can_be_copied_edited_and_used(tmp_path):
    copy = tmp_path / "blocks" / "mine.yaml"
    run_desk(["new", "--from", "small-desk", "--out", str(copy)])
    copy.write_text(copy.read_text() + "\nholidays: [2027-01-12]\n")
    assert first_packet(world(tmp_path, use=["mine"]))["holidays"] == ["2027-01-12"]
