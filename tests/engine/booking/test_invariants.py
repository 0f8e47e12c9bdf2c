"""Logs forged with care: every state hash is worked out again, so only an invariant can object."""

import pytest

from engine.booking.documents import KINDS
from engine.core.book.draw import empty_book
from engine.core.documents.effects import amend, change, post, put
from engine.core.log.records import read_record
from engine.core.session.verify import verify
from engine.domains import domain_of
from tests.engine.booking.cases import FACILITY, booked, step
from tests.support import stored_records


def honest():
    table = booked()
    table.send(step("amend_facility", fee="60k"))
    return stored_records(table.run)


def receipt(records, kind):
    return next(each for each in reversed(records) if each.get("type") == kind)


def written(records, name):
    """The fields with which a document was opened."""
    return next(e["fields"] for each in records for e in each.get("effects", ()) if e.get("id") == name)


def problems(records):
    book, submission = empty_book(records[0]["draw"], KINDS), {}
    for record in records:
        if record["record"] == "receipt":
            book.apply(read_record(record))
            submission["state_hash"] = book.state_hash()
        elif record["record"] == "submission":
            submission = record
        elif record["record"] == "open":
            record["state_hash"] = book.state_hash()
    found = verify(list(map(read_record, records)), domain_of("booking")).problems
    assert not any("state hash" in each for each in found)
    return " ".join(found)


def test_an_honest_log_still_verifies_once_its_hashes_are_redone():
    assert problems(honest()) == ""


@pytest.mark.parametrize(
    ("effect", "cause"),
    [
        (change("OFF-6105", rate_basis="fixed"), "OFF-6105 is a paper on the file"),
        (put("APP-1", "approval", "Credit decision", {}), "APP-1 is a paper on the file"),
        (change(FACILITY, limit="12000000.01"), "beyond what APP-6105 approves"),
        (change(FACILITY, offer="OFF-6104", approval="APP-6104"), "moved to another offer"),
        (change(FACILITY, borrower="PTY-9"), "names PTY-9, which is no party"),
        (change(FACILITY, securities=["PTY-1"]), "names PTY-1, which is no security"),
        (change(FACILITY, status="active"), "cannot go from booked to active"),
        (change("FAC-5820", status="cancelled"), "cannot go from active to cancelled"),
        (change("FAC-5820", limit="1.00"), "drawn beyond its limit"),
        (change(FACILITY, rate="0.07"), "do not follow from its terms"),
        (change(FACILITY, status="cancelled"), "FAC-6105.P001 should not exist"),
        (change("FAC-6105.P005", interest="161000.01"), "interest is 161,000.01 and should be 161,000"),
        (change("FAC-6105.P012", status="cancelled"), "the payment due on 2030-03-15 is missing"),
        (put("PAY-1", "payment", "Payment", {"facility": "PTY-1"}), "PAY-1 belongs to no facility"),
        (post([("Assets:Loans", 100), ("Assets:Cash", -100)]), "money moves"),
    ],
)
def test_an_effect_that_no_action_could_have_is_caught(effect, cause):
    records = honest()
    receipt(records, "facility_amended")["effects"].append(effect)
    assert cause in problems(records)


@pytest.mark.parametrize(
    ("name", "fields", "cause"),
    [
        ("OFF-6105", {"margin": "0.02"}, "OFF-6105 does not open the day as the scenario delivers it"),
        ("FAC-5820", {"fee": "1.00"}, "FAC-5820 does not open the day as the scenario delivers it"),
        (FACILITY, {"status": "active"}, "passed off as an older facility"),
        (FACILITY, {"approval": "APP-6104"}, "beyond what APP-6104 approves"),
    ],
)
def test_a_rewritten_record_is_caught(name, fields, cause):
    records = honest()
    written(records, name).update(fields)
    assert cause in problems(records)


def test_a_change_dressed_up_as_news_is_caught():
    records = honest()
    receipt(records, "facility_amended").update(action=None, effects=[amend("FAC-5820", {"fee": "25000.00"})])
    assert "FAC-5820 is written with no action behind it" in problems(records)


def test_a_cancelled_facility_cannot_come_back():
    records = honest()
    cancellation = change(FACILITY, status="cancelled")
    receipt(records, "schedule_set")["effects"].append(cancellation)
    assert "changed after it was cancelled" in problems(records)
