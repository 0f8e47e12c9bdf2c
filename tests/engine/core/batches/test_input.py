"""Batches, numbers and dates as people and models really send them."""

import json
from datetime import date, datetime, time
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core import values
from engine.core.documents import fields
from engine.core.text.reading import MIB, Unreadable, read_message
from engine.core.values import Calendar
from tests.engine.funding.cases import LIQUIDITY
from tests.support import Table, case_file, codes, sizes


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    return case_file(tmp_path_factory.mktemp("désk"), LIQUIDITY)


def clean(parent):
    return {"parent": parent, "actions": [{"type": "draw_facility", "quote": "Q-1@1", "amount": "1500000.00"}]}


def as_yaml(parent):
    return (
        f"# Zoë's batch\n\nparent: {parent}\n\nactions:\n  - type: draw_facility\n    quote: Q-1@1\n    amount: 1.5m\n"
    )


def fenced_draft(parent):
    return f"Perhaps:\n```json\n{json.dumps({'parent': parent, 'actions': [{'type': 'hold'}]})}\n```\nNo. "


def with_action(**action):
    return lambda parent: {"parent": parent, "actions": [clean(parent)["actions"][0] | action]}


SAME_BATCH = {
    "json text": lambda parent: json.dumps(clean(parent)),
    "json string": lambda parent: json.dumps(json.dumps(clean(parent))),
    "code fence": lambda parent: f"Here it is:\n```json\n{json.dumps(clean(parent), indent=2)}\n```\nDone.",
    "between words": lambda parent: f"Here is my batch: {json.dumps(clean(parent))} Hope this helps.",
    "one-line fence": lambda parent: f"```{json.dumps(clean(parent))}```",
    "a draft while thinking": lambda parent: f"<think>{fenced_draft(parent)}</think>{json.dumps(clean(parent))}",
    "thinking with no opening tag": lambda parent: f"{fenced_draft(parent)}</think>```{json.dumps(clean(parent))}```",
    "a sum fenced first": lambda parent: f"So:\n```\n1 + 0.5\n```\nThen:\n```yaml\n{as_yaml(parent)}```",
    "tabs": lambda parent: json.dumps(clean(parent), indent="\t"),
    "python repr": lambda parent: repr(clean(parent)),
    "comment lines": lambda parent: "// Day 1\n" + json.dumps(clean(parent), indent=1).replace("{", "{\n// why", 1),
    "yaml": as_yaml,
    "copied from a web page": lambda parent: as_yaml(parent).replace(" ", "\N{NO-BREAK SPACE}"),
    "full-width letters": with_action(type="".join(chr(ord(letter) + 0xFEE0) for letter in "draw_facility")),
    "bom and crlf": lambda parent: as_yaml(parent).replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda parent: as_yaml(parent).encode("utf-16"),
    "case and spaces": with_action(type=" Draw Facility ", quote=" q-1 v1 ", amount=" usd 1.5M "),
    "grouped digits": with_action(amount="1,500,000"),
    "exponent": with_action(amount=1.5e6),
    "version apart": with_action(quote={"id": "Q-1", "version": 1}),
    "blank optionals": lambda parent: clean(parent) | {"answers": None, "conclusions": "", "claim": {}},
    "one action": lambda parent: {"Parent": parent.upper(), "actions": clean(parent)["actions"][0]},
}


@pytest.mark.parametrize("form", SAME_BATCH)
def test_every_spelling_is_the_same_batch(scenario, form):
    plain, typed = Table(scenario), Table(scenario)
    expected = plain.session.submit(clean(plain.hash))
    assert expected["status"] == "accepted"
    assert typed.session.submit(SAME_BATCH[form](typed.hash)) == expected


