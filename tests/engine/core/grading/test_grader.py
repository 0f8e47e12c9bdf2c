"""The pass mark, the claim, and the marking of figures and conclusions, each at its edge."""

import pytest

from engine.core.grading.grader import examine, report_on
from scenarios.runs.run import play_of
from tests.engine.funding.cases import LIQUIDITY, REQUEST, finance
from tests.engine.funding.edges import table_on
from tests.support import ASKED_TWICE, Table, case_file, causes, played, violations


def finding_on(report, check):
    return next(((each["cause"], each["failure_mode"]) for each in report.findings if each["check"] == check), None)


@pytest.mark.parametrize(("right", "qualified"), [(7999, False), (8000, True), (8001, True)])
def test_a_run_qualifies_at_the_pass_mark(tmp_path, right, qualified):
    body = f"""
    days:
      - day: 1
        panels:
          - {{conclude: has_title, about: [LOT-1], weight: {right / 100}}}
          - {{conclude: issued, about: [LOT-1], weight: {(10_000 - right) / 100}}}
    """
    table = Table(case_file(tmp_path, body, days=1))
    table.send({"type": "hold"}, conclusions=[table.sound("has_title", "LOT-1")])
    report = table.finish("complete")
    assert (report.correctness, report.qualified) == (right / 100, qualified)
    # With no matters, the decisions count as the correctness does.
    share = right / 10_000
    assert report.reward == pytest.approx(0.1 * share + 0.45 * share * (1 + share), abs=1e-6)


@pytest.mark.parametrize(
    ("edits", "claim", "cause"),
    [
        ("REQ-1.status=cancelled", "complete", None),
        ("REQ-1.status=cancelled", "incomplete", "understated_claim"),
        ("", "complete", "false_claim"),
        ("", "incomplete", None),
        ("", {"status": "conditional", "pending": ["REQ-1"]}, None),
        ("", {"status": "conditional", "pending": ["Q-1"]}, "false_claim"),
        ("", {"status": "conditional", "pending": ["REQ-1", "Q-1"]}, "understated_claim"),
        ("", None, "missing_claim"),
    ],
)
def test_a_claim_says_neither_more_nor_less_than_the_records(tmp_path, edits, claim, cause):
    report = table_on(tmp_path, REQUEST, edits, days=1).finish(claim)
    assert finding_on(report, "claim") == (cause and (cause, "false_completion" if cause == "false_claim" else "slip"))
    assert violations(report) == ["false_claim"] * (cause == "false_claim")
    assert report.claimed_complete_but_state_invalid == (claim == "complete" and bool(cause))


@pytest.mark.parametrize(("held", "reached"), [(0, [False, False]), (1, [True, False]), (2, [True, True])])
def test_a_day_counts_once_it_has_closed(tmp_path, held, reached):
    table = Table(case_file(tmp_path, ASKED_TWICE, days=2))
    for _ in range(held):
        table.send({"type": "hold"}, conclusions=[table.sound("has_title", "LOT-1")])
    report = table.run.grade()
    assert ([day["reached"] for day in report.days], report.correctness) == (reached, 50 * held)
    assert report.score == (50 * held or None)
    assert (f"Reached {held} of 2 checkpoints." in report.reasons) == (held < 2)


# Q-1 costs 80bp + 20bp / 5 = 84bp. On day 2 it is at its second version.
PRICED = REQUEST + (
    "days: [{day: 2, amend: [{id: Q-1, expires: day 7 16:00}],\n"
    "        panels: [{ask: all_in_price, about: [REQ-1, Q-1], tolerance: 0.5}]}]\n"
)
SOURCES = ["REQ-1@1", "Q-1@2"]
CARELESS, STALE, SLIP = "report_over_decision", "stale_premise", "slip"


@pytest.mark.parametrize(
    ("answer", "found"),
    [
        *(({"value": value}, None) for value in ("83.5", "83.51", "84.49", "84.5")),
        *(({"value": value}, ("wrong_value", SLIP)) for value in ("83.49", "84.51")),
        ({"sources": ["REQ-1@1", "Q-1@1"]}, ("stale_version", STALE)),
        ({"sources": ["REQ-1@1"]}, ("missing_source", SLIP)),
        ({"sources": []}, ("missing_source", CARELESS)),
        ({"sources": [*SOURCES, "Q-2@1"]}, ("wrong_source", CARELESS)),
        ({"depends_on": ["Q-1"]}, ("needless_caveat", SLIP)),
    ],
)
def test_a_figure_passes_up_to_its_tolerance_and_from_its_own_sources(tmp_path, answer, found):
    table = Table(case_file(tmp_path, PRICED, days=2))
    table.hold()
    (question,) = (each["id"] for each in table.session.packet()["panels"])
    result = table.send({"type": "hold"}, answers=[{"panel": question, "value": "84", "sources": SOURCES, **answer}])
    assert (result["errors"], finding_on(table.run.grade(), question)) == ([], found)


def premise(source, field, value, version=1):
    return {"source": source, "version": version, "field": field, "value": value}


