"""The state hash depends on what the book holds, and not on how it came to hold it."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.book import Book
from engine.core.values import Calendar, canonical
from engine.funding.documents import KINDS, Memo

DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**24), 10**24) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(DATA)
def test_the_hashed_form_is_plain_sorted_json(data):
    assert canonical(data) == json.dumps(data, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def test_half_a_surrogate_pair_can_be_hashed():
    assert canonical("\ud83d") == b'"\xed\xa0\xbd"'


def book_of(*documents, hashing=False):
    book = Book(KINDS, Calendar(frozenset()))
    for document in documents:
        book.hold(document)
        if hashing:
            book.state_hash()
            book = book.copy()
    return book


def test_the_hash_ignores_order_and_when_it_was_last_taken():
    first, second = (Memo(name, "Memo", {"a": "1", "b": "2"}, "2027-01-04") for name in ("M-1", "M-2"))
    amended = first.next_version({"a": "3"}, "2027-01-05", amends=True)
    expected = book_of(second, amended).state_hash()
    assert book_of(first, second, amended).state_hash() == expected
    assert book_of(first, amended, second, hashing=True).state_hash() == expected
    assert book_of(first, second, hashing=True).state_hash() != expected
