"""The second set of books, on receipts that are written here by hand."""

import pytest

from engine.core.book.receipts import Receipt
from engine.funding.grading.invariants import broken_invariants

LOT = {"title_holder": "US", "state": "free", "recognised": False}


def faults(kind, fields, *effects):
    opening = [
        {"op": "put", "id": "MAN-1", "kind": "mandate", "fields": {"entity": "US"}},
        {"op": "put", "id": "X-1", "kind": kind, "fields": fields},
    ]
    receipts = [Receipt("R-1", 1, "2027-01-11T09:00", "any", "", [], None, each) for each in (opening, list(effects))]
    return [each.removeprefix("receipt R-1: X-1 ") for each in broken_invariants(receipts)]


@pytest.mark.parametrize(
    ("before", "op", "change", "found"),
    [
        ({}, "set", {"title_holder": "THEM"}, []),
        ({"title_holder": "THEM"}, "set", {"title_holder": "OTHER"}, ["is sold by a desk that has no title to it"]),
        ({"title_holder": "THEM"}, "amend", {"title_holder": "OTHER"}, []),
        ({}, "set", {"state": "pledged"}, []),
        ({"state": "posted"}, "set", {"state": "pledged"}, ["is pledged while it is not free"]),
        ({"status": "sold"}, "set", {"state": "free"}, ["is used again after it was sold"]),
    ],
)
def test_a_lot_is_sold_or_pledged_once_and_by_its_owner(before, op, change, found):
    assert faults("lot", LOT | before, {"op": op, "id": "X-1", "fields": change}) == found


@pytest.mark.parametrize(("used", "found"), [("9.99", []), ("10.00", []), ("10.01", ["is used beyond its capacity"])])
def test_a_quote_may_be_used_up_to_its_capacity(used, found):
    assert faults("facility_quote", {"capacity": "10"}, {"op": "set", "id": "X-1", "fields": {"used": used}}) == found


@pytest.mark.parametrize(
    ("posted", "stated", "found"),
    [
        ("0.01", "0.01", []),
        ("0.00", "0.00", []),
        ("-0.01", "-0.01", ["is overdrawn"]),
        *(
            ("1.00", each, ["receipt R-1: the balance of X-1 does not agree with the journal"])
            for each in ("0.99", "1.01")
        ),
    ],
)
def test_an_account_agrees_with_the_journal_and_may_be_emptied(posted, stated, found):
    assert faults("account", {"balance": stated}, {"op": "post", "lines": [["Assets:Cash:X-1", posted]]}) == found
