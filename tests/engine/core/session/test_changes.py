"""A packet's changes, and receipts in pages."""

import json
from statistics import median

import pytest

import desk
from desk.protocol.operations import perform_for_model
from tests.support import played, stored_records

LISTS = ("requests", "quotes", "approvals", "documents", "ledger")


def by_id(packet):
    return {"on_settlement": {}} | packet | {name: {each["id"]: each for each in packet[name]} for name in LISTS}


def updated(known, changes):
    """As docs/agents.md tells a reader to do it."""
    for name, value in changes.items():
        if name in LISTS:
            known[name] |= {each["id"]: each for each in value}
        elif name == "balances":
            known[name] = {account: amount for account, amount in (known[name] | value).items() if amount != "0.00"}
        elif name == "gone":
            known |= {each: {key: kept for key, kept in known[each].items() if key not in value} for each in LISTS}
        elif name != "changes_since":
            known[name] = value
    return known


class Following:
    """A session that checks, after every batch, that the first packet and the changes give the whole packet."""

    def __init__(self, session, full=False):
        self.session, self.full, self.sizes = session, full, []
        assert session.packet(full, changes=True) == session.packet(full)
        self.known = by_id(session.packet(full))

    def __getattr__(self, name):
        return getattr(self.session, name)

    def submit(self, batch):
        result = self.session.submit(batch)
        changes = self.session.packet(self.full, changes=True)
        self.sizes.append(len(json.dumps(changes, separators=(",", ":"))))
        self.known = updated(self.known, changes) if "changes_since" in changes else by_id(changes)
        assert self.known == by_id(self.session.packet(self.full))
        return result


@pytest.mark.parametrize(
    ("scenario", "agent", "full"),
    [
        ("practice", "reference", False),
        ("w3", "hold-only", True),
        ("late-approval", "stale-plan", True),
        ("open-2", "greedy", False),
        ("year-five", "random", False),
        ("fac-6105", "reference", False),
    ],
)
def test_the_first_packet_and_the_changes_rebuild_every_packet(scenario, agent, full):
    following = Following(desk.start(scenario, seed=1).session, full)
    desk.agent(agent)(following)
    assert len(following.sizes) > 1


def test_a_committee_day_is_small_and_the_same_after_resuming(tmp_path):
    run = desk.start("committee", path=tmp_path / "run.desk")
    desk.agent("reference")(following := Following(run.session))
    assert median(following.sizes) <= 3000
    assert desk.resume(run.path).session.packet(changes=True) == run.session.packet(changes=True)


def test_receipts_come_in_pages_that_together_hold_them_all():
    run = played("practice")
    pages = [perform_for_model(run.session, "read", {"id": "receipts"})]
    while "next" in pages[-1]:
        pages.append(run.session.read(pages[-1]["next"]))
    logged = [each for each in stored_records(run) if each["record"] == "receipt"]
    assert max(len(json.dumps(page)) for page in pages) < 16 * 1024 < len(json.dumps(logged))
    assert pages[0]["receipts"][-1]["id"] == logged[-1]["id"]
    paged = [receipt for page in reversed(pages) for receipt in page["receipts"]]
    assert paged == run.session.read("receipts")["receipts"] == json.loads(json.dumps(logged))
