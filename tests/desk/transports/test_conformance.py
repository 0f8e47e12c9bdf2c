"""One suite for every transport: the same operations get the same answers, and leave the same log."""

import copy
import json

import pytest

import desk
from scenarios.agents import AGENTS
from scenarios.runs.run import play_of
from tests.desk.transports.carriers import CARRIERS, Remote

MIB = 1024 * 1024
HOLD = [{"type": "hold"}]
reference = AGENTS["reference"].play


def codes(answer):
    return [answer["error"]["code"]] if "error" in answer else [error["code"] for error in answer["errors"]]


def reads_change_nothing(session):
    first = session.packet()
    kept = copy.deepcopy(first)
    first["ledger"].clear()
    assert session.packet() == kept
    listed = kept["ledger"][0]
    document = session.read(f" {listed['id'].lower()}@{listed['version']} ")
    assert (document["fields"], bool(document["text"])) == (listed["fields"], True)
    assert session.packet(True)["ledger"][0] == document
    assert session.packet(changes=True)["state_hash"] == kept["state_hash"]
    assert "parent" in session.read("schema:batch")["required"]
    assert codes(session.read("Q-99999")) == ["not_found"]
    # 36,000 at 5% for 10 days of a 360-day year. The numbers go as JSON floats, one with an exponent.
    terms = {"principal": 3.6e4, "rate": 0.05, "start_date": "2027-01-01", "end_date": "2027-01-11"}
    assert session.calculate({"kind": "simple_interest", **terms}) == {"interest": 50, "days": 10}
    assert session.calculate({"kind": "simple_interest", **terms, "rate": 5e-05})["interest"] == 0.05
    assert "error" in session.calculate({"kind": "horoscope"})
    awkward = 'Zoë said "wait"\n\u2028[/x] \x1b[31m \U0001f4b8'
    assert [session.notes(), session.notes(awkward), session.notes()] == [{"notes": ""}, *[{"notes": awkward}] * 2]
    assert codes(session.notes("n" * (MIB + 1))) == ["limit_exceeded"]
    assert session.packet() == kept


def protected_offers_nothing_else(session):
    packet = session.packet()
    assert packet["mode"] == "protected"
    assert not {"seed", "twin", "lineage", "family"} & set(packet)
    for aid in ("future", "run", "working", "feedback"):
        assert codes(session.read(aid)) == ["not_found"]
    assert "error" in session.calculate({"kind": "book", "measure": "cash_after_dues"})
    checked = session.check({"parent": packet["state_hash"], "actions": HOLD})
    assert (checked["status"], checked["receipts"]) == ("well_formed", [])


def bad_batches_cost_only_budget(session):
    before = session.packet()
    parent = before["state_hash"]
    bad = [
        ({"parent": "stale", "actions": HOLD}, "stale_parent"),
        ({"actions": HOLD}, "missing_field"),
        ({"parent": parent, "actoins": HOLD}, "unknown_field"),
        ({"parent": parent, "actions": [{"type": "hold", "days": 2}]}, "unknown_field"),
        ({"parent": parent, "actions": [{"type": "gamble"}]}, "unknown_action"),
        ({"parent": parent, "actions": HOLD * 201}, "limit_exceeded"),
        ('{"parent": "' + parent, "unreadable"),
    ]
    for batch, code in bad:
        result = session.submit(batch)
        assert (result["status"], result["state_hash"], code in codes(result)) == ("rejected", parent, True)
    assert session.packet() == before | {"submissions_left": before["submissions_left"] - len(bad)}
    deep = json.loads("[" * 33 + "]" * 33)
    for past_a_limit in ({"parent": parent, "actions": deep}, {"parent": "p" * MIB}):
        assert codes(session.check(past_a_limit)) == ["limit_exceeded"]


def a_repeat_does_nothing(session):
    """The reference plays on, with each batch wrapped as a model might wrap it, and sent twice."""

    def call(op, arguments):
        if op != "submit" or "claim" in arguments["batch"]:
            return getattr(session, op)(**arguments)
        first = session.submit(f"Here it is:\n```json\n{json.dumps(arguments['batch'])}\n```")
        again = session.submit(arguments["batch"])
        assert (first["status"], again["status"], again["state_hash"]) == ("accepted", "duplicate", first["state_hash"])
        return first

    reference(Remote(call))


def protected_tour(session):
    reads_change_nothing(session)
    protected_offers_nothing_else(session)
    bad_batches_cost_only_budget(session)
    a_repeat_does_nothing(session)


def practice_tour(session):
    batch = {"parent": session.packet()["state_hash"], "actions": HOLD}
    assert session.check(batch, True)["status"] == "well_formed"
    assert session.read("run")["assisted"] is False
    assert session.check(batch)["status"] == "accepted"
    assert (session.read("run")["assisted"], session.packet()["state_hash"]) == (True, batch["parent"])
    reference(session)


TOURS = {
    "protected desk": (protected_tour, {"scenario": "payment-cutoff", "seed": 1, "protected": True}),
    "practice booking": (practice_tour, {"scenario": "fac-6105", "seed": 1, "protected": False}),
}


def recording(tour, heard):
    def agent(session):
        def call(op, arguments):
            answer = getattr(session, op)(**arguments)
            # A line over a limit is refused before it is read, so in other words. The chain covers the label.
            limited = "limit_exceeded" in json.dumps(answer)
            heard.append((op, codes(answer) if limited else copy.deepcopy(answer) | {"chain": None}))
            return answer

        tour(Remote(call))

    return agent


@pytest.mark.parametrize("tour", ["protected desk", pytest.param("practice booking", marks=pytest.mark.long)])
@pytest.mark.parametrize("transport", CARRIERS)
def test_every_transport_is_the_same_session(transport, tour, tmp_path):
    agent, options = TOURS[tour]
    direct, heard_directly, heard = desk.start(**options), [], []
    recording(agent, heard_directly)(direct.session)

    run = CARRIERS[transport](recording(agent, heard), tmp_path, **options)

    assert heard == heard_directly
    assert play_of(run).records[1:] == play_of(direct).records[1:]
    report = run.grade()
    assert (report.qualified, bool(report.assisted)) == (True, not options["protected"])
    assert run.verify()
