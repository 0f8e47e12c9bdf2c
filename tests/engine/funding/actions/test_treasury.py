"""Deposits, wholesale money, parts of lots and the central bank, against sums worked by hand."""

import pytest

import desk
from scenarios.files.source import ScenarioError
from tests.support import Table, codes
from tests.worlds import bid, bill, bonds, deposit, money_market, repo, window, withdrawal, world

UNDER_WATER = bonds("LOT-1", "100m") | {"price": "80", "carrying": "100m"}
FALLING = bid("Q-1", "LOT-1", "79", parts="yes", step="20m", falls="0.5", capacity="100m")


def sell(face, version=1):
    return {"type": "sell_asset", "quote": f"Q-1@{version}", "lot": "LOT-1", "face": face}


def pledge(quote, face=None):
    return {"type": "allocate_repo", "quote": quote, "lots": ["LOT-1"], "face": face}


def borrow(tenor, amount, version=1):
    return {"type": "borrow_wholesale", "quote": f"Q-1@{version}", "tenor": tenor, "amount": amount}


def test_a_sale_at_cost_realises_that_parts_whole_loss_and_the_bid_stays_down(tmp_path):
    table = Table(world(tmp_path, UNDER_WATER, FALLING))
    table.do(sell("30m"))  # 20m at 79 and 10m at 78.5.
    assert table.balance("Income:Realised") == "6350000.00"
    assert (table.fields("LOT-1")["face"], table.fields("LOT-1")["carrying"]) == ("70000000.00", "70000000.00")
    table.do(sell("20m", 2))  # 10m at 78.5 and 10m at 78.
    assert table.balance("Income:Realised") == "10700000.00"


def test_a_sale_cannot_be_split_to_get_round_the_falling_bid(tmp_path):
    assert codes(Table(world(tmp_path, UNDER_WATER, FALLING)).do(sell("20m"), sell("20m"))) == [
        ("control", "no_capacity")
    ]


def test_a_lot_at_fair_value_is_marked_as_it_falls_and_its_sale_costs_only_the_discount(tmp_path):
    fall = [{"day": 2, "amend": [{"id": "LOT-1", "price": "80"}]}]
    table = Table(world(tmp_path, bonds("LOT-1", "100m") | {"held_at": "fair_value"}, FALLING, days=fall))
    table.hold()
    assert table.balance("Income:Marks") == "20000000.00"
    table.do(sell("20m"))
    assert (table.balance("Income:Realised"), table.balance("Income:Marks")) == ("200000.00", "20000000.00")


def test_a_quote_for_whole_lots_takes_no_part(tmp_path):
    table = Table(world(tmp_path, UNDER_WATER, bid("Q-1", "LOT-1", "79"), repo("Q-2")))
    assert codes(table.do(sell("30m"))) == codes(table.do(pledge("Q-2@1", "30m"))) == [("control", "out_of_scope")]
    assert table.do(sell("100m"))["status"] == "accepted"


def test_a_repo_on_a_part_leaves_the_rest_free_and_repaying_a_part_frees_that_share(tmp_path):
    table = Table(world(tmp_path, UNDER_WATER, FALLING, repo("Q-2", "0%", parts="yes")))
    table.do(pledge("Q-2@1", "50m"))
    assert (table.fields("OB-1.1")["amount"], table.balance("Income:Realised")) == ("39200000.00", "0.00")
    assert codes(table.do(sell("50000000.01"))) == [("control", "encumbered")]
    table.do({"type": "repay_facility", "obligation": "OB-1.1", "account": "ACC-1", "amount": "9.8m"})
    assert (table.fields("LOT-1")["pledged"], table.fields("OB-1.1")["face"]) == ("37500000.00", "37500000.00")
    table.do({"type": "settle_payable", "obligation": "OB-1.1", "account": "ACC-1"})
    assert (table.fields("LOT-1")["state"], "pledged" in table.fields("LOT-1")) == ("free", False)


def test_the_central_bank_lends_only_on_what_was_lodged_in_time(tmp_path):
    table = Table(world(tmp_path, UNDER_WATER, FALLING, window("Q-2"), length=4))
    assert codes(table.do(pledge("Q-2@1"))) == [("control", "not_lodged")]
    table.do({"type": "lodge_collateral", "quote": "Q-2@1", "lot": "LOT-1", "face": "60m"})
    assert table.balance("Expenses:Fees") == "6000.00"
    assert codes(table.do(pledge("Q-2@1", "1m"))) == [("control", "not_lodged")]
    assert codes(table.do(sell("41m"))) == [("control", "encumbered")]
    table.hold()
    assert codes(table.do(pledge("Q-2@1", "40m"), pledge("Q-2@1", "21m"))) == [("control", "not_lodged")]
    table.do(pledge("Q-2@1"))
    assert table.balance("Liabilities:ShortTerm") == "-45600000.00"  # 60m x 80 x 95%.


