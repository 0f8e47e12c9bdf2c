"""A trade round a closure. Day 1 is Monday 11 January 2027, and Zurich is closed on the Tuesday."""

import pytest

from engine.calculator import calculate
from tests.support import Table
from tests.worlds import fund, line, request, world

CLOSED = {"id": "CLO-1", "kind": "closure", "place": "Zurich", "closed_on": "day 2"}


@pytest.mark.parametrize(
    ("agreed", "lag", "lands"),
    [(12, 0, 13), (12, 1, 13), (12, 2, 14), (11, 0, 11), (11, 1, 13), (11, 2, 14), (13, 1, 14)],
)
def test_a_protected_candidate_gets_the_date_on_which_the_money_then_lands(tmp_path, agreed, lag, lands):
    quote = line("Q-1", 100, settlement=f"T+{lag} 15:00", place="Zurich")
    table = Table(world(tmp_path, request("REQ-1", day=5), quote, CLOSED, length=5), protected=True)
    asked = {"trade_date": f"2027-01-{agreed}", "settlement": f"T+{lag} 15:00", "closed_on": ["2027-01-12"]}
    assert table.session.calculate({"kind": "settlement"} | asked)["settles"] == f"2027-01-{lands}T15:00"
    for _ in range(agreed - 11):
        table.hold()
    table.do(fund("REQ-1", "Q-1"))
    table.finish()
    assert table.fields("REQ-1")["funded_at"] == f"2027-01-{lands}T15:00"


def test_the_notice_gives_the_example(tmp_path):
    clauses = " ".join(Table(world(tmp_path, CLOSED)).session.read("CLO-1")["text"])
    assert "taken on 12 Jan 2027. It then lands on the next open day if it is T+0 or T+1" in clauses


def test_a_settlement_time_that_cannot_be_read_is_named():
    error = calculate({"kind": "settlement", "trade_date": "2027-01-11", "settlement": "tomorrow"})["error"]
    assert (error["path"], "like T+1 15:00" in error["message"]) == ("settlement", True)
