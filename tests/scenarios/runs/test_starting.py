"""Starting a run."""

import pytest

import desk


def test_a_script_that_states_todays_rules_gets_the_same_run():
    assert desk.start("late-approval", rules=2).session.packet() == desk.start("late-approval").session.packet()


def test_a_script_for_rules_1_is_refused_with_the_upgrade_step():
    with pytest.raises(desk.DeskError, match=r"Rules 1 have been removed.*Leave out"):
        desk.start("late-approval", rules=1)


@pytest.mark.parametrize("number", [0, 3, -1, False, "2"])
def test_unknown_rules_are_refused(number):
    with pytest.raises(desk.DeskError, match="There are no rules"):
        desk.start("late-approval", rules=number)
