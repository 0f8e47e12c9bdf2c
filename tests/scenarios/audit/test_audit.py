"""The audit passes what ships, and fails a scenario or a grader that has been spoilt."""

import json
import sys

import pytest

from desk.cli import main
from engine.core.grading import marking, support
from engine.funding.grading import duties, judge
from engine.funding.grading.judgement import Comparison
from engine.funding.planning.planner import _Planner
from scenarios.agents import AGENTS
from scenarios.audit import audit, fairness, mutants, planner
from scenarios.audit.trial import Trial
from scenarios.audit.twins import _Routine
from scenarios.catalogue.authoring import check
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import LIBRARY, shipped_ids
from tests.support import played
from tests.worlds import facility, fund, scripted, world

pytestmark = [pytest.mark.sampled, pytest.mark.usefixtures("remembered_plans")]

AS_DRAWN = {("overdue-answer", "refused"), ("prefund", "stays")}


def is_slow(scenario):
    """Auditing one of the twenty-day cases takes up to two minutes, and each twin is audited in full."""
    return len(scenario.draw()["days"]) >= 20 or len(scenario.twins) > 2


SHIPPED = [pytest.param(each, marks=[pytest.mark.long] * is_slow(load(each))) for each in shipped_ids()]


@pytest.mark.parametrize("name", SHIPPED)
def test_what_ships_passes(name):
    found = audit(load(name), sample=5)
    assert found.failures == []
    assert found.caught == found.mutants.total() >= 3 * found.draws
    assert found.unpenalised == found.harmless > 0
    # The seed has drawn the outcome that these write, so they never part from the case as authored.
    assert list(found.decisive_days) == [each for each in load(name).twins if (name, each) not in AS_DRAWN]


def test_a_sample_of_the_practice_desk_plants_every_kind_of_fault_asked_for():
    trial = Trial(load("practice").draw(5))
    chosen = mutants.sample(trial, 30)
    asked = {"drop a premise", "falsify a premise", "cite a stale version", "cite the wrong curve", "act a day late"}
    assert asked | {"pay twice", "omit a duty", "flip the claim"} <= {each.kind for each in chosen}
    assert [mutants.verdict(trial, each) for each in chosen] == [True] * 30


def test_a_refusal_that_a_sale_would_have_made_needless_is_caught_as_a_lost_client():
    trial = Trial(load("headroom").draw())
    refusal = next(each for each in mutants.mutants(trial) if each.name == "decline REQ-1")
    assert (refusal.causes[-1], mutants.verdict(trial, refusal)) == ("lost", True)


def faults_of_judgement(name):
    trial = Trial(load(name).draw())
    return trial, list({each.kind: each for each in mutants.mutants(trial) if each.verdicts}.values())


def test_each_fault_of_judgement_gets_its_verdict(tmp_path):
    kinds = set()
    for trial, planted in map(faults_of_judgement, ("late-approval", world(tmp_path, facility("Q-1", "6%", "50m")))):
        assert [mutants.verdict(trial, each) for each in planted] == [True] * len(planted)
        kinds |= {each.kind for each in planted}
    assert kinds == {"overpay", "give up a safe wait", "lose a matter", "trade needlessly"}


def test_a_judge_that_finds_nothing_lets_those_faults_through(monkeypatch):
    trial, planted = faults_of_judgement("late-approval")
    monkeypatch.setattr(judge, "_compared", lambda *_: Comparison())
    assert planted
    assert all("was judged sound" in mutants.verdict(trial, each).message for each in planted)


