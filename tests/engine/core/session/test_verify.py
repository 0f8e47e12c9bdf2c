"""Forged logs. The forger knows the format, and renumbers the receipts and redoes every hash and the chain."""

import copy
import sqlite3
from contextlib import closing

import pytest

from desk.files import verify_file
from engine.core.book.draw import empty_book
from engine.core.log.chain import as_stored, export_lines
from engine.core.log.records import read_record
from engine.core.log.run_file import FileStore
from engine.core.values import cents, money_text
from engine.funding.documents import KINDS
from tests.engine.funding.cases import LIQUIDITY, pay
from tests.support import Table, case_file, played, rewrite_log, stored_records

SELL = {"type": "sell_asset", "quote": "Q-4@1", "lot": "LOT-2"}


@pytest.fixture
def log(tmp_path):
    """Day 1 sells a lot, after a rejected try at another. Day 2 pays two debts. Day 3 holds."""
    table = Table(case_file(tmp_path, LIQUIDITY))
    assert table.do(SELL | {"quote": "Q-3@1", "lot": "LOT-1"})["status"] == "rejected"
    table.do(SELL)
    table.do(pay("OB-1"), pay("OB-2"))
    table.finish("complete")
    return stored_records(table.run)


def covered_up(records):
    """The records with receipt ids, account balances, state hashes and parents all made to agree again."""
    book, awaiting, parent = empty_book(records[0]["draw"], KINDS), None, ""
    for record in records[1:]:
        if record["record"] == "receipt":
            book.apply(read_record(record | {"effects": [each for each in record["effects"] if each["op"] == "post"]}))
            for effect in record["effects"]:
                if "balance" in effect.get("fields", ()):
                    effect["fields"]["balance"] = money_text(book.balances[f"Assets:Cash:{effect['id']}"])
            book = book.supposing(each for each in record["effects"] if each["op"] != "post")
            record["id"] = f"R-{book.checkpoint}.{book.receipts_today}"
            continue
        if awaiting:
            awaiting["state_hash"] = parent = book.state_hash()
        if record["record"] == "open":
            record["state_hash"] = parent = book.state_hash()
        if awaiting := record if record["record"] == "submission" else None:
            record["batch"]["parent"] = parent
    if awaiting:
        awaiting["state_hash"] = book.state_hash()
    return records


def problems(records, folder):
    """The same verdict must come from an export and from a run file."""
    export, run = folder / "forged.jsonl", folder / "forged.desk"
    export.write_text("\n".join(export_lines(map(as_stored, records))) + "\n", encoding="utf-8")
    FileStore.create(run, [read_record(records[0])])
    rewrite_log(run, records)
    found = verify_file(export)
    assert found.ok == verify_file(run).ok
    return " ".join(found.problems)


def find(records, **fields):
    return next(place for place, each in enumerate(records) if fields.items() <= each.items())


def repeat(records, place, keep=lambda effect: True, **changes):
    again = copy.deepcopy(records[place]) | changes
    records.insert(place + 1, again | {"effects": [each for each in again["effects"] if keep(each)]})
    return covered_up(records)


def only_money(effect):
    return effect["op"] == "post" or "balance" in effect["fields"]


def test_the_forgers_tools_leave_an_honest_log_as_it_is(log, tmp_path):
    assert covered_up(copy.deepcopy(log)) == log
    assert problems(log, tmp_path) == ""


@pytest.mark.parametrize(
    ("receipt", "keep", "disguise", "words"),
    [
        ({"about": ["OB-2"]}, lambda effect: True, {}, "OB-2 is paid again"),
        ({"about": ["OB-2"]}, only_money, {}, "OB-2 is paid again"),
        ({"about": ["OB-2"]}, only_money, {"type": "fee", "about": []}, "more is paid off than was owed"),
        ({"type": "sold"}, lambda effect: effect["op"] != "put", {}, "LOT-2 is sold again"),
        ({"type": "sold"}, only_money, {"type": "notice", "about": []}, "are not the lots on the books"),
        ({"type": "settled"}, lambda effect: True, {}, "is used again after it was"),
        ({"type": "settled"}, only_money, {"about": []}, "more is collected than was receivable"),
    ],
)
def test_a_balanced_second_payment_or_sale_fails_on_the_invariants(log, tmp_path, receipt, keep, disguise, words):
    forged = repeat(log, find(log, **receipt), keep, **disguise)
    found = problems(forged, tmp_path)
    assert words in found
    assert "hash" not in found


def test_reopening_a_paid_debt_does_not_excuse_paying_it_again(log, tmp_path):
    place = find(log, about=["OB-2"])
    repeat(log, place)
    log[place + 1]["effects"].insert(0, {"op": "amend", "id": "OB-2", "fields": {"status": "open"}})
    assert "OB-2 is used again after it was paid" in problems(covered_up(log), tmp_path)


def test_an_entry_that_does_not_balance_fails(log, tmp_path):
    line = log[find(log, about=["OB-2"])]["effects"][0]["lines"][0]
    line[1] = money_text(cents(line[1]) - 1)
    assert "does not balance" in problems(covered_up(log), tmp_path)


@pytest.mark.parametrize(
    "fields",
    [
        {"record": "open", "checkpoint": 2},
        {"record": "close", "checkpoint": 1},
        {"record": "finish"},
        {"record": "submission", "status": "accepted", "checkpoint": 2},
        {"type": "sold"},
    ],
)
@pytest.mark.parametrize("times", [0, 2])
def test_a_record_missing_or_repeated_fails_under_a_fresh_chain(log, tmp_path, fields, times):
    place = find(log, **fields)
    log[place : place + 1] = [log[place]] * times
    assert problems(log, tmp_path)


@pytest.mark.parametrize("edit", [{"errors": []}, {"status": "accepted"}, {"checkpoint": 2}, {"record": "remark"}])
def test_a_rejection_cannot_be_edited_into_something_else(log, tmp_path, edit):
    log[find(log, status="rejected")] |= edit
    assert problems(log, tmp_path)


def test_a_run_file_edited_in_place_fails(tmp_path):
    path = played("buyout", "assume-approval", path=tmp_path / "a.desk").path
    assert verify_file(path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("update log set record = replace(record, '\"control\"', '\"format\"')")
    assert "does not follow" in verify_file(path).problems[0]


def test_a_mistake_honestly_recorded_verifies():
    run = played("practice", "double-payer")
    assert run.verify()
    assert not run.grade().qualified
