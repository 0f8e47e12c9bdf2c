"""Runs stored under rules 2 keep their whole reports. The files in stored/rules-2 are never made again."""

import json
import shutil
from pathlib import Path

import pytest

import desk
from desk.files import verify_file

STORED = Path(__file__).parent / "stored" / "rules-2"
REPORTS = json.loads((STORED / "reports.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", REPORTS)
def test_a_run_keeps_its_report_and_is_judged_the_same_afresh(tmp_path, name):
    path = Path(shutil.copy(STORED / f"{name}.desk", tmp_path))
    assert desk.resume(path).grade().to_dict() == REPORTS[name]
    assert verify_file(path, afresh=True).problems == ()


def test_a_half_played_world_can_be_finished_and_forked(tmp_path):
    run = desk.resume(shutil.copy(STORED / "half.desk", tmp_path))
    for branch in (run.fork(2), run):
        desk.agent("reference")(branch.session)
        assert branch.grade().qualified
