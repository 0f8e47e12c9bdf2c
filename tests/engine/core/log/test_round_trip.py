"""Whatever is accepted can be stored, read back and graded."""

import json
from collections import Counter
from decimal import Decimal
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import desk
from engine.core import values
from engine.core.batches.batch import MAX_ACTIONS, Batch
from engine.core.batches.intake import parse_batch, read_batch
from engine.core.log.run_file import FileStore
from engine.core.text.reading import MIB
from engine.domains import DOMAINS
from scenarios.catalogue.lookup import load
from scenarios.runs.run import begin, play_of
from tests.screens.driving import SCENARIO
from tests.support import sizes, stored_records


@st.composite
def numbers(draw):
    """Mostly at the limit of 24 digits, or a step to either side of it."""
    size = draw(st.sampled_from([1, 9, 15, 16, 21, 22, 23, 24, 25]))
    digits = draw(st.sampled_from(["9" * size, "1".ljust(size, "0"), ("1234567890" * 3)[:size]]))
    places = draw(st.sampled_from([0, 0, 0, 1, 2, 3, size]))
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    ending = draw(st.sampled_from(["", "", "", "", "k", "bn", "bp", "%", "e-24", "e2"]))
    text = draw(st.sampled_from(["", "", "", "-"])) + text + ending
    return text if ending else draw(st.sampled_from([text, Decimal(text), float(text)]))


NUMBERS = numbers()
WORDS = st.text(st.sampled_from(["a", " ", "\n", "\0", "é", "😀", "\u202e", "\ud800", '"', "\\"]), max_size=6)
QUOTED = st.recursive(NUMBERS | WORDS | st.integers() | st.booleans(), lambda inner: st.lists(inner, max_size=2))


def shaped(**parts):
    return st.fixed_dictionaries(
        {name: each if isinstance(each, st.SearchStrategy) else st.just(each) for name, each in parts.items()}
    )


def one(**parts):
    return shaped(**parts).map(lambda each: [each])


PREMISE = one(source="LOT-1", version=1, field=st.sampled_from(["face", "price", "custodian"]), value=QUOTED)
CONCLUSION = one(relation="has_title", subject="LOT-1", finding="fails", premises=PREMISE)
LINES = st.tuples(shaped(account=WORDS | st.just("Expenses:Fees"), debit=NUMBERS), shaped(account="x", credit=NUMBERS))
# Each with the day of the small desk on which it can be sent.
BATCHES = st.one_of(
    st.tuples(
        st.just(1), shaped(actions=one(type="escalate", rule="MR-1", quote="Q-1@1", request="REQ-1", amount=NUMBERS))
    ),
    st.tuples(st.just(1), shaped(actions=one(type="draw_facility", quote="Q-3@1", amount=NUMBERS))),
    st.tuples(
        st.just(1), shaped(actions=one(type="execute_financing", request="REQ-1", quote="Q-2@1", amount=NUMBERS))
    ),
    st.tuples(st.just(1), shaped(answers=one(panel="P-1.2", value=NUMBERS, sources="Q-1@1"))),
    st.tuples(st.just(1), shaped(conclusions=CONCLUSION)),
    st.tuples(st.just(2), shaped(answers=one(panel="P-2.1", lines=LINES))),
    st.tuples(st.just(4), shaped(claim=shaped(status="incomplete", message=WORDS))),
)


def send(run, **batch):
    return run.session.submit({"parent": run.session.packet()["state_hash"], **batch})


def hold_until(run, day):
    while not (packet := run.session.packet())["finished"] and packet["checkpoint"] < day:
        send(run, actions=["hold"])


def assert_reads_back(run, path):
    """Play to the end, write the log to a file, and grade what the file holds."""
    hold_until(run, 4)
    FileStore.create(path, play_of(run).records)
    stored = desk.resume(path)
    assert stored.verify()
    assert json.dumps(stored.grade().to_dict(), allow_nan=False) == json.dumps(run.grade().to_dict())


@sizes(25, 70)
def test_a_run_can_be_graded_after_any_batch(tmp_path, size):
    scenario, statuses = load(SCENARIO), Counter()

    @settings(max_examples=size)
    @given(BATCHES)
    def holds(case):
        day, batch = case
        run = begin(scenario)
        hold_until(run, day)
        statuses[send(run, **batch)["status"]] += 1
        assert_reads_back(run, tmp_path / f"{uuid4()}.desk")

    holds()
    assert min(statuses[each] for each in ("accepted", "recorded", "rejected")) >= size // 23


@pytest.mark.parametrize("amount", ["9" * 23, "9" * 24, "9" * 23 + ".5", "1e23"])
def test_the_longest_amounts_are_accepted_and_graded(tmp_path, amount):
    run = desk.start(SCENARIO)
    asked = {"type": "escalate", "rule": "MR-1", "quote": "Q-1@1", "request": "REQ-1", "amount": amount}
    assert send(run, actions=[asked])["status"] == "accepted"
    lines = [{"account": "Expenses:Fees", "debit": amount}, {"account": "Assets:Cash:ACC-1", "credit": amount}]
    assert send(run, answers=[{"panel": "P-2.1", "lines": lines}])["status"] == "recorded"
    assert_reads_back(run, tmp_path / "run.desk")


def test_the_largest_batches_are_graded_though_they_grow_when_stored(tmp_path):
    run = desk.start(SCENARIO)
    drawing = {"type": "draw_facility", "quote": "Q-3@1", "amount": "1k"}
    premise = {"source": "LOT-1@1", "field": "custodian", "value": "é" * (MIB // 2)}
    conclusion = {"relation": "has_title", "subject": "LOT-1", "finding": "fails", "premises": [premise]}
    assert send(run, conclusions=[conclusion])["status"] == "recorded"
    assert send(run, actions=[drawing] * MAX_ACTIONS)["status"] == "accepted"
    assert_reads_back(run, tmp_path / "run.desk")


def test_a_run_that_the_first_release_stored_with_23_digits_opens():
    run = desk.resume(Path(__file__).with_name("long-amounts.desk"))
    assert sum("9" * 23 + ".00" in json.dumps(each.get("batch")) for each in stored_records(run)) == 2
    assert run.verify()
    assert run.grade().reached == 3


@settings(max_examples=300)
@given(NUMBERS)
def test_a_number_reads_back_from_its_stored_form(typed):
    for parse, write in ((values.parse_money, values.money_text), (values.parse_number, values.decimal_text)):
        try:
            stored = write(parse(typed))
        except ValueError:
            continue
        assert write(parse(stored)) == stored


@settings(max_examples=150)
@given(st.sampled_from(["limit", "rate", "margin", "fee", "commitment_fee", "review_months"]), NUMBERS)
def test_a_booking_term_reads_back_from_its_stored_form(name, typed):
    action = {"type": "amend_facility", "facility": "FAC-1", name: typed}
    batch = read_batch({"parent": "-", "actions": [action]}, DOMAINS["booking"])
    if isinstance(batch, Batch):
        assert parse_batch(json.loads(json.dumps(batch.to_dict())), DOMAINS["booking"]) == batch
    else:
        assert batch[0].path == f"actions[0].{name}"
