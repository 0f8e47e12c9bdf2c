"""An evaluation that is stopped, repeated or changed."""

import signal
from pathlib import Path
from subprocess import PIPE

import pytest

from desk.evaluation.results import Results
from tests.desk.evaluation.support import DRILL, agent, gone, output, running, sheet, stall_at, stalled, wait_for
from tests.support import case_file


def test_killed_twice_and_resumed_it_equals_an_unbroken_one(evaluate, cli):
    work = (agent("mixed"), DRILL, "--seeds", 15)
    unbroken = evaluate(*work, out="unbroken")
    assert 0 < unbroken["qualified"] < 30 and unbroken["errored"] and unbroken["false_claims"]
    command, stored = ("eval", "--out", "out", "--agent", *work), [0]
    for ending, status in ((signal.SIGKILL, -9), (signal.SIGKILL, -9), (signal.SIGINT, 130)):
        stall_at(6)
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
    assert Path("turns").stat().st_size == 30 - stored[-1]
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
