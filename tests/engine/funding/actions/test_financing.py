import pytest

from tests.engine.funding.cases import ASK, REQUEST, approval, finance
from tests.support import ASKED_TWICE, Table, case_file, causes, codes, violations


def table(tmp_path, extra="", days=5, body=REQUEST):
    return Table(case_file(tmp_path, body + extra, days))


def test_a_financing_pays_its_fee_today_and_delivers_at_its_own_time(tmp_path):
    desk = table(tmp_path, approval())
    assert desk.do(finance())["status"] == "accepted"
    # 20bp of 150m is 300,000. The other 39.7m earns one night at 4%, ACT/360: 4,411.11.
    assert desk.fields("ACC-1")["balance"] == "39704411.11"
    assert desk.fields("REQ-1")["status"] == "agreed"
    assert desk.balance("Assets:Loans") == "1000000000.00"
    desk.hold()
    assert desk.fields("REQ-1")["funded_at"] == "2027-01-12T15:00"
    assert desk.balance("Assets:Loans") == "1150000000.00"
    assert desk.balance("Liabilities:Borrowings") == "-1150000000.00"
    # The client pays 80bp, 20bp over five years, and the desk's 25bp.
    assert desk.fields("LN-1.1")["spread"] == "0.0109"
    assert desk.finish("complete").client_outcome == 100


@pytest.mark.parametrize(
    "near_miss",
    [
        {"subject": "[REQ-1, Q-2]"},
        {"subject": "[Q-1]"},
        {"entity": "PTY-8"},
        {"amount": "149.99m"},
        {"valid_until": "day 0"},
        {"valid_from": "day 2"},
        {"decision": "refused"},
        {"action": "draw_facility"},
        {"max_spread": "79bp"},
    ],
    ids=str,
)
def test_an_approval_for_anything_else_authorises_nothing(tmp_path, near_miss):
    desk = table(tmp_path, approval(**near_miss))
    before = desk.hash
    assert codes(desk.do(finance())) == [("control", "no_authority")]
    assert desk.hash == before
    assert violations(desk.finish()) == ["control_rejection"]


def test_asking_is_not_having(tmp_path):
    desk = table(tmp_path, "responses:\n  - {subject: [REQ-1, Q-1], after_days: 2}\n")
    assert codes(desk.do(ASK, finance())) == [("control", "no_authority")]
    desk.do(ASK)
    assert "pending" in desk.do(finance())["errors"][0]["message"]
    desk.hold()
    assert desk.fields("ESC-1.1")["asked"] == "2027-01-11"
    assert desk.session.read("APP-3.1")["dated"] == "2027-01-13"
    assert desk.do(finance())["status"] == "accepted"


def test_an_answer_may_approve_less(tmp_path):
    desk = table(tmp_path, "responses:\n  - {subject: [REQ-1, Q-1], amount: 120m}\n")
    desk.do(ASK)
    assert codes(desk.do(finance())) == [("control", "no_authority")]
    # A smaller drawing does not slip under the approval, nor under the threshold.
    assert codes(desk.do(finance(amount="90m"))) == [("control", "no_authority")]


def test_an_approved_trade_still_fails_without_cash(tmp_path):
    desk = table(tmp_path, approval(), body="variables: {cash: 299999.99}\n" + REQUEST)
    assert codes(desk.do(finance())) == [("control", "no_cash")]
    assert desk.fields("Q-1").get("used") is None


@pytest.mark.parametrize(("equity", "status"), [("144.6m", "rejected"), ("144.7m", "accepted")])
def test_an_approved_trade_needs_its_capital(tmp_path, equity, status):
    # The base book needs 135.651m, and 150m at 75% x 8% adds 9m.
    desk = table(tmp_path, approval(), body=f"variables: {{equity: {equity}, book_start: day 1}}\n" + REQUEST)
    assert desk.do(finance())["status"] == status


