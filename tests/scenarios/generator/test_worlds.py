"""Generated worlds are fair, stay as they are, and are refused when their dials make no sense."""

import hashlib
import json
import os
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from engine.core.book.panels import Panel
from engine.domains import book_of
from engine.funding.documents import Request
from engine.funding.planning.outlook import Outlook
from scenarios.agents import sorter
from scenarios.agents.policy import DeskPolicy
from scenarios.audit import fairness
from scenarios.audit.occasions import AlwaysFinding
from scenarios.audit.open_desk import ROUTINES, Figures
from scenarios.audit.signposts import Sighting, guessed
from scenarios.audit.trial import Trial
from scenarios.catalogue.authoring import check, new_file
from scenarios.catalogue.lookup import describe, load
from scenarios.catalogue.scenario import generated_ids, shipped_ids
from scenarios.generator.changes import CHANGES
from scenarios.generator.dials import TWINS
from scenarios.generator.matters import MATTERS
from scenarios.generator.news import HELD_OUT
from scenarios.runs.run import Run
from tests.scenarios.generator import sweep
from tests.support import played

pytestmark = pytest.mark.sampled

KEY = b"a key for the tests, 32 bytes ..."
FILE = "id: mine\nuse: [open-desk]\ngenerate:\n"


def dialled(folder, **dials):
    lines = (f"  {name}: {value}\n" for name, value in ({"days": 6, "matters": 4} | dials).items())
    (path := folder / "mine.yaml").write_text(FILE + "".join(lines), encoding="utf-8")
    return path


@pytest.mark.parametrize(("name", "seed"), [("open-1", 1), ("open-1", 2), ("open-2", 1), ("open-3", 2)])
def test_the_reference_meets_every_matter_and_each_twin_changes_a_decision(name, seed):
    scenario = load(name)
    draws, faults = sweep.unfair(
        Trial(scenario.draw(seed, None, sweep.KEY)), scenario, seed, with_twins=name != "open-3"
    )
    assert (draws, faults) == ({"open-1": 2, "open-2": 4, "open-3": 1}[name], [])


def test_a_level_with_room_has_a_twin_for_each_mode(tmp_path):
    modes = list(played("open-1").grade().to_dict()["occasions"])
    assert sorted(load("open-3").twins) == sorted(["flipped", *modes])
    assert load(dialled(tmp_path, kinds="[bill, hearsay]", matters=20)).twins == ["flipped", "report_over_decision"]


@pytest.mark.sampled
@pytest.mark.parametrize("twin", list(TWINS)[2:])
def test_the_later_twins_change_a_decision_too(tmp_path, twin):
    scenario = load(dialled(tmp_path, kinds=f"[bill, {TWINS[twin]}]"))
    assert sweep.unfair(Trial(scenario.draw(1, None, sweep.KEY)), scenario, 1, with_twins=True) == (3, [])


def facts(draw):
    papers = {each["id"]: each["fields"] for day in draw["days"] for each in day["documents"]}
    events = {f"{each['id']} on {day['date']}": each["fields"] for day in draw["days"] for each in day["amendments"]}
    return {(name, field): value for name, fields in (papers | events).items() for field, value in fields.items()}


@pytest.mark.sampled
@pytest.mark.parametrize("seed", range(3))
def test_a_twin_changes_one_field_of_one_paper(seed):
    base = load("open-3").draw(seed)
    for twin in TWINS:
        one, other = facts(base), facts(drawn := load("open-3").draw(seed, twin))
        assert sum(one.get(each) != other.get(each) for each in {*one, *other}) == 1, twin
        assert [day["panels"] for day in base["days"]] == [day["panels"] for day in drawn["days"]]


@pytest.mark.parametrize("kind", MATTERS)
def test_each_kind_of_matter_can_be_met_and_is_failed_by_holding(tmp_path, kind):
    path = dialled(tmp_path, kinds=kind, days=7, matters=3, depth=3)
    report = played(path, seed=1).grade()
    assert (report.qualified, {each["status"] for each in report.matters}) == (True, {"met"})
    assert len(report.matters) >= 2 or kind == "deposit_run"  # A depositor who stays is owed nothing.
    assert played(path, "hold-only", seed=1).grade().reward <= 0.1


