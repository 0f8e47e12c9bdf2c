"""Whether a request could ever have been met, at the edges of time and capital."""

from decimal import Decimal

import pytest

from engine.funding.grading.attainable import first_chances
from scenarios.catalogue.lookup import load
from tests.engine.funding.cases import REQUEST, opinion
from tests.engine.funding.edges import edited, minutes_around, table_on
from tests.support import case_file

ONLY_Q2 = "Q-1.status=withdrawn; "


def chance(tmp_path, body, edits, days=2):
    draw = load(case_file(tmp_path, edited(body, ONLY_Q2 + edits), days)).draw()
    return first_chances(draw, ["REQ-1"]).get("REQ-1")


@pytest.mark.parametrize(("deadline", "found"), minutes_around(2, 9, None, (2, "Q-2"), (2, "Q-2")).items())
def test_a_route_that_opens_on_the_last_morning_counts(tmp_path, deadline, found):
    body = REQUEST + "days: [{day: 2, amend: [{id: Q-2, status: firm}]}]"
    assert (
        chance(tmp_path, body, f"Q-2.status=indicative; Q-2.settlement=T+0 09:00; REQ-1.deadline={deadline}") == found
    )


def test_a_deadline_that_is_extended_after_it_has_passed_counts(tmp_path):
    body = REQUEST + "days: [{day: 3, amend: [{id: REQ-1, deadline: day 6 16:00}]}]"
    assert chance(tmp_path, body, "REQ-1.deadline=day 1 16:00", days=3) == (3, "Q-2")


def test_a_cancelled_request_has_no_chance(tmp_path):
    assert chance(tmp_path, REQUEST, "REQ-1.status=cancelled") is None


MARGIN = (
    "  - {id: Q-9, kind: collateral_quote, counterparty: PTY-2, netting_set: NS-1, threshold: 10m,\n"
    "     minimum_transfer: 1m, account: ACC-1, expires: day 9 16:00}\n"
)


@pytest.mark.parametrize(
    ("headroom", "offer", "possible"),
    [
        ("8999999.99", "", False),
        ("9000000", "", True),
        ("9000000.01", "", True),
        ("8999999.99", MARGIN, True),
        ("8999999.99", opinion(agreements="[NS-1]"), True),
    ],
)
def test_the_capital_must_be_there_or_be_possible_to_free(tmp_path, headroom, offer, possible):
    """The loan needs 150m x 75% x 8% = 9m."""
    spare = Decimal(table_on(tmp_path, REQUEST).fields("ST-1")["headroom"]) - Decimal(headroom)
    found = chance(tmp_path, REQUEST + offer, f"ST-1.equity={180_000_000 - spare}", days=1)
    assert found == ((1, "Q-2") if possible else None)
