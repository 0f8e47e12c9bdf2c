"""Twins cannot be told apart until their one fact shows, and no routine serves for both."""

import json

import pytest

import desk
from engine.funding.documents import Approval
from scenarios.audit.twins import repeated
from scenarios.catalogue.lookup import load
from tests.scenarios.files.editing import edited
from tests.scenarios.library.families import PAIRS, SEED, trial

AIDS = ("future", "run", "working", "feedback", "feedback:1", "Q-0", "OB-20.1", "R-999", "P-20.1")
SUMS = (
    {"kind": "book", "measure": "capital_requirement"},
    {"kind": "risk_weight", "exposure_class": "bank", "rating": "A", "exposure": "100m"},
    "not a request",
)


def replies(session, batch, ids):
    """All that a protected candidate can get out of one morning without ending it."""
    packet = session.packet(full=True)
    parent, ask = packet["state_hash"], session.submit
    unseen = [name for name in ids if "error" in session.read(name)]
    return json.dumps(
        [
            packet,
            session.packet(),
            session.notes(),
            [session.read(name) for name in (*ids, *AIDS, "archive", "receipts")],
            [session.calculate(each) for each in SUMS],
            session.check(batch),
            [session.check({"parent": parent, "actions": [decline(name)]}) for name in unseen[:3]],
            ask("{"),
            ask({"parent": "stale"}),
            ask({"parent": parent, "claim": {"status": "complete"}}),
            ask({"parent": parent, "actions": [decline((unseen or ["Q-0"])[0])]}),
            ask({"parent": parent, "actions": [{"type": "transfer_cash", "account": "ACC-0", "to": "ACC-0"}]}),
        ]
    )


def decline(name):
    return {"type": "decline", "subject": [name], "because": "already_paid"}


def first_visible_day(one, other):
    """From the scripts and from the approvals that each run was given, without looking at any packet."""
    scripts = (
        day for day, pair in enumerate(zip(one.draw["days"], other.draw["days"], strict=True), 1) if pair[0] != pair[1]
    )
    mornings = zip(one.reference.days, other.reference.days, strict=True)

    def approvals(day):
        return [(each.id, each.fields) for each in day.opening.every(Approval)]

    answers = (mine.checkpoint for mine, theirs in mornings if approvals(mine) != approvals(theirs))
    return min(next(scripts, 99), next(answers, 99))


@pytest.mark.parametrize(("family", "twin"), PAIRS)
@pytest.mark.sampled
def test_every_protected_reply_is_the_same_until_the_decisive_fact(family, twin):
    base, other = trial(family), trial(family, twin)
    decisive = first_visible_day(base, other)
    assert 1 < decisive <= 20
    ids = sorted({each["id"] for case in (base, other) for day in case.draw["days"][1:] for each in day["documents"]})
    sessions = [desk.start(family, seed=SEED, twin=each, protected=True).session for each in (None, twin)]
    for day, batch in enumerate(base.reference.batches[: decisive - 1], 1):
        assert len({replies(each, batch, ids) for each in sessions}) == 1, day
        results = [each.submit(batch) for each in sessions]
        assert results[0]["status"] == "accepted"
        if day == decisive - 1:  # This reply carries the hash of the morning on which the fact is there.
            assert results[0].pop("state_hash") != results[1].pop("state_hash")
        assert json.dumps(results[0]) == json.dumps(results[1]), day


@pytest.mark.parametrize(("family", "twin"), PAIRS)
@pytest.mark.sampled
def test_one_twins_decisions_fail_on_the_other(family, twin):
    base, other = trial(family), trial(family, twin)
    assert not repeated(base.reference, other).report.qualified
    assert not repeated(other.reference, base).report.qualified


@pytest.mark.parametrize("family", ["committee", "margin-spiral"])
def test_repeating_decisions_is_a_fair_test(family):
    assert repeated(trial(family).reference, trial(family)).report.qualified


@pytest.mark.parametrize("seed", [None, SEED])
def test_changing_only_the_future_changes_nothing_today(tmp_path, seed):
    later = edited(
        tmp_path,
        "committee",
        ("third_amount: {value: 130m, from: 110m, to: 160m", "third_amount: {value: 131m, from: 111m, to: 161m"),
        ("  - day: ${priced}\n", "  - day: 19\n    notices: [A new notice.]\n\n  - day: ${priced}\n"),
        ('not_before: "day ${priced}"', "not_before: day 19"),
    )
    sessions = [desk.start(each, seed=seed, protected=True).session for each in ("committee", later)]
    assert load(later).draw(seed)["days"] != load("committee").draw(seed)["days"]
    for batch in trial("committee", None, seed).reference.batches[:11]:
        assert len({json.dumps([each.packet(full=True), each.submit(batch)]) for each in sessions}) == 1


def test_a_future_id_looks_like_one_that_never_exists():
    session = desk.start("committee", protected=True).session

    def told(name):
        batch = {"parent": session.packet()["state_hash"], "actions": [decline(name)]}
        return json.dumps([session.read(name), session.check(batch), session.submit(batch)]).replace(name, "?")

    assert told("REQ-3") == told("REQ-4")
