"""A value with two readings is refused, and a block can be built on."""

import pytest

import desk
from engine.calculator import calculate
from engine.domains import book_of
from tests.manual import run_desk
from tests.worlds import line, request, world


def first_packet(path):
    return desk.start(path).session.packet()


@pytest.mark.parametrize(
    ("document", "readings"),
    [
        (line("Q-1", 70, spread="0.85"), "0.85% or 85%"),
        (line("Q-1", 70, fee=0.1), "0.1% or 10%"),
        (request("REQ-1", price_limit=1), "1% or 100%"),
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


@pytest.mark.parametrize(("principal", "words"), [("1.500", "ambiguous"), ("85 bps", "is a rate")])
def test_the_calculator_reads_amounts_as_a_batch_does(principal, words):
    asked = {"kind": "simple_interest", "rate": "4%", "start_date": "2027-01-01", "end_date": "2027-01-31"}
    assert words in calculate(asked | {"principal": principal})["error"]["message"]
    assert calculate(asked | {"principal": 900.375})["interest"] == pytest.approx(900.375 * 0.04 / 12)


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
