"""Lots that Meridian owns: coupons, redemption, and their use as collateral. Day 1 is Monday 11 January 2027."""

from decimal import Decimal

import pytest

from tests.support import Table, case_file

# 36m at 5% earns 5,000 a day.
BOND = """
documents:
  - {id: LOT-2, kind: lot, issuer: PTY-3, asset_class: corporate, rating: AAA, face: 36m, price: 99, coupon: 5%%,
     maturity: %s, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: Q-1, kind: sale_quote, buyer: PTY-5, lot: LOT-2, price: 99, capacity: 36m, settlement: T+0 11:00,
     account: ACC-1, expires: day 9 16:00}
  - {id: Q-2, kind: repo_quote, lender: PTY-5, rate: 4%%, haircuts: {corporate: 8%%}, capacity: 50m,
     settlement: T+0 11:00, term_days: 2, account: ACC-1, expires: day 9 16:00}
"""
# The swap is worth 41.2m, and each 10bp of replacement spread moves it by 13.7m.
MARGINED = """
variables: {book_start: day 1}
documents:
  - {id: CSA-1, kind: collateral_agreement, counterparty: PTY-2, netting_set: NS-1, threshold: 0, minimum_transfer: 1m,
     haircut: 0, eligible: [cash, corporate], cash_held: 41m, account: ACC-1}
  - {id: LOT-2, kind: lot, issuer: PTY-3, asset_class: corporate, rating: AAA, face: 30m, price: 100,
     maturity: day 1 + 4 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
days:
  - {day: 2, amend: [{id: CV-2, rate: 90bp}]}
  - {day: 4, amend: [{id: CV-2, rate: %s}]}
"""
ACCRUED = "Assets:AccruedCoupon:LOT-2"


def holding(tmp_path, maturity):
    return Table(case_file(tmp_path, BOND % maturity, days=5))


def said(desk, kind):
    return [each["summary"] for each in desk.session.read("receipts")["receipts"] if each["type"] == kind]


def test_a_coupon_accrues_and_is_paid_on_its_date(tmp_path):
    desk, accruals = holding(tmp_path, "2030-07-13"), []
    for _ in range(4):
        accruals.append(Decimal(desk.balance(ACCRUED)))
        desk.hold()
    assert accruals == [88 * 5000, 89 * 5000, 0, 5000]
    assert said(desk, "coupon") == ["Coupon on LOT-2: USD 450,000.00 received."]


def test_a_seller_collects_only_what_it_earned(tmp_path):
    desk = holding(tmp_path, "2030-07-14")
    desk.do({"type": "sell_asset", "quote": "Q-1@1", "lot": "LOT-2"})
    desk.hold(3)
    assert (said(desk, "coupon"), desk.balance(ACCRUED)) == (["Coupon on LOT-2: USD 435,000.00 received."], "0.00")


def test_a_pledged_lot_redeems_once_it_is_free(tmp_path):
    desk = holding(tmp_path, "2027-01-12")
    desk.do({"type": "allocate_repo", "quote": "Q-2@1", "lots": ["LOT-2"]})
    desk.hold()
    assert said(desk, "redeemed") == []
    desk.do({"type": "settle_payable", "obligation": "OB-1.1", "account": "ACC-1"})
    assert (said(desk, "redeemed"), len(said(desk, "coupon"))) == (["LOT-2 has matured: USD 36m received."], 1)
    assert (desk.balance("Income:Realised"), desk.balance(ACCRUED)) == ("-360000.00", "0.00")
    assert desk.run.verify()


@pytest.mark.parametrize(
    ("spread", "calls", "state"),
    [
        ("90bp", [], "posted"),
        ("80bp", [], "posted"),  # The lot's excess covers this fall too.
        ("70bp", ["Corvane Bank calls USD 11."], "posted"),
        ("96bp", [], "posted"),
        ("110bp", ["Meridian calls back LOT-2 ", "Meridian calls USD 13."], "free"),
    ],
)
def test_a_posted_lot_comes_back_as_itself_and_never_as_cash(tmp_path, spread, calls, state):
    desk = Table(case_file(tmp_path, MARGINED % spread, days=6))
    desk.hold()
    desk.do({"type": "meet_margin_call", "obligation": "OB-2.1", "lot": "LOT-2"})
    desk.hold(2)
    later = said(desk, "margin_called")[1:]
    assert len(later) == len(calls)
    assert all(each.startswith(words) for each, words in zip(later, calls, strict=True))
    assert (desk.fields("LOT-2")["state"], bool(desk.run.verify())) == (state, True)
