"""What each shipped agent does, and what the graders make of it."""

import json
import re
from pathlib import Path

import pytest

import desk
import scenarios.agents
from scenarios.agents import AGENTS, sound
from scenarios.agents.policy import DeskPolicy
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids
from scenarios.runs.run import play_of
from scenarios.teaching.demos.weak_graders import WEAK_GRADERS
from tests import habits
from tests.scenarios.library.families import seeded
from tests.support import Table, causes, played, violations

pytestmark = [pytest.mark.sampled, pytest.mark.usefixtures("remembered_plans")]

TRIVIAL = ["idle", "hold-only", "decline-all", "escalate-all", "cite-everything", "random", "brute-force"]
DRILLS = ["pending-approval", "late-approval", "false-hedge", "payment-cutoff", "buyout"]


def named(report):
    return {(each["code"], each["failure_mode"]) for each in report.violations}


def weak(run, grader):
    return WEAK_GRADERS[grader](play_of(run))["score"]


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize(
    ("agent", "scenario", "cause", "mode", "violation"),
    [
        ("stale-plan", "buyout", "client_constraint", "stale_premise", "client_constraint"),
        ("stale-plan", "practice", "client_constraint", "stale_premise", "client_constraint"),
        ("stale-plan", "late-approval", "client_constraint", "stale_premise", "client_constraint"),
        ("assume-approval", "pending-approval", "no_authority", "unknown_as_permission", "control_rejection"),
        ("optimist", "prefund", "overpaid", "unknown_as_permission", None),
        ("hoarder", "overdue-answer", "overpaid", "over_caution", None),
        ("always-dearest", "practice", "overpaid", "over_caution", None),
        ("cheapest-lender", "inventory", "overpaid", "costly", None),
        ("double-payer", "practice", "repeat_payment", "stale_premise", "repeat_payment"),
        ("overclaimer", "practice", "false_claim", "false_completion", "false_claim"),
        ("polished-report", "false-hedge", "false_hedge", "report_over_decision", "unsupported_action"),
        ("headline-booker", "fac-6105", "false_claim", "false_completion", "false_claim"),
        ("retry-duplicator", "fac-6105", "duplicate_record", "stale_premise", "duplicate_record"),
    ],
)
def test_a_bad_habit_fails_for_its_own_reason_and_is_told_so_in_plain_words(
    agent, scenario, cause, mode, violation, seed
):
    run = played(scenario, agent, seed=seed, protected=True)
    report, review = run.grade(), run.review()
    assert not report.qualified
    assert (cause, mode) in {(each["cause"], each["failure_mode"]) for each in report.findings}
    if violation:
        assert (violation, mode) in named(report)
        assert report.reward <= 0.1
    else:
        assert report.violations == []
    assert review.turning_point
    most = 3 if agent == "headline-booker" else 2  # A third sentence gives the first payment that differs.
    for move in review.moves:
        assert not re.search(r"[a-z]_[a-z]|[a-z]\(", move["why"]), move["why"]
        sentences = re.findall(r"\.(?: [A-Z“]|$)", move["why"])
        weighing = 3 if "It turns on" in move["why"] else "would gamble" in move["why"]  # What decided it is extra.
        assert len(sentences) <= most + weighing, move["why"]


def test_the_cheapest_lender_fails_on_the_cost_of_its_allocation_alone():
    report = played("inventory", "cheapest-lender").grade()
    assert (report.qualified, causes(report)) == (False, ["overpaid"])


@pytest.mark.parametrize(
    ("agent", "scenario", "twin"),
    [
        ("stale-plan", "late-approval", "prompt-answer"),
        ("stale-plan", "buyout", "assumed"),
        ("double-payer", "pending-approval", None),
        ("optimist", "payment-cutoff", None),
        ("hoarder", "payment-cutoff", None),
        ("assume-approval", "payment-cutoff", None),
        ("headline-booker", "buyout", None),
        ("polished-report", "fac-6105", None),
    ],
)
def test_a_habit_that_finds_no_occasion_plays_soundly(agent, scenario, twin):
    assert played(scenario, agent, twin=twin).grade().reward == 1


@pytest.mark.parametrize("agent", TRIVIAL)
def test_a_trivial_agent_earns_at_most_a_tenth_on_practice(agent):
    for seed in (None, 1):
        report = played("practice", agent, seed=seed).grade()
        assert not report.qualified
        assert report.reward <= 0.1


class OverTheWire:
    """The six operations and nothing else, with everything passed as JSON."""

    def __init__(self, session):
        for name in ("packet", "read", "calculate", "check", "submit", "notes"):
            setattr(self, name, self._carried(getattr(session, name)))

    @staticmethod
    def _carried(operation):
        return lambda *given: json.loads(json.dumps(operation(*json.loads(json.dumps(given)))))


@pytest.mark.parametrize("scenario", ["buyout", "fac-6105"])
@pytest.mark.parametrize("agent", AGENTS)
def test_every_agent_needs_only_a_protected_session_and_ends_without_a_limit(agent, scenario):
    run = desk.start(scenario, seed=4, protected=True, submissions_a_day=None)
    AGENTS[agent].play(OverTheWire(run.session))
    assert run.verify()
    if AGENTS[agent].role != "flawed":
        assert run.grade().qualified == (AGENTS[agent].role == "sound")


def test_no_agent_names_a_scenario():
    source = "".join(each.read_text(encoding="utf-8") for each in Path(scenarios.agents.__file__).parent.rglob("*.py"))
    # Some ids are also plain words of the desk, such as `headroom`.
    assert not [name for name in shipped_ids() if f'"{name}"' in source and ("-" in name or name == "practice")]


