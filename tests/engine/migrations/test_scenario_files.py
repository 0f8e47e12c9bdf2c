"""A scenario file that was written for an earlier release plays under today's rules."""

import pytest

from engine.funding.finance import ledger
from tests.engine.funding.finance.markets import at, opening, step
from tests.engine.migrations.fixtures import STORED
from tests.support import played


@pytest.mark.parametrize(
    "name",
    ["format-1/own-case.yaml", "release-1/trainer-case.yaml", "release-2/rules-1.yaml", "release-2/under-rules-2.yaml"],
)
def test_a_stored_scenario_file_can_still_be_won(name):
    report = played(STORED / name, seed=3).grade()
    assert (report.qualified, report.played_under_rules) == (True, 2)


def test_a_retired_switch_turns_nothing_off(tmp_path):
    book = opening(tmp_path, "\n  - {id: CONV-1, posts_marks: no}")
    assert step(book, CV_5=at(0.01)).tomorrow.balances[ledger.MARKED] > 0