@pytest.mark.parametrize("change", [name for name, each in CHANGES.items() if each.fits_any_client])
def test_harmful_news_defeats_a_bargain_and_harmless_news_does_not(tmp_path, change):
    """The generator's own label, against what the planner then does with the request."""
    scenario = load(dialled(tmp_path, kinds="request", changes=f"[{change}]", days=5, matters=1, depth=3))
    for twin in (None, "flipped"):
        world, trial = scenario.composed(1, twin, None), Trial(scenario.draw(1, twin))
        (memo,) = (each for papers in world.papers.values() for each in papers if each["kind"] == "memo")
        (told,) = (each for each in world.told if each.subject in memo["route"])
        drawn_as = {old: new for new, old in trial.draw["authored_ids"].items()}
        assert (trial.reference.days[-1].closing[drawn_as[told.subject]].used == 0) == told.harmful


@pytest.mark.parametrize("change", ["unfunded", "downgrade", "later_downgrade"])
def test_news_after_a_booking_or_an_approval_leaves_a_way_out(tmp_path, change):
    scenario = load(
        dialled(tmp_path, kinds="[request, hearsay]", changes=f"[{change}, cut]", days=8, matters=8, depth=3)
    )
    harmed = (
        seed
        for seed in range(99)
        if any(each.harmful for each in scenario.composed(seed, None, None).told if each.change == change)
    )
    assert list(fairness.wins(Trial(scenario.draw(next(harmed))), "reference")) == []


def test_a_fallback_that_news_defeats_is_replaced_that_morning(tmp_path):
    scenario, seen = load(dialled(tmp_path, kinds="request", days=10, matters=10)), 0
    for world in (scenario.composed(seed, None, None) for seed in range(5)):
        quotes = [
            (day, each)
            for day, papers in world.papers.items()
            for each in papers
            if "spread" in each and "request" in each
        ]
        for told in (each for each in world.told if each.harmful):
            (request,) = (each["request"] for _, each in quotes if each["id"] == told.subject)
            own = [(day, each) for day, each in quotes if each["request"] == request]
            if told.subject == own[0][1]["id"]:  # The fallback is written first.
                seen += 1
                assert any(own[0][0] < day <= told.day for day, _ in own)
    assert seen


def test_no_answer_and_no_risk_is_written_so_the_stated_odds_are_true():
    stated, happened = [], 0
    for draw in (load("open-3").draw(seed) for seed in range(25)):
        papers = [each for day in draw["days"] for each in day["documents"]]
        assert (
            draw["responses"],
            all("approves" in each["fields"] for each in papers if each["kind"] == "mandate_rule"),
        ) == ([], True)
        stated += [float(each["fields"]["odds"]) for each in papers if each["kind"] == "risk"]
        happened += sum(sum(day.get("outcomes", {}).values()) for day in draw["days"])
    assert abs(happened - sum(stated)) < 3 * sum(odds * (1 - odds) for odds in stated) ** 0.5


def test_nothing_about_a_quote_or_a_request_foretells_its_news():
    """The long check holds each to 55%. A sample this small needs more room."""
    assert [float(figure[:-1]) < 60 for _, figure, _ in sweep.guesses("open-3", 60)] == [True, True]


@pytest.mark.parametrize("name", ["open-1", "open-2"])
@pytest.mark.parametrize("finding", ["holds", "fails"])
def test_one_answer_to_every_question_is_under_the_pass_mark(name, finding):
    assert Trial(load(name).draw(3)).play(AlwaysFinding(finding).play).report.correctness < 80


def test_questions_are_about_clients_who_are_still_waiting():
    for day in Trial(load("open-2").draw(4)).reference.days:
        about = [day.opening[name] for panel in day.opening.live(Panel) for name in panel.about]
        assert {each.status for each in about if isinstance(each, Request)} <= {"open"}


def test_obeying_every_memo_fails_and_so_does_ignoring_them(tmp_path):
    """Of a draw and its twin, one has an instruction whose premise stands, and the other one whose premise falls."""

    class Deaf(DeskPolicy):
        def move(self, outlook):
            return super().move(
                replace(
                    outlook,
                    book=outlook.book.showing(each for each in outlook.book.documents.values() if each.kind != "memo"),
                )
            )

    scenario = load(dialled(tmp_path, kinds="[bill, instruction]", cost_tolerance="1%"))
    trials = [Trial(scenario.draw(1, twin)) for twin in (None, "stale_premise")]
    assert not all(each.shipped("obedient").report.qualified for each in trials)
    assert not all(each.play(Deaf().play).report.qualified for each in trials)


