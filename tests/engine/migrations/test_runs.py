"""Every run that an earlier release stored still opens, whole."""

import json
from collections import Counter
from decimal import Decimal

import pytest

import desk
from desk.exports import beancount, chat, csv, html, jsonl
from desk.files import verify_file
from engine.core.log.chain import export_lines
from engine.core.revisions import GRADER
from scenarios.runs.run import play_of
from tests.engine.migrations.fixtures import (
    AS_REPORTED,
    RUNS,
    STORED,
    copied,
    is_claimed,
    log_of,
    opened,
    rows,
    stored_json,
    texts_in,
)
from tests.support import causes, rewrite_log

every_run = pytest.mark.parametrize("name", RUNS)
UNCLAIMED = [name for name in RUNS if not is_claimed(name)]
# Sound play cannot qualify on these. One missed a fatal cutoff, and one had already wasted more than the tolerance.
PAST_SAVING = ("release-1/w3-stopped.desk", "release-1/trainer-half.desk")
# It failed only the rule for single days, which is gone. Its waste over the whole run is within the tolerance.
NOW_QUALIFIES = "rules-2/open.desk"
# What today's costs and reward may change in a report. All the rest must be as its release gave it.
REGRADED = {"grader", "reward", "mark", "decisions", "cost", "days", "functions", "checks", "findings", "reasons"}
REGRADED |= {"violations", "turning_point", "matters", "qualified"}
# What no earlier report had.
REGRADED |= {"currency", "occasions", "failed_occasions"}


def kept_from(report):
    """All but the figures that rest on costs, and the findings that are about them."""
    faults = [(each["check"], each["cause"]) for each in report["findings"] if each["cause"] != "overpaid"]
    marks = [(each["id"], each["passed"], each["weight"]) for each in report["checks"] if each["weight"]]
    missed = [each for each in report["matters"] if each["status"] != "met"]
    broken = [each for each in report["violations"] if each["code"] != "unsupported_action"]
    rest = {name: value for name, value in report.items() if name not in REGRADED}
    return rest | {"faults": faults, "marks": marks, "missed": missed, "broken": broken}


def postings(receipts):
    return [
        line for each in receipts for effect in each["effects"] if effect["op"] == "post" for line in effect["lines"]
    ]


def test_no_stored_run_has_gone_missing():
    folders = Counter(name.partition("/")[0] for name in RUNS)
    assert folders == {"format-1": 4, "release-1": 15, "rules-2": 4, "release-2": 11, "release-3": 4}
    assert sorted(AS_REPORTED) == RUNS


@every_run
def test_it_opens_with_its_receipts_balances_and_notes(tmp_path, name):
    session = opened(name, tmp_path).session
    receipts = [each for each in log_of(name) if each["record"] == "receipt"]
    shown = session.read("receipts")["receipts"]
    for effect in (effect for each in shown for effect in each["effects"]):  # Retired fields are kept to one side.
        effect.get("fields", {}).update(effect.pop("hashed_only", {}))
    assert shown == receipts

    balances = Counter()
    for account, amount in postings(receipts):
        balances[account] += Decimal(amount)
    packet = session.packet()
    assert {account: Decimal(each) for account, each in packet.get("balances", {}).items()} == {
        account: amount for account, amount in balances.items() if amount
    }
    assert packet["state_hash"] == AS_REPORTED[name]["state_hash"]
    assert session.notes() == {"notes": dict(rows(STORED / name, "SELECT name, text FROM aside")).get("notes", "")}


@pytest.mark.sampled
@every_run
def test_it_verifies_replays_reviews_and_exports_and_no_byte_changes(tmp_path, name):
    run, log = opened(name, tmp_path), log_of(name)
    play = play_of(run)
    assert verify_file(run.path, afresh=True).problems == ()
    mornings = [each["state_hash"] for each in log if each["record"] == "open"]
    assert [day.opening.state_hash() for day in play.days()] == mornings
    assert run.grade() == run.grade()
    if is_claimed(name) or not log[0]["protected"]:
        assert len(run.review().moves) == run.grade().reached
    assert all(exporter.render(play) for exporter in (csv, beancount, html))
    assert chat.render(play) or not any(each["record"] == "submission" for each in log)

    (export := tmp_path / "run.jsonl").write_text(jsonl.render(play), encoding="utf-8")
    *exported, _seal = map(json.loads, export.read_text(encoding="utf-8").splitlines())
    assert [{key: value for key, value in each.items() if key != "chain"} for each in exported] == log
    assert verify_file(export).problems == ()
    assert run.path.read_bytes() == (STORED / name).read_bytes()


@every_run
def test_todays_grader_keeps_its_verdict_and_says_what_it_was_played_under(tmp_path, name):
    report = opened(name, tmp_path).grade()
    played_under = 1 if name.startswith(("format-1", "release-1")) else 2
    assert (report.grader, report.rules_version, report.played_under_rules) == (GRADER, 2, played_under)
    assert report.qualified == (AS_REPORTED[name]["qualified"] or name == NOW_QUALIFIES)


@pytest.mark.parametrize("name", [each for each in RUNS if each.startswith("rules-2")])
def test_a_run_under_rules_2_keeps_its_marks_and_its_faults(tmp_path, name):
    assert kept_from(opened(name, tmp_path).grade().to_dict()) == kept_from(AS_REPORTED[name])


