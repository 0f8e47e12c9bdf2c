"""Every line of the working follows from its own inputs by its own formula, written out again here."""

from math import exp, sqrt

import pytest

from engine.funding.documents import Statement
from engine.funding.teaching.working.explanation import explain, input_words
from scenarios.runs.run import play_of
from tests.engine.funding.cases import RELIEF
from tests.support import Table, case_file, played

FORMULAS = {
    "price": lambda coupon, ois, issuer_spread, annuity, **_: 100 * (1 + (coupon - ois - issuer_spread) * annuity),
    "locked_spread": lambda notional, replacement_spread, spread, annuity, **_: (
        notional * (replacement_spread - spread) * annuity
    ),
    "price_return": lambda face, price, reset_price: face * (price - reset_price) / 100,
    "swap_value": lambda locked_spread, price_return: locked_spread + price_return,
    "protection_value": lambda notional, cds_spread, premium_spread, risky_annuity, **_: (
        notional * (cds_spread - premium_spread) * risky_annuity
    ),
    "posted_marks": lambda price_returns, protection, locked_spread: price_returns + protection + min(0, locked_spread),
    "withheld": lambda freed, posted: freed - posted,
    "loan_mark": lambda notional, spread, issuer_spread, annuity, **_: notional * (spread - issuer_spread) * annuity,
    "addon": lambda notional, supervisory_factor, years, maturity_factor, **_: (
        notional * supervisory_factor * (1 - exp(-0.05 * years)) / 0.05 * maturity_factor
    ),
    "replacement_cost": lambda value, collateral, threshold=0, minimum_transfer=0, **_: max(
        value - collateral, threshold + minimum_transfer
    ),
    "financing": lambda lent, lent_haircut, received, received_haircut: max(
        0, lent * (1 + lent_haircut) - received * (1 - received_haircut)
    ),
    "collateral": lambda cash, received, posted: cash + received - posted,
    "lent": lambda market_value, haircut, **_: market_value * (1 + haircut),
    "received": lambda market_value, haircut=1, **_: market_value * (1 - haircut),
    "scva": lambda risk_weight, exposure, years, discount_factor: (
        risk_weight * years * exposure * discount_factor / 1.4
    ),
    "cva_hedge": lambda risk_weight, notional, years, **_: risk_weight * notional * (1 - exp(-0.05 * years)) / 0.05,
    "cva": lambda k_reduced, k_hedged=None, **_: (
        0.65 * (k_reduced if k_hedged is None else (k_reduced + 3 * k_hedged) / 4)
    ),
    "repo": lambda lent_with_haircuts, cash, risk_weight: (lent_with_haircuts - cash) * risk_weight * 0.08,
    **dict.fromkeys(("loan", "asset", "default"), lambda exposure, risk_weight: exposure * risk_weight * 0.08),
}
FINANCING = """\
  - {id: CL-1, treatment: securities_financing}
  - {id: CL-2, kind: classification_letter, covers: Q-4, treatment: securities_financing}
"""
OFFSET = {"type": "execute_offset", "quote": "Q-4@1"}
SIGN = {"type": "execute_collateral_agreement", "quote": "Q-1@1"}


def exposure(replacement_cost=0, multiplier=0, addon=0, unmargined=1e18, securities_financing=0, collateral=0):
    return min(1.4 * (replacement_cost + multiplier * addon), unmargined) + max(0, securities_financing - collateral)


def lines_of(working):
    return [*working["marks"], *working["exposures"], *working["capital"]["lines"]]


def amounts(desk):
    return {line["name"]: float(line["amount"]) for line in lines_of(desk.session.read("working"))}


