"""Opening a saved run again."""

import desk
from scenarios.runs.run import play_of
from tests.support import Table, case_file


def test_a_run_resumes_with_its_notes_and_without_its_scenario(tmp_path):
    scenario, path = case_file(tmp_path), tmp_path / "Zoë's run #1?.desk"
    table = Table(scenario, path=path)
    table.hold()
    table.session.notes("Zoë: check the cutoff")
    table.session.read("SW-1")
    scenario.unlink()
    resumed = desk.resume(path)
    assert resumed.session.packet() == table.session.packet()
    assert resumed.session.notes() == {"notes": "Zoë: check the cutoff"}
    assert play_of(resumed).store.trace() == [{"checkpoint": 2, "op": "read", "what": "SW-1"}]
    assert [each.name for each in tmp_path.iterdir()] == [path.name]


def test_a_resumed_run_forks_without_its_scenario(tmp_path):
    table = Table(scenario := case_file(tmp_path), path=tmp_path / "a.desk")
    table.hold()
    scenario.unlink()
    desk.resume(tmp_path / "a.desk").fork(2, tmp_path / "b.desk")
    assert desk.resume(tmp_path / "b.desk").session.packet()["state_hash"] == table.hash