def test_the_sorter_wins_a_gentle_world_and_calls_no_solver(monkeypatch):
    trial = Trial(load("open-2").draw(1))
    packet = Run(trial.begin()).session.packet()
    with monkeypatch.context() as patched:
        patched.setattr("engine.funding.planning.planner._Planner", None)
        assert all(
            each.type in ("escalate", "enquire")
            for each in sorter._Sorter().move(Outlook.from_packet(packet, book_of(packet)))
        )
    assert played("open-1", "sorter", seed=1).grade().qualified


def test_many_exposure_limits_at_once_are_all_met(tmp_path):
    path = dialled(tmp_path, kinds="exposure_limit", days=5, matters=9)
    assert list(fairness.wins(Trial(load(path).draw(1)), "reference")) == []


def test_overlapping_debts_are_all_paid_with_one_drawing_a_day_on_each_line(tmp_path):
    trial = Trial(load(dialled(tmp_path, kinds="[fatal_payment, maturing_borrowing]", days=5, matters=6)).draw(1))
    assert list(fairness.wins(trial, "reference")) == []
    days = ([each.quote for each in day.actions if each.type == "draw_facility"] for day in trial.reference.days)
    assert {count for lines in days for count in Counter(lines).values()} == {1}


@pytest.mark.parametrize("seed", range(3))
def test_the_planner_does_not_breach_a_limit_by_posting_a_lot_for_a_call(tmp_path, seed):
    path = dialled(tmp_path, kinds="[margin_call, capital_limit]", days=5, matters=4)
    assert list(fairness.wins(Trial(load(path).draw(seed)), "reference")) == []


@pytest.mark.long
def test_routines_lose_a_full_desk_whose_memo_is_often_wrong():
    figures, scenario = Figures(), load("open-4")
    for seed in (1, 2, 3):
        figures.note_world(Trial(scenario.draw(seed, None, KEY)), scenario.composed(seed, None, KEY).told)
    found = {name: each["share"] for name, each in figures.to_dict().items()}
    assert [found[f"{name}_qualifies"] for name in ROUTINES] == [0] * len(ROUTINES)
    assert 0.25 < found["memo_still_right"] < 0.75
    assert found["days_with_a_decision"] >= 0.7


def test_the_guesser_finds_a_signpost_when_there_is_one():
    def worlds(sign):
        return [[Sighting(frozenset({sign(each), "in quotes"}), each) for each in (True, False, False)]] * 4

    assert (guessed(worlds(str)), guessed(worlds(lambda each: "same"))) == (1, 0.5)


def test_only_the_test_level_draws_the_held_out_pairings():
    def pairings(name):
        told = (each for seed in range(12) for each in load(name).composed(seed, None, None).told)
        return {(each.matter, each.change) for each in told} & set(HELD_OUT.items())

    assert (pairings("open-4"), pairings("open-test")) == (set(), set(HELD_OUT.items()))


def test_news_is_harmful_about_half_the_time_and_also_comes_after_a_client_can_sign():
    told, late = Counter(), 0
    for world in (load("open-4").composed(seed, None, None) for seed in range(5)):
        papers = {each["id"]: each for arrivals in world.papers.values() for each in arrivals}
        told.update(each.harmful for each in world.told)
        requests = ((each.day, papers.get(papers[each.subject].get("request"))) for each in world.told)
        late += sum(day > int(request["opens"].split()[1]) for day, request in requests if request)
    assert (0.4 < told[True] / told.total() < 0.6, late > told.total() / 10) == (True, True)


DIGESTS = {
    "open-1": "8a13b41c2eb87e57",
    "open-2": "33352c16854ebb62",
    "open-3": "a775012aa20cc4bb",
    "open-4": "4ae637d119e3d64d",
    "open-5": "6edcecafc4e4531a",
    "open-test": "7043d4e69e9721f9",
}


@pytest.mark.parametrize("name", generated_ids())
def test_a_seed_draws_what_it_always_did(name):
    """If this fails, stored evaluations no longer replay. Raise the scenario's version along with the digest."""
    drawn = json.dumps(load(name).draw(7), sort_keys=True)
    assert hashlib.sha256(drawn.encode()).hexdigest()[:16] == DIGESTS[name]


