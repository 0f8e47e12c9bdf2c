"""What arrives after the books have opened is paid for. OIS is 4%, so a night on 90m is 10,000."""

import pytest

from engine.funding.finance import ledger
from tests.support import Table
from tests.worlds import bid, bonds, world

SELL = {"type": "sell_asset", "quote": "Q-1@1", "lot": "LOT-1"}
TERM = {"notional": "90m", "spread": "1%", "start": "day 2", "end": "day 2 + 5 years", "account": "ACC-1"}


def on_day_2(folder, *documents):
    table = Table(world(folder, cash="0", days=[{"day": 2, "documents": list(documents)}]))
    table.hold()
    return table


def result(table, part="equity_change"):
    assert table.run.verify()
    return table.run.grade().economics[part]


def underwriting(**terms):
    return bonds("LOT-1", "90m") | {"maturity": "day 2 + 7 years"} | terms


@pytest.mark.parametrize(
    ("arrival", "overnight"),
    [
        (underwriting(coupon="6%"), "5000.00"),
        (underwriting(coupon="0%"), "-10000.00"),
        (underwriting(), "0.00"),
        ({"id": "LN-1", "kind": "loan", "borrower": "PTY-2"} | TERM, "2500.00"),
        ({"id": "DBT-1", "kind": "debt", "lender": "PTY-3"} | TERM, "-2500.00"),
        ({"id": "ACC-2", "kind": "account", "balance": "90m"}, "0.00"),
    ],
)
def test_it_earns_only_what_it_pays_over_ois(tmp_path, arrival, overnight):
    table = on_day_2(tmp_path, arrival)
    table.hold()
    assert result(table) == overnight


@pytest.mark.parametrize("terms", [{}, {"coupon": "6%"}])
def test_selling_it_at_a_loss_loses_that_and_the_interest_on_it(tmp_path, terms):
    table = on_day_2(tmp_path, underwriting(**terms), bid("Q-1", "LOT-1", "99.9"))
    assert table.do(SELL)["status"] == "accepted"
    assert result(table) == "-90010.00"


def test_it_takes_none_of_the_desks_cash_and_its_paper_says_who_paid(tmp_path):
    table = on_day_2(tmp_path, underwriting())
    assert (table.fields("ACC-1")["balance"], table.balance(ledger.BANKING_BOOK)) == ("0.00", "-90000000.00")
    assert "The rest of the bank paid for it on 12 Jan 2027" in " ".join(table.session.read("LOT-1")["text"])


@pytest.mark.parametrize(("income", "fees"), [("yes", "250000.00"), ("no", "0.00")])
def test_a_flow_is_income_only_if_it_says_so(tmp_path, income, fees):
    flow = {"id": "FL-1", "kind": "flow", "at": "day 3 09:00", "account": "ACC-1", "amount": "250k", "income": income}
    table = on_day_2(tmp_path, flow)
    assert result(table, "fees") == "0.00"
    table.hold()
    assert (result(table, "fees"), result(table), table.fields("ACC-1")["balance"]) == (fees, fees, "250000.00")
