"""What the first release stored gives the same reports, whole, in this one.

The files in stored/release-1 were written by commit 76d4420. They are never made again: if a test here fails,
the code is wrong.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import desk
from scenarios.runs.run import play_of

STORED = Path(__file__).parent / "stored" / "release-1"
RUNS = sorted(path.stem for path in STORED.glob("*.desk"))
HALF_PLAYED = [name for name in RUNS if name.endswith("-half")]
EVALUATION = ("--agent", "pricer.py:agent", "w3", "late-approval", "trainer-case.yaml", "--seeds", "2")


def stored(name):
    return json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))


def command(*arguments):
    done = subprocess.run([sys.executable, "-m", "desk", *arguments, "--json"], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def test_no_stored_run_has_gone_missing():
    assert (len(RUNS), len(HALF_PLAYED)) == (15, 5)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_verifies_and_gets_its_whole_report(name):
    run = desk.resume(f"{name}.desk")
    assert run.verify()
    assert run.grade().to_dict() == stored(name)["report"]
    assert run.path.read_bytes() == (STORED / f"{name}.desk").read_bytes()


@pytest.mark.parametrize("name", RUNS)
def test_a_fork_gets_its_whole_report(name):
    fork = stored(name)["fork"]
    branch = desk.resume(f"{name}.desk").fork(fork["day"])
    assert branch.verify()
    assert branch.grade().to_dict() == fork["report"]


@pytest.mark.parametrize("name", HALF_PLAYED)
def test_a_half_played_run_continues_as_it_would_have(name):
    run, continued = desk.resume(f"{name}.desk"), stored(name)["continued"]
    assert [run.session.submit(batch) for batch in continued["batches"]] == continued["results"]
    assert run.verify()
    assert desk.resume(f"{name}.desk").grade().to_dict() == continued["report"]


@pytest.mark.parametrize("name", RUNS)
def test_the_same_call_and_batches_give_the_same_run_today(name):
    fresh = desk.start(**stored(name)["started"])
    for record in play_of(desk.resume(f"{name}.desk")).records:
        if record["record"] == "submission":
            assert fresh.session.submit(record["batch"])["status"] == record["status"]
    assert fresh.grade().to_dict() == stored(name)["report"]


def test_a_registry_lists_its_families_and_still_knows_the_file(tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy("registry.json", tmp_path / "home")
    listed = {each["id"]: each for each in command("family", "list")}
    assert [listed[each["id"]] for each in stored("registry-listing")] == stored("registry-listing")
    exposure = desk.start("trainer-case.yaml", protected=True).grade().exposure
    assert "in the validation split" in exposure


def test_an_evaluation_stopped_halfway_ends_as_the_unbroken_one_did():
    assert command("eval", *EVALUATION, "--workers", "1", "--out", "evaluation") == stored("evaluation-summary")