def test_each_result_follows_from_its_inputs(tmp_path):
    hedged, financed = Table(case_file(tmp_path, RELIEF)), Table(case_file(tmp_path, RELIEF + FINANCING))
    hedged.do({"type": "buy_protection", "quote": "Q-2@1", "swap": "SW-1"}, OFFSET)
    financed.do(OFFSET, SIGN)
    fallen = Table(case_file(tmp_path, RELIEF + "days: [{day: 2, amend: [{id: CV-2, rate: 85bp}]}]"))
    fallen.hold()
    runs = [hedged.run, financed.run, fallen.run, *(played(each) for each in ("practice", "w1-issued", "w3"))]
    seen = set()
    for day in (day for run in runs for day in play_of(run).days()):
        working = explain(day.opening)
        for line in lines_of(working):
            inputs = {
                name: float(value) for name, value in line["inputs"].items() if name not in ("rating", "asset_class")
            }
            sign = -1 if line["formula"].startswith("-1 x") else 1
            expected = sign * FORMULAS.get(line["kind"], exposure)(**inputs)
            assert float(line["amount"]) == pytest.approx(expected, rel=1e-7, abs=0.03 * (line["unit"] == "USD")), line
            assert line["rule"]
            assert len(input_words(line)) == len(line["inputs"])
            seen.add(line["kind"])
        capital, statement = working["capital"], day.opening.only(Statement)
        assert sum(float(line["amount"]) for line in capital["lines"]) == pytest.approx(
            float(capital["requirement"]), abs=1e-4
        )
        assert statement.get("requirement", capital["requirement"]) == capital["requirement"]
        reserves = sum(round(float(line["amount"]) * 100) for line in working["reserves"])
        assert reserves == -day.opening.balances.get("Liabilities:CreditReserve", 0)
        *parts, equity = (round(float(each) * 100) for each in working["pnl"]["statutory"].values())
        assert sum(parts) == equity == statement.equity
    assert seen == {*FORMULAS, "exposure"}


def test_a_securities_financing_is_haircut_and_bears_no_cva(tmp_path):
    desk = Table(case_file(tmp_path, RELIEF + FINANCING))
    haircut = 0.12 * sqrt(0.5)
    assert amounts(desk)["Exposure at default NS-1"] == pytest.approx(1e9 * haircut)
    assert "BA-CVA" not in amounts(desk)
    desk.do(OFFSET, SIGN)
    desk.hold()
    held = float(desk.fields("CSA-1.1")["cash_held"])
    assert held > 30e6
    assert amounts(desk)["Exposure at default NS-1"] == pytest.approx(1e9 * haircut - held)
    assert amounts(desk)["Exposure at default NS-2"] == pytest.approx(5e8 * haircut)


def test_inputs_read_in_their_own_units():
    working = Table("base-book").session.read("working")
    words = {line["name"]: dict(input_words(line)) for line in lines_of(working)}
    assert words["Locked spread SW-1"] == {
        "notional": "1,000,000,000.00",
        "replacement spread": "100bp",
        "spread": "70bp",
        "OIS": "4%",
        "years": "20",
        "annuity": f"{0.25 * sum(1.01**-k for k in range(1, 81)):.10f}",
    }
    assert words["Value SW-1"]["locked spread"] == "41,166,154.58"


def test_a_run_in_play_is_charged_for_capital_up_to_this_morning(tmp_path):
    desk = Table(case_file(tmp_path))
    desk.hold()
    economics = {name: float(amount) for name, amount in desk.run.grade().economics.items()}
    assert economics["capital_cost"] == pytest.approx(-float(desk.fields("ST-1")["requirement"]) * 0.1 / 360, abs=0.01)
    assert economics["equity_change"] == pytest.approx(float(desk.fields("ST-1")["equity"]) - 180e6, abs=0.001)
    # A day of loan, coupon, swap, legacy debt and overnight cash.
    assert economics["carry"] == pytest.approx((1e9 * (0.07 + 0.043 - 0.047 - 0.051) + 40e6 * 0.04) / 360, abs=0.03)
    unposted = economics["valuation"] + economics["capital_cost"]
    assert economics["management_result"] == pytest.approx(economics["equity_change"] + unposted, abs=0.001)