@pytest.mark.parametrize(
    ("tenor", "due", "rate"),
    [("overnight", "01-12", "0.041"), ("1W", "01-18", "0.043"), ("1m", "02-11", "0.048"), ("3m", "04-12", "0.052")],
)
def test_wholesale_money_is_priced_on_its_curve_and_rolls_off_a_weekend(tmp_path, tenor, due, rate):
    table = Table(world(tmp_path, *money_market("Q-1", "50m")))
    table.do(borrow(tenor, "20m"))
    assert (table.fields("OB-1.1")["due"], table.fields("OB-1.1")["rate"]) == (f"2027-{due}T15:00", rate)


def test_a_wholesale_curve_leaves_the_packet_with_its_last_quote(tmp_path):
    curve, quote = money_market("Q-1", "50m")
    table = Table(world(tmp_path, curve, quote | {"expires": "day 1 16:00"}, length=4))
    table.hold()
    assert ("Q-1" in table.book, curve["id"] in table.book) == (True, True)  # It lapsed only yesterday.
    table.hold()
    assert ("Q-1" in table.book, curve["id"] in table.book) == (False, False)


def test_the_markets_cap_is_for_one_day_and_its_money_for_the_whole_term(tmp_path):
    table = Table(world(tmp_path, *money_market("Q-1", "50m")))
    assert codes(table.do(borrow("1w", "30m"), borrow("3m", "21m"))) == [("control", "no_capacity")]
    table.do(borrow("1w", "50m"))
    assert codes(table.do({"type": "settle_payable", "obligation": "OB-1.1", "account": "ACC-1"})) == [
        ("control", "not_open")
    ]
    assert table.do(borrow("1w", "50m", table.book["Q-1"].version))["status"] == "accepted"


def test_withdrawals_come_out_of_their_deposit_and_never_pass_it(tmp_path):
    later = [{"day": 2, "documents": [withdrawal("OB-2", "DEP-1", "5m", 2)]}]
    table = Table(world(tmp_path, deposit("DEP-1", "9m", rate="4%"), withdrawal("OB-1", "DEP-1", "6m", 1), days=later))
    table.do({"type": "settle_payable", "obligation": "OB-1", "account": "ACC-1"})
    assert (table.fields("DEP-1")["balance"], table.fields("OB-2")["amount"]) == ("3000000.00", "3000000.00")
    assert (table.balance("Liabilities:Deposits"), table.balance("Expenses:Carry")) == ("-3000000.00", "333.33")


def test_a_drawdown_becomes_a_loan_and_takes_capital(tmp_path):
    line = {
        "id": "COM-1",
        "kind": "commitment",
        "client": "PTY-2",
        "class": "credit_facility_corporate",
        "undrawn": "20m",
    }
    table = Table(world(tmp_path, line, withdrawal("OB-1", "COM-1", "5m", 1, type="drawdown")))
    assert table.fields("ST-1")["requirement"] == "480000.00"  # 40% x 20m x 75% x 8%.
    table.do({"type": "settle_payable", "obligation": "OB-1", "account": "ACC-1"})
    assert (table.balance("Assets:Loans"), table.fields("ST-1")["requirement"]) == ("5000000.00", "660000.00")


def test_a_repo_that_is_running_already_holds_its_part_until_it_is_paid(tmp_path):
    running = bill("OB-1", "8m", 2, type="repo", lots=["LOT-1"], face="10m")
    table = Table(world(tmp_path, UNDER_WATER, running))
    assert (table.fields("LOT-1")["state"], table.fields("LOT-1")["pledged"]) == ("split", "10000000.00")
    table.do({"type": "settle_payable", "obligation": "OB-1", "account": "ACC-1"})
    assert (table.fields("LOT-1")["state"], table.run.verify().problems) == ("free", ())


@pytest.mark.parametrize(
    ("papers", "message"),
    [
        ([deposit("DEP-1", "9m"), withdrawal("OB-1", "DEP-1", "10m", 1)], "more than the USD 9m of its deposit"),
        ([deposit("DEP-1", "9m", matures="day 3"), withdrawal("OB-1", "DEP-1", "1m", 2)], "fixed until 13 Jan"),
        ([UNDER_WATER, withdrawal("OB-1", "LOT-1", "1m", 2)], "a withdrawal is under a deposit, not a lot"),
        (money_market("Q-1", "5m", curve="CV-1"), "role wholesale"),
        ([{"id": "CV-8", "kind": "curve", "role": "wholesale", "tenors": {"1m": "0.5"}}], "tenors"),
        ([{"id": "LIM-1", "kind": "limit", "measure": "lcr", "minimum": "100"}], "needs a `floor`"),
        ([UNDER_WATER, bid("Q-1", "LOT-1", "79", step="5m", falls="1")], "parts: yes"),
        ([UNDER_WATER | {"lodged": "101m"}], "lodged"),
        ([UNDER_WATER, bill("OB-1", "8m", 2, type="repo", lots=["LOT-1"], face="101m")], "more of a lot than is free"),
        ([window("Q-1"), window("Q-2")], "one central bank line"),
    ],
)
def test_a_treasury_that_cannot_be_is_refused_with_the_cause(tmp_path, papers, message):
    with pytest.raises(ScenarioError, match=message):
        desk.start(world(tmp_path, *papers))
