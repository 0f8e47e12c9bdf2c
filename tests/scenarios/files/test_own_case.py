"""What a trainer adds to a case of their own, and what they are told when it cannot work."""

import json

import pytest

import desk
from desk.exports import html
from scenarios.audit import audit
from scenarios.catalogue.authoring import check
from scenarios.catalogue.lookup import load
from scenarios.runs.run import play_of
from tests.support import Table, codes, played

DRILL = load("market-disruption").path.read_text(encoding="utf-8")
CANCEL = DRILL[DRILL.index("    deals:") : DRILL.index("    panels: [{conclude: meets_deadline")]


def edited(folder, old, new):
    assert old in DRILL
    (path := folder / "case.yaml").write_text(DRILL.replace(old, new), encoding="utf-8")
    return path


def test_a_question_keeps_its_answer_until_its_day_is_over_and_changes_no_score():
    results = []
    for choice, figure in ((3, "1,351,000"), (2, "1,351,001"), (None, None)):
        table = Table("market-disruption", protected=True)
        table.hold(3)
        for value in (choice, figure):
            shown = json.dumps(table.session.packet(full=True))
            assert not any(words in shown for words in ("undo the deal", "1350000", "1,350,000", "Tell a deal"))
            panel = next(each["id"] for each in table.session.packet()["panels"] if "own_question" in str(each))
            if value == 3:
                assert codes(table.send(answers=[{"panel": panel, "value": 4}])) == [("format", "invalid_value")]
            table.send("hold", answers=[{"panel": panel, "value": value}] if value else [])
        report = table.finish("incomplete")
        own = [each for each in report.checks if "the answer is" in each["message"]]
        assert "undo the deal" in own[0]["message"]
        found = sum("the answer is" in each["message"] for each in report.findings)
        results.append(([each["passed"] for each in own], found, report.reward))
    assert [each[:2] for each in results] == [([True, True], 0), ([False, False], 2), ([False, False], 0)]
    assert len({each[2] for each in results}) == 1


def test_the_authors_notes_reach_the_debrief_only_after_the_claim():
    assert "Booking the cheap lender" in html.render(play_of(played("market-disruption")))
    assert "Booking the cheap lender" not in html.render(play_of(desk.start("market-disruption")))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("answer: 3", "answer: 4", "from 1 to 3"),
        ("answer: 3", "answer: 3\n        unit: USD", "choices or"),
        ("tolerance: 1000", "tolerance: -1", "below 0"),
        ("tolerance: 1000", "tolerance: 5bp", "bare number"),
        ("explanation: Until", "explanaton: Until", "explanation"),
    ],
)
def test_a_mistaken_question_is_named(tmp_path, old, new, cause):
    with pytest.raises(desk.DeskError, match=cause):
        desk.start(edited(tmp_path, old, new))


@pytest.mark.parametrize(
    ("event", "why"),
    [
        ("amend: [{id: Q-1, status: withdrawn}]", "the quote lapsed on 8 Mar 2027"),
        ("amend: [{id: Q-2, status: firm}]", "already has"),
        ("deals: [{cancel: PTY-2}]", "no deal on it"),
        ("amend: [{id: Q-1, expires: day 4 16:00}]", None),
        ("amend: [{id: Q-2, status: \"${'firm' if invoked else 'withdrawn'}\"}]", None),
        ("deals: [{cancel: REQ-1}]", None),
    ],
)
def test_an_event_that_can_have_no_effect_is_warned_of(tmp_path, event, why):
    path = edited(
        tmp_path, CANCEL, f'    {event}\n  - {{day: 3, when: "${{invoked}}", notices: [News.]}}\n  - day: 3\n'
    )
    mistakes, warnings, _ = check(str(path), 1)
    assert not mistakes
    line = DRILL[: DRILL.index(CANCEL)].count("\n") + 1
    assert [(each.line, why in each.message) for each in warnings] == [(line, True)] * bool(why)


def test_a_cancellation_after_the_money_has_landed_is_warned_of(tmp_path):
    (warning,) = check(str(edited(tmp_path, "T+4 12:00", "T+0 12:00")), 1).warnings
    assert "has landed by 8 Mar 2027" in warning.message


def test_a_failed_audit_says_what_was_played_and_what_to_change(tmp_path):
    path = edited(tmp_path, "cancel: Q-1", "cancel: Q-2")  # The twins no longer differ for a desk that takes Q-1.
    failure = audit(load(path), sample=0).to_dict()["failures"][0]
    assert failure["played"] == ["reference, day 1: Execute financing REQ-1, Q-1", "reference, days 2 to 5: Hold"]
    assert "the twin's variable" in failure["advice"]