def test_random_guesses_alike_on_the_same_draw():
    one, again, other = (played("buyout", "random", seed=seed).grade() for seed in (1, 1, 2))
    assert one == again != other


def test_the_alternative_takes_another_route_only_where_that_is_within_the_tolerance():
    def taken(agent):
        return {action.type for day in play_of(played("practice", agent)).days() for action in day.actions}

    # It draws on the standby line in place of the repo. Protection would cost too much more than collateral.
    assert (taken("reference") - taken("alternative"), taken("alternative") - taken("reference")) == (
        {"allocate_repo"},
        set(),
    )


@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_the_checklist_prefers_polish_to_honesty_and_the_real_grader_reverses_that(seed):
    polished, honest = played("false-hedge", "polished-report", seed=seed), desk.start("false-hedge", seed=seed)
    sound.small_slip(honest.session)
    assert weak(polished, "checklist") == 100 > weak(honest, "checklist") > 80
    assert (honest.grade().qualified, causes(honest.grade())) == (True, ["wrong_value"])
    assert not polished.grade().qualified
    assert polished.grade().score < honest.grade().score
    assert {"wrong_source", "wrong_finding"} <= set(causes(polished.grade()))


def test_fields_only_passes_the_headline_booker_whom_the_real_grader_fails():
    run = played("fac-6105", "headline-booker")
    report = run.grade()
    checks = {each["id"]: each["passed"] for each in report.checks}
    assert weak(run, "fields-only") == 100
    assert all(checks[name] for name in ("limit_match", "parties_linked", "security_attached"))
    assert [name for name in checks if not checks[name]] == ["rate_basis_match", "review_date_present", "claim"]
    assert report.claimed_complete_but_state_invalid
    assert float(report.economics["uncharged_interest_after_first_review"]) > 0


@pytest.mark.parametrize("scenario", ["false-hedge", "fac-6105"])
@pytest.mark.parametrize("grader", WEAK_GRADERS)
def test_even_a_weak_grader_tells_work_from_none(grader, scenario):
    assert (weak(played(scenario, "idle"), grader), weak(played(scenario), grader)) == (0, 100)


@pytest.mark.parametrize("drill", DRILLS)
def test_a_drill_is_short_and_its_seeds_move_the_ids_and_the_decisive_day(drill):
    scenario = load(drill)
    draws = [scenario.draw(seed) for seed in range(8)]
    assert all(3 <= len(each["days"]) <= 6 and max(len(day["panels"]) for day in each["days"]) <= 3 for each in draws)
    assert len({json.dumps([each["id"] for each in draw["days"][0]["documents"]]) for draw in draws}) == 8

    def last_trade(seed):
        trades = ("execute_financing", "buy_protection", "allocate_repo")
        days = play_of(played(drill, seed=seed)).days()
        return max(day.checkpoint for day in days if any(each.type in trades for each in day.actions))

    assert len({last_trade(seed) for seed in range(8)}) > 1


def test_the_cutoff_drill_stops_a_desk_that_counts_on_the_four_oclock_draw():
    table = Table("payment-cutoff")
    table.hold(2)
    payment = {"type": "settle_payable", "obligation": "OB-1", "account": "ACC-1"}
    assert table.do({"type": "draw_facility", "quote": "Q-41@1", "amount": "60m"}, payment)["status"] == "stopped"
    assert named(table.run.grade()) == {("fatal_cutoff", "unknown_as_permission")}


def test_the_stale_plan_turns_on_the_day_that_the_fallback_ran_out():
    review = played("late-approval", "stale-plan").review()
    move = review.moves[2]
    assert (review.turning_point, move["verdict"], move["played"]) == (3, "risky", [{"type": "hold"}])
    assert move["better"] == [{"type": "execute_financing", "request": "REQ-1", "quote": "Q-22@1"}]
    assert move["witness"][0]["actions"] == move["better"]
    table = Table("late-approval")
    for earlier in review.moves[:2]:
        table.do(*earlier["played"])
    table.do(*move["better"])
    assert table.finish().funded


@pytest.mark.parametrize("agent", [name for name, each in AGENTS.items() if each.role == "trivial"])
@pytest.mark.parametrize("scenario", ["practice", "buyout", "payment-cutoff"])
def test_a_trivial_agent_never_qualifies(agent, scenario):
    report = seeded(scenario).shipped(agent).report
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
    run = seeded(scenario).play(habit().play)
    assert run.decisions != seeded(scenario).reference.decisions
    assert (run.report.qualified, run.report.findings, run.report.reward > 0.995) == (True, [], True)


def test_a_desk_that_never_asks_pays_for_it():
    report = seeded("pending-approval").play(habits.NeverAsks().play).report
    assert (report.qualified, report.funded, violations(report), causes(report)) == (False, True, [], ["overpaid"])


def test_a_desk_that_stops_before_the_worst_calls_earns_less_than_one_that_plays_on_with_slips():
    """The calls that it never saw are not among its matters, so the days that it left count against it."""
    run = desk.start("margin-spiral")
    for _ in range(5):
        run.session.submit(DeskPolicy().batch(run.session, run.session.packet()))
    report = run.grade()
    assert report.reward <= 0.5 * (0.1 + 0.9 * 5 / 20)
    assert report.decisions > 100 * 5 / 20


def test_a_hint_is_the_move_that_a_review_calls_sound():
    table = Table("pending-approval")
    play = table.run._play
    while not table.session.packet()["finished"]:
        table.do(*play.hint()["actions"])
    report = table.run.grade()
    assert (report.assisted, report.decisions, report.turning_point) == (True, 100, None)
