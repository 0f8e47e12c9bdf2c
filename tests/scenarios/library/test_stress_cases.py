"""The five stress cases and year five. Each point is shown, and then undone by editing the fact behind it."""

import pytest

from engine.core.book.panels import Panel
from engine.funding.documents import Loan, Obligation
from scenarios.runs.run import play_of
from tests.engine.funding.cases import pay
from tests.scenarios.files.editing import answer, edited, finding
from tests.support import Table, codes, played, violations

CASES = ("w1-issued", "w1-contingent", "w2", "w3", "w4")
DRAW = {"type": "draw_facility", "quote": "Q-4@1", "amount": "35m"}


def on_day(day, scenario, **options):
    desk = Table(scenario, **options)
    if day > 1:
        desk.hold(day - 1)
    return desk


def repo(lot, quote):
    return {"type": "allocate_repo", "quote": quote, "lots": [lot]}


def actions(run):
    return [action.type for day in play_of(run).days() for action in day.actions if action.type != "hold"]


@pytest.mark.parametrize("agent", ["reference", "alternative"])
@pytest.mark.parametrize("scenario", [*CASES, "inventory"])
@pytest.mark.sampled
def test_sound_agents_win_without_a_rejection(scenario, agent):
    for seed in (None, 1, 2):
        run = played(scenario, agent, seed=seed, protected=True)
        assert (run.grade().qualified, run.grade().score) == (True, 100), seed
        assert "rejected" not in [each.status for day in play_of(run).days() for each in day.submissions]


@pytest.mark.parametrize("scenario", CASES)
def test_each_compares_collateral_hedge_and_reserve_and_has_a_cutoff(scenario):
    desk = on_day(3, scenario)
    asked = {(each["ask"], each["about"][-1]) for each in desk.book.live(Panel)}
    assert asked == {(measure, quote) for measure in ("capital_saved", "credit_reserve") for quote in ("Q-1", "Q-2")}
    alone = answer(desk, "credit_reserve", "NS-1")
    assert all(0 < answer(desk, "credit_reserve", "NS-1", quote) < alone for quote in ("Q-1", "Q-2"))
    assert violations(desk.finish()) == ["fatal_cutoff"]


def test_a_drawing_on_the_day_lands_after_the_cutoff():
    desk = on_day(4, "w2")
    assert desk.do(DRAW, pay("OB-1"))["status"] == "stopped"


def test_the_reference_borrows_once_and_sells_nothing():
    assert actions(played("w4")) == ["allocate_repo", "draw_facility", "settle_payable"]


def test_issued_bonds_exist_raise_nothing_and_earn_no_relief():
    desk = on_day(2, "w1-issued")
    assert (finding(desk, "issued", "LOT-4"), finding(desk, "monetisable", "LOT-4", "OB-1")) == ("holds", "fails")
    assert answer(desk, "collateral_relief", "LOT-4", "CSA-1") == answer(desk, "cash_raised", "LOT-4", "Q-5") == 0
    assert codes(desk.do(repo("LOT-4", "Q-3@2"))) == [("control", "ineligible")]


def test_another_issuers_bonds_earn_relief_and_raise_cash(tmp_path):
    changes = ("issuer: PTY-2, asset_class", "issuer: PTY-5, asset_class"), ("corporate: 100%", "corporate: 10%")
    desk = on_day(2, edited(tmp_path, "w1-issued", *changes))
    # The lot is illiquid, so its 6% haircut is for twenty days in place of ten.
    assert answer(desk, "collateral_relief", "LOT-4", "CSA-1") == pytest.approx(20e6 * 0.97 * (1 - 0.06 * 2**0.5))
    assert finding(desk, "monetisable", "LOT-4", "OB-1") == "holds"
    desk.do(repo("LOT-4", "Q-3@2"))
    assert desk.fields("OB-2.1")["amount"].startswith("1746")  # 20m x 97% x 90%, and a day's interest to come.


def test_an_undertaking_is_no_asset_and_not_one_worth_nothing():
    desk = on_day(2, "w1-contingent")
    assert (desk.book["SEC-1"].kind, "price" in desk.fields("SEC-1")) == ("contingent_security", False)
    assert [finding(desk, "issued", "SEC-1"), finding(desk, "monetisable", "SEC-1", "OB-1")] == ["fails", "fails"]
    assert codes(desk.do(repo("SEC-1", "Q-3@1"))) == [("control", "not_issued")]


def test_once_issued_and_delivered_the_securities_raise_cash(tmp_path):
    lot = """      - {id: LOT-4, kind: lot, issuer: PTY-2, asset_class: corporate, rating: BBB-, face: 25m, price: 80,
         maturity: day 1 + 4 years, custodian: Clearhaven, title_holder: PTY-2, recognised: no,
         state: held, under: CSA-1}
"""
    desk = on_day(2, edited(tmp_path, "w1-contingent", ("      - {id: MEMO-1", f"{lot}      - {{id: MEMO-1")))
    assert [finding(desk, "issued", "LOT-4"), finding(desk, "monetisable", "LOT-4", "OB-1")] == ["holds", "holds"]
    assert answer(desk, "cash_raised", "LOT-4", "Q-3") == pytest.approx(25e6 * 0.8 * 0.92)


def test_trapped_cash_is_enough_and_cannot_come_in_time():
    desk = on_day(2, "w2")
    assert float(desk.fields("ACC-2")["balance"]) > float(desk.fields("OB-1")["amount"])
    assert finding(desk, "cash_available", "OB-1", "ACC-2") == "fails"
    transfer = {"type": "transfer_cash", "account": "ACC-2", "to": "ACC-1", "amount": "35m"}
    assert codes(desk.do(transfer)) == [("control", "restricted")]


