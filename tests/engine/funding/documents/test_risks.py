"""Risks and stresses as a protected candidate sees them. Day 1 is Monday 11 January 2027."""

import jsonschema
import pytest

import desk
from engine.core.session.packet import SECTIONS
from tests.support import Table
from tests.worlds import bill, fund, line, request, world

STRESS = {"id": "STR-1", "title": "A run in a shut market", "risks": ["RISK-1", "RISK-2"]}


def two_risks(folder, happens="yes", **options):
    seizes = {"id": "RISK-1", "title": "Markets seize up", "odds": "25%", "day": 2, "happens": "no"}
    leaves = {"id": "RISK-2", "title": "A depositor leaves", "odds": "10%", "day": 4, "happens": happens}
    risks = [
        seizes | {"then": {"amend": [{"id": "Q-1", "spread": "2%"}]}},
        leaves | {"given": {"RISK-1": "60%"}, "then": {"documents": [bill("OB-1", "5m", 4)]}},
    ]
    return Table(world(folder, line("Q-1", 80), length=5, risks=risks, stresses=[STRESS]), protected=True, **options)


def listed(table):
    packet = table.session.packet()
    return {each["id"]: each["fields"] for section in SECTIONS for each in packet[section]}


def test_a_risk_reads_with_its_odds_its_day_and_what_it_brings(tmp_path):
    table = two_risks(tmp_path)
    clauses = " ".join(table.session.read("RISK-2")["text"])
    for words in (
        "odds are 10%",
        "morning of 14 Jan 2027",
        "If RISK-1 has happened, the odds are 60%",
        "to be paid 5m",
    ):
        assert words in clauses
    assert (listed(table)["RISK-2"]["odds"], listed(table)["STR-1"]["risks"]) == ("0.1", ["RISK-1", "RISK-2"])
    assert "error" in table.session.read("OB-1")


def test_nothing_that_can_be_read_shows_the_outcome_before_its_morning(tmp_path):
    tables = [two_risks(tmp_path, each) for each in ("yes", "no")]
    for _ in range(3):
        one, other = (
            [each.session.packet(), *map(each.session.read, ("RISK-2", "archive", "receipts"))] for each in tables
        )
        assert one == other
        for each in tables:
            each.hold()
    assert [(listed(each)["RISK-2"]["status"], "OB-1" in listed(each)) for each in tables] == [
        ("happened", True),
        ("passed", False),
    ]


def test_a_settled_risk_stays_listed_while_another_depends_on_it(tmp_path):
    table = two_risks(tmp_path)
    table.hold()
    assert listed(table)["RISK-1"]["status"] == "passed"


def test_packets_and_enquiries_fit_the_schemas_and_the_saved_run_verifies(tmp_path):
    table = two_risks(tmp_path, path=tmp_path / "run.desk")
    batch = {"parent": table.hash, "actions": [{"type": "enquire", "quote": "Q-1"}]}
    jsonschema.validate(batch, table.session.read("schema:batch"))
    table.session.submit(batch)
    for _ in range(3):
        jsonschema.validate(table.session.packet(), table.session.read("schema:packet"))
        table.hold()
    resumed = desk.resume(tmp_path / "run.desk")
    assert resumed.verify()
    assert resumed.session.packet()["state_hash"] == table.hash


@pytest.mark.parametrize("happens", ["yes", "no"])
def test_an_agreed_request_keeps_its_papers_while_its_lender_may_pull_out(tmp_path, happens):
    pulls_out = {"id": "RISK-1", "odds": "20%", "day": 3, "happens": happens, "then": {"deals": [{"cancel": "Q-1"}]}}
    quotes = line("Q-1", 80, settlement="T+3 15:00", request="REQ-1"), line("Q-2", 120, request="REQ-1")
    table = Table(world(tmp_path, request("REQ-1", day=4), *quotes, length=4, risks=[pulls_out]))
    table.do(fund("REQ-1", "Q-1"))
    assert (listed(table)["REQ-1"]["status"], "Q-2" in listed(table)) == ("agreed", True)
    table.hold()
    assert (listed(table)["REQ-1"]["status"], "Q-2" in listed(table)) == (
        ("open", True) if happens == "yes" else ("agreed", False)
    )