@pytest.mark.parametrize(
    ("batch", "code", "path", "words"),
    [
        (lambda parent: {"actions": []}, "missing_field", "parent", "required"),
        (lambda parent: [parent], "invalid_value", "", "object"),
        (lambda parent: fenced_draft(parent) + json.dumps(clean(parent)), "unreadable", "", "ambiguous"),
        (lambda parent: f"{fenced_draft(parent)}```{json.dumps(clean(parent))}```", "unreadable", "", "ambiguous"),
        (lambda parent: f"<think>{fenced_draft(parent)}", "unreadable", "", "still thinking"),
        (lambda parent: "", "unreadable", "", "no text"),
        (lambda parent: json.dumps(clean(parent)).encode("utf-16-le"), "unreadable", "", "UTF-8"),
        (lambda parent: as_yaml(parent).encode("cp1252"), "unreadable", "", "line 1: the byte 0xeb is not UTF-8"),
        (lambda parent: '{"parent": "x", "actions": [}', "unreadable", "", "line 1"),
        (lambda parent: f"parent: {parent}\n\nactoins: []", "unknown_field", "actoins", "line 3"),
        (lambda parent: {"parent": parent, "actoins": []}, "unknown_field", "actoins", "'actions'"),
        (lambda parent: '{"parent": "a",\n"parent": "b"}', "repeated_key", "", "line 2"),
        (lambda parent: "parent: !!python/object/apply:os.getcwd []", "unreadable", "", "tags"),
        (with_action(type="draw_facilty"), "unknown_action", "actions[0].type", "'draw_facility'"),
        (with_action(amount="1,500"), "invalid_value", "actions[0].amount", "ambiguous"),
        (with_action(amount=-5), "invalid_value", "actions[0].amount", "above zero"),
        (with_action(amount=float("nan")), "invalid_value", "actions[0].amount", "finite"),
        (with_action(amount=True), "invalid_value", "actions[0].amount", "expected an amount"),
        (with_action(amount="0.001"), "invalid_value", "actions[0].amount", "cent"),
        (with_action(amount="9" * 25), "invalid_value", "actions[0].amount", "24 digits"),
        (with_action(amount=10**5000), "invalid_value", "actions[0].amount", "24 digits"),
        (with_action(amount="1e999999999"), "invalid_value", "actions[0].amount", "number"),
        (with_action(quote="Q-1"), "missing_version", "actions[0].quote", "version"),
        (with_action(quote="Q-1@7"), "unknown_version", "actions[0].quote", "no version 7"),
        (with_action(quote="Q-2@1"), "wrong_kind", "actions[0].quote", "repo_quote"),
        (lambda parent: {"parent": parent, "actions": ["hold"] * 201}, "limit_exceeded", "actions", "200"),
        (lambda parent: " " * MIB + "{}", "limit_exceeded", "", "1 MiB"),
        (lambda parent: {"parent": "x" * MIB}, "limit_exceeded", "", "1 MiB"),
        (lambda parent: "[" * 100_000, "limit_exceeded", "", "32 levels"),
        (lambda parent: "[" * 33 + "]" * 33, "limit_exceeded", "", "32 levels"),
    ],
)
def test_bad_input_names_its_field_and_cause_and_changes_nothing(scenario, tmp_path, batch, code, path, words):
    table = Table(scenario, path=tmp_path / "run.desk")
    before = table.hash
    result = table.session.submit(batch(before))
    error = result["errors"][0]
    assert (result["status"], error["kind"], error["code"], error["path"]) == ("rejected", "format", code, path)
    assert words in error["message"]
    assert table.hash == before
    assert table.run.verify()


def test_a_batch_that_holds_itself_is_refused(scenario):
    batch = {"parent": "x"}
    batch["actions"] = [batch, batch]
    assert codes(Table(scenario).session.submit(batch)) == [("format", "limit_exceeded")]


def test_an_alias_bomb_is_refused_before_it_expands():
    levels = "".join(f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 12))
    with pytest.raises(Unreadable, match="1 MiB once aliases"):
        read_message("l0: &l0 boom\n" + levels)


def test_notes_have_a_limit_and_keep_what_was_there(scenario):
    session = Table(scenario).session
    session.notes("kept")
    assert session.notes("é" * MIB)["error"]["code"] == "limit_exceeded"
    assert session.notes() == {"notes": "kept"}