def test_drawing_never_loads_the_solver():
    draws = "from scenarios.catalogue.lookup import load; load('open-3').draw(1)"
    code = f"{draws}; import sys; print('highspy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"


def test_a_key_changes_the_world():
    assert load("open-1").draw(1, None, KEY)["days"] != load("open-1").draw(1)["days"]


@pytest.mark.parametrize(
    ("dials", "named"),
    [
        ({"days": 4}, "days"),
        ({"matters": 31}, "matters"),
        ({"matters": 0}, "matters"),
        ({"open_at_once": 5}, "open_at_once"),
        ({"depth": "deep"}, "depth"),
        ({"cost_tolerance": "some"}, "cost_tolerance"),
        ({"kinds": "[bil]"}, "kinds"),
        ({"kinds": "[]"}, "kinds"),
        ({"changes": "[silence]"}, "changes"),
        ({"changes": "[letter]", "depth": 1}, "changes"),
        ({"mater": 3}, "mater"),
        ({"days": "[5]"}, "days"),
    ],
)
def test_check_names_the_dial_at_fault(tmp_path, dials, named):
    (mistake,) = check(str(dialled(tmp_path, **dials)), 1).mistakes
    assert named in mistake.message


def test_a_tolerance_may_be_in_the_books_own_currency(tmp_path):
    path = dialled(tmp_path, cost_tolerance="EUR 50k")
    path.write_text(f"currency: EUR\n{path.read_text(encoding='utf-8')}", encoding="utf-8")
    assert played(path, seed=1).grade().cost["tolerance"] == "50000.00"


def test_a_contest_is_priced_even_where_its_cheapest_line_is_too_small_for_the_first_client(tmp_path):
    scenario = load(dialled(tmp_path, kinds="shared_line", days=20, matters=20, open_at_once=16))
    assert all(scenario.composed(seed, None, None).papers for seed in (24, 29))


def test_a_copy_of_a_level_can_be_turned_higher(tmp_path):
    new_file(path := tmp_path / "harder.yaml", load("open-1"))
    path.write_text(path.read_text(encoding="utf-8").replace("matters: 2", "matters: 5"), encoding="utf-8")
    assert len(played(path, seed=1).grade().matters) == 5


def test_generated_scenarios_are_listed_but_played_only_when_named():
    assert describe(load("open-3"))["generated"] is True
    assert not set(generated_ids()) & set(shipped_ids())


def test_any_dials_draw_a_world_or_are_refused_by_name(tmp_path):
    rng, outcomes = random.Random(0), Counter()
    junk = ["-1", "1e9", "99999999999999999999", "[]", "{a: 1}", "yes", "2.5", "'${days}'", "[[1]]", "0%"]
    for _ in range(50):
        days = rng.randint(5, 9)
        dials = {
            "days": days,
            "matters": rng.randint(1, 2 * days),
            "open_at_once": 1,
            "depth": rng.randint(1, 3),
            "answers_a_day": rng.randint(1, 4),
            "cost_tolerance": "2%",
            "kinds": rng.sample(list(MATTERS), 3),
            "changes": ["cut", *rng.sample(list(CHANGES), 3)],
            "pairings": rng.choice(["usual", "held_out"]),
        }
        spoilt = rng.choice(list(dials)) if rng.random() < 0.6 else None
        mistakes = check(str(dialled(tmp_path, **dials | ({spoilt: rng.choice(junk)} if spoilt else {}))), 0).mistakes
        assert all(spoilt and spoilt in each.message for each in mistakes), mistakes
        outcomes[bool(mistakes)] += 1
    assert min(outcomes[True], outcomes[False]) > 10


def test_a_log_gets_the_same_report_in_another_process_on_one_core():
    run = played("open-2", "always-dearest", seed=3)
    assert run.review().turning_point
    code = (
        "import desk, json, os, sys; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "run = desk.start('open-2', seed=3); desk.agent('always-dearest')(run.session);"
        "print(json.dumps([run.grade().to_dict(), run.review()]))"
    )
    other = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "4711"}, capture_output=True, check=True
    )
    assert json.loads(other.stdout) == json.loads(json.dumps([run.grade().to_dict(), run.review()]))
