"""Answers that no response fixes are rolled, and agree with the odds that their papers state."""

from collections import Counter
from math import sqrt

import pytest

from engine.core.values import Day
from engine.funding.day.answers import Answers
from engine.funding.documents import Escalation
from engine.funding.documents.risks import Enquiry
from scenarios.runs.run import play_of
from tests.support import Table
from tests.worlds import committee, line, request, world

ASK = {"type": "escalate", "rule": "MR-1", "quote": "Q-1", "request": "REQ-1"}
ROLLS = 2000
DICE = [Answers([], f"{each:032x}") for each in range(ROLLS)]


def about(share):
    """Within four standard errors."""
    return pytest.approx(share * ROLLS, abs=4 * sqrt(ROLLS * share * (1 - share)))


def desk_with(folder, rule, *more, **rest):
    papers = request("REQ-1", day=9), line("Q-1", 80, form="club_loan"), committee(2) | rule, *more
    return Table(world(folder, *papers, length=6, **rest))


def test_an_approver_says_yes_and_is_late_as_often_as_the_rule_says(tmp_path):
    table = desk_with(tmp_path, {"approves": "30%", "on_time": "60%"})
    table.do(ASK)
    book, heard = table.book, []
    (asked,) = book.live(Escalation)
    for day in ("2027-01-12", "2027-01-13", "2027-01-14", "2027-01-15"):
        book.move_to(Day(day).opening)
        heard.append(Counter(answer.decision for each in DICE if (answer := each.to_escalation(book, asked))))
    # Of the 40% that are late, a third come on each later morning.
    assert [each.total() for each in heard] == [0, about(0.6), about(1 - 0.4 * 2 / 3), about(1 - 0.4 * 4 / 9)]
    assert heard[1]["approved"] == about(0.6 * 0.3)


def test_a_rule_that_states_no_odds_answers_yes_on_time(tmp_path):
    table = desk_with(tmp_path, {})
    table.do(ASK)
    table.hold()
    assert table.fields("APP-3.1")["decision"] == "approved"


@pytest.mark.parametrize(
    ("rule", "yes", "on_time"), [({}, 80, 90), ({"approves": "25%"}, 25, 90), ({"on_time": "0%"}, 80, 0)]
)
def test_a_rule_with_an_approver_always_states_its_odds(tmp_path, rule, yes, on_time):
    clauses = " ".join(desk_with(tmp_path, rule).session.read("MR-1")["text"])
    assert f"yes {yes}% of the time, and comes when it is due {on_time}% of the time" in clauses
    assert "any later morning 1 time in 3" in clauses


def test_each_enquiry_about_a_quote_has_the_stated_odds_whatever_the_last_one_said(tmp_path):
    firm = [{"subject": ["Q-2"], "to": "enquiry"}]
    days = [{"day": 3, "amend": [{"id": "Q-2", "status": "indicative"}]}]
    table = desk_with(tmp_path, {}, line("Q-2", 70, status="indicative", firms="40%"), days=days, responses=firm)
    said, due = [], Enquiry("ENQ-1", "", {"subject": "Q-2", "answer_due": "2027-01-11"})
    for _ in range(2):
        book = play_of(table.run).state.book
        said.append([each.to_enquiry(book, due).decision == "approved" for each in DICE])
        table.do({"type": "enquire", "quote": "Q-2"})
        table.hold()
    assert [sum(said[0]), sum(said[1]), sum(map(all, zip(*said, strict=True)))] == [about(0.4), about(0.4), about(0.16)]
