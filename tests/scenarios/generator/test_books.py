"""The books of generated worlds: income, underwritings, collateral, and what is left owing at the end."""

import pytest

from engine.core.batches.batch import Hold
from engine.core.values import money_text
from engine.funding.actions import ACTIONS
from engine.funding.actions.liquidity import TransferCash
from engine.funding.actions.payments import action_that_pays
from engine.funding.day.projection import project
from engine.funding.documents import Account, Flow, Lot
from engine.funding.finance import ledger, obligations
from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load
from tests.scenarios.generator.test_worlds import dialled


def last_close(scenario, seed):
    trial = Trial(load(scenario).draw(seed))
    assert trial.reference.report.qualified
    return trial.reference.days[-1].closing


def unpaid_after_the_end(book):
    """Play five more days on the engine, with no news and no new borrowing, paying each debt on its day."""
    (paying,) = (each.id for each in book.live(Account) if each.payments)
    book = project(book, ()).tomorrow
    for _ in range(5):
        due = [each for each in obligations.owed(book) if each.due.day <= book.today]
        actions = [ACTIONS[action_that_pays(each)](obligation=each.id, account=paying) for each in due]
        actions += [
            TransferCash(account=each.id, to=paying, amount=money_text(each.balance))
            for each in book.live(Account)
            if each.id != paying and each.balance and each.can_release_on(book.today)
        ]
        day = project(book, actions or [Hold()])
        if late := [each.id for each in due if not obligations.met_on_time(day.tonight, day.tonight[each.id])]:
            return late
        book = day.tomorrow
    return []


@pytest.mark.sampled
@pytest.mark.parametrize("seed", range(1, 7))
def test_the_reference_ends_able_to_pay_what_falls_due_in_the_next_five_days(tmp_path, seed):
    path = dialled(
        tmp_path, kinds="[fatal_payment, maturing_borrowing, margin_call, deposit_run, rollover]", days=7, matters=6
    )
    assert unpaid_after_the_end(last_close(path, seed)) == []


def test_a_desk_that_has_paid_nothing_does_not(tmp_path):
    trial = Trial(load(dialled(tmp_path, kinds="margin_call", days=5, matters=2)).draw(1))
    assert unpaid_after_the_end(trial.shipped("hold-only").days[-1].closing)


def test_a_lot_that_meets_a_call_comes_back_when_the_note_recovers(tmp_path):
    came_back = []
    for seed in range(1, 5):
        days = Trial(load(dialled(tmp_path, kinds="margin_call", days=14, matters=2)).draw(seed)).reference.days
        posted = [any(lot.state == "posted" for lot in day.closing.live(Lot)) for day in days]
        note = next(lot for lot in days[-1].closing.live(Lot) if lot.title.startswith("Averne notes"))
        if any(posted) and note.price == 100:
            came_back.append(not posted[-1])
    assert set(came_back) == {True}


def test_commitment_fees_are_income(tmp_path):
    book = last_close(dialled(tmp_path, kinds="bill", days=11), 1)
    collected = [each.amount for each in book.every(Flow) if each.title == "Commitment fees collected"]
    assert (len(collected), -book.balances[ledger.FEE_INCOME]) == (2, sum(collected))


@pytest.mark.parametrize("seed", range(1, 5))
def test_an_underwriting_is_paid_for_and_earns_its_coupon(tmp_path, seed):
    trial = Trial(load(dialled(tmp_path, kinds="capital_limit", days=5, matters=2)).draw(seed))
    sold, held = (trial.shipped(name).days[-1].closing for name in ("reference", "hold-only"))
    lots = [each for each in held.every(Lot) if each.custodian == "Northgate Custody" and each.rating == "BB"]
    cost = sum(each.face for each in lots)
    # Interest has been added for at most five nights at a little over 4%.
    assert cost < -sold.balances[ledger.BANKING_BOOK] < cost * 1.0006
    assert all(held.balances[ledger.ACCRUED_COUPON + each.id] > 0 for each in lots)
    assert (trial.reference.report.qualified, all(sold[each.id].recognised for each in lots)) == (True, False)
