"""Programs written against a release keep working, and what a release stored keeps opening.

The files in stored/ were written by the release that they are named for, and are never made again.
"""

import json
import shutil
from pathlib import Path

import pytest

import desk
from desk.exports import beancount, csv, html, jsonl
from desk.files import verify_file
from scenarios.agents import AGENTS
from scenarios.catalogue import registry
from scenarios.runs.run import play_of
from tests.support import played
from tests.surface import pinned, surface

FORMAT_1 = Path(__file__).parent / "stored" / "format-1"
# What each run's report said on the day that it was stored.
AS_STORED = json.loads((FORMAT_1 / "reports.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def offered():
    return surface()


def test_nothing_that_was_offered_is_gone_or_changed(offered):
    versions = {line.partition(":")[0] for line in offered if line.startswith("draw ")}
    superseded = {line for line in pinned() if line.startswith("draw ") and line.partition(":")[0] not in versions}
    assert pinned() - superseded - offered == set()


def test_all_that_is_offered_is_pinned(offered):
    assert offered - pinned() == set(), "If it is meant to last, run: python -m tests.surface"


@pytest.mark.parametrize("name", AS_STORED)
def test_a_stored_run_opens_verifies_grades_and_exports(tmp_path, name):
    run = desk.resume(shutil.copy(FORMAT_1 / name, tmp_path))
    report = run.grade().to_dict()
    assert run.verify()
    assert {key: report[key] for key in AS_STORED[name]} == AS_STORED[name]
    assert run.session.notes() == {"notes": "Zoë: recheck the deadline."}
    assert all(exporter.render(play_of(run)) for exporter in (jsonl, csv, beancount, html))
    assert run.path.read_bytes() == (FORMAT_1 / name).read_bytes()


@pytest.mark.parametrize("name", ["desk-begun.desk", "booking-begun.desk"])
def test_a_stored_run_can_be_played_to_its_end(tmp_path, name):
    run = desk.resume(shutil.copy(FORMAT_1 / name, tmp_path))
    AGENTS["reference"].play(run.session)
    assert run.grade().qualified
    assert run.verify()


def test_a_stored_export_verifies():
    assert verify_file(FORMAT_1 / "desk-failed.jsonl")


def test_a_stored_scenario_file_can_still_be_won():
    assert played(FORMAT_1 / "own-case.yaml", seed=3).grade().qualified


def test_a_stored_registry_opens():
    registry.registry_file().parent.mkdir()
    shutil.copy(FORMAT_1 / "registry.json", registry.registry_file())
    own = next(each for each in registry.listing() if each["id"] == "own-case")
    assert (own["published"], own["retired"], own["path"]) == (True, True, "/cases/own-case.yaml")
