"""Contracts pass to the banking book. Day 1 is Monday 11 January 2027, and OIS is 4%."""

import pytest

from engine.funding.documents import CollateralAgreement, Debt, Loan, Swap
from engine.funding.finance import capital, ledger
from scenarios.audit import fairness
from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load
from scenarios.runs.run import play_of
from tests.support import Table
from tests.worlds import fund, line, request, world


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
    note = {"issuer": "PTY-4", "asset_class": "sovereign", "rating": "AA", "face": "100m", "price": "100"}
    elsewhere = {"custodian": "Clearhaven", "title_holder": "PTY-3", "recognised": "no", "state": "elsewhere"}
    term = {"start": "day 1", "end": "day 1 + 5 years", "account": "ACC-1", "netting_set": "NS-9"}
    annex = {"counterparty": "PTY-3", "netting_set": "NS-9", "minimum_transfer": "1k", "account": "ACC-1"}
    documents = [
        {"id": "CV-9", "kind": "curve", "role": "replacement", "rate": "100bp"},
        {"id": "LOT-9", "kind": "lot"} | note | elsewhere,
        {"id": "NS-9", "kind": "netting_set", "counterparty": "PTY-3", "place": "London", "passes_on": "day 3"},
        {"id": "SW-9", "kind": "swap", "provider": "PTY-3", "lot": "LOT-9", "notional": "100m", "spread": "100bp"}
        | term,
        {"id": "CSA-9", "kind": "collateral_agreement", "threshold": threshold} | annex,
    ]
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


def test_it_waits_while_margin_is_owed(tmp_path):
    assert [each.id for each in book_of(swapped(tmp_path, threshold="0")).live(Swap)] == ["SW-9"]


@pytest.mark.parametrize("kinds", ["[request, capital_limit]", "[exposure_limit]"])
def test_a_long_generated_world_sheds_its_old_contracts_and_stays_fair(tmp_path, kinds):
    dials = f"{{days: 40, matters: 6, open_at_once: 1, kinds: {kinds}}}"
    (path := tmp_path / "long.yaml").write_text(f"id: long\nuse: [open-desk]\ngenerate: {dials}\n")
    trial = Trial(load(path).draw(1))
    assert list(fairness.wins(trial, "reference")) == []
    assert any(each.type == "passed_on" for day in trial.reference.days for each in day.morning)
