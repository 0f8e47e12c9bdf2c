"""The journal, as a spreadsheet and Beancount read it."""

import csv
import io
from collections import Counter
from decimal import Decimal

import pytest
from beancount import loader
from beancount.core import data

from desk.exports import beancount as beancount_export
from desk.exports import csv as csv_export
from scenarios.catalogue.scenario import shipped_ids
from scenarios.runs.run import play_of
from tests.engine.funding.cases import RELIEF
from tests.support import Table, case_file, played

TITLES = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "a;=1+1", 'Zoë "quoted" \\ <b>, and; more']


def rows_of(run):
    return list(csv.DictReader(io.StringIO(csv_export.render(play_of(run)), newline="")))


def ledger_of(run):
    entries, errors, _ = loader.load_string(beancount_export.render(play_of(run)))
    assert errors == []
    return entries


@pytest.mark.parametrize("scenario", shipped_ids())
@pytest.mark.sampled
def test_both_exports_close_on_the_books_balances(scenario):
    run = played(scenario)
    closing = {name: Decimal(amount) for name, amount in run.session.packet()["balances"].items()}
    by_account, by_entry = Counter(), Counter()
    for row in rows_of(run):
        amount = Decimal(row["debit"] or 0) - Decimal(row["credit"] or 0)
        by_account[row["account"]] += amount
        by_entry[row["entry"]] += amount
    closing = dict.fromkeys(by_account, 0) | closing  # A packet leaves out the accounts that stand at nil.
    assert (dict(by_account), any(by_entry.values())) == (closing, False)
    asserted = {each.account: each.amount.number for each in ledger_of(run) if isinstance(each, data.Balance)}
    assert asserted == {name.replace(".", "-"): amount for name, amount in closing.items()}
    assert bool(closing) == (run.session.packet()["kind"] == "desk")


def test_beancount_notices_one_cent():
    text = beancount_export.render(play_of(played("base-book")))
    assert text.count(" 39000000.00 ~") == 1
    _, errors, _ = loader.load_string(text.replace(" 39000000.00 ~", " 39000000.01 ~"))
    assert ["Balance failed" in each.message for each in errors] == [True]


def test_outside_text_stays_text(tmp_path):
    flows = [
        f"  - {{id: FL-{place}, kind: flow, title: '{title}', at: day 1 10:00, account: ACC-1, amount: 1m}}\n"
        for place, title in enumerate(TITLES, 1)
    ]
    desk = Table(case_file(tmp_path, "documents:\n" + "".join(flows)))
    desk.hold()
    summaries = {row["summary"].rpartition(":")[0] for row in rows_of(desk.run) if row["type"] == "settled"}
    assert summaries == {"'=1+1", "'+SUM(A1)", "'-2+3", "'@cmd", "a;'=1+1", TITLES[-1]}
    settled = [each for each in ledger_of(desk.run) if each.meta.get("type") == "settled"]
    assert [each.narration.rpartition(":")[0] for each in settled] == TITLES


def test_accounts_that_beancount_would_spell_alike_stay_apart(tmp_path):
    older = """  - {id: CSA-1-1, kind: collateral_agreement, counterparty: PTY-2, netting_set: NS-2, threshold: 0,
     minimum_transfer: 1m, cash_held: 2m, account: ACC-1}\n"""
    desk = Table(case_file(tmp_path, RELIEF + older))
    desk.do({"type": "execute_collateral_agreement", "quote": "Q-1@1"})
    desk.hold()
    asserted = [each for each in ledger_of(desk.run) if isinstance(each, data.Balance) and "CSA" in each.account]
    held = [Decimal(desk.fields(name)["cash_held"]) for name in ("CSA-1-1", "CSA-1.1")]
    assert [-each.amount.number for each in asserted] == held
