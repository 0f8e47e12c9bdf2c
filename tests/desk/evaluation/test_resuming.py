"""An evaluation that is stopped, repeated or changed."""

import shlex
import signal
import sys
from pathlib import Path
from subprocess import PIPE

import highspy
import pytest

from desk.evaluation import manifest
from desk.evaluation.results import Results
from tests.desk.evaluation.support import DRILL, agent, gone, output, running, sheet, stall_at, stalled, wait_for
from tests.support import case_file


def test_killed_twice_and_resumed_it_equals_an_unbroken_one(evaluate, cli):
    work = (agent("mixed"), DRILL, "--seeds", 8)
    unbroken = evaluate(*work, out="unbroken")
    assert 0 < unbroken["qualified"] < 16 and unbroken["errored"] and unbroken["false_claims"]
    command, stored = ("eval", "--out", "out", "--agent", *work), [0]
    for ending, status in ((signal.SIGKILL, -9), (signal.SIGKILL, -9), (signal.SIGINT, 130)):
        stall_at(4)
        with running("desk", *command, "--workers", 1, stderr=PIPE) as process:
            player, child = stalled()
            wait_for(lambda: Results(Path("out")).counts()[0] > stored[-1])
            second = cli(*command)
            assert second[0] == 2 and "Another `desk eval` is running" in second[2]
            process.send_signal(ending)
            assert "Traceback" not in output(process)[1] and process.returncode == status
        wait_for(lambda: gone(player) and gone(child))  # noqa: B023 - it is called at once
        stored.append(Results(Path("out")).counts()[0])
    assert not Path("out/summary.json").exists()
    stall_at(0)
    assert evaluate(*work, workers=("--workers", 2)) == unbroken
    assert Path("turns").stat().st_size == 16 - stored[-1]
    for name in ("episodes.csv", "summary.csv"):
        assert Path("out", name).read_bytes() == Path("unbroken", name).read_bytes()


def test_only_errors_are_played_again_and_only_on_request(evaluate):
    work = (agent("every_third_fails"), DRILL, "--seeds", 3)
    first = evaluate(*work)
    assert (first["errored"], first["qualified"]) == (2, 4) and evaluate(*work) == first
    again = evaluate(*work, "--retry-errored")
    assert [again[name] for name in ("runs", "errored", "qualified", "retried")] == [6, 0, 6, 2]
    assert [row["attempts"] for row in sheet("out/episodes.csv")] == list("112112")
    assert Path("turns").stat().st_size == 8


def test_changed_settings_are_refused_by_name(evaluate, cli, tmp_path):
    case = case_file(tmp_path)
    for name in "ab":
        Path(name).write_text(name * 32)
    evaluate("idle", case, "--seeds", 2, "--key-file", "a")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}

    def refusal(*changes):
        status, _, told = cli("eval", "--agent", "idle", "--out", "out", case, "--seeds", 2, *changes)
        assert status == 2 and {path: path.read_bytes() for path in Path("out").iterdir()} == before
        return told

    for change, cause in (
        (("--agent", "hold-only"), '--agent was "idle" and is now "hold-only"'),
        (("--seeds", 3), "--seeds was 2 and is now 3"),
        (("--trials", 2), "--trials"),
        (("--time-limit", 5), "--time-limit"),
        (("--label", "x"), "--label"),
        (("--practice",), "protected"),
        (("--key-file", "b"), "another key"),
        ((DRILL,), "its scenarios were case"),
    ):
        assert cause in refusal("--key-file", "a", *change)
    assert "drawn with another key (--key-file)" in refusal()
    assert "drawn with a key" in refusal("--public-draws")
    case.write_text(case.read_text() + "# A comment changes nothing.\n")
    assert evaluate("idle", case, "--seeds", 2, "--key-file", "a")["runs"] == 2
    case.write_text(case.read_text().replace("checkpoints: 3", "checkpoints: 4"))
    assert "the scenario case has changed" in refusal("--key-file", "a")


@pytest.mark.parametrize(
    ("name", "edited"),
    [
        ("mine.py:play", "mine.py"),
        ("mine.py:play", "parts/its.py"),
        ("mine:play", "mine.py"),
        (f"exec:{shlex.quote(sys.executable)} -S mine.py log.txt", "parts/its.py"),
    ],
)
def test_an_agent_whose_code_was_edited_is_refused(evaluate, cli, name, edited):
    Path("parts").mkdir()
    Path("parts/its.py").write_text("LIMIT = 1\n")
    Path("mine.py").write_text("def play(session):\n    from parts import its\n    raise SystemExit(its.LIMIT)\n")
    Path("log.txt").write_text("first")
    first = evaluate(name, DRILL)
    for module in ("mine", "parts", "parts.its"):
        sys.modules.pop(module, None)
    Path("log.txt").write_text("second")
    assert evaluate(name, DRILL) == first
    Path(edited).write_text(Path(edited).read_text() + "OTHER = 2\n")
    status, _, told = cli("eval", "--agent", name, "--out", "out", DRILL, "--retry-errored")
    assert (status, f"the agent's code has changed ({edited})" in told) == (2, True), told


def test_a_program_that_is_edited_in_mid_evaluation_stops_it(cli):
    Path("mine.py").write_text("open('mine.py', 'a').write('#')\n")
    name = f"exec:{shlex.quote(sys.executable)} -S mine.py"
    status, _, told = cli("eval", "--agent", name, "--out", "out", DRILL, "--workers", 1)
    assert (status, "began with (mine.py)" in told, Results(Path("out")).counts()[0]) == (2, True, 1), told


def test_two_versions_of_the_solver_are_never_mixed(evaluate, cli, monkeypatch):
    command, own = ("eval", "--agent", agent("crash"), DRILL, "--workers", 1, "--out"), manifest.versions()
    assert evaluate(agent("crash"), DRILL)["versions"]["solver"] == highspy.Highs().version()
    monkeypatch.setattr("desk.evaluation.player.versions", lambda: own | {"solver": "0.9"})
    status, _, told = cli(*command, "other")
    assert (status, f"solver 0.9 and not {own['solver']}" in told, Path("other").exists()) == (2, True, False)
    monkeypatch.setattr(manifest, "version", lambda _: "0.9")
    assert f"pip install highspy=={own['solver']}" in cli(*command, "out", "--retry-errored")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--agent", "refrence", "--workers", 1), "'reference'"),
        (("--agent", "idle", "pending-aproval"), "'pending-approval'"),
        (("--agent", "idle", DRILL), "Name each once"),
        (("--agent", "idle", "--seeds", 0), "--seeds"),
        (("--agent", "idle", "--time-limit", "nan"), "--time-limit"),
        (("--agent", "idle", "--workers", 2, "--scheduler", "ADDRESS"), "not both"),
        ((), "--agent"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_folder(cli, arguments, cause):
    status, _, told = cli("eval", "--out", "out", DRILL, *arguments)
    assert status == 2 and cause in told and not Path("out").exists()


def test_files_of_the_users_own_are_not_overwritten(cli):
    Path("summary.csv").write_text("mine")
    for out in (".", "summary.csv"):
        status, _, told = cli("eval", "--agent", "idle", "--out", out, DRILL)
        assert status == 2 and "summary.csv" in told and Path("summary.csv").read_text() == "mine"
