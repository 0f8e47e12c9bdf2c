"""Contracts pass to the banking book. Day 1 is Monday 11 January 2027, and OIS is 4%."""

import pytest

from engine.funding.documents import CollateralAgreement, Debt, Loan, Swap
from engine.funding.finance import capital, ledger
from scenarios.audit import fairness
from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load
from scenarios.runs.run import play_of
from tests.support import Table, codes
from tests.worlds import annex, fund, line, request, swap_papers, world


def book_of(table):
    return play_of(table.run).state.book


def test_a_loan_and_its_debt_leave_on_their_day_and_take_their_capital_and_accruals(tmp_path):
    table = Table(world(tmp_path, request("REQ-1", "36m", passes_on="day 4"), line("Q-1", 100), length=5))
    table.do(fund("REQ-1", "Q-1"))
    table.hold()
    before = book_of(table)
    assert (len(before.live(Loan)), len(before.live(Debt))) == (1, 1)
    table.hold()
    after = book_of(table)
    assert (after.live(Loan), after.live(Debt)) == ([], [])
    # A BBB company's loan takes 75% of 8%.
    assert capital.requirement(before) - capital.requirement(after) == 2_160_000_00
    accounts = (ledger.LOANS, ledger.BORROWINGS, ledger.ACCRUED_INCOME, ledger.ACCRUED_INTEREST)
    assert [after.balances[each] for each in accounts] == [0] * 4
    # It landed on day 2, so the debt cost the desk two days at 5%, and no more after that.
    table.hold()
    assert book_of(table).balances[ledger.CARRY_EXPENSE] == 10_000_00
    assert table.finish("complete").funded
    assert table.run.verify()


def test_a_deal_does_not_leave_before_it_has_landed(tmp_path):
    slow = line("Q-1", 100, settlement="T+2 15:00")
    table = Table(world(tmp_path, request("REQ-1", passes_on="day 1"), slow, length=4))
    table.do(fund("REQ-1", "Q-1"))
    held = []
    for _ in range(3):
        held.append(len(book_of(table).live(Loan)))
        table.hold()
    assert held == [1, 1, 0]


def swapped(folder, threshold):
    """The note falls a point on day 2, which loses 1m on a swap of 100m."""
    documents = [*swap_papers(passes_on="day 3"), annex(threshold)]
    table = Table(world(folder, *documents, length=4, days=[{"day": 2, "amend": [{"id": "LOT-9", "price": "99"}]}]))
    table.hold(2)
    return table


def test_a_master_agreement_takes_its_swap_and_annex_and_leaves_its_loss_behind(tmp_path):
    table = swapped(tmp_path, threshold="5m")
    book = book_of(table)
    assert (book.live(Swap), book.live(CollateralAgreement)) == ([], [])
    assert (book.balances[ledger.MARKS], book.balances[ledger.MARKED]) == (0, 0)
    assert book.balances[ledger.REALISED] == 1_000_000_00
    assert not {"NS-9", "LOT-9", "SW-9", "CSA-9"} & set(table.book.documents)
    assert table.run.verify()


def test_a_providers_curve_leaves_the_packet_with_its_last_agreement_unless_the_provider_is_still_named(tmp_path):
    def is_listed_on_day_3(*others):
        cds = {"id": "CV-8", "kind": "curve", "role": "provider_cds", "party": "PTY-3", "rate": "45bp"}
        table = Table(world(tmp_path, *swap_papers("70bp", passes_on="day 3"), cds, *others))
        assert "CV-8" in table.book
        table.hold(2)
        return "CV-8" in table.book

    assert not is_listed_on_day_3()
    assert is_listed_on_day_3(request("REQ-1"), line("Q-1", 75, lender="PTY-3"))


def test_it_waits_while_margin_is_owed(tmp_path):
    assert [each.id for each in book_of(swapped(tmp_path, threshold="0")).live(Swap)] == ["SW-9"]


