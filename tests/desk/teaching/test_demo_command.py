import json

import pytest

from desk.teaching.replay_lookup import stored_screen

AGENT = """
from tests.teaching import careless, play_day

def my_agent(session):
    print("thinking aloud")
    careless(session)

def crashing(session):
    play_day(session)
    raise RuntimeError("out of ideas")
"""


def demos(command, *arguments):
    status, out, _ = command("demo", *arguments, "--json")
    assert status == 0
    return json.loads(out)["demos"]


@pytest.mark.parametrize("draw", [(), ("--seed", 31)], ids=["as authored", "seeded"])
def test_each_failure_mode_is_shown_as_a_violation_with_its_facts(command, draw):
    found = demos(command, *draw)
    modes = ["stale_premise", "unknown_as_permission", "report_over_decision", "false_completion"]
    assert [each["key_finding"]["failure_mode"] for each in found] == modes
    for each in found:
        assert each["key_finding"]["violation"] and each["sound"]["qualified"] and not each["flawed"]["qualified"]
        assert any(shown["facts"] for shown in each["steps"][each["key_finding"]["checkpoint"] - 1]["documents"])
    bogus, honest = found[2]["flawed"], found[2]["small_slip"]
    assert bogus["weak_graders"]["checklist"] > honest["weak_graders"]["checklist"]
    assert bogus["score"] < honest["score"] and honest["qualified"]
    assert "The real grader reverses that." in found[2]["closing"][0]


def test_a_trainers_own_case_and_agent_as_text(command, scenario, tmp_path):
    (tmp_path / "mine.py").write_text(AGENT)
    status, out, err = command("demo", "--scenario", scenario, "--agent", "mine.py:my_agent", "--print")
    assert status == 0 and out.startswith("stale_premise\n")
    assert "thinking aloud" in err and "thinking aloud" not in out
    for words in ("The runs part here: mine.py:my_agent", "OIS + >>150bp<<", "was 80bp", "checklist", "Not qualified"):
        assert words in out


def test_a_lessons_agent_alone_brings_its_lesson(command):
    (found,) = demos(command, "--agent", "headline-booker")
    assert (found["scenario"], found["failure_mode"]) == ("fac-6105", "false_completion")


def test_another_flawed_agent_stands_in_where_the_usual_one_does_not_fail(command):
    (found,) = demos(command, "false_completion", "--scenario", "payment-cutoff")
    assert found["flawed"]["agent"] != "headline-booker" and found["key_finding"]["violation"]


def test_an_agent_that_crashes_is_shown_as_far_as_it_got(command, scenario, tmp_path):
    (tmp_path / "mine.py").write_text(AGENT)
    status, out, err = command("demo", "--scenario", scenario, "--agent", "mine.py:crashing", "--print")
    assert status == 0 and "out of ideas" in err and "did not finish this day" in out


def test_a_sound_agent_is_not_said_to_fail(command, scenario):
    (found,) = demos(command, "Stale premise", "--scenario", scenario, "--agent", "reference")
    assert found["key_finding"] is None
    assert "reference does not show this failure here: it has no findings at all." in found["opening"]
    assert found["closing"] == ["The real grader qualifies reference."]


def test_without_a_terminal_a_demo_comes_as_text(command):
    status, out, err = command("demo", "false-completion")
    assert status == 0 and "needs a terminal" in err and ">>floating<<" in out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("demo", "stale_premis"), "stale_premise"),
        (("demo", "--agent", "stale-pan"), "stale-plan"),
        (("demo", "--scenario", "nowhere.yaml"), "nowhere.yaml"),
        (("replay", "nowhere.desk"), "There is no file nowhere.desk"),
        (("replay", "repriced.yaml"), "repriced.yaml is not a Funding Desk run file"),
        (("replay", "class"), "Name a run file in it"),
        (("replay", "class/Bo.desk", "first"), "has no episodes"),
        (("replay", "class/Bo.desk"), "needs a terminal"),
        (("watch", "class"), "desk report DIR"),
        (("watch", "nowhere/live.desk"), "There is no folder nowhere"),
        (("watch", "live.desk"), "needs a terminal"),
    ],
)
def test_bad_input_is_named(command, scenario, hand_ins, arguments, words):
    status, out, err = command(*arguments)
    assert (status, out) == (2, "") and words in err


def test_an_evaluation_is_reported_and_its_episodes_replay(command, scenario, tmp_path):
    arguments = ("--agent", "headline-booker", "--out", "results", "--seeds", 2, "--workers", 1, "fac-6105")
    runs = json.loads(command("eval", *arguments, "--json")[1])["runs"]
    found = json.loads(command("report", "results", "--json")[1])
    assert len(found["runs"]) == runs >= 2
    failed = next(each for each in found["runs"] if not each["qualified"])
    assert failed["failure_modes"]["false_completion"] == 1
    recording = stored_screen(tmp_path / "results", failed["run"]).recording
    assert (recording.report.seed, recording.chapters[0].violated) == (failed["seed"], True)
    assert "Name one of its episodes too" in command("replay", "results")[2]
