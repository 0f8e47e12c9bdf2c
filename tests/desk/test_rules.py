"""Choosing the rules on the command line, in Gymnasium and in Inspect."""

import json
from pathlib import Path

import gymnasium
import pytest

import desk
import desk.gym
import scenarios.audit
from desk.evaluation.episodes import episodes
from desk.inspect import funding_desk
from tests.desk.test_cli import cli  # noqa: F401 - a fixture
from tests.desk.transports.carriers import evaluated
from tests.support import case_file

SHIPPED = "fac-6105"
# The `rules:` key of a file, or None for a shipped scenario; the rules that are asked for; the rules that result.
CHOICES = [(None, None, 1), (None, 1, 1), (None, 2, 2), ("", None, 1), ("rules: 2", None, 2), ("rules: 2", 1, 1)]
UNKNOWN = "There are no rules 3. This version of Funding Desk knows rules 1 and 2."
COMMANDS = {
    "start": ("--out", "a.desk"),
    "run": ("--agent", "idle"),
    "eval": ("--agent", "idle", "--workers", 1, "--out", "results"),
    "audit": ("--mutants", 0),
}


@pytest.fixture
def run(request):
    return request.getfixturevalue("cli")


def scenario(folder, key):
    return SHIPPED if key is None else str(case_file(folder, key, days=1))


def flag(rules):
    return ("--rules", rules) if rules else ()


def rules_of_episodes():
    return {name.partition(".")[0]: play.grade().rules_version for name, play in episodes("results")}


@pytest.mark.parametrize(("key", "asked", "expected"), CHOICES)
@pytest.mark.parametrize("command", ["start", "run", "audit"])
def test_a_command_plays_by_the_chosen_rules_and_mentions_rules_2_only_by_default(
    run, tmp_path, monkeypatch, command, key, asked, expected
):
    audited, audit = [], scenarios.audit.audit
    monkeypatch.setattr(scenarios.audit, "audit", lambda each, *rest: audited.append(each) or audit(each, *rest))
    keep = ("--out", "a.desk") if command == "run" else ()
    _, said, _ = run(command, scenario(tmp_path, key), *COMMANDS[command], *keep, *flag(asked))
    played = audited[0].rules.number if command == "audit" else desk.resume("a.desk").grade().rules_version
    assert (played, said.count("--rules 2")) == (expected, int(key is None and asked is None))


@pytest.mark.parametrize("command", ["start", "run", "audit"])
def test_json_says_nothing_about_the_flag(run, command):
    _, said, told = run(command, SHIPPED, *COMMANDS[command], "--json")
    assert (type(json.loads(said)), "--rules" in said + told) == (dict, False)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_refuses_unknown_rules_and_writes_nothing(run, tmp_path, command):
    assert run(command, SHIPPED, *COMMANDS[command], "--rules", 3) == (2, "", f"{UNKNOWN}\n")
    assert list(tmp_path.iterdir()) == []


def test_an_evaluation_plays_each_scenario_by_its_own_rules_and_keeps_them(run, tmp_path):
    command = ("eval", SHIPPED, scenario(tmp_path, "rules: 2"), *COMMANDS["eval"])
    status, said, _ = run(*command)
    assert (status, said.count("--rules 2"), rules_of_episodes()) == (0, 1, {SHIPPED: 1, "case": 2})
    assert json.loads(run(*command, "--json")[1])["versions"]["rules"] == 2
    status, _, told = run(*command, "--rules", 2)
    assert (status, f"{SHIPPED} was under rules 1 and is now under rules 2" in told) == (2, True)


def test_an_evaluation_resumes_under_its_manifests_rules_and_refuses_others(run):
    command = ("eval", SHIPPED, *COMMANDS["eval"])
    assert run(*command, "--rules", 2)[0] == 0
    Path("results/episodes.sqlite").unlink()
    status, _, told = run(*command, "--rules", 1)
    assert (status, "was under rules 2 and is now under rules 1" in told) == (2, True)
    status, said, _ = run(*command)
    assert (status, "--rules 2" in said, rules_of_episodes()) == (0, False, {SHIPPED: 2})


@pytest.mark.parametrize(("key", "asked", "expected"), CHOICES)
@pytest.mark.parametrize("chosen_at_reset", [False, True])
def test_gymnasium_plays_by_the_chosen_rules(tmp_path, chosen_at_reset, key, asked, expected):
    named = {"scenario": scenario(tmp_path, key)}
    env = gymnasium.make("FundingDesk-v0", rules=asked, **({} if chosen_at_reset else named))
    env.reset(seed=1, options={"path": tmp_path / "a.desk", **(named if chosen_at_reset else {})})
    assert desk.resume(tmp_path / "a.desk").grade().rules_version == expected


@pytest.mark.parametrize(("key", "asked", "expected"), CHOICES)
def test_the_inspect_tasks_version_is_its_rules(tmp_path, key, asked, expected):
    assert funding_desk(scenario(tmp_path, key), rules=asked).version == expected


def test_the_inspect_task_plays_by_the_chosen_rules(tmp_path):
    evaluated(lambda *_: "I give up.", tmp_path, scenario=SHIPPED, rules=2, turns_a_day=1, out=str(tmp_path / "runs"))
    assert [desk.resume(path).grade().rules_version for path in (tmp_path / "runs").glob("*.desk")] == [2]


def test_gymnasium_and_inspect_refuse_unknown_rules():
    with pytest.raises(desk.DeskError, match=UNKNOWN):
        gymnasium.make("FundingDesk-v0", rules=3)
    with pytest.raises(desk.DeskError, match=UNKNOWN):
        funding_desk(rules=3)