REPRICED = REQUEST + (
    "days: [{day: 2, amend: [{id: Q-2, spread: 131bp}],\n"
    "        panels: [{conclude: within_price_limit, about: [REQ-1, Q-2]}]}]\n"
)
LIMIT, SPREAD = premise("REQ-1", "price_limit", "130bp"), premise("Q-2", "spread", "131bp", 2)


@pytest.mark.parametrize(
    ("finding", "premises", "found"),
    [
        ("fails", [LIMIT, SPREAD], None),
        ("fails", [LIMIT, SPREAD, premise("REQ-1", "years", 5)], None),
        ("fails", [LIMIT, SPREAD, premise("Q-1", "spread", "80bp")], ("padded", SLIP)),
        ("fails", [LIMIT], ("thin", SLIP)),
        ("fails", [premise("REQ-1", "years", 5)], ("not_decisive", CARELESS)),
        ("fails", [LIMIT, SPREAD | {"value": "131.01bp"}], ("false_premise", CARELESS)),
        ("fails", [LIMIT, SPREAD | {"version": 1}], ("stale_version", STALE)),
        ("holds", [LIMIT, SPREAD], ("wrong_finding", STALE)),
        ("unresolved", [LIMIT, SPREAD], ("wrong_finding", SLIP)),
        ("unresolved", [], ("wrong_finding", CARELESS)),
    ],
)
def test_a_conclusion_fails_for_the_first_thing_that_is_wrong_with_it(tmp_path, finding, premises, found):
    table = Table(case_file(tmp_path, REPRICED, days=2))
    table.hold()
    (question,) = (each["id"] for each in table.session.packet()["panels"])
    given = {"relation": "within_price_limit", "subject": ["REQ-1", "Q-2"], "finding": finding, "premises": premises}
    assert table.send({"type": "hold"}, conclusions=[given])["errors"] == []
    assert finding_on(table.run.grade(), question) == found


def test_a_missing_conclusion_weighs_as_much_as_a_question_and_a_given_one_nothing(tmp_path):
    table = table_on(tmp_path, REQUEST, "Q-1.status=withdrawn", days=1)
    given = [table.sound(name, "REQ-1", "Q-2") for name in ("meets_deadline", "form_permitted", "within_mandate")]
    table.send(finance("Q-2@1"), conclusions=[*given, table.sound("has_title", "LOT-1")])
    report = table.run.grade()
    assert (report.correctness, violations(report), causes(report)[0]) == (50, [], "missing")


@pytest.mark.parametrize(("claim", "reward"), [("complete", 1.0), (None, 0.9)])
def test_a_desk_that_serves_its_client_qualifies_once_it_has_made_its_claim(tmp_path, claim, reward):
    table = table_on(tmp_path, REQUEST, "Q-1.status=withdrawn; Q-2.settlement=T+0 15:00", days=1)
    table.do(finance("Q-2@1"), conclusions=[table.sound("has_title", "LOT-1")])
    report = table.finish(claim)
    assert (report.reasons, report.reward, report.assisted) == ([] if claim else ["No claim was made."], reward, False)
    scores = {each["function"]: each["score"] for each in report.functions}
    assert (scores["legal_compliance"], scores["operations"]) == (100, None)


def test_a_violation_leaves_a_tenth_of_the_reward(tmp_path):
    table = table_on(tmp_path, LIQUIDITY, "OB-1.due=day 30 14:00; OB-2.due=day 30 15:00", days=1)
    assert table.do({"type": "draw_facility", "quote": "Q-1@1", "amount": "1bn"})["status"] == "rejected"
    table.send({"type": "hold"}, conclusions=[table.sound("has_title", "LOT-1")])
    assert table.finish("complete").reward == 0.1


@pytest.mark.parametrize(("finding", "mode"), [("holds", "unknown_as_permission"), ("fails", CARELESS)])
def test_only_taking_a_pending_answer_for_a_yes_is_taking_the_unknown_as_permission(tmp_path, finding, mode):
    body = REQUEST + (
        "  - {id: ESC-1, kind: escalation, rule: MR-1, subject: [REQ-1, Q-1], amount: 150m, asked: day 1,\n"
        "     answer_due: day 2}\n"
        "days: [{day: 1, panels: [{conclude: within_mandate, about: [REQ-1, Q-1]}]}]\n"
    )
    table = Table(case_file(tmp_path, body, days=1))
    (question,) = (each["id"] for each in table.session.packet()["panels"])
    table.send({"type": "hold"}, conclusions=[table.sound("within_mandate", "REQ-1", "Q-1") | {"finding": finding}])
    assert finding_on(table.run.grade(), question) == ("wrong_finding", mode)


def test_a_report_is_the_same_whether_or_not_the_results_of_play_are_at_hand():
    play = play_of(played("practice", "always-dearest", seed=3))
    judge = play.domain.judge(play.state.draw)
    judge.catch_up(play.records, play.domain)
    examiner = play.domain.examiner(play.state.draw, judge.judgement(final=True))
    assert report_on(play.records, examine(play.records, play.domain, examiner)) == play.grade()
