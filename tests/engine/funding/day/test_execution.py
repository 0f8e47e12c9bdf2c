"""A batch as a whole: its capital, and its payments against the clock."""

from decimal import Decimal

import pytest

from tests.engine.funding.cases import LIQUIDITY, REQUEST, finance, pay
from tests.engine.funding.edges import table_on
from tests.support import codes

NO_CAPITAL = [("control", "no_capital")]
# The loan needs 150m x 75% x 8% = 9m of capital. Shares use 250% x 8% of their value, so 45m of them use 9m too.
SHARES = REQUEST + (
    "  - {id: LOT-2, kind: lot, issuer: PTY-6, asset_class: main_index_equity, rating: unrated, face: 45m,\n"
    "     price: 100, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}\n"
    "  - {id: Q-9, kind: sale_quote, buyer: PTY-7, lot: LOT-2, price: 100, capacity: 1bn, settlement: T+0 11:00,\n"
    "     account: ACC-1, expires: day 1 16:00}\n"
)
SELL = {"type": "sell_asset", "quote": "Q-9@1", "lot": "LOT-2"}


@pytest.mark.parametrize(("headroom", "enough"), [("8999999.99", False), ("9000000", True), ("9000000.01", True)])
def test_a_trade_may_use_the_last_cent_of_headroom(tmp_path, headroom, enough):
    spare = Decimal(table_on(tmp_path, REQUEST).fields("ST-1")["headroom"]) - Decimal(headroom)
    table = table_on(tmp_path, REQUEST, f"ST-1.equity={180_000_000 - spare}")
    assert table.sound("capital_sufficient", "REQ-1", "Q-2")["finding"] == ("holds" if enough else "fails")
    assert codes(table.send(finance("Q-2@1"))) == ([] if enough else NO_CAPITAL)


@pytest.mark.parametrize(("face", "errors"), [("44999999", NO_CAPITAL), ("45m", []), ("45000001", [])])
def test_a_desk_short_of_capital_may_trade_if_the_batch_leaves_it_no_worse(tmp_path, face, errors):
    table = table_on(tmp_path, SHARES, f"ST-1.equity=100m; LOT-2.face={face}")
    assert codes(table.send(finance("Q-2@1"), SELL)) == errors


def test_only_the_action_that_adds_to_the_requirement_is_blamed(tmp_path):
    table = table_on(tmp_path, SHARES, "ST-1.equity=100m; LOT-2.face=0.01")
    assert [each["path"] for each in table.send(SELL, finance("Q-2@1"))["errors"]] == ["actions[1]"]


@pytest.mark.parametrize(("arrives", "status"), [("13:59", "accepted"), ("14:00", "accepted"), ("14:01", "stopped")])
def test_cash_that_lands_at_the_cutoff_is_in_time(tmp_path, arrives, status):
    table = table_on(tmp_path, LIQUIDITY, f"OB-1.due=day 1 14:00; Q-1.settlement=T+0 {arrives}")
    assert table.send({"type": "draw_facility", "quote": "Q-1@1", "amount": "10m"}, pay("OB-1"))["status"] == status


def test_each_receipt_names_the_action_behind_it(tmp_path):
    table = table_on(tmp_path, LIQUIDITY)
    result = table.send(
        SELL | {"quote": "Q-4@1"},
        pay("OB-2"),
        pay("OB-1"),
        {"type": "draw_facility", "quote": "Q-1@1", "amount": "11m"},
    )
    behind = {each["type"]: table.session.read(each["id"])["action"] for each in result["receipts"]}
    assert [behind[name] for name in ("borrowed", "settled", "paid")] == [3, 3, 2]