@pytest.mark.parametrize(("spread", "bp"), [("70bp", 30), ("130bp", -30)])
def test_a_swap_goes_at_the_value_of_its_locked_spread_less_its_reserve(tmp_path, spread, bp):
    cds = {"id": "CV-8", "kind": "curve", "role": "provider_cds", "party": "PTY-3", "rate": "45bp"}
    passing, staying = (
        Table(world(tmp_path, *swap_papers(spread, **each), cds)) for each in ({"passes_on": "day 3"}, {})
    )
    passing.hold(2), staying.hold(2)
    reserve = -book_of(staying).balances.get(ledger.CREDIT_RESERVE, 0) / 100
    # Twenty quarters at 1% a quarter, less the two days that have run.
    value = 100e6 * bp / 1e4 / 4 * (1 - 1.01**-20) / 0.01
    assert -book_of(passing).balances[ledger.REALISED] / 100 == pytest.approx(value - reserve, rel=0.002)
    assert (reserve > 1000) == (bp > 0)
    passed, kept = (each.run.grade().economics for each in (passing, staying))
    before_capital = [float(each["equity_change"]) + float(each["valuation"]) for each in (passed, kept)]
    assert before_capital[0] == pytest.approx(before_capital[1], abs=0.02)
    assert passing.run.verify()


def test_the_desk_gets_back_the_cash_that_it_relent_with_the_interest_earned(tmp_path):
    own = line("Q-1", 75, form="relending", lender="PTY-1", settlement="T+0 15:00")
    table = Table(world(tmp_path, request("REQ-1", "9m", forms=["relending"], passes_on="day 3"), own, cash="9m"))
    table.do(fund("REQ-1", "Q-1"))
    assert table.fields("ACC-1")["balance"] == "0.00"
    table.hold()
    # Two days on 9m at 4% + 75bp + the desk's 25bp.
    assert (table.fields("ACC-1")["balance"], table.balance(ledger.BANKING_BOOK)) == ("9002500.00", "0.00")
    assert table.run.verify()


def test_a_debt_that_passes_alone_takes_no_cash_and_goes_on_costing_ois(tmp_path):
    terms = {"lender": "PTY-3", "notional": "36m", "spread": "1%", "start": "day 1", "end": "day 1 + 5 years"}
    debt = {"id": "DBT-1", "kind": "debt", "account": "ACC-1", "passes_on": "day 2"} | terms
    table = Table(world(tmp_path, debt, cash="0"))
    table.hold(2)
    # A day at 5% is 5,000. The next night is at 4% on 36,005,000.
    assert (table.fields("ACC-1")["balance"], table.balance(ledger.CARRY_EXPENSE)) == ("0.00", "9000.56")


@pytest.mark.parametrize("joins_later", [False, True])
@pytest.mark.parametrize(("amount", "finding"), [("40m", "holds"), ("40000000.01", "fails")])
def test_a_debt_that_has_passed_on_still_counts_toward_its_lenders_limit(tmp_path, joins_later, amount, finding):
    first = {"id": "PTY-5", "kind": "party", "title": "Aldergate Bank", "type": "bank", "rating": "A"}
    papers = [
        {"id": "LIM-4", "kind": "lender_limit", "group": "North", "maximum": "100m"},
        request("REQ-1", "60m", passes_on="day 3"),
        line("Q-1", 80, "60m", lender="PTY-5", request="REQ-1"),
        request("REQ-2", amount, day=5),
        line("Q-2", 80, request="REQ-2"),
    ]
    joining = [{"day": day, "amend": [{"id": name, "group": "North"}]} for name, day in (("PTY-3", 2), ("PTY-5", 4))]
    member = first if joins_later else first | {"group": "North"}
    table = Table(world(tmp_path, member, *papers, length=5, days=joining))
    table.do(fund("REQ-1", "Q-1"))
    table.hold(2)
    assert book_of(table).live(Debt) == []
    # The packet alone decides it, and the controls agree.
    assert table.sound("within_lender_limit", "REQ-2", "Q-2")["finding"] == finding
    assert codes(table.do(fund("REQ-2", "Q-2"))) == [("control", "lender_limit")] * (finding == "fails")


@pytest.mark.parametrize("kinds", ["[request, capital_limit]", "[exposure_limit]"])
def test_a_long_generated_world_sheds_its_old_contracts_and_stays_fair(tmp_path, kinds):
    dials = f"{{days: 40, matters: 6, open_at_once: 1, kinds: {kinds}}}"
    (path := tmp_path / "long.yaml").write_text(f"id: long\nuse: [open-desk]\ngenerate: {dials}\n")
    trial = Trial(load(path).draw(1))
    assert list(fairness.wins(trial, "reference")) == []
    assert any(each.type == "passed_on" for day in trial.reference.days for each in day.morning)
