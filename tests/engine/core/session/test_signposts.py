"""A run without signposts is the same run, with `failed_premises` left out of what it shows."""

import desk
from scenarios.agents.policy import DeskPolicy
from tests.support import played


def test_only_the_failed_premises_are_left_out():
    told, untold = (desk.start("buyout", seed=2, signposts=each).session for each in (True, False))
    listed = []
    while not (packet := told.packet())["finished"]:
        changes = told.packet(changes=True)
        listed += packet.pop("failed_premises")
        changes.pop("failed_premises", None)
        assert (untold.packet(), untold.packet(changes=True)) == (packet, changes)
        batch = DeskPolicy().batch(told, packet)
        assert told.submit(batch) == untold.submit(batch)
    assert listed


def test_the_choice_is_kept_by_the_file_and_by_a_fork(tmp_path):
    run = desk.resume(played("buyout", signposts=False, path=tmp_path / "a.desk").path)
    assert (run.grade().qualified, bool(run.verify())) == (True, True)
    assert "failed_premises" not in run.session.packet() | run.fork(4).session.packet()
