"""Generated worlds are fair, stay as they are, and are refused when their dials make no sense."""

import hashlib
import json
import os
import random
import subprocess
import sys
from collections import Counter

import pytest

from scenarios.audit import fairness, twins
from scenarios.audit.open_desk import Figures
from scenarios.audit.signposts import Sighting, guessed
from scenarios.audit.trial import Trial
from scenarios.catalogue.authoring import check, new_file
from scenarios.catalogue.lookup import describe, load
from scenarios.catalogue.scenario import generated_ids, shipped_ids
from scenarios.generator.changes import CHANGES
from scenarios.generator.matters import MATTERS
from scenarios.generator.news import HELD_OUT
from tests.support import played

pytestmark = pytest.mark.sampled

KEY = b"a key for the tests, 32 bytes ..."
FILE = "id: mine\nuse: [open-desk]\ngenerate:\n"


def dialled(folder, **dials):
    lines = (f"  {name}: {value}\n" for name, value in ({"days": 6, "matters": 4} | dials).items())
    (path := folder / "mine.yaml").write_text(FILE + "".join(lines), encoding="utf-8")
    return path


@pytest.mark.parametrize(("name", "seed"), [("open-1", 1), ("open-1", 2), ("open-2", 1), ("open-2", 2), ("open-3", 1)])
def test_the_reference_meets_every_matter_and_the_twin_changes_a_decision(name, seed):
    base, twin = (Trial(load(name).draw(seed, each, KEY)) for each in (None, "flipped"))
    assert [*fairness.wins(base, "reference"), *fairness.wins(twin, "reference")] == []
    parted = twins.parting(base, twin)
    assert isinstance(parted, int), parted
    assert list(twins.decisions_differ(base, twin, parted)) == []


@pytest.mark.parametrize("kind", MATTERS)
def test_each_kind_of_matter_can_be_met_and_is_failed_by_holding(tmp_path, kind):
    path = dialled(tmp_path, kinds=kind, days=7, matters=3, depth=3)
    report = played(path, seed=1).grade()
    assert (report.qualified, {each["status"] for each in report.matters}) == (True, {"met"})
    assert len(report.matters) >= 2
    assert played(path, "hold-only", seed=1).grade().reward <= 0.1


@pytest.mark.parametrize("change", [name for name in CHANGES if name not in ("silence", "unfunded")])
def test_harmful_news_defeats_the_memo_and_harmless_news_does_not(tmp_path, change):
    """The generator's own label, against what the planner then does with the request."""
    scenario = load(dialled(tmp_path, kinds="request", changes=f"[{change}, cut]", matters=2, depth=3, answers_a_day=4))
    seen = set()
    for seed in range(60):
        news = scenario.composed(seed, None, None).told
        told = [each for each in news if each.prescribed and each.change == change and "M0" not in each.document]
        if not told or told[0].decisive in seen:
            continue
        seen.add(told[0].decisive)
        trial = Trial(scenario.draw(seed))
        book, drawn_as = trial.reference.days[-1].closing, {old: new for new, old in trial.draw["authored_ids"].items()}
        (memo,) = (book[new] for old, new in drawn_as.items() if old.startswith("MEMO-M1"))
        assert (book[memo.route[0]].used == 0) == told[0].decisive
    assert seen == {True, False}


def test_a_lender_that_will_not_fund_and_a_silent_committee_leave_a_way_out(tmp_path):
    path = dialled(tmp_path, kinds="request", changes="[silence, unfunded, cut]", days=10, matters=10)
    draws = (load(path).draw(seed) for seed in range(50))
    with_both = (each for each in draws if any("deals" in day for day in each["days"]))
    draw = next(each for each in with_both if any(answer.get("not_before") for answer in each["responses"]))
    assert list(fairness.wins(Trial(draw), "reference")) == []


def test_many_exposure_limits_at_once_are_all_met(tmp_path):
    path = dialled(tmp_path, kinds="exposure_limit", days=5, matters=9)
    assert list(fairness.wins(Trial(load(path).draw(1)), "reference")) == []


def test_the_planner_does_not_breach_a_limit_by_posting_a_large_lot_for_a_small_call():
    draw = load("open-3").draw(9, None, b"sweep key, thirty-two bytes long")
    assert list(fairness.wins(Trial(draw), "reference")) == []


def test_overlapping_debts_are_all_paid_with_one_drawing_a_day_on_each_line():
    trial = Trial(load("open-test").draw(63, None, b"sweep key, thirty-two bytes long"))
    assert list(fairness.wins(trial, "reference")) == []
    days = ([each.quote for each in day.actions if each.type == "draw_facility"] for day in trial.reference.days)
    assert {count for lines in days for count in Counter(lines).values()} == {1}


@pytest.mark.long
def test_routines_lose_a_full_desk_whose_memo_is_often_wrong():
    figures, scenario = Figures(), load("open-4")
    figures.note_world(Trial(scenario.draw(1, None, KEY)), scenario.composed(1, None, KEY).told)
    found = {name: each["share"] for name, each in figures.to_dict().items()}
    assert (found["greedy_qualifies"], found["obedient_qualifies"]) == (0, 0)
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


def test_most_changes_are_harmless():
    told = Counter(each.decisive for seed in range(5) for each in load("open-4").composed(seed, None, None).told)
    assert told[False] > 2 * told[True] > 0


# Level 1 is what the second release drew, less its `rules` and the fields in engine/migrations/retired.py.
# The `dice` are left out, since no generated paper states odds.
DIGESTS = {
    "open-1": "319f4c59cafd4885",
    "open-2": "25d103bcc50881f5",
    "open-3": "0d30b4bb7ac90dc9",
    "open-4": "53d8cc3325faf548",
    "open-5": "a9cfcdda6624176a",
    "open-test": "16d34ee5ab22aa73",
}


@pytest.mark.parametrize("name", generated_ids())
def test_a_seed_draws_what_it_always_did(name):
    """If this fails, stored evaluations no longer replay. Raise the scenario's version along with the digest."""
    drawn = json.dumps({key: value for key, value in load(name).draw(7).items() if key != "dice"}, sort_keys=True)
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
