"""Indicative quotes, and approvals whose condition must be confirmed. Day 1 is Monday 11 January 2027."""

import pytest

from tests.support import Table, codes, played, violations
from tests.worlds import committee, fund, line, request, world

ABOUT_QUOTE, ABOUT_APPROVAL = {"type": "enquire", "quote": "Q-1"}, {"type": "enquire", "approval": "APP-1"}
NO_APPROVER = {name: value for name, value in committee().items() if name not in ("approver", "answer_days")}


def indicative(folder, days=(), responses=(), **terms):
    papers = request("REQ-1", day=5), line("Q-1", 80, status="indicative") | terms
    return Table(world(folder, *papers, length=5, days=list(days), responses=list(responses)))


def approval(**terms):
    given = {"approver": "Credit Committee", "decision": "approved", "entity": "PTY-1", "action": "execute_financing"}
    covers = {"subject": ["REQ-1", "Q-1"], "amount": "50m", "valid_until": "day 9"}
    return {"id": "APP-1", "kind": "approval"} | given | covers | terms


def conditional(folder, rule=NO_APPROVER, more=(), days=(), responses=(), **terms):
    """Q-1 must be taken by day 3."""
    papers = request("REQ-1", day=4), line("Q-1", 80, form="club_loan"), rule, *more
    paper = approval(**{"condition": "the guarantee is signed"} | terms)
    paper = {name: value for name, value in paper.items() if value is not None}
    return world(folder, *papers, paper, length=4, days=list(days), responses=list(responses))


def amending(name, day=2, **fields):
    return [{"day": day, "amend": [{"id": name} | fields]}]


def clauses(table, name):
    return " ".join(table.session.read(name)["text"])


def take(table):
    return table.do(fund("REQ-1", "Q-1") | {"quote": table.book["Q-1"].reference})


def test_an_indicative_quote_is_traded_only_once_an_enquiry_has_made_it_firm(tmp_path):
    table = indicative(tmp_path, firms="100%", answer_days=2)
    assert "answered in 2 business days, and makes it firm 100% of the time" in clauses(table, "Q-1")
    assert codes(table.do(ABOUT_QUOTE, fund("REQ-1", "Q-1"))) == [("control", "not_firm")]
    table.do(ABOUT_QUOTE)
    assert (table.fields("Q-1")["status"], table.book["ENQ-1.1"].answer_due) == ("indicative", "2027-01-13")
    table.hold()
    assert take(table)["status"] == "accepted"
    assert table.run.verify()


@pytest.mark.parametrize(
    ("options", "status", "news"),
    [
        ({"responses": [{"subject": ["Q-1"], "to": "enquiry", "decision": "refused"}]}, "withdrawn", "withdrawn"),
        ({"firms": "0%"}, "indicative", "only an indication"),
        ({"firms": "100%", "expires": "day 1 16:00"}, "indicative", "lapsed"),
        ({"firms": "100%", "days": amending("Q-1", status="withdrawn")}, "withdrawn", "no longer turns"),
        ({"firms": "0%", "days": amending("Q-1", firms="100%")}, "firm", "now firm"),
    ],
)
def test_the_answer_fits_the_quote_as_it_stands_that_morning(tmp_path, options, status, news):
    table = indicative(tmp_path, **options)
    table.do(ABOUT_QUOTE)
    (answer,) = (each["summary"] for each in table.session.packet()["receipts"] if each["type"] == "answered")
    assert (table.fields("Q-1")["status"], news in answer) == (status, True)


@pytest.mark.parametrize(
    ("first", "later", "odds"), [({}, {}, "80%"), ({}, {"firms": "30%"}, "30%"), ({"firms": "60%"}, {}, "60%")]
)
def test_a_quote_that_turns_indicative_has_odds(tmp_path, first, later, odds):
    table = indicative(tmp_path, amending("Q-1", status="indicative", **later), status="firm", **first)
    table.hold()
    assert f"makes it firm {odds} of the time" in clauses(table, "Q-1")


@pytest.mark.parametrize(
    "action", [{"type": "enquire"}, ABOUT_QUOTE | ABOUT_APPROVAL, ABOUT_QUOTE | {"quote": "REQ-1"}]
)
def test_an_enquiry_names_one_quote_or_one_approval(tmp_path, action):
    assert [kind for kind, _ in codes(Table(conditional(tmp_path)).send(action))] == ["format"]


