"""The planner's choices in a bank's treasury, against sums worked by hand."""

import pytest

from tests.support import Table, played
from tests.worlds import bid, bill, bonds, deposit, facility, money_market, repo, window, withdrawal, world

LOANS = bonds("LOT-1", "200m") | {"asset_class": "corporate", "issuer": "PTY-2", "level": "other"}


def first_move(path):
    return [{k: v for k, v in each.items() if k != "quote"} for each in Table(path).session.read("hint")["actions"]]


def run_on(odds, day, happens="no"):
    call = withdrawal("OB-9", "DEP-1", "90m", day, fatal="yes")
    return [
        {"id": "RISK-1", "title": "A run", "odds": odds, "day": day, "happens": happens, "then": {"documents": [call]}}
    ]


@pytest.mark.parametrize(("odds", "lodges"), [("35%", True), ("27%", False)])
def test_the_odds_decide_whether_lodging_is_worth_its_fee(tmp_path, odds, lodges):
    # 80m would be lacking. Lodging 100m now costs 10,000. Lodging on the day costs the same, and two nights on the dear
    # line as well: 80m x 5% x 2/360 = 22,222. So the odds must pass 10,000 / 32,222, which is 31%.
    papers = deposit("DEP-1", "90m"), LOANS, window("Q-1"), facility("Q-2", "9%", "100m")
    move = first_move(world(tmp_path, *papers, risks=run_on(odds, 3)))
    assert [each["type"] for each in move] == ["lodge_collateral" if lodges else "hold"]
    assert float(move[0].get("face", 100e6)) == pytest.approx(100e6, abs=30_000)


def test_not_lodging_gambles_the_bank_even_if_no_run_comes(tmp_path):
    path = world(tmp_path, deposit("DEP-1", "90m"), LOANS, window("Q-1"), risks=run_on("1%", 3))
    gambler, sound = played(path, "optimist").grade(), played(path).grade()
    assert (gambler.days[0]["verdict"], gambler.qualified, sound.qualified) == ("risky", False, True)


def test_a_sale_stops_at_the_step_where_borrowing_is_cheaper(tmp_path):
    # The line costs 3% x 42/360 = 0.35 per 100. The steps lose 0.1, 0.3 and then 0.5.
    falling = bid("Q-1", "LOT-1", "99.9", parts="yes", step="10m", falls="0.2", capacity="100m")
    path = world(tmp_path, bonds("LOT-1", "100m"), falling, facility("Q-2", "7%", "100m"), bill("OB-1", "60m", 1))
    sale, drawing, _ = first_move(path)
    assert (sale["face"], drawing["amount"]) == ("20000000.00", "30040000.00")


def test_the_daily_cap_makes_the_desk_start_early_and_it_rolls_the_cheapest_tenor(tmp_path):
    cash_back = {"id": "FL-1", "kind": "flow", "account": "ACC-1", "amount": "200m", "at": "day 3 10:00"}
    path = world(tmp_path, *money_market("Q-1", "50m"), bill("OB-1", "90m", 2), cash_back)
    # Overnight money from day 1 is due on day 2, and adds nothing. So 30m is taken for a week.
    assert first_move(path) == [{"type": "borrow_wholesale", "tenor": "1w", "amount": "30000000.00"}]
    assert played(path).grade().qualified


@pytest.mark.parametrize(
    ("bound", "tenor", "amount"),
    [
        # 40m would leave against 10m of cash. Money for a month is outside the 30 days today, and inside them tomorrow.
        ({"measure": "lcr", "floor": "100%", "applies_until": "day 1"}, "1m", 30e6),
        ({"measure": "lcr", "floor": "100%"}, "3m", 30e6),
        # Twelve days take 40m x 12/30 = 16m, and money for a week would fall due within them.
        ({"measure": "survival_days", "days": 12}, "1m", 6e6),
    ],
)
def test_only_money_that_outlasts_the_measure_meets_a_limit_on_it(tmp_path, bound, tenor, amount):
    market = money_market("Q-1", "50m", expires="day 1 16:00")
    path = world(tmp_path, deposit("DEP-1", "100m"), *market, {"id": "LIM-1", "kind": "limit"} | bound)
    (move,) = first_move(path)
    assert (move["tenor"], float(move["amount"])) == (tenor, pytest.approx(amount, abs=10_000))
    assert played(path).grade().qualified


