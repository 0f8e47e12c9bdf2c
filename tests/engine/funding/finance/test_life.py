"""The contracts from their first quarter to their last, against cash worked out here in decimals."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from engine.funding.documents import Obligation
from scenarios.runs.run import play_of
from tests.engine.funding.cases import pay
from tests.engine.funding.finance.markets import quarterly_sum
from tests.support import Table, case_file

BILLION = Decimal(10**9)
# By quarter, the morning on which a curve moves.
OIS = {0: Decimal("0.04"), 9: Decimal("0.055"), 30: Decimal("-0.004"), 37: Decimal("0.03")}
ISSUER = {0: Decimal("0.003"), 3: Decimal("0.009"), 14: Decimal("0.001"), 61: Decimal("0.02")}
BOOK = """
id: life
use: [meridian-book]
dates: {dates}
variables: {{book_start: day 1, legacy_start: day 1, cash: 400m, equity: 600m}}
documents:
  - {{id: CDS-1, kind: protection, seller: PTY-5, reference_entity: PTY-2, notional: 150m, premium: 1%, start: day 1,
     end: day 1 + 5 years, account: ACC-1}}
{more}
routine:
  - {{conclude: recognised, about: [LOT-1]}}
days:
{days}
"""
MARGIN = """
  - {id: CSA-1, kind: collateral_agreement, counterparty: PTY-2, netting_set: NS-1, threshold: 5m, minimum_transfer: 2m,
     calls_due: T+0 15:00, account: ACC-1}