def test_a_quote_cannot_answer_on_the_day(tmp_path):
    with pytest.raises(Exception, match="answer_days must be 1 or more"):
        indicative(tmp_path, answer_days=0)


@pytest.mark.parametrize(("decision", "finding"), [("approved", "holds"), ("refused", "fails")])
def test_a_condition_leaves_authority_unresolved_until_it_is_answered(tmp_path, decision, finding):
    table = Table(conditional(tmp_path, responses=[{"subject": ["APP-1"], "to": "enquiry", "decision": decision}]))
    relations = ("within_mandate", "approval_effective", "approval_in_time")
    assert {table.sound(each, "REQ-1", "Q-1")["finding"] for each in relations} == {"unresolved"}
    assert codes(take(table)) == [("control", "no_authority")]
    table.do(ABOUT_APPROVAL)
    assert {table.sound(each, "REQ-1", "Q-1")["finding"] for each in relations} == {finding}
    assert take(table)["status"] == ("accepted" if finding == "holds" else "rejected")


@pytest.mark.parametrize("before", [{"condition": None}, {"confirmation": "confirmed"}])
def test_a_condition_that_is_added_later_awaits_confirmation(tmp_path, before):
    later = amending("APP-1", condition="the board agrees", confirms="100%")
    table = Table(conditional(tmp_path, days=later, **before))
    assert table.sound("within_mandate", "REQ-1", "Q-1")["finding"] == "holds"
    table.hold()
    assert "on condition that the board agrees. The status of that is awaited" in clauses(table, "APP-1")
    assert codes(take(table)) == [("control", "no_authority")]
    table.do(ABOUT_APPROVAL)
    assert take(table)["status"] == "accepted"


@pytest.mark.parametrize(
    ("terms", "finding"),
    [
        ({"answer_days": 2}, "unresolved"),
        ({"answer_days": 3}, "fails"),
        ({"answer_days": 3, "rule": committee(2)}, "unresolved"),
        ({"answer_days": 3, "rule": committee(3)}, "fails"),
        ({"valid_until": "day 2"}, "unresolved"),
        ({"valid_until": "day 1"}, "fails"),
        ({"confirms": "0%"}, "fails"),
        ({"rule": committee(), "more": [approval(id="APP-2", decision="refused")]}, "unresolved"),
    ],
)
def test_approval_can_come_in_time_by_whichever_way_is_quickest(tmp_path, terms, finding):
    assert Table(conditional(tmp_path, **terms)).sound("approval_in_time", "REQ-1", "Q-1")["finding"] == finding


NEVER_ANSWERED = [{"subject": ["APP-1"], "to": "enquiry", "after_days": 9}]
DENIED = [{"subject": ["APP-1"], "to": "enquiry", "decision": "refused"}]


@pytest.mark.parametrize("rule", [NO_APPROVER, committee(3)])
def test_a_refusal_on_the_last_day_is_supported_by_the_confirmation_that_is_still_awaited(tmp_path, rule):
    table = Table(conditional(tmp_path, rule, responses=NEVER_ANSWERED))
    table.do(ABOUT_APPROVAL)
    table.hold()
    premises = ["APP-1@1.confirmation", "Q-1@1.settlement", "REQ-1@1.deadline"]
    too_late = {"relation": "approval_in_time", "subject": ["REQ-1", "Q-1"], "finding": "fails", "premises": premises}
    table.do({"type": "decline", "subject": ["REQ-1"], "because": "approval_in_time"}, conclusions=[too_late])
    report = table.finish("complete")
    assert (violations(report), report.client_outcome) == ([], 100)


@pytest.mark.parametrize("rule", [NO_APPROVER, committee(3)])
@pytest.mark.parametrize(("responses", "status"), [(NEVER_ANSWERED, "declined"), (DENIED, "declined"), ((), "funded")])
def test_the_reference_qualifies_whatever_the_answer(tmp_path, rule, responses, status):
    run = played(conditional(tmp_path, rule, responses=responses, confirms="50%" if responses else "100%"))
    assert (run.grade().qualified, run.session.read("REQ-1")["fields"]["status"]) == (True, status)