def spoilt(tmp_path, name, *edits):
    text = (LIBRARY / f"{name}.yaml").read_text(encoding="utf-8").replace(f"id: {name}\n", "id: mine\n")
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (path := tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    return path


def failures(path, sample=0):
    return audit(load(path), sample=sample).failures


@pytest.fixture
def no_rivals(monkeypatch):
    """For a test of another check. Playing the trivial and the rival agents takes most of an audit's time."""
    monkeypatch.setattr(fairness, "shortcuts_fail", lambda _: ())
    monkeypatch.setattr(planner, "is_never_beaten", lambda _: ())


def test_an_unwinnable_case_is_named_with_its_day_and_fact(tmp_path):
    path = spoilt(tmp_path, "payment-cutoff", ("'12:00'", "'15:00'"), ("'13:00'", "'15:00'"))
    first = failures(path)[0]
    assert (first.test, first.checkpoint, "OB-1" in first.message) == ("reference", 3, True)
    assert ("OB-1", "due") in [(each["source"], each["field"]) for each in first.facts]


def test_a_client_who_can_be_served_only_with_foresight_is_not_held_against_the_reference(tmp_path):
    pulled = "  # The decision."
    withdrawal = "  - {day: 2, amend: [{id: Q-22, status: withdrawn}, {id: Q-29, status: withdrawn}]}\n"
    path = spoilt(tmp_path, "late-approval", (pulled, withdrawal + pulled))
    assert scripted(path, [fund("REQ-1", "Q-22")]).grade().funded
    report = played(path).grade()
    assert (report.funded, report.qualified, report.turning_point) == (None, True, None)
    assert failures(path) == []


def test_a_rejection_of_the_reference_fails_loudly(monkeypatch):
    monkeypatch.setitem(AGENTS, "reference", AGENTS["assume-approval"])
    first = failures("pending-approval")[0]
    assert (first.test, first.checkpoint, "had a batch rejected" in first.message) == ("reference", 2, True)


@pytest.mark.parametrize(
    ("name", "edit", "test", "words"),
    [
        ("pending-approval", ("{decision: refused}", "{decision: approved}"), "twins", "never differs"),
        ("pending-approval", ("{decision: refused}", "{client: Drevin Telecom}"), "twins", "also qualifies"),
        ("pending-approval", ("subject: [REQ-1, Q-14]", "subject: [REQ-1, Q-11]"), "reachable", "never given"),
        ("false-hedge", ("minimum: 30m", "minimum: 1m"), "can_fail", "limit:LIM-1"),
    ],
)
def test_a_weak_scenario_fails(tmp_path, no_rivals, name, edit, test, words):
    assert any(each.test == test and words in each.message for each in failures(spoilt(tmp_path, name, edit)))


FREE_MARKS = """
id: easy
use: [small-desk]
start: 2027-01-11
checkpoints: 3
documents:
  - {id: LIM-1, kind: limit, measure: usable_cash, minimum: 1m}
  - {id: FL-1, kind: flow, at: day 1 10:00, account: ACC-1, amount: 1m}
days:
  - {day: 1, checks: [{kind: within_limit, about: LIM-1}]}
  - {day: 2, checks: [{kind: within_limit, about: LIM-1}], amend: [{id: FL-1, at: day 3 10:00}]}
  - {day: 3, checks: [{kind: within_limit, about: LIM-1}]}
"""


def test_a_case_that_needs_no_work_and_an_event_that_comes_too_late_both_fail(tmp_path):
    (path := tmp_path / "easy.yaml").write_text(FREE_MARKS, encoding="utf-8")
    found = failures(path)
    assert any(each.test == "trivial" and "decline-all qualifies" in each.message for each in found)
    assert [each.checkpoint for each in found if each.test == "reachable"] == [2]


@pytest.mark.parametrize(
    ("module", "name", "broken", "scenario", "missed"),
    [
        (support, "_is_true", lambda *_: True, "payment-cutoff", "falsify a premise"),
        (judge, "_compared", lambda *_: Comparison(), "pending-approval", "pay up"),
        (duties, "lapses", lambda _: (), "payment-cutoff", "a day late"),
    ],
)
def test_a_grader_with_a_blind_spot_lets_a_mutant_through(
    monkeypatch, no_rivals, module, name, broken, scenario, missed
):
    monkeypatch.setattr(module, name, broken)
    every = mutants.mutants
    monkeypatch.setattr(mutants, "mutants", lambda trial: (each for each in every(trial) if missed in each.name))
    assert any(each.test == "mutant" and missed in each.message for each in failures(scenario, 4))


def test_a_fussy_grader_is_caught_by_a_harmless_change(monkeypatch, no_rivals):
    monkeypatch.setattr(marking, "BACKGROUND_KINDS", ())
    assert {each.test for each in failures("base-book", 100)} == {"harmless"}


@pytest.fixture
def desk(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["desk", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return int(ended.value.code or 0), *capsys.readouterr()

    return call


def test_the_command_exits_by_the_result(tmp_path, desk, no_rivals):
    status, out, _ = desk("audit", "late-approval", "--seeds", 1, "--mutants", 2, "--json")
    (found,) = json.loads(out)["scenarios"]
    assert (status, found["ok"], found["draws"], found["mutants"]["caught"]) == (0, True, 4, 8)
    status, out, _ = desk("audit", spoilt(tmp_path, "payment-cutoff", ("'12:00'", "'15:00'"), ("'13:00'", "'15:00'")))
    assert (status, "day 3" in out, "OB-1@1 due" in out) == (1, True, True)
    status, out, err = desk("audit", "buyot")
    assert (status, out, "buyout" in err) == (2, "", True)


def test_grade_takes_a_weak_grader_and_says_what_it_is(tmp_path, desk):
    desk("run", "false-hedge", "--agent", "polished-report", "--out", run := tmp_path / "a.desk")
    result = json.loads(desk("grade", run, "--grader", "checklist", "--json")[1])
    assert (result["score"], result["weak"]) == (100, True)
    status, _, err = desk("grade", run, "--grader", "fieldsonly")
    assert (status, "fields-only" in err) == (2, True)


MAY_LEAVE = """
id: may-leave
use: [small-desk]
start: 2027-01-11
checkpoints: 4
routine: [{conclude: quote_executable, about: [Q-2]}]
variables: {cash: 0, ois: 4%, odds: 2%, leaves: by_odds}
twins:
  stays: {about: RISK-1, set: {leaves: no}}
  leaves: {about: RISK-1, set: {leaves: yes}}
documents:
  - {id: PTY-2, kind: party, title: A bank, type: bank, rating: A}
  - {id: Q-1, kind: facility_quote, lender: PTY-2, rate: 7%, capacity: 1bn, settlement: T+0 10:00, term_days: 3,
     account: ACC-1, expires: day 1 16:00}
  - {id: Q-2, kind: facility_quote, lender: PTY-2, rate: 24%, capacity: 1bn, settlement: T+0 10:00, term_days: 3,
     account: ACC-1, expires: day 4 16:00}
  - {id: FL-1, kind: flow, at: day 4 09:00, account: ACC-1, amount: 910m}
risks:
  - id: RISK-1
    odds: ${odds}
    day: 3
    happens: ${leaves}
    then:
      documents: [{id: OB-1, kind: obligation, type: client_payment, payee: PTY-2, amount: 900m, due: day 3 14:00}]
"""


def written(tmp_path, text):
    (path := tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    return path


def test_a_trivial_agent_may_qualify_where_the_best_policy_is_to_wait_on_a_risk(tmp_path):
    risk = "risks: [{id: RISK-1, odds: 5%, day: 2, happens: no, then: {amend: [{id: LIM-1, minimum: 2m}]}}]"
    trial = Trial(load(written(tmp_path, FREE_MARKS + risk)).draw())
    assert trial.shipped("decline-all").report.qualified
    assert list(fairness.shortcuts_fail(trial)) == []


def test_an_outcome_need_not_change_the_decision_nor_differ_from_the_one_that_was_drawn(tmp_path):
    path = written(tmp_path, MAY_LEAVE)
    assert load(path).draw(twin="stays")["days"] == load(path).draw()["days"]
    assert (failures(path), check(str(path), seeds=0).mistakes) == ([], [])


def test_a_twin_that_changes_the_odds_must_still_change_the_decision(tmp_path, no_rivals):
    found = failures(written(tmp_path, MAY_LEAVE.replace("set: {leaves: no}", "set: {odds: 3%}")))
    assert {(each.test, each.twin) for each in found} == {("twins", "stays")}


def test_a_planner_that_overlooks_a_cheap_quote_is_beaten(monkeypatch, fresh_plans):
    """The judge shares the blind spot, so only another agent's bill can show it."""
    trial = Trial(load("overdue-answer").draw(twin="long-odds"))
    assert list(planner.is_never_beaten(trial)) == []
    takes_it = _Routine([day.actions for day in trial.reference.days])
    monkeypatch.setitem(AGENTS, "hoarder", AGENTS["hoarder"]._replace(play=takes_it.play))
    monkeypatch.setattr(_Planner, "_is_allowed", lambda _, option: all(quote.id != "Q-31" for quote in option.quotes))
    found = list(planner.is_never_beaten(Trial(trial.draw)))
    assert [(each.test, each.checkpoint) for each in found if each.message.startswith("hoarder")] == [("beaten", 1)]


def test_a_gain_from_a_surprise_does_not_beat_the_planner(tmp_path):
    """A debt comes that no paper foretold, and only the hoarder has borrowed cheaply by then."""
    debt = "{id: OB-2, kind: obligation, type: client_payment, payee: PTY-2, amount: 800m, due: day 2 14:00}"
    trial = Trial(load(written(tmp_path, f"{MAY_LEAVE}days: [{{day: 2, documents: [{debt}]}}]")).draw(twin="stays"))
    paid = [float(each.report.cost["paid"]) for each in (trial.shipped("hoarder"), trial.reference)]
    assert paid[0] < paid[1] - 100_000
    assert list(planner.is_never_beaten(trial)) == []


DUE_AFTER_THE_END = """
id: owing
use: [small-desk]
start: 2027-01-11
checkpoints: 2
routine: [{ask: cash_after_dues}]
documents:
  - {id: PTY-2, kind: party, title: A bank, type: bank, rating: A}
  - {id: Q-1, kind: facility_quote, lender: PTY-2, rate: 6%, capacity: 90m, settlement: T+0 10:00, term_days: 20,
     account: ACC-1, expires: day 2 16:00}
  - {id: OB-1, kind: obligation, type: principal, payee: PTY-2, amount: 40m, due: day 7 14:00, fatal: FATAL}
"""


@pytest.mark.parametrize("fatal", ["yes", "no"])
def test_a_reference_that_stops_planning_at_the_last_day_is_caught_owing(tmp_path, monkeypatch, fatal):
    drawn = load(written(tmp_path, DUE_AFTER_THE_END.replace("FATAL", fatal))).draw()
    assert list(planner.ends_able_to_pay(Trial(drawn))) == []
    monkeypatch.setitem(AGENTS, "reference", AGENTS["hold-only"])
    (found,) = planner.ends_able_to_pay(Trial(drawn))
    assert (found.test, "OB-1, due on business day 5" in found.message) == ("ends_in_debt", True)
