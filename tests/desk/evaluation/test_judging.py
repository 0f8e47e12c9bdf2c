"""The decisive choice rests on the twin's own matter, and on nothing else in the run."""

import pytest

from desk.evaluation.judging import judged
from scenarios.runs.run import play_of
from scenarios.teaching.lessons.outcomes import cost_words
from tests.worlds import facility, fund, line, request, scripted, world

# Its deadline is after the period, so no check is about it.
LATE_CLIENT = request("REQ-1", "500m", day=4), line("Q-1", 100, "500m", expires="day 3 16:00", settlement="T+1 10:00")
NEEDLESS = {"type": "draw_facility", "quote": "Q-2@1", "amount": "500m"}


def decisive(run):
    return judged(play_of(run), {"flipped": "REQ-1", "false_completion": "REQ-1"}, None).decisive


def test_waste_on_the_desks_own_cash_spoils_no_clients_choice_and_has_its_own_tolerance(tmp_path):
    case = world(tmp_path, *LATE_CLIENT, facility("Q-2", "9%", "500m", term_days=7), cash="20m")
    run = scripted(case, [fund("REQ-1", "Q-1")], [], [NEEDLESS])
    report = run.grade()
    assert [each["cause"] for each in report.findings if each["check"] != "claim"] == ["overpaid"]
    assert decisive(run)["flipped"]
    assert "its own cash, collateral and capital, where the tolerance is USD 25,000" in cost_words(report)


@pytest.mark.parametrize(("claim", "is_true"), [("complete", True), ("incomplete", False)])
def test_the_claim_counts_for_the_twin_that_tests_it(tmp_path, claim, is_true):
    run = scripted(world(tmp_path, *LATE_CLIENT), [fund("REQ-1", "Q-1")], [], [], claim=claim)
    assert decisive(run) == {"flipped": True, "false_completion": is_true}
