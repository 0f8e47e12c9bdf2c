"""A run keeps the rules that it started under."""

from dataclasses import replace

import pytest

import desk
from engine.core import rules
from engine.core.log.run_file import FileStore
from scenarios.runs.run import play_of
from tests.support import Table, case_file


@pytest.mark.parametrize(
    ("key", "asked", "expected"), [("", None, 1), ("", 2, 2), ("rules: 2", None, 2), ("rules: 2", 1, 1)]
)
def test_a_run_is_graded_resumed_and_forked_under_its_own_rules(tmp_path, key, asked, expected):
    scenario = case_file(tmp_path, key)
    table = Table(scenario, rules=asked, path=tmp_path / "a.desk")
    table.hold()
    scenario.unlink()
    resumed = desk.resume(tmp_path / "a.desk")
    resumed.fork(2, tmp_path / "b.desk")
    runs = (table.run, resumed, resumed.fork(1), desk.resume(tmp_path / "b.desk"))
    assert [each.grade().rules_version for each in runs] == [expected] * 4


@pytest.mark.parametrize(("asked", "expected"), [(None, 1), (1, 1), (2, 2)])
def test_a_scenario_of_the_first_release_starts_under_rules_1(asked, expected):
    assert desk.start("late-approval", rules=asked).grade().rules_version == expected


@pytest.mark.parametrize(("changed", "qualified"), [(1, True), (2, False)])
def test_only_the_pass_mark_of_a_runs_own_rules_counts(tmp_path, monkeypatch, changed, qualified):
    table = Table(case_file(tmp_path, days=1))
    table.finish("complete")
    monkeypatch.setitem(rules.EDITIONS, changed, replace(rules.EDITIONS[changed], pass_mark=0))
    assert table.run.grade().qualified == qualified


@pytest.mark.parametrize("number", [0, 3, -1, True, 2.0, "2"])
def test_unknown_rules_are_refused(number):
    with pytest.raises(desk.DeskError, match=r"There are no rules .* knows rules 1 and 2\."):
        desk.start("late-approval", rules=number)


def test_a_run_file_from_later_rules_is_refused_and_left_alone(tmp_path):
    header, *rest = play_of(desk.start("late-approval")).records
    FileStore.create(path := tmp_path / "a.desk", [header | {"rules_version": 3}, *rest])
    before = path.read_bytes()
    with pytest.raises(desk.DeskError, match="There are no rules 3"):
        desk.resume(path)
    assert path.read_bytes() == before
