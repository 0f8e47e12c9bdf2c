"""The LCR, the NSFR and the survival horizon of a live book, against sums worked by hand."""

import pytest

from engine.funding.finance import limits, ratios
from tests.support import Table
from tests.worlds import bill, bonds, deposit, repo, window, withdrawal, world

MILLION = 1_000_000_00


def flow(name, amount, day, **rest):
    return {"id": name, "kind": "flow", "account": "ACC-1", "amount": amount, "at": f"day {day} 10:00"} | rest


def limit(name, measure, **bound):
    return {"id": name, "kind": "limit", "measure": measure} | bound


def bank(folder, *more, **rest):
    """Cash of 10m, 100m of level 1 and 200m of level 2A, against 600m of deposits and a 100m line."""
    line = {"id": "COM-1", "kind": "commitment", "client": "PTY-2", "class": "credit_facility_corporate"}
    papers = [
        *(bonds("LOT-1", "100m"), bonds("LOT-2", "200m") | {"asset_class": "corporate", "issuer": "PTY-2"}),
        *(deposit("DEP-1", "200m"), deposit("DEP-2", "400m", "retail_stable"), line | {"undrawn": "100m"}),
        {"id": "POS-1", "kind": "position", "class": "mortgages", "amount": "345m"},
        *(bill("OB-1", "5m", 9), flow("FL-1", "20m", 9)),
        repo("Q-1", haircuts={"corporate": "10%"}, parts="yes"),
    ]
    return Table(world(folder, *papers, *more, variables={"equity": "50m", "cash": "10m"}, **rest))


def test_the_lcr_caps_level_2_and_counts_half_of_what_a_client_owes(tmp_path):
    table = bank(tmp_path)
    # Level 1 is 110m, so level 2 counts for 2/3 of that. Outflows are 80 + 20 + 10 + 5, and inflows 10.
    found = ratios.coverage(table.book)
    assert (found.hqla, found.net_outflows) == pytest.approx((110 * 5 / 3 * MILLION, 105 * MILLION))
    assert table.fields("ST-1")["lcr"] == "1.746"


def test_a_short_repo_is_undone_for_the_caps_and_runs_off_at_its_collaterals_haircut(tmp_path):
    table = bank(tmp_path, length=1)
    table.do({"type": "allocate_repo", "quote": "Q-1@1", "lots": ["LOT-2"], "face": "100m"})
    # It holds 200m of level 1 and 85m of level 2A, and the cap takes what it took before: 170 - 73.33.
    found = ratios.coverage(table.book)
    assert found.hqla == pytest.approx((200 + 85 - 170 + 220 / 3) * MILLION)
    assert found.net_outflows == pytest.approx((105 + 0.15 * 90) * MILLION)


def test_what_has_been_called_for_leaves_in_full_and_a_long_deposit_not_at_all(tmp_path):
    fixed, own_rate = deposit("DEP-3", "70m", matures="2027-02-11"), deposit("DEP-4", "10m", run_off="70%")
    table = bank(tmp_path, withdrawal("OB-2", "DEP-1", "50m", 2), fixed, own_rate)
    assert ratios.coverage(table.book).outflows == pytest.approx((115 + 50 * 0.6 + 7) * MILLION)
    table.hold()  # The 70m is now 30 days from its end.
    assert ratios.coverage(table.book).outflows == pytest.approx((115 + 50 * 0.6 + 7 + 28) * MILLION)


def test_the_nsfr(tmp_path):
    found = ratios.stability(bank(tmp_path).book)
    assert found.available == pytest.approx((50 + 0.5 * 200 + 0.95 * 400) * MILLION)
    assert found.required == pytest.approx((0.05 * 100 + 0.15 * 200 + 0.65 * 345 + 0.05 * 100) * MILLION)


def test_the_survival_horizon_runs_on_past_thirty_days(tmp_path):
    # 280m is usable, and the bill and the flow bring a net 5m. By day 75, 275m has gone, with all of the corporate
    # deposit. The other 10m goes at 1m a day.
    assert bank(tmp_path).fields("ST-1")["survival_days"] == 85


def test_the_survival_horizon_finds_a_gap_that_the_lcr_hides(tmp_path):
    papers = (
        bill("OB-2", "300m", 3),
        flow("FL-2", "300m", 15, inflow="financial"),
        limit("LIM-1", "survival_days", days=5),
    )
    table = bank(tmp_path, *papers)
    assert (table.fields("ST-1")["survival_days"], float(table.fields("ST-1")["lcr"]) > 1) == (1, True)
    assert limits.excess(table.book, table.book["LIM-1"]) == pytest.approx((20 + 110 * 5 / 30) * MILLION, abs=1)


def test_lodged_loans_lengthen_the_horizon_only_once_they_are_ready_and_never_move_the_lcr(tmp_path):
    loans = bonds("LOT-3", "137.5m") | {"asset_class": "corporate", "issuer": "PTY-2", "level": "other"}
    table = bank(tmp_path, loans, window("Q-2", lodging_fee="0bp"), length=4)
    table.do({"type": "lodge_collateral", "quote": "Q-2@1", "lot": "LOT-3"})
    waiting = table.fields("ST-1")
    table.hold()
    ready = table.fields("ST-1")  # 80% of the lot is 110m, which goes at 1m a day.
    assert (waiting["survival_days"], ready["survival_days"], ready["lcr"]) == (85, 195, waiting["lcr"])


@pytest.mark.parametrize(("measure", "floor", "short"), [("lcr", "200%", 210 - 550 / 3), ("nsfr", "250%", 130.625)])
def test_a_breach_is_the_money_that_is_lacking(tmp_path, measure, floor, short):
    table = bank(tmp_path, limit("LIM-1", measure, floor=floor))
    assert limits.excess(table.book, table.book["LIM-1"]) == pytest.approx(short * MILLION, abs=1)


def test_the_working_adds_up_to_the_figures(tmp_path):
    lines = bank(tmp_path).session.read("working")["liquidity"]
    total = {
        kind: sum(float(each["amount"]) for each in lines if each["kind"] == kind)
        for kind in {each["kind"] for each in lines}
    }
    assert (total["liquid"], total["outflow"], total["inflow"]) == (280e6, 115e6, 10e6)
    assert total["liquid"] - total["caps"] == pytest.approx(total["hqla"])
    assert (total["lcr"], total["nsfr"], total["survival_days"]) == (174.6, 200.57, 85)
