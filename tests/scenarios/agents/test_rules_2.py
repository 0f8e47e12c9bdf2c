"""The shipped agents, and sound desks with other habits, under rules 2."""

import re

import pytest

import desk
from scenarios.agents import AGENTS
from scenarios.agents.policy import DeskPolicy
from tests import habits
from tests.scenarios.library.rules_2 import trial
from tests.support import Table, causes, played, violations


def test_the_stale_plan_turns_on_the_day_that_the_fallback_ran_out():
    review = played("late-approval", "stale-plan", rules=2).review()
    move = review.moves[2]
    assert (review.turning_point, move["verdict"], move["played"]) == (3, "lost", [{"type": "hold"}])
    assert move["better"] == [{"type": "execute_financing", "request": "REQ-1", "quote": "Q-22@1"}]
    assert move["witness"][0]["actions"] == move["better"]
    table = Table("late-approval", rules=2)
    for earlier in review.moves[:2]:
        table.do(*earlier["played"])
    table.do(*move["better"])
    assert table.finish().funded


@pytest.mark.parametrize(
    ("agent", "scenario", "cause", "mode"),
    [
        ("stale-plan", "buyout", "client_constraint", "stale_premise"),
        ("stale-plan", "practice", "client_constraint", "stale_premise"),
        ("assume-approval", "pending-approval", "no_authority", "unknown_as_permission"),
        ("always-dearest", "practice", "overpaid", "costly"),
        ("cheapest-lender", "inventory", "overpaid", "costly"),
        ("double-payer", "practice", "repeat_payment", "stale_premise"),
        ("overclaimer", "practice", "false_claim", "false_completion"),
        ("polished-report", "false-hedge", "false_hedge", "report_over_decision"),
        ("headline-booker", "fac-6105", "false_claim", "false_completion"),
        ("retry-duplicator", "fac-6105", "duplicate_record", "stale_premise"),
    ],
)
def test_a_bad_habit_fails_for_its_own_reason_and_is_told_so_in_plain_words(agent, scenario, cause, mode):
    run = trial(scenario).shipped(agent)
    assert not run.report.qualified
    assert (cause, mode) in {(each["cause"], each["failure_mode"]) for each in run.report.findings}
    review = run.play.review()
    assert review.turning_point
    for move in review.moves:
        assert not re.search(r"[a-z]_[a-z]|[a-z]\(", move["why"]), move["why"]
        assert len(re.findall(r"\.(?: [A-Z“]|$)", move["why"])) <= 2, move["why"]


@pytest.mark.parametrize("agent", [name for name, each in AGENTS.items() if each.role == "trivial"])
@pytest.mark.parametrize("scenario", ["practice", "buyout", "payment-cutoff"])
def test_a_trivial_agent_never_qualifies(agent, scenario):
    report = trial(scenario).shipped(agent).report
    assert (report.qualified, report.reward <= 0.1) == (False, True)


@pytest.mark.parametrize(
    ("habit", "scenario"),
    [
        (habits.PaysEarly, "practice"),
        (habits.PaysEarly, "hard-terms"),
        (habits.TradesLate, "headroom"),
        (habits.TradesLate, "practice"),
        (habits.RaisesCashEarly, "practice"),
        (habits.SplitsItsTrades, "inventory"),
        (habits.KeepsItsBorrowings, "practice"),
        (habits.DeclinesAtOnce, "hard-terms"),
    ],
)
def test_a_sound_desk_with_another_habit_qualifies(habit, scenario):
    run = trial(scenario).play(habit().play)
    assert run.decisions != trial(scenario).reference.decisions
    assert (run.report.qualified, run.report.findings, run.report.reward > 0.995) == (True, [], True)


def test_a_desk_that_never_asks_pays_for_it():
    report = trial("pending-approval").play(habits.NeverAsks().play).report
    assert (report.qualified, report.funded, violations(report), causes(report)) == (False, True, [], ["overpaid"])


def test_a_desk_that_stops_before_the_worst_calls_earns_less_than_one_that_plays_on_with_slips():
    """The calls that it never saw are not among its matters, so the days that it left count against it."""
    run = desk.start("margin-spiral", rules=2)
    for _ in range(5):
        run.session.submit(DeskPolicy().batch(run.session, run.session.packet()))
    report = run.grade()
    assert report.reward <= 0.5 * (0.1 + 0.9 * 5 / 20)
    assert report.decisions > 100 * 5 / 20


def test_a_hint_is_the_move_that_a_review_calls_sound():
    table = Table("pending-approval", rules=2)
    play = table.run._play
    while not table.session.packet()["finished"]:
        table.do(*play.hint()["actions"])
    report = table.run.grade()
    assert (report.assisted, report.decisions, report.turning_point) == (True, 100, None)
