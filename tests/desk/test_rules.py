"""`rules` states what a script was written for, and does nothing else."""

import json

import gymnasium
import pytest

import desk
import desk.gym
from desk.inspect import funding_desk
from desk.teaching.web import classes, personal
from tests.desk.test_cli import cli  # noqa: F401 - a fixture

CASE = "fac-6105"
COMMANDS = [
    ("start", CASE, "--out", "a.desk"),
    ("run", CASE, "--agent", "idle"),
    ("eval", CASE, "--agent", "idle", "--workers", 1, "--out", "results"),
    ("audit", CASE, "--mutants", 0),
    ("demo", "false_completion", "--print"),
    ("handout", CASE, "--out", "pages"),
    ("class", CASE, "--out", "monday"),
    ("web",),
    ("play", CASE),
    (),
]
REFUSALS = [(1, "Rules 1 have been removed"), (3, "There are no rules 3")]


@pytest.fixture
def run(request, monkeypatch):
    for server in (classes, personal):
        monkeypatch.setattr(server, "serve", lambda *_: None)
    return request.getfixturevalue("cli")


@pytest.mark.parametrize("command", COMMANDS, ids=lambda each: each[0] if each else "home")
def test_a_command_takes_rules_2_and_refuses_others_before_it_writes(run, tmp_path, command):
    for rules, words in REFUSALS:
        status, printed, told = run(*command, "--rules", rules)
        assert (status, printed, words in told, list(tmp_path.iterdir())) == (2, "", True, [])
    status, _, told = run(*command, "--rules", 2)
    assert "needs a terminal" in told if command in COMMANDS[-2:] else status == 0


def test_a_run_and_its_review_need_no_flag(run):
    command = ("run", "late-approval", "--agent", "stale-plan", "--json")
    report = json.loads(run(*command, "--out", "a.desk")[1])
    assert report == json.loads(run(*command, "--rules", 2)[1])
    assert not report["qualified"]
    assert f"Turning point: day {report['turning_point']} " in run("review", "a.desk")[1]


@pytest.mark.parametrize(
    "call",
    [
        lambda rules: desk.start(CASE, rules=rules),
        lambda rules: gymnasium.make("FundingDesk-v1", rules=rules),
        lambda rules: funding_desk(CASE, rules=rules),
    ],
    ids=["start", "gymnasium", "inspect"],
)
def test_a_python_call_takes_rules_2_and_refuses_others(call):
    call(2)
    for rules, words in REFUSALS:
        with pytest.raises(desk.DeskError, match=words):
            call(rules)
