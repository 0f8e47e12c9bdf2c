"""Collateral comes back. The note under a swap of 100m falls on day 2, and moves again on day 5."""

import pytest

from engine.funding.documents import Obligation
from tests.support import Table
from tests.worlds import annex, bonds, swap_papers, world


def fallen(folder, *papers, recovers_to="100", falls_to="95"):
    days = [
        {"day": day, "amend": [{"id": "LOT-9", "price": price}]} for day, price in ((2, falls_to), (5, recovers_to))
    ]
    return Table(world(folder, *swap_papers(), *papers, length=7, days=days))


def meet_the_call(table, **source):
    table.hold()
    (call,) = table.book.live(Obligation)
    assert table.do({"type": "meet_margin_call", "obligation": call.id} | source)["status"] == "accepted"
    table.hold(3)


# After its haircut of 2% the lot counts for 7,714,560, which is a multiple of no rounding.
@pytest.mark.parametrize("rounding", ["10k", "1m"])
@pytest.mark.parametrize(
    ("threshold", "price", "state"),
    [
        ("0", "100", "free"),
        ("0", "101", "free"),
        ("0", "99.99", "posted"),
        ("1m", "99", "free"),
        ("1m", "98.99", "posted"),
    ],
)
def test_a_lot_comes_back_once_all_of_it_is_spare(tmp_path, rounding, threshold, price, state):
    lot = bonds("LOT-2", "8m") | {"price": "98.4"}
    table = fallen(tmp_path, lot, annex(threshold, "2m", rounding=rounding), recovers_to=price)
    meet_the_call(table, lot="LOT-2")
    assert table.fields("LOT-2")["state"] == state
    assert table.run.verify()


def test_a_lot_below_the_minimum_transfer_comes_back_with_the_others(tmp_path):
    posted = {"state": "posted", "under": "CSA-9"}
    lots = [bonds("LOT-2", "8m") | posted, bonds("LOT-3", "1m") | posted]
    table = Table(world(tmp_path, *swap_papers(), annex("0", "2m"), *lots))
    table.hold()
    assert [table.fields(each)["state"] for each in ("LOT-2", "LOT-3")] == ["free", "free"]


def test_cash_comes_back_whole_with_its_interest(tmp_path):
    table = fallen(tmp_path, annex("0", "2m", rounding="1m"))
    meet_the_call(table, account="ACC-1")
    assert table.fields("CSA-9")["cash_held"] == "0.00"


def test_a_return_of_part_is_still_rounded_down(tmp_path):
    table = fallen(tmp_path, annex("0", "2m", rounding="1m"), recovers_to="98.5")
    meet_the_call(table, account="ACC-1")
    # Of the 5m, 3.5m is spare and 3m comes back. The rest has earned a little interest.
    assert -2_003_000 < float(table.fields("CSA-9")["cash_held"]) < -2_000_000