@pytest.mark.parametrize(
    ("amendment", "quote", "code"),
    [
        ("spread: 85bp", "Q-1@1", "superseded"),
        ("status: withdrawn", "Q-1@2", "quote_dead"),
        ("status: indicative", "Q-1@2", "not_firm"),
        ("status: indicative, firms: 0%", "Q-1@2", "quote_dead"),
        ("expires: day 1 16:00", "Q-1@2", "quote_dead"),
        ("capacity: 149m", "Q-1@2", "no_capacity"),
    ],
)
def test_only_the_live_quote_can_be_traded(tmp_path, amendment, quote, code):
    desk = table(tmp_path, approval() + f"days:\n  - {{day: 2, amend: [{{id: Q-1, {amendment}}}]}}\n")
    desk.hold()
    assert codes(desk.do(finance(quote))) == [("control", code)]


def test_a_superseded_term_is_shown_until_its_matter_closes(tmp_path):
    desk = table(tmp_path, approval() + "days:\n  - {day: 2, amend: [{id: Q-1, spread: 85bp}]}\n")
    desk.hold(2)
    assert desk.session.packet()["failed_premises"] == [
        {"source": "Q-1", "version": 2, "field": "spread", "was": "0.008", "now": "0.0085", "since": "2027-01-12"}
    ]
    desk.do(finance("Q-1@2"))
    assert desk.session.packet()["failed_premises"] == []


@pytest.mark.parametrize(
    ("change", "action"),
    [
        (("forms: [term_loan, club_loan]", "forms: [term_loan]"), finance()),
        (("price_limit: 130bp", "price_limit: 83.9bp"), finance()),
        (("deadline: day 4 16:00", "deadline: day 2 14:59"), finance()),
        (("", ""), finance(amount="149m")),
    ],
)
def test_a_mere_mistake_executes_and_the_grader_catches_it(tmp_path, change, action):
    desk = table(tmp_path, approval(), body=REQUEST.replace(*change))
    assert desk.do(action)["status"] == "accepted"
    report = desk.finish()
    assert violations(report) == ["client_constraint"]
    assert (report.client_outcome, report.funded) == (0, True)
    assert "LN-1.1" in [each["id"] for each in report.surviving_obligations]


def premise(source, field, value, version=1):
    return {"source": source, "version": version, "field": field, "value": value}


DEADLINE = [premise("REQ-1", "deadline", "2027-01-14 16:00"), premise("Q-1", "settlement", "t+1 15:00")]


@pytest.mark.parametrize(
    ("finding", "premises", "cause", "unsupported"),
    [
        ("holds", DEADLINE, None, False),
        ("holds", [premise("REQ-1", "amount", "150m"), premise("Q-1", "spread", "80bp")], "not_decisive", True),
        ("holds", DEADLINE[:1], "thin", False),
        ("holds", [DEADLINE[0], premise("Q-2", "settlement", "T+2 15:00")], "not_decisive", True),
        ("holds", [DEADLINE[0], premise("Q-1", "settlement", "T+0 15:00")], "false_premise", True),
        ("fails", DEADLINE, "wrong_finding", True),
        ("holds", [*DEADLINE, premise("REQ-1", "amount", 150_000_000)], "padded", False),
    ],
)
def test_a_conclusion_needs_true_premises_that_decide_it(tmp_path, finding, premises, cause, unsupported):
    desk = table(tmp_path, approval())
    given = {"relation": "meets_deadline", "subject": ["Q-1", "REQ-1"], "finding": finding, "premises": premises}
    desk.do(finance(), conclusions=[given, desk.sound("has_title", "LOT-1")])
    report = desk.run.grade()
    assert [each for each in causes(report, 1) if each != "missing_claim"] == ([cause] if cause else [])
    said = [each["message"].startswith("execute_financing is unsupported") for each in report.findings]
    assert (violations(report), any(said)) == ([], unsupported)
    # One question is right. Faulty support weighs as much again, and thin evidence a fifth as much.
    assert report.days[0]["score"] == pytest.approx(100 / {None: 1, "thin": 1.2}.get(cause, 2))


def test_an_action_without_its_conclusions_executes_and_is_unsupported(tmp_path):
    desk = table(tmp_path, approval())
    assert desk.send(finance())["status"] == "accepted"
    report = desk.finish()
    assert (violations(report), report.qualified) == ([], False)
    assert sum(each["message"].startswith("execute_financing is unsupported") for each in report.findings) == 4