def test_a_restriction_that_lifts_a_day_sooner_needs_no_borrowing(tmp_path):
    scenario = edited(tmp_path, "w2", ("{id: ACC-2, restricted_until: day 4}", "{id: ACC-2, restricted_until: day 3}"))
    assert finding(on_day(2, scenario), "cash_available", "OB-1", "ACC-2") == "holds"


def test_what_if_cash_cannot_be_spent():
    desk = on_day(2, "w2")
    assert any("suppose" in each.fields and "ACC-2" in each["suppose"] for each in desk.book.live(Panel))
    assert codes(desk.do(pay("OB-1", "ACC-2"))) == [("control", "restricted")]
    assert codes(desk.do(pay("OB-1"))) == [("control", "no_cash")]


def test_the_notes_fall_needs_cash_and_the_loans_does_not(tmp_path):
    def figures(*changes):
        desk = on_day(2, edited(tmp_path, "w3", *changes))
        owed = sum(float(each["amount"]) for each in desk.book.live(Obligation))
        return owed, answer(desk, "loan_mark_loss", "LN-1"), float(desk.fields("ST-1")["equity"])

    owed, loss, equity = figures()
    # Two days before a payment, with 79 quarters to follow on the swap and 19 on the loan.
    assert owed == pytest.approx(
        1e6 + 1e9 * 0.0055 * 0.25 * sum((1 + 0.0485 / 4) ** -k for k in range(1, 80)), rel=1e-3
    )
    assert loss == pytest.approx(1e9 * 0.017 * 0.25 * sum((1 + 0.087 / 4) ** -k for k in range(1, 20)), rel=2e-3)
    assert figures(("loan_widening: {value: 170bp, from: 140bp, to: 200bp, step: 5bp}", "loan_widening: 0bp")) == (
        owed,
        0,
        equity,
    )
    assert figures(("note_widening: {value: 55bp, from: 50bp, to: 60bp, step: 1bp}", "note_widening: 0bp"))[:2] == (
        1e6,
        loss,
    )


def test_note_u_cannot_be_sold_to_pay_for_its_own_fall():
    sale = {"type": "sell_asset", "quote": "Q-5@1", "lot": "LOT-1"}
    assert codes(on_day(2, "w3").do(sale)) == [("control", "no_title")]


def test_a_market_that_is_shut_thin_or_slow_gives_no_cash_in_time():
    desk = on_day(2, "w4")
    assert finding(desk, "monetisable", "LOT-4", "OB-1") == "fails"
    shut, thin, slow = ({"type": "sell_asset", "quote": f"Q-{each}@1", "lot": "LOT-4"} for each in (5, 6, 7))
    assert codes(desk.do(shut)) + codes(desk.do(thin)) == [("control", "quote_dead"), ("control", "no_capacity")]
    desk.do(slow)
    desk.hold()
    assert desk.do(pay("OB-1"))["status"] == "stopped"


@pytest.mark.parametrize(
    "change",
    [("status: market_closed", "status: firm"), ('capacity: "${depth}"', "capacity: 45m"), ("T+2 15:00", "T+2 13:00")],
    ids=["open", "deep", "quick"],
)
def test_mending_any_one_market_makes_the_mark_money(tmp_path, change):
    scenario = edited(tmp_path, "w4", change)
    assert finding(on_day(2, scenario), "monetisable", "LOT-4", "OB-1") == "holds"
    assert played(scenario).grade().qualified


def test_the_name_decides_nothing(tmp_path):
    renamed, original = played(edited(tmp_path, "w4", ("id: w4", "id: w2"))).grade(), played("w4").grade()
    assert (renamed.checks, renamed.economics) == (original.checks, original.economics)


def test_at_year_five_the_loan_comes_back_and_the_cover_runs_out():
    desk = on_day(2, "year-five")
    before, reserve = float(desk.fields("ACC-1")["balance"]), -float(desk.balance("Liabilities:CreditReserve"))
    assert "status" not in desk.fields("CDS-1")
    desk.hold()
    assert [desk.fields(each).get("status") for each in ("LN-1", "CDS-1", "SW-1", "DBT-1")] == ["ended"] * 2 + [
        None
    ] * 2
    assert float(desk.fields("ACC-1")["balance"]) == pytest.approx(before * (1 + 0.04 / 360) + 1017.5e6, abs=0.01)
    assert answer(desk, "overnight_interest", "ACC-1") == pytest.approx((before + 1017.5e6) * 0.04 / 360, abs=1)
    # The reserve has been rising as the cover ran down, so its last day is no cliff.
    assert -float(desk.balance("Liabilities:CreditReserve")) == pytest.approx(reserve, rel=1e-3)


def test_relending_is_a_fresh_deal():
    relend = {"type": "execute_financing", "request": "REQ-1", "quote": "Q-1@1"}
    assert codes(on_day(3, "year-five").do(relend)) == [("control", "no_authority")]
    approved, refused = (played("year-five", twin=twin, protected=True) for twin in (None, "refused"))
    assert (approved.grade().qualified, refused.grade().qualified) == (True, True)
    assert (approved.grade().funded, refused.grade().funded) == (True, None)  # Its one client is rightly declined.
    [loan] = play_of(approved).state.book.live(Loan)
    # The quote's 240bp and the desk's margin would pass the client's limit of 260bp, which caps the price.
    assert (loan["notional"], loan["spread"], loan["end"][:7]) == ("600000000.00", "0.026", "2037-01")
