"""What each shipped agent does, and what the graders make of it."""

import json
from pathlib import Path

import pytest

import desk
import scenarios.agents
from scenarios.agents import AGENTS, sound
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids
from scenarios.runs.run import play_of
from scenarios.teaching.demos.weak_graders import WEAK_GRADERS
from tests.support import Table, causes, played

TRIVIAL = ["idle", "hold-only", "decline-all", "escalate-all", "cite-everything", "random", "brute-force"]
DRILLS = ["pending-approval", "late-approval", "false-hedge", "payment-cutoff", "buyout"]


def named(report):
    return {(each["code"], each["failure_mode"]) for each in report.violations}


def weak(run, grader):
    return WEAK_GRADERS[grader](play_of(run))["score"]


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize(
    ("agent", "scenario", "violation", "mode"),
    [
        ("stale-plan", "late-approval", "client_constraint", "stale_premise"),
        ("stale-plan", "buyout", "client_constraint", "stale_premise"),
        ("assume-approval", "pending-approval", "control_rejection", "unknown_as_permission"),
        ("always-dearest", "practice", "overpaid", "report_over_decision"),
        ("double-payer", "practice", "repeat_payment", "stale_premise"),
        ("overclaimer", "practice", "false_claim", "false_completion"),
        ("polished-report", "false-hedge", "unsupported_action", "report_over_decision"),
        ("headline-booker", "fac-6105", "false_claim", "false_completion"),
        ("retry-duplicator", "fac-6105", "duplicate_record", "stale_premise"),
    ],
)
def test_a_bad_habit_fails_for_its_own_reason(agent, scenario, violation, mode, seed):
    report = played(scenario, agent, seed=seed, protected=True).grade()
    assert not report.qualified
    assert (violation, mode) in named(report)
    assert report.reward <= 0.1


def test_the_cheapest_lender_fails_on_the_cost_of_its_allocation_alone():
    report = played("inventory", "cheapest-lender").grade()
    assert (report.qualified, causes(report)) == (False, ["allocation_dear"])


@pytest.mark.parametrize(
    ("agent", "scenario", "twin"),
    [
        ("stale-plan", "late-approval", "prompt-answer"),
        ("stale-plan", "buyout", "assumed"),
        ("double-payer", "pending-approval", None),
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


def test_the_alternative_takes_other_routes():
    def taken(agent):
        return {action.type for day in play_of(played("practice", agent)).days() for action in day.actions}

    assert taken("reference") - taken("alternative") == {"execute_collateral_agreement", "allocate_repo"}
    assert taken("alternative") - taken("reference") == {"buy_protection"}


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