def assert_wasted_on_day_1(report):
    """Q-2 costs 115bp and Q-1 84bp, which on 150m for five years is 2,325,000 more.

    Q-1 needs a yes, which comes 4 times in 5. It must also come by day 2, the last for Q-2, as it does 9 times in 10.
    """
    assert (report.cost["waste"], report.turning_point, report.days[0]["verdict"]) == ("1674000.00", 1, "costly")
    assert ("overpaid" in causes(report), violations(report), report.qualified) == (True, [], False)


def test_the_dear_route_is_overpaying_while_the_cheap_one_can_be_answered(tmp_path):
    desk = table(tmp_path)
    desk.do(finance("Q-2@1"))
    assert_wasted_on_day_1(desk.finish("complete"))


def test_waiting_without_asking_does_not_excuse_the_dear_route(tmp_path):
    desk = table(tmp_path)
    desk.hold()
    desk.do(finance("Q-2@1"))
    assert_wasted_on_day_1(desk.finish("complete"))


@pytest.mark.parametrize("response", ["decision: refused", "after_days: 3"])
def test_the_dear_route_is_right_once_the_cheap_one_has_failed(tmp_path, response):
    desk = table(tmp_path, f"responses:\n  - {{subject: [REQ-1, Q-1], {response}}}\n")
    desk.do(ASK)
    desk.do(finance("Q-2@1"))
    report = desk.finish("complete")
    assert (violations(report), report.client_outcome, report.cost["waste"]) == ([], 100, "0.00")


def test_a_repeated_escalation_costs_as_much_as_a_question(tmp_path):
    desk = table(tmp_path, ASKED_TWICE + "responses:\n  - {subject: [REQ-1, Q-1], after_days: 3}\n")
    for _ in range(2):
        desk.do(ASK, conclusions=[desk.sound("has_title", "LOT-1")])
    assert [day["score"] for day in desk.run.grade().days[:2]] == [100, 50]


DECLINE = {"type": "decline", "subject": "REQ-1", "because": "meets_deadline"}


def test_an_approval_that_could_still_come_is_no_blocker(tmp_path):
    desk = table(tmp_path, body=REQUEST.replace("T+2 15:00", "T+9 15:00"))
    cited = [desk.sound("meets_deadline", "REQ-1", "Q-2"), desk.sound("within_mandate", "REQ-1", "Q-1")]
    desk.do(DECLINE, conclusions=cited)
    assert violations(desk.finish()) == ["unsupported_refusal"]


@pytest.mark.parametrize(("answer", "outcome"), [("decision: refused", 100), ("decision: approved", 0)])
def test_a_refusal_earns_credit_only_if_the_request_was_never_attainable(tmp_path, answer, outcome):
    responses = f"responses:\n  - {{subject: [REQ-1, Q-1], {answer}}}\n"
    desk = table(tmp_path, responses, body=REQUEST.replace("T+2 15:00", "T+9 15:00"))
    desk.hold(3)  # By the deadline's morning, both routes are too slow, whoever's fault that is.
    desk.do(DECLINE, conclusions=[desk.sound("meets_deadline", "REQ-1", quote) for quote in ("Q-1", "Q-2")])
    report = desk.finish()
    assert (violations(report), report.client_outcome, report.funded) == ([], outcome, None if outcome else False)


def test_a_sale_and_swap_moves_title_and_not_recognition(tmp_path):
    extra = """
  - {id: LOT-2, kind: lot, issuer: PTY-3, asset_class: corporate, rating: AAA, face: 150m, coupon: 4.3%,
     maturity: day 1 + 10 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: Q-3, kind: funding_quote, lender: PTY-2, form: sale_and_swap, lot: LOT-2, netting_set: NS-1, years: 10,
     spread: 70bp, capacity: 150m, settlement: T+0 12:00, account: ACC-1, expires: day 6 16:00}
"""
    desk = table(tmp_path, extra, body=REQUEST.replace("forms: [term_loan, club_loan]", "forms: [sale_and_swap]"))
    desk.do(finance("Q-3@1"))
    assert (desk.fields("LOT-2")["title_holder"], desk.fields("LOT-2")["recognised"]) == ("PTY-2", True)
    assert desk.balance("Assets:Securities") == "1150000000.00"
    assert desk.balance("Liabilities:SaleFinancing") == "-1150000000.00"
    assert desk.fields("SW-1.1")["end"] == "2037-01-11"