"""
# CDS-1 pays 100bp where 90bp is fair, so it opens as a liability. That runs off as a gain.
OPENING_MARK = 150e6 * 0.001 * quarterly_sum(0.04, 5, hazard=0.009 / 0.6)


def payment_day(quarter):
    day = date(2027 + quarter // 4, 1 + 3 * (quarter % 4), 15)
    return day + timedelta({5: 2, 6: 1}.get(day.weekday(), 0))


def on(curve, quarter):
    return curve[max(each for each in curve if each <= quarter)]


def note_price(quarter):
    """Clean, on the payment day, which a weekend may have pushed into the next quarter."""
    if quarter == 80:
        return Decimal(100)
    rate, late = on(OIS, quarter) + on(ISSUER, quarter), Decimal(payment_day(quarter).day - 15) / 90
    accruals = [(1 - late) / 4] + [Decimal("0.25")] * (79 - quarter)
    annuity = sum(accrual * (1 + rate / 4) ** -(k - late) for k, accrual in enumerate(accruals, 1))
    return round(100 * (1 + (Decimal("0.043") - rate) * annuity), 6)


def rolled(tmp_path, more=""):
    """Twenty years and a quarter, a checkpoint on each payment day, with everything paid as it falls due."""
    moves = [
        f"  - {{day: {quarter + 1}, amend: [{{id: {name}, rate: {rate}}}]}}"
        for name, curve in (("CV-1", OIS), ("CV-5", ISSUER))
        for quarter, rate in curve.items()
        if quarter
    ]
    dates = ", ".join(str(payment_day(quarter)) for quarter in range(82))
    path = tmp_path / "life.yaml"
    path.write_text(BOOK.format(dates=f"[{dates}]", more=more, days="\n".join(moves)))
    desk = Table(path)
    for _ in range(82):
        owed = desk.book.live(Obligation)
        payments = [
            pay(each.id) | ({"type": "meet_margin_call"} if each["type"] == "margin_call" else {}) for each in owed
        ]
        result = desk.send(*payments or [{"type": "hold"}])
        assert result["status"] == "accepted", result["errors"]
    return desk


def assert_wound_up(desk):
    balances = {name: Decimal(amount) for name, amount in desk.session.packet()["balances"].items()}
    lasting = ("Assets:Cash", "Assets:Other", "Equity", "Income:Carry", "Income:Marks", "Expenses")
    assert float(balances["Income:Marks"]) == pytest.approx(-OPENING_MARK, abs=0.01)
    assert not {name: amount for name, amount in balances.items() if amount and not name.startswith(lasting)}
    assert sum(balances.values()) == 0
    assert desk.fields("ST-1")["requirement"] == "0.00"
    assert desk.run.verify()


def test_eighty_quarters_reconcile_to_zero(tmp_path):
    desk, cash, paid_for_falls = rolled(tmp_path), Decimal(400_000_000), 0
    for quarter, day in enumerate(play_of(desk.run).days()):
        if quarter:
            ois = on(OIS, quarter - 1)
            cash += round(cash * ois * (payment_day(quarter) - payment_day(quarter - 1)).days / 360, 2)
        if 0 < quarter <= 80:
            moved = BILLION * (note_price(quarter) - note_price(quarter - 1)) / 100
            paid_for_falls += moved < -10_000_000
            cash += moved + BILLION * (Decimal("0.043") - ois - Decimal("0.007")) / 4
        if 0 < quarter <= 20:
            cash += BILLION * (ois + Decimal("0.03")) / 4 - 375_000 + BILLION * (quarter == 20)
        if 0 < quarter <= 40:
            cash -= BILLION * (ois + Decimal("0.011")) / 4 + BILLION * (quarter == 40)
        assert day.closing.balances["Assets:Cash:ACC-1"] == cash * 100, quarter
    assert (quarter, paid_for_falls >= 3) == (81, True)
    assert_wound_up(desk)
    report = desk.run.grade()
    economics = {name: Decimal(amount) for name, amount in report.economics.items()}
    # The note has pulled to par, so all that is left of the valuation is the locked spread having been used up.
    assert float(economics["valuation"]) == pytest.approx(-41.166e6, abs=500)
    # The opening positions netted to nothing, so the whole result is cash, and the reserve and mark that ran off.
    assert economics["equity_change"] == cash - 400_000_000 + economics["reserves"] + round(Decimal(OPENING_MARK), 2)
    assert economics["equity_change"] == Decimal(desk.fields("ST-1")["equity"]) - 600_000_000
    assert report.surviving_obligations == []


def test_under_margin_the_collateral_all_goes_back(tmp_path):
    desk = rolled(tmp_path, MARGIN)
    calls = [each["summary"] for each in desk.session.read("receipts")["receipts"] if each["type"] == "margin_called"]
    assert {each.split()[0] for each in calls} == {"Meridian", "Corvane"}
    assert_wound_up(desk)


def test_an_unpaid_swap_payment_stays_owed_and_grows(tmp_path):
    body = """
    variables: {book_start: day 3 - 3 months}
    documents: [{id: SW-1, fatal: no}]
    """
    desk = Table(case_file(tmp_path, body, days=6))
    desk.hold(5)
    # 1bn x (4% + 70bp - 4.3%) / 4, then five nights at OIS + 140bp.
    owed = desk.fields("OB-1.1")
    assert (owed["status"], owed["amount"], owed["interest"]) == ("open", "1000750.00", "750.00")
    assert desk.balance("Liabilities:SwapPayable") == "-1000000.00"


def test_a_fall_in_the_note_costs_cash_the_financing_and_equity(tmp_path):
    def after(amendment):
        body = "variables: {book_start: day 4 - 3 months, cash: 200m}\ndocuments: [{id: CONV-1, holds_reserve: no}]\n"
        desk = Table(case_file(tmp_path, body + amendment))
        desk.hold()
        figures = (
            desk.fields("OB-2.1")["amount"],
            desk.balance("Liabilities:SaleFinancing"),
            desk.fields("ST-1")["equity"],
        )
        return [Decimal(each) for each in (*figures, desk.run.grade().economics["valuation"])]

    calm, fallen = after(""), after("days: [{day: 2, amend: [{id: CV-5, rate: 80bp}]}]\n")
    owed, financing, equity, valuation = (one - other for one, other in zip(fallen, calm, strict=True))
    assert float(owed) == pytest.approx(1e9 * 0.005 * 0.25 * sum(1.012**-k for k in range(1, 80)), rel=1e-3)
    assert (financing, equity, valuation) == (owed, -owed, 0)


@pytest.mark.parametrize("start", ["2026-08-31", "2026-11-30", "2024-02-29", "2026-10-31"])
def test_every_quarter_accrues_a_quarter_from_a_month_end(tmp_path, start):
    dates = ["2027-01-11", "2027-03-05", "2027-06-07", "2027-09-06", "2027-12-06", "2028-03-06"]
    path = tmp_path / "ends.yaml"
    path.write_text(
        f"id: ends\nuse: [meridian-book]\ndates: {dates}\nroutine: [{{conclude: recognised, about: [LOT-1]}}]\n"
        f"documents: [{{id: SW-1, fatal: no}}, {{id: LN-1, start: {start}}}]\n"
    )
    desk = Table(path)
    desk.hold(5)
    receipts = desk.session.read("receipts")["receipts"]
    fixed = [each["summary"] for each in receipts if each["type"] == "fixing" and each["about"] == ["LN-1"]]
    assert fixed == ["Interest on LN-1 is fixed: Meridian receives USD 17.5m."] * 5
