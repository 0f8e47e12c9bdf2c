"""What the third release stored beside its run files still opens. The files are never made again."""

import json
import shutil
from pathlib import Path

import pytest

import desk
from scenarios.runs.run import read_key
from scenarios.teaching.classes.enrolment import Asked, class_in
from screens.teaching import progress
from tests.desk.transports.carriers import over_http
from tests.engine.migrations.fixtures import STORED, stored_json
from tests.hosting import Host

EXPECTED = stored_json("release-3/expected.json")


@pytest.fixture(autouse=True)
def copies(cli):
    shutil.copytree(STORED / "release-3", ".", dirs_exist_ok=True)


def test_a_banks_case_plays_to_its_end():
    run = desk.start("bank.yaml")
    desk.agent("reference")(run.session)
    assert (run.grade().qualified, run.grade().currency) == (True, "EUR")


def test_an_evaluation_keeps_its_episodes_and_its_failed_occasions(cli):
    stored = stored_json("release-3/evaluation/summary.json")
    assert json.loads(cli("report", "evaluation", "--json")[1])["qualified"] == stored["qualified"]
    assert cli("regrade", "evaluation", "--out", "again")[0] == 0
    found = json.loads(Path("again/summary.json").read_bytes())
    assert (found["runs"], found["occasions"]) == (stored["runs"], stored["occasions"])


def test_an_exam_carries_on_and_is_released(cli):
    asked = Asked("late-approval", key=read_key("exam.key"))
    with class_in(Path("exam"), asked, "http://127.0.0.1:8000/") as exam:
        assert [(each.name, each.twin) for each in exam.register.learners] == [("Ana", "prompt-answer")]
        assert (exam.register.joining, exam.register.released) == (False, False)
    assert cli("release", "exam")[0] == 0
    assert json.loads(Path("exam/class.json").read_bytes())["released"]


def test_a_hosted_run_answers_at_its_old_address(tmp_path):
    pytest.importorskip("aiohttp")
    shutil.copytree("hosted", tmp_path / "host" / "hosted")
    hosted = EXPECTED["hosted"]
    with Host(tmp_path / "host", "--public-draws") as host:
        packet = over_http(host.url + hosted["path"]).packet()
    assert packet["state_hash"] == EXPECTED["runs"][f"hosted/{hosted['id']}.desk"]["state_hash"]


def test_a_learners_progress_is_read(monkeypatch):
    monkeypatch.setenv("FUNDING_DESK_HOME", str(Path.cwd()))
    assert {name: (best.qualified, best.mark) for name, best in progress.read().bests.items()} == {
        "prefund": (True, 100.0)
    }
