"""Mistakes of form that SmolLM2-135M-Instruct made, shortened. Each is named, and none is a violation."""

import json

import pytest

import desk
from desk.protocol.operations import answer_to
from tests.desk.transports.carriers import evaluated

MISTAKES = {
    "talks instead": ("Hello, I'm ready to start my day. What can I do for you?", "object"),
    "mixes a request into a batch": (
        '{"parent":"PARENT","action":"read","id":"schema:batch"}',
        "'action' is not a field",
    ),
    "closes twice, and goes on": ('{"group":"Payout","kind":"party"}}\n\n{"id":"...","type":"panel"}}', "Extra data"),
    "leaves quotes unescaped": ('{"message":"Extracting from "...","version":"...","language":"text"', "column 30"),
    "echoes its prompt until cut off": (
        '{"op":"check","batch":"..."} Try a batch without submitting it.\n'
        'Anything else is submitted as your batch, like {"parent":"e9d36bb9',
        "Extra data",
    ),
}


@pytest.mark.parametrize(("reply", "words"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_of_form_is_named_and_changes_nothing(reply, words):
    session = desk.start("payment-cutoff", protected=True).session
    parent = session.packet()["state_hash"]
    result = answer_to(session, reply.replace("PARENT", parent))
    assert (result["status"], result["state_hash"]) == ("rejected", parent)
    assert {error["kind"] for error in result["errors"]} == {"format"}
    assert words in result["errors"][0]["message"]


def test_a_model_that_only_makes_them_is_told_why_and_scores_nothing(tmp_path):
    replies = iter(reply for reply, _ in MISTAKES.values())
    options = {"scenario": "payment-cutoff", "tools": False, "turns_a_day": len(MISTAKES)}
    (sample,) = evaluated(lambda *_: next(replies), tmp_path, **options).samples
    answers = [json.loads(message.text.splitlines()[0]) for message in sample.messages[2::2]]
    assert [each["status"] for each in answers] == ["rejected"] * len(MISTAKES)
    score = sample.scores["desk_grader"]
    assert (score.metadata["stopped"], score.value["reward"], score.value["violated"]) == ("turn_limit", 0, 0)
    assert score.metadata["report"]["score"] is None