def test_a_repo_of_loans_lifts_the_lcr_where_a_repo_of_liquid_assets_cannot(tmp_path):
    lender = repo("Q-1", haircuts={"sovereign": "0%", "corporate": "20%"}, parts="yes", term_days=30)
    floor = {"id": "LIM-1", "kind": "limit", "measure": "lcr", "floor": "100%"}
    (move,) = first_move(world(tmp_path, deposit("DEP-1", "200m"), LOANS, bonds("LOT-2", "30m"), lender, floor))
    assert (move["lots"], float(move["face"])) == (["LOT-1"], pytest.approx(50e6, abs=10_000))


def test_a_sale_is_the_way_to_meet_the_nsfr(tmp_path):
    # Stable funding is 50m + 50% x 160m, and the loans need 85% x 200m. Selling 47.06m at par closes the gap.
    floor = {"id": "LIM-1", "kind": "limit", "measure": "nsfr", "floor": "100%"}
    papers = deposit("DEP-1", "160m"), LOANS, bid("Q-1", "LOT-1", "100", parts="yes"), floor
    path = world(tmp_path, *papers, variables={"equity": "50m", "cash": "10m"})
    assert float(first_move(path)[0]["face"]) == pytest.approx(40e6 / 0.85, abs=10_000)
    assert played(path).grade().qualified


def test_a_bill_that_matures_in_time_is_counted_on(tmp_path):
    papers = bonds("LOT-1", "50m") | {"maturity": "day 2"}, bill("OB-1", "55m", 3)
    report = played(world(tmp_path, *papers, facility("Q-1", "9%", "100m", expires="day 1 16:00"))).grade()
    assert (report.qualified, report.cost["paid"]) == (True, "0.00")


@pytest.mark.parametrize(
    ("happens", "agent", "words"),
    [
        # It lodges enough to raise the 80m and the fee itself: 80.01m / 80%, rounded up, at 1bp.
        ("no", "reference", "would have paid USD 0. You paid USD 10,002, so this time yours cost USD 10,002."),
        ("yes", "reference", "by day 3 have had no way to meet “Obligation”. Yours carried the bank through"),
        ("yes", "optimist", "Yours was not enough either."),
        ("no", "optimist", "You gave up cover that the mandate asks for on day 1."),
    ],
)
def test_a_review_says_what_the_buffer_was_worth(tmp_path, happens, agent, words):
    path = world(tmp_path, deposit("DEP-1", "90m"), LOANS, window("Q-1"), risks=run_on("30%", 3, happens))
    worth = played(path, agent).review()["buffer"]
    assert words in worth
    assert "that desk had a 30% chance of missing a debt or a limit" in worth


def test_a_dear_drawing_is_replaced_on_the_day_that_the_collateral_is_ready(tmp_path):
    # Eight nights at 8% over OIS on 80m, and then 42 at 2%. The fee is 1bp on 100m.
    later = {"expires": "day 12 16:00"}
    papers = (
        LOANS,
        window("Q-1", lodging_days=6, **later),
        facility("Q-2", "12%", "100m", **later),
        bill("OB-1", "90m", 1),
    )
    report = played(world(tmp_path, *papers, length=9)).grade()
    assert float(report.cost["paid"]) == pytest.approx(80e6 * (0.08 * 8 + 0.02 * 42) / 360 + 10_000, rel=0.01)
    assert (report.qualified, report.cost["waste"]) == (True, "0.00")
