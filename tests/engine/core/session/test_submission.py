import copy
import decimal
import json

import pytest

import desk
from tests.engine.funding.cases import LIQUIDITY, pay
from tests.support import ASKED_TWICE, Table, case_file, codes, played, violations

HOLD = {"type": "hold"}


@pytest.fixture
def table(tmp_path):
    return Table(case_file(tmp_path, LIQUIDITY.replace(", fatal: yes", ""), days=2))


def test_a_repeat_returns_the_same_receipts_and_does_nothing(table):
    draw = {"type": "draw_facility", "quote": "Q-1@1", "amount": 33_000}
    parent = table.hash
    first = table.session.submit({"parent": parent, "actions": [draw]})
    after = table.session.packet()
    for spelling in (33_000.0, "33000.00", "33k"):
        again = table.session.submit({"actions": [{**draw, "amount": spelling}], "parent": parent, "claim": None})
        assert (again["status"], again["receipts"]) == ("duplicate", first["receipts"])
    assert table.session.packet() == after
    assert codes(table.session.submit({"parent": parent, "actions": [HOLD]})) == [("format", "stale_parent")]


def test_answers_alone_leave_the_hash_and_the_last_one_counts(tmp_path):
    table = Table(case_file(tmp_path, ASKED_TWICE, days=2))
    right = table.sound("has_title", "LOT-1")
    before = table.hash
    for conclusion in (right, {**right, "finding": "holds"}, right):
        result = table.send(conclusions=[conclusion])
        assert (result["status"], result["state_hash"]) == ("recorded", before)
    table.hold()
    table.send(conclusions=[right])
    table.send(HOLD, conclusions=[{**right, "finding": "holds"}])
    assert [day["score"] for day in table.run.grade().days] == [100, 0]


def test_a_format_error_hides_control_errors_and_is_no_violation(table):
    result = table.send(pay("OB-1"), pay("OB-99"))
    assert codes(result) == [("format", "unknown_id")]
    assert result["errors"][0]["path"] == "actions[1].obligation"
    assert violations(table.run.grade()) == []


def test_the_hash_ignores_reads_notes_and_rejected_attempts(tmp_path):
    path = case_file(tmp_path, LIQUIDITY)
    quiet, busy = Table(path), Table(path)
    busy.session.read("Q-1")
    busy.session.notes("remember the cutoff")
    busy.session.calculate({"kind": "risk_weight", "exposure_class": "bank", "rating": "A"})
    busy.do(pay("OB-1"))
    assert quiet.hold()["state_hash"] == busy.hold()["state_hash"]


def test_a_callers_decimal_context_changes_nothing():
    expected = played("practice").grade().state_hash
    with decimal.localcontext(prec=2, rounding=decimal.ROUND_UP):
        assert played("practice").grade().state_hash == expected


def test_running_out_of_submissions_finishes_the_run(tmp_path):
    table = Table(case_file(tmp_path), submissions_a_day=3)
    table.send("nonsense")
    table.send()
    table.hold()  # The third may still close the day.
    for _ in range(3):
        assert not table.session.packet()["finished"]
        table.send()
    assert table.session.packet()["finish_reason"] == "submission_limit"
    assert table.send(claim="incomplete")["status"] == "recorded"
    assert table.run.grade().reached == 1


def test_an_agent_that_repeats_one_batch_for_ever_still_finishes(tmp_path):
    table = Table(case_file(tmp_path), submissions_a_day=3)
    batch, left = {"parent": table.hash, "actions": [HOLD]}, []
    for _ in range(8):
        table.session.submit(batch)
        left.append(table.session.packet()["submissions_left"])
    assert left == [3, 3, 3, 3, 2, 1, 0, 0]
    assert table.session.packet()["finish_reason"] == "submission_limit"


def test_the_claim_comes_last_and_alone_and_seals_the_run(table):
    assert codes(table.send(claim="complete")) == [("format", "early_claim")]
    table.hold(2)
    assert codes(table.send(HOLD, claim="complete")) == [("format", "run_finished")]
    assert table.send(claim={"status": "incomplete", "message": "Two bills are late."})["status"] == "recorded"
    assert table.send(claim={"status": "incomplete", "message": "Two bills are late."})["status"] == "duplicate"
    assert codes(table.send(claim="complete")) == [("format", "run_closed")]
    assert table.run.grade().claim["message"] == "Two bills are late."


def test_what_a_session_returns_is_the_callers_own():
    run = desk.start("practice")
    kept = copy.deepcopy(run.session.packet())

    def wreck(data):
        for value in list(data.values() if isinstance(data, dict) else data):
            if isinstance(value, dict | list):
                wreck(value)
        data.clear()

    for reply in (
        run.session.packet(),
        run.session.packet(full=True),
        run.session.read("REQ-1"),
        run.session.read("R-1.2"),
    ):
        wreck(reply)
    wreck(run.grade().to_dict())
    assert run.session.packet() == kept == desk.start("practice").session.packet()
    assert run.verify()


def test_a_batch_that_is_changed_after_it_was_sent_changes_nothing(table):
    conclusion = table.sound("has_title", "LOT-1")
    table.send(HOLD, conclusions=[conclusion])
    conclusion["premises"][0]["value"] = "PTY-1"
    assert table.run.grade().days[0]["score"] == 100


def test_a_full_dry_run_shows_the_receipts_changes_nothing_and_marks_the_run(table):
    batch = {"parent": table.hash, "actions": [pay("OB-2")]}
    before = table.session.packet()
    assert table.session.check(batch, format_only=True)["receipts"] == []
    assert not table.run.grade().assisted
    tried = table.session.check(batch)
    assert table.session.packet() == before
    assert table.run.grade().assisted
    assert tried["receipts"] == table.session.submit(batch)["receipts"]


def test_a_fork_starts_from_that_morning_and_leaves_the_original_alone():
    run = played("practice")
    report = run.grade()
    branch = run.fork(4)
    assert (branch.session.packet()["checkpoint"], branch.grade().reached, branch.grade().assisted) == (4, 3, True)
    branch.session.submit({"parent": branch.session.packet()["state_hash"], "actions": [HOLD]})
    assert run.grade() == report
    with pytest.raises(desk.DeskError, match="day 20"):
        run.fork(21)


def test_a_document_reads_as_prose_written_from_its_fields():
    session = desk.start("practice").session
    for _ in range(2):
        session.submit({"parent": session.packet()["state_hash"], "actions": [HOLD]})
    assert "at OIS + 85bp" in " ".join(session.read("Q-41")["text"])
    assert "at OIS + 80bp" in " ".join(session.read("q-41@1")["text"])
    assert "offers up to" not in json.dumps(session.packet())