def test_a_debt_after_the_end_is_held_only_against_a_player_who_was_told_of_it(tmp_path):
    """This run ended with a borrowing that it could not repay, when the guide said nothing of the days after."""
    run = opened("rules-2/open.desk", tmp_path)
    assert "lost" not in causes(run.grade())
    again = run.fork(run.grade().checkpoints, tmp_path / "fork.desk")
    for batch in [each["batch"] for each in log_of("rules-2/open.desk") if each["record"] == "submission"][-2:]:
        assert again.session.submit(batch)["errors"] == []
    assert "lost" in causes(desk.resume(again.path).grade())


@pytest.mark.parametrize("name", UNCLAIMED)
@pytest.mark.sampled
def test_it_resumes_to_the_end_and_only_adds_to_its_log(tmp_path, name):
    run, before = opened(name, tmp_path), texts_in(STORED / name)
    notes, reached = run.session.notes(), run.grade().reached
    desk.agent("reference")(run.session)
    again = desk.resume(run.path)
    assert texts_in(run.path)[: len(before)] == before
    assert (again.session.packet()["claimed"], again.session.notes()) == (True, notes)
    assert verify_file(run.path, afresh=True).problems == ()
    report = again.grade()
    assert (report == run.grade(), report.claim["accurate"]) == (True, True)
    assert report.qualified == (name not in PAST_SAVING), report.reasons
    assert {day.get("verdict", "sound") for day in report.days[reached:]} <= {"sound"}


def test_a_half_played_world_goes_on_as_it_would_have(tmp_path):
    """On day 9 a posted lot now comes back, which its release failed to return. Until then the books are the same."""
    run, continued = opened("release-2/open-half.desk", tmp_path), AS_REPORTED["release-2/open-half.desk"]["continued"]
    for batch in continued["batches"]:
        packet = run.session.packet()
        assert (packet["state_hash"] == batch["parent"]) == (packet["checkpoint"] < 9)
        assert run.session.submit(batch | {"parent": packet["state_hash"]})["errors"] == []
    report, before = run.grade().to_dict(), continued["report"]
    moved = {name: before[name] for name in ("state_hash", "economics", "surviving_obligations")}
    assert (kept_from(report | moved), report["qualified"]) == (kept_from(before), before["qualified"])


@every_run
@pytest.mark.sampled
def test_it_forks_and_the_fork_plays_to_its_end(tmp_path, name):
    run, log = opened(name, tmp_path), log_of(name)
    mornings = [each for each in log if each["record"] == "open"]
    morning = mornings[len(mornings) // 2]
    branch = desk.resume(run.fork(morning["checkpoint"], tmp_path / "fork.desk").path)
    assert (branch.session.packet()["state_hash"], branch.session.notes()) == (
        morning["state_hash"],
        run.session.notes(),
    )
    desk.agent("reference")(branch.session)
    report = desk.resume(branch.path).grade()
    assert (report.assisted, report.claim["accurate"], report.played_under_rules) == (
        True,
        True,
        log[0]["rules_version"],
    )
    assert verify_file(branch.path, afresh=True).problems == ()
    assert run.path.read_bytes() == (STORED / name).read_bytes()


def test_a_stored_export_verifies():
    assert verify_file(STORED / "format-1/desk-failed.jsonl").problems == ()


def with_an_empty_judgement(folder, **grader):
    """No report could be made from this judgement, so a report shows that it was not used."""
    path, log = copied("rules-2/stale.desk", folder), log_of("rules-2/stale.desk")
    assert log[-1]["record"] == "judgement"
    rewrite_log(path, [*log[:-1], {"record": "judgement", "checkpoint": log[-1]["checkpoint"], **grader}])
    return path


@pytest.mark.parametrize("grader", [{}, {"grader": GRADER - 1}, {"grader": GRADER + 1}], ids=str)
def test_another_graders_judgement_stays_in_the_log_and_is_worked_out_afresh(tmp_path, grader):
    path = with_an_empty_judgement(tmp_path, **grader)
    before = path.read_bytes()
    assert kept_from(desk.resume(path).grade().to_dict()) == kept_from(stored_json("rules-2/reports.json")["stale"])
    assert (verify_file(path, afresh=True).problems, path.read_bytes()) == ((), before)


def test_todays_graders_judgement_must_be_the_one_that_it_gives(tmp_path):
    (problem,) = verify_file(with_an_empty_judgement(tmp_path, grader=GRADER), afresh=True).problems
    assert "not the one that the planner gives" in problem


def test_a_newer_format_is_refused_in_a_run_file_and_in_an_export(tmp_path):
    path, (header, *rest) = copied("rules-2/half.desk", tmp_path), log_of("rules-2/half.desk")
    newer = [header | {"format": 3}, *rest]
    rewrite_log(path, newer)
    (export := tmp_path / "newer.jsonl").write_text("\n".join(export_lines(map(json.dumps, newer))), encoding="utf-8")
    for each in (path, export):
        before = each.read_bytes()
        with pytest.raises(desk.DeskError, match=r"newer format \(3\).*Upgrade Funding Desk"):
            verify_file(each)
        assert each.read_bytes() == before


def test_a_run_under_unknown_rules_is_refused(tmp_path):
    path, (header, *rest) = copied("rules-2/half.desk", tmp_path), log_of("rules-2/half.desk")
    rewrite_log(path, [header | {"rules_version": 3}, *rest])
    with pytest.raises(desk.DeskError, match="rules that this version does not know"):
        desk.resume(path)
