import pytest

import desk
from engine.funding.documents import Limit
from engine.funding.finance import limits
from scenarios.runs.run import play_of
from tests.engine.funding.finance.markets import opening


def test_the_capital_minimum_is_always_a_limit(tmp_path):
    book = opening(tmp_path, equity="130m")  # The illustration needs 135.651m.
    assert [round(limits.excess(book, each) / 1e8, 3) for each in book.live(Limit)] == [5.651]


@pytest.mark.parametrize("seed", [None, 4])
def test_a_scenarios_own_minimum_takes_the_place_of_the_usual_one(seed):
    (limit,) = play_of(desk.start("base-book", seed=seed)).state.book.live(Limit)
    assert limit.applies_from > "2027-01-15"