@pytest.mark.parametrize(
    ("parse", "typed", "meant"),
    [
        (values.parse_money, "150m", 15_000_000_000),
        (values.parse_money, "1bn", 100_000_000_000),
        (values.parse_money, "$ 1 500 000.25", 150_000_025),
        (values.parse_money, "(2.5k)", -250_000),
        (values.parse_money, "1,500.00", 150_000),
        (values.parse_money, 0.1, 10),
        (values.parse_rate, "70bp", Fraction(7, 1000)),
        (values.parse_rate, "-0.25 %", Fraction(-1, 400)),
        (values.parse_date, "15 Jan 2027", date(2027, 1, 15)),
        (values.parse_date, "2027. 01. 15.", date(2027, 1, 15)),
        (values.parse_date, "January 5, 2027", date(2027, 1, 5)),
        (values.parse_date, "01/15/2027", date(2027, 1, 15)),
        (values.parse_date, "15.01.2027", date(2027, 1, 15)),
        (values.parse_moment, "2027-01-15T14:00:00", "2027-01-15T14:00"),
        (values.parse_moment, "15 Jan 2027 2pm", "2027-01-15T14:00"),
        (values.parse_moment, "15 OCT 2027 2 PM", "2027-10-15T14:00"),
        (values.parse_moment, datetime.fromisoformat("2027-01-15 02:00"), "2027-01-15T02:00"),
        (values.parse_date, datetime.fromisoformat("2027-01-15"), date(2027, 1, 15)),
        (values.parse_date, "2027-01-15 00:00:00", date(2027, 1, 15)),
        (values.parse_time, time(15, 30), "15:30"),
        (values.parse_lag, "t + 2 at 9:30", "T+2 09:30"),
        (fields.Field("currency").parse, " usd", "USD"),
    ],
)
def test_values_are_read_as_meant(parse, typed, meant):
    assert parse(typed) == meant


@pytest.mark.parametrize(
    ("parse", "typed"),
    [
        (values.parse_money, "1,500"),
        (values.parse_money, "1.500"),
        (values.parse_money, "1,5m"),
        (values.parse_money, "1.500.000"),
        (values.parse_rate, 70),
        (values.parse_date, "03/04/2027"),
    ],
)
def test_what_could_mean_two_things_is_refused(parse, typed):
    with pytest.raises(ValueError, match="ambiguous"):
        parse(typed)


@given(st.integers(-(10**15), 10**15))
def test_money_reads_back_from_its_words(amount):
    assert values.parse_money(values.money_words(amount)) == values.parse_money(values.money_text(amount)) == amount


def test_weekends_and_holidays_roll_forward():
    calendar = Calendar(frozenset({"2027-01-18"}))
    assert calendar.add(values.Day("2027-01-16"), 0) == "2027-01-19"
    assert calendar.settles(values.Day("2027-01-15"), "T+1 15:00") == "2027-01-19T15:00"
    assert calendar.last_start("T+1 15:00", values.Moment("2027-01-19T14:00")) == "2027-01-14"
    assert calendar.last_start("T+0 15:00", values.Moment("2027-01-17T12:00")) == "2027-01-15"


JUNK = st.text("0123456789.,-+eEmbnkp%$€ur :/Tt()_'\x00é²٣", max_size=14) | st.text(max_size=8)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | JUNK
WORDS = st.sampled_from(
    ["Q-1@1", "OB-2", "ACC-1", "LOT-2", "P-1.1", "has_title", "holds", "hold", "decline", "escalate"]
)
KEYS = st.sampled_from(
    [
        "type",
        "quote",
        "amount",
        "subject",
        "because",
        "lots",
        "account",
        "obligation",
        "relation",
        "finding",
        "premises",
        "source",
        "version",
        "field",
        "value",
        "panel",
        "lines",
        "sources",
        "status",
        "rule",
    ]
)
DATA = st.recursive(
    SCALARS | WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5)
)


@sizes(80, 300)
def test_a_field_parser_answers_or_says_why_not(size):
    @settings(max_examples=size)
    @given(SCALARS | st.lists(JUNK) | st.dictionaries(JUNK, JUNK))
    def holds(raw):
        typed = [fields.Field(name) for name in fields._PARSERS if name != "data"]
        for spec in (*typed, fields.Field("choices", ("a", "b")), fields.Field("rates", ("a",))):
            try:
                stored = spec.parse(raw)
            except ValueError:
                continue
            assert spec.parse(stored) == stored

    holds()


@sizes(50, 200)
def test_no_message_breaks_a_session(scenario, size):
    @settings(max_examples=size)
    @given(st.sampled_from(["actions", "answers", "conclusions", "claim"]), DATA, st.binary(max_size=30))
    def holds(key, data, noise):
        table = Table(scenario)
        for batch in ({"parent": table.hash, key: data}, {"parent": table.hash, key: [data]}, noise):
            for reply in (table.session.check(batch), table.session.submit(batch)):
                assert json.loads(json.dumps(reply, allow_nan=False))["status"]
        json.dumps(
            [table.session.read(data), table.session.calculate(data), table.run.grade().to_dict()], allow_nan=False
        )
        assert table.run.verify()

    holds()
