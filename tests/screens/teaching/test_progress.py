"""A learner's progress: as the last release stored it, damaged, and written from two windows."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from engine.core.errors import DeskError
from scenarios.catalogue.home import home_folder
from screens.teaching import progress
from tests.screens.driving import asynchronous, seated, small_run
from tests.screens.keying import reference_play

RELEASE = Path(__file__).parents[2] / "stored" / "release-2"
RELEASED = json.loads((RELEASE / "expected.json").read_text())["home"]["progress"]
ENTRY = {"qualified": True, "unassisted": True, "score": 90.0}
GOOD = f'"w2": {json.dumps(ENTRY)}'


@pytest.fixture
def file():
    home_folder().mkdir()
    return home_folder() / progress.FILE


@pytest.fixture(scope="module")
def result():
    report = small_run().grade()
    return lambda scenario, **changes: replace(
        report, **{"scenario": scenario, "qualified": True, "score": 90.0, "mark": 90.0} | changes
    )


def copies():
    return sorted(each.read_bytes() for each in home_folder().glob("progress-damaged-*.json"))


@asynchronous
async def test_the_last_releases_home_folder_carries_on(result):
    shutil.copytree(RELEASE / "home", home_folder())
    file = home_folder() / progress.FILE
    async with seated() as person:
        assert person.screen.shelf.value.scenario == "late-approval"
        path = await person.reads()
        assert (path.count("✓"), path.count("best score 83"), path.count("best score 100, assisted")) == (4, 1, 1)
        assert not person.app._notifications
    assert file.read_bytes() == (RELEASE / "home" / progress.FILE).read_bytes()
    progress.record(result("late-approval"))
    assert json.loads(file.read_text()) == {"format": 2, "bests": RELEASED | {"late-approval": ENTRY | {"mark": 90.0}}}
    assert progress.read().next_step() == "overdue-answer"
    progress.record(result("overdue-answer"))
    assert progress.read().next_step() == "prefund"
    progress.record(result("prefund"))
    assert progress.read().next_step() == "false-hedge"
    assert copies() == []


def test_only_a_better_result_replaces_the_best(result):
    for changes, best in (
        ({"qualified": False, "mark": 95.0}, (False, True, 95)),
        ({"assisted": True, "mark": 92.0}, (True, False, 92)),
        ({}, (True, True, 90)),
        ({"assisted": True, "mark": 100.0}, (True, True, 90)),
    ):
        progress.record(result("w2", **changes))
        assert progress.read().bests == {"w2": (*best[:2], 90, best[2])}


def test_a_result_with_no_mark_gives_way_only_to_as_good_a_score(file, result):
    file.write_text(f"{{{GOOD}}}")
    progress.record(result("w2", score=89.0, mark=95.0))
    assert progress.read().bests["w2"].mark is None
    progress.record(result("w2", score=90.0, mark=85.0))
    assert progress.read().bests["w2"].mark == 85


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_not_damage(file, encoding):
    file.write_text(f"{{{GOOD}}}", encoding=encoding)
    assert progress.read() == ({"w2": (True, True, 90, None)}, None)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("", []),
        ("[1]", []),
        pytest.param("[" * 100_000, [], id="deep"),
        ('{"format": 2}', []),
        (f'{{"w3": 5, {GOOD}}}', ["w2"]),
        (f'{{"w3": {{"qualified": true}}, {GOOD}}}', ["w2"]),
        (f'{{"w3": {{"qualified": "no", "unassisted": true, "score": 1}}, {GOOD}}}', ["w2"]),
        (
            f'{{"format": 2, "bests": {{"w3": {{"qualified": true, "unassisted": true, "score": NaN}}, {GOOD}}}}}',
            ["w2"],
        ),
        (f'{{"format": 2, "bests": {{{GOOD}, "w3": {{"quali', ["w2"]),
    ],
)
def test_a_damaged_file_keeps_its_good_entries_and_is_set_aside(file, result, text, kept):
    file.write_text(text)
    assert list(progress.read().bests) == kept
    assert file.read_text() == text
    assert progress.record(result("w4")).read_text() == text
    assert progress.read() == (dict.fromkeys(kept, (True, True, 90, None)) | {"w4": (True, True, 90, 90)}, None)


def test_a_second_damaged_file_does_not_replace_the_first(file, result):
    for damage in (b"one\xff", b"two"):
        file.write_bytes(damage)
        progress.record(result("w4"))
    assert copies() == [b"one\xff", b"two"]


def test_a_later_releases_file_is_left_alone(file, result):
    file.write_text('{"format": 3}')
    with pytest.raises(DeskError, match="from a later release"):
        progress.record(result("w4"))
    assert file.read_text() == '{"format": 3}'


def test_results_that_come_at_once_are_all_kept(result):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(progress.record, map(result, progress.SKILLS)))
    assert progress.read().bests.keys() == progress.SKILLS.keys()


@pytest.mark.parametrize(
    ("text", "at_claim", "at_home"), [("{", "set aside as", ""), ('{"format": 3}', "not on your path", "not shown")]
)
@asynchronous
async def test_the_learner_is_told_of_a_file_that_cannot_be_used(file, text, at_claim, at_home):
    file.write_text(text)
    run, _ = reference_play("pending-approval")
    async with seated(run) as person:
        await person.press("r", "H")
        await person.until(lambda: len(person.app._notifications) == 1 + bool(at_home))
        told = [each.message for each in person.app._notifications]
    assert at_claim in told[0]
    assert at_home in told[-1]
