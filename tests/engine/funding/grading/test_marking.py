"""The marks are for what the desk knew, however it wrote it and whichever route it took."""

import pytest

from engine.funding.relations import RELATIONS
from scenarios.agents.policy import DeskPolicy
from tests.engine.funding.cases import RELIEF
from tests.support import Table, case_file, causes
from tests.worlds import committee, fund, line, request, world


def asking(folder, panel, **terms):
    return Table(
        world(folder, request("REQ-1"), line("Q-1", 94, **terms), routine=[], days=[{"day": 1, "panels": [panel]}])
    )


def panel_passed(table):
    return next(each["passed"] for each in table.run.grade().checks if each["id"].startswith("P-"))


@pytest.mark.parametrize(
    ("value", "right"),
    [("98.00bp", True), ("98 bp", True), ("0.98%", True), (98, True), ("0.98bp", False), ("98%", False)],
)
def test_a_figure_in_basis_points_may_name_its_unit(tmp_path, value, right):
    table = asking(tmp_path, {"ask": "all_in_price", "about": ["REQ-1", "Q-1"]}, fee="20bp")  # 94 + 20 / 5.
    table.send({"type": "hold"}, answers=[{"panel": "P-1.1", "value": value, "sources": ["Q-1@1", "REQ-1@1"]}])
    assert panel_passed(table) == right


@pytest.mark.parametrize("with_fee", [True, False])
def test_the_entry_for_a_financing_includes_its_fee(tmp_path, with_fee):
    table = asking(tmp_path, {"entry": "REQ-1"}, fee="20bp", settlement="T+0 15:00")
    question = str(table.session.read("P-1.1"))
    sound = DeskPolicy().batch(table.session, table.session.packet())
    lines = sound["answers"][0]["lines"]
    (fee,) = (each for each in lines if each.get("debit") == "100000.00")  # 20bp of 50m.
    assert fee["account"] in question
    sound["answers"][0]["lines"] = [
        each for each in lines if with_fee or each.get("credit", each.get("debit")) != fee["debit"]
    ]
    table.session.submit(sound)
    assert panel_passed(table) == with_fee


@pytest.mark.parametrize(
    "name",
    [
        "approval_effective",
        "within_mandate",
        "approval_in_time",
        "netting_enforceable",
        "reuse_permitted",
        "monetisable",
    ],
)
def test_a_relation_that_can_be_unresolved_says_when(name):
    assert "unresolved" in RELATIONS[name].meaning.lower()


def test_no_mark_presumes_the_repo_that_an_early_sale_made_needless():
    """The bonds are sold a quarter of a point under their mark before the market shuts, and no repo is needed."""
    ask = {"type": "escalate", "rule": "MR-22", "quote": "Q-11"}
    table = Table("closed-market")
    for action in (ask, {"type": "sell_asset", "quote": "Q-11@1", "lot": "LOT-23"}):
        sound = DeskPolicy().batch(table.session, table.session.packet())
        table.do(action, answers=sound["answers"], conclusions=sound["conclusions"])
    DeskPolicy().play(table.session)
    taken = {action["type"] for move in table.run.review().moves for action in move["played"]}
    report = table.run.grade()
    assert ("sell_asset" in taken, "allocate_repo" in taken) == (True, False)
    assert (report.correctness, set(causes(report)) - {"overpaid"}) == (100, set())


def test_a_premise_may_be_written_in_short(tmp_path):
    table = asking(tmp_path, {"conclude": "meets_deadline", "about": ["REQ-1", "Q-1"]})
    short = {"premises": ["Q-1@1.settlement", "REQ-1@1.deadline"]}
    table.send({"type": "hold"}, conclusions=[table.sound("meets_deadline", "REQ-1", "Q-1") | short])
    assert panel_passed(table)


def test_thin_evidence_on_authority_must_still_cite_the_approval(tmp_path):
    path = world(tmp_path, committee(), request("REQ-1"), line("Q-1", 90, form="club_loan"))
    table = Table(path)
    table.do({"type": "escalate", "rule": "MR-1", "quote": "Q-1", "request": "REQ-1"})
    sound = table.sound("within_mandate", "Q-1", "REQ-1")
    others = [each for each in sound["premises"] if each["source"] in ("Q-1", "REQ-1")]
    table.do(fund("REQ-1", "Q-1"), conclusions=[sound | {"premises": others}])
    assert (causes(table.run.grade(), 2)[0], table.run.grade().violations) == ("not_decisive", [])
    assert "The authority for a move was not shown on day 2." in table.run.grade().reasons


def test_no_routine_question_is_asked_twice(tmp_path):
    report = Table(world(tmp_path, length=6)).finish()
    assert [each["id"] for each in report.checks if each["weight"]] == ["P-1.1"]


@pytest.mark.parametrize(
    ("dates", "found"),
    [
        ({"in_force": "day 1", "superseded_on": "day 2"}, []),
        ({"in_force": "day 2"}, ["wrong_source"]),
        ({"superseded_on": "day 1"}, ["wrong_source"]),
    ],
)
def test_a_rule_supports_a_figure_only_while_it_is_in_force(tmp_path, dates, found):
    rule = {"id": "RULE-9", "kind": "rule", "source": "The pricing manual"} | dates
    days = [{"day": 1, "panels": [{"ask": "all_in_price", "about": ["REQ-1", "Q-1"]}]}]
    table = Table(world(tmp_path, request("REQ-1"), line("Q-1", 94), rule, routine=[], days=days))
    table.send({"type": "hold"}, answers=[{"panel": "P-1.1", "value": 94, "sources": ["Q-1@1", "REQ-1@1", "RULE-9@1"]}])
    assert [each["cause"] for each in table.run.grade().findings if each["check"] == "P-1.1"] == found


@pytest.mark.parametrize(("seller", "false"), [("PTY-2", True), ("PTY-7", True), ("PTY-6", False)])
def test_protection_from_the_providers_own_group_is_a_false_hedge(tmp_path, seller, false):
    table = Table(case_file(tmp_path, RELIEF.replace("seller: PTY-6", f"seller: {seller}")))
    assert table.do({"type": "buy_protection", "quote": "Q-2@1", "swap": "SW-1"})["status"] == "accepted"
    assert ("false_hedge" in causes(table.run.grade())) == false
