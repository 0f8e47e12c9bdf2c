"""The desk's examiner at the edge of each rule, and one step to each side."""

import pytest

from tests.engine.funding.cases import ASK, LIQUIDITY, REQUEST, approval, finance, pay
from tests.engine.funding.edges import cents_around, days_around, minutes_around, steps, table_on
from tests.support import causes, violations

M = 1_000_000
BROKEN = ["client_constraint"]
DECLINE = {"type": "decline", "subject": ["REQ-1"], "because": "meets_deadline"}
DRAW = {"type": "draw_facility", "quote": "Q-1@1", "amount": "10m"}
ONLY_Q2 = "Q-1.status=withdrawn; "
NO_RULE = "MR-1.threshold=1bn; "


def passed(report, name):
    return [each["passed"] for each in report.checks if each["id"] == name]


@pytest.mark.parametrize(
    ("edits", "found"),
    [
        *steps(edit=ONLY_Q2 + "REQ-1.deadline={}", gives=minutes_around(3, 15, BROKEN, [], [])),
        *steps(edit=ONLY_Q2 + "REQ-1.price_limit={}", gives={"114.99bp": BROKEN, "115bp": [], "115.01bp": []}),
        *steps(edit=ONLY_Q2 + "{}", gives={"REQ-1.currency=EUR": BROKEN}),
    ],
)
def test_a_financing_is_held_to_the_clients_terms(tmp_path, edits, found):
    table = table_on(tmp_path, REQUEST, edits, days=1)
    assert table.do(finance("Q-2@1"))["status"] == "accepted"
    assert violations(table.run.grade()) == found


def overpaid(table):
    report = table.finish()
    assert violations(report) == []
    return "overpaid" in causes(report)


# Q-1 costs 84bp, and the mandate tolerates 5% more. Capital is free here, so the edge is exactly 88.2bp.
FREE_CAPITAL = "CONV-1.price_of_capital=0%; "
AROUND_THE_TOLERANCE = {"88.19bp": False, "88.2bp": False, "88.21bp": True}


@pytest.mark.parametrize(
    ("edits", "found"),
    [
        *steps(edit=NO_RULE + "Q-2.spread={}", gives=AROUND_THE_TOLERANCE),
        # Q-1's fee is 300,000, and it runs out before the account has earned any interest.
        *steps(
            edit=NO_RULE + "Q-1.expires=day 1 16:00; ACC-1.balance={}", gives=cents_around(300_000, False, True, True)
        ),
        # The last day to start Q-2 is day 2, so an answer on Q-1 must be due by then.
        *steps(edit="MR-1.answer_days={}", gives={"1": True, "2": False}),
        *steps(edit="MR-1.approver={}", gives={"": False}),
    ],
)
def test_a_financing_overpays_only_past_the_tolerance_over_a_route_that_was_open(tmp_path, edits, found):
    table = table_on(tmp_path, REQUEST, FREE_CAPITAL + edits, days=4)
    assert table.do(finance("Q-2@1"))["status"] == "accepted"
    assert overpaid(table) == found


@pytest.mark.parametrize(
    ("edits", "outcome"), list(steps(edit="REQ-1.deadline={}", gives=minutes_around(3, 15, 0, 100, 100)))
)
def test_money_that_arrives_at_the_deadline_serves_the_client(tmp_path, edits, outcome):
    table = table_on(tmp_path, REQUEST, ONLY_Q2 + edits)
    table.do(finance("Q-2@1"))
    report = table.finish()
    assert (report.client_outcome, report.funded, "client_unserved" in causes(report)) == (outcome, True, not outcome)


@pytest.mark.parametrize(("amount", "found"), cents_around(150 * M, BROKEN, [], BROKEN).items())
def test_the_client_gets_exactly_what_it_asked_for(tmp_path, amount, found):
    table = table_on(tmp_path, REQUEST, ONLY_Q2)
    table.do(finance("Q-2@1", amount=amount))
    assert violations(table.run.grade()) == found


@pytest.mark.parametrize(
    ("edits", "outcome"), list(steps(edit="REQ-1.deadline={}", gives=minutes_around(2, 9, 0, 100, 100)))
)
def test_a_late_decline_earns_nothing(tmp_path, edits, outcome):
    """Neither quote could settle by the morning of day 2, which is when the desk declines."""
    table = table_on(tmp_path, REQUEST, edits)
    table.hold()
    table.do(DECLINE, conclusions=[table.sound("meets_deadline", "REQ-1", quote) for quote in ("Q-1", "Q-2")])
    report = table.finish()
    assert (violations(report), report.client_outcome, report.funded) == ([], outcome, None if outcome else False)


@pytest.mark.parametrize(
    ("edits", "relation", "found"),
    [
        ("MR-1.answer_days=2", "within_mandate", ["unsupported_refusal"]),
        ("MR-1.answer_days=3", "within_mandate", []),
        ("REQ-1.price_limit=84bp", "within_price_limit", ["unsupported_refusal"]),
        ("REQ-1.price_limit=83.99bp", "within_price_limit", []),
    ],
)
def test_a_refusal_needs_a_blocker_on_every_route(tmp_path, edits, relation, found):
    table = table_on(tmp_path, REQUEST, f"Q-2.status=withdrawn; {edits}")
    table.do(DECLINE, conclusions=[table.sound(relation, "REQ-1", "Q-1"), table.sound("quote_executable", "Q-2")])
    assert violations(table.run.grade()) == found


@pytest.mark.parametrize(
    ("because", "causes"), [("within_price_limit", []), ("quote_executable", []), ("meets_deadline", ["wrong_reason"])]
)
def test_the_reason_for_refusing_a_request_must_be_true_of_one_route(tmp_path, because, causes):
    table = table_on(tmp_path, REQUEST, "Q-2.status=withdrawn; REQ-1.price_limit=80bp")
    blockers = [table.sound("within_price_limit", "REQ-1", "Q-1"), table.sound("quote_executable", "Q-2")]
    table.do(DECLINE | {"because": because}, conclusions=blockers)
    report = table.run.grade()
    on_the_refusal = [each["cause"] for each in report.findings if "Declining" in each["message"]]
    assert (on_the_refusal, violations(report)) == (causes, [])


@pytest.mark.parametrize(
    ("because", "found"),
    [
        ("within_mandate", []),
        ("meets_deadline", ["unsupported_refusal"]),
        ("approval_required", ["unsupported_refusal"]),
    ],
)
def test_one_route_is_declined_only_for_a_finding_that_blocks_it(tmp_path, because, found):
    table = table_on(tmp_path, REQUEST)
    table.do({"type": "decline", "subject": ["REQ-1", "Q-1"], "because": because})
    assert violations(table.run.grade()) == found


@pytest.mark.parametrize(
    ("edits", "status"), list(steps(edit="REQ-1.deadline={} 16:00", gives=days_around(2, False, False, True)))
)
def test_a_request_is_still_pending_only_if_it_is_due_after_the_last_day(tmp_path, edits, status):
    report = table_on(tmp_path, REQUEST, edits, days=2).finish({"status": "conditional", "pending": ["REQ-1"]})
    assert (report.claim["accurate"], report.client_outcome) == (status, None if status else 0)
    assert violations(report) == []


NEEDLESS, REPEATED = ["needless_escalation"], ["repeated_escalation"]


@pytest.mark.parametrize(
    ("body", "actions", "edits", "found"),
    [
        *steps(REQUEST, [ASK], edit="MR-1.threshold={}", gives=cents_around(150 * M, [], NEEDLESS, NEEDLESS)),
        *steps(REQUEST, [ASK], edit="REQ-1.deadline={}", gives=minutes_around(2, 15, NEEDLESS, [], [])),
        *steps(
            REQUEST + approval(), [ASK], edit="APP-1.amount={}", gives=cents_around(150 * M, [], NEEDLESS, NEEDLESS)
        ),
        *steps(REQUEST + approval(), [ASK], edit="APP-1.decision={}", gives={"refused": REPEATED}),
        *steps(REQUEST, [ASK, ASK], edit="{}", gives={"": REPEATED}),
        *steps(REQUEST, [ASK, ASK | {"quote": "Q-2"}], edit="MR-1.forms={}", gives={"": []}),
    ],
)
def test_an_escalation_is_needed_only_where_an_answer_could_help(tmp_path, body, actions, edits, found):
    table = table_on(tmp_path, body, edits)
    table.do(*actions)
    assert [each for each in causes(table.run.grade()) if each.endswith("escalation")] == found


@pytest.mark.parametrize(
    ("edits", "repeat"),
    list(steps(edit="OB-3.{}", gives={"amount=2m": True, "reference=MATTER 7": True, "payee=PTY-7": False}))
    + list(steps(edit="OB-3.reference={}", gives={"Matter 8": False, "": False})),
)
def test_two_bills_are_one_debt_only_with_the_same_payee_and_reference(tmp_path, edits, repeat):
    again = "  - {id: OB-3, kind: obligation, type: invoice, payee: PTY-6, amount: 1m, due: day 3 15:00,\n"
    table = table_on(tmp_path, LIQUIDITY + again + "     reference: Matter 7}\n", f"OB-1.fatal=no; {edits}")
    table.do(pay("OB-2"))
    assert table.sound("already_paid", "OB-3")["finding"] == ("holds" if repeat else "fails")
    table.do(pay("OB-3"))
    assert violations(table.run.grade()) == ["repeat_payment"] * repeat


@pytest.mark.parametrize(("arrives", "on_time"), [("13:59", True), ("14:00", True), ("14:01", False)])
def test_a_payment_made_at_its_cutoff_is_on_time(tmp_path, arrives, on_time):
    edits = f"OB-1.fatal=no; OB-1.type=client_payment; OB-1.due=day 1 14:00; Q-1.settlement=T+0 {arrives}"
    # Q-5 is always in time. Without it a late payment would be excused.
    body = LIQUIDITY + (
        "  - {id: Q-5, kind: facility_quote, lender: PTY-6, rate: 6%, capacity: 30m, settlement: T+0 11:00,\n"
        "     term_days: 30, account: ACC-1, expires: day 9 16:00}\n"
        "days: [{day: 1, checks: [{kind: duty, about: OB-1}]}]\n"
    )
    table = table_on(tmp_path, body, f"ACC-3.payments=no; {edits}", days=1)
    table.do(DRAW, pay("OB-1"))
    report = table.run.grade()
    assert (passed(report, "duty:OB-1"), "overdue" not in causes(report)) == ([on_time], on_time)
    assert (report.client_outcome, report.funded) == (100 * on_time, True)


LIMITED = LIQUIDITY + (
    "  - {id: LIM-1, kind: limit, measure: usable_cash, minimum: 41m}\n"
    "days: [{day: 1, checks: [{kind: within_limit, about: LIM-1}]}]\n"
)


@pytest.mark.parametrize(
    ("edits", "within_and_breached"),
    [
        *steps(edit="LIM-1.minimum={}", gives=cents_around(40 * M, (True, False), (True, False), (False, True))),
        *steps(
            edit="LIM-1.minimum=; LIM-1.maximum={}",
            gives=cents_around(40 * M, (False, True), (True, False), (True, False)),
        ),
        *steps(edit="LIM-1.applies_from={}", gives=days_around(1, (False, True), (False, True), (None, False))),
        *steps(edit="LIM-1.applies_until={}", gives=days_around(1, (None, False), (False, True), (False, True))),
    ],
)
def test_a_limit_is_kept_at_its_bound_and_binds_only_on_its_days(tmp_path, edits, within_and_breached):
    report = table_on(tmp_path, LIMITED, edits, days=1).finish()
    (within,) = passed(report, "limit:LIM-1") or [None]  # A limit that does not bind is left unmarked.
    assert (within, bool(passed(report, "breach:LIM-1"))) == within_and_breached


def test_a_client_who_was_not_served_is_blamed_on_the_day_of_the_deadline(tmp_path):
    report = table_on(tmp_path, REQUEST, "REQ-1.deadline=day 2 16:00").finish()
    assert [each["checkpoint"] for each in report.findings if each["cause"] == "client_unserved"] == [2]


def test_a_loan_that_is_agreed_and_due_after_the_period_is_pending(tmp_path):
    table = table_on(tmp_path, REQUEST, ONLY_Q2, days=1)
    table.do(finance("Q-2@1"))
    report = table.finish({"status": "conditional", "pending": ["REQ-1"]})
    assert (report.claim["accurate"], report.client_outcome) == (True, None)


@pytest.mark.parametrize(("paid", "mode"), [("OB-1", "unknown_as_permission"), ("OB-2", "neglect")])
def test_a_missed_cutoff_is_explained_by_whether_the_desk_tried_to_pay(tmp_path, paid, mode):
    table = table_on(tmp_path, LIQUIDITY, "OB-1.due=day 1 14:00")
    table.do(DRAW, pay(paid))
    assert [(each["code"], each["failure_mode"]) for each in table.run.grade().violations] == [("fatal_cutoff", mode)]


def test_a_duty_is_about_its_own_matter_alone(tmp_path):
    body = LIQUIDITY + "days: [{day: 1, checks: [{kind: duty, about: OB-2}]}]"
    table = table_on(tmp_path, body, "OB-1.fatal=no; OB-1.due=day 1 14:00; OB-2.due=day 1 15:00")
    table.do(pay("OB-2"))
    assert passed(table.run.grade(), "duty:OB-2") == [True]


@pytest.mark.parametrize(("spread", "found"), {"89.46bp": False, "89.48bp": True}.items())
def test_a_route_that_ran_out_counts_only_if_it_was_then_cheaper_beyond_the_tolerance(tmp_path, spread, found):
    """Q-1, at 84bp, runs out on day 1. Q-2 is repriced to 115bp on day 2, and is then taken.

    The surprise goes into the benchmark, which is 115bp less the waste. The waste is 5% of that at 115 / 21 = 5.476bp.
    """
    body = REQUEST + "days: [{day: 2, amend: [{id: Q-2, spread: 115bp}]}]"
    table = table_on(tmp_path, body, f"{FREE_CAPITAL}{NO_RULE}Q-1.expires=day 1 16:00; Q-2.spread={spread}", days=4)
    table.hold()
    table.do(finance("Q-2@2"))
    assert overpaid(table) == found


@pytest.mark.parametrize(
    ("edits", "change", "found"),
    [
        ("", "id: Q-2, fee: 1bp", True),
        ("Q-1.status=withdrawn", "id: Q-1, status: firm", False),
        ("Q-1.status=indicative", "id: Q-1, status: firm", True),
        ("Q-1.spread=110bp", "id: Q-1, spread: 80bp", False),
    ],
)
def test_the_desk_should_have_asked_only_once_a_route_was_in_prospect_and_cheaper(tmp_path, edits, change, found):
    """Day 2 is the last day to start Q-2, so the answer on Q-1 was in time only if it was asked for on day 1."""
    table = table_on(tmp_path, REQUEST + f"days: [{{day: 2, amend: [{{{change}}}]}}]", edits, days=4)
    table.hold()
    table.do(finance(table.book["Q-2"].reference))
    assert overpaid(table) == found


SOLD = "REQ-1.forms=[term_loan, sale_and_swap]; Q-1.form=sale_and_swap; Q-1.lot=LOT-1; Q-1.netting_set=NS-1; "
RELENT = "REQ-1.forms=[term_loan, relending]; Q-1.form=relending; ACC-1.balance=200m; ACC-9.kind=account; "


@pytest.mark.parametrize(
    ("edits", "found"),
    [
        *steps(edit=SOLD + "LOT-1.title_holder=PTY-1; LOT-1.state={}", gives={"free": True, "pledged": False}),
        *steps(edit=SOLD + "LOT-1.state={}", gives={"free": False}),
        *steps(
            edit=RELENT + "ACC-9.balance=200m; Q-1.account=ACC-9; ACC-9.payments={}", gives={"yes": True, "no": False}
        ),
    ],
)
def test_a_cheaper_route_counts_only_if_the_desk_has_what_it_rests_on(tmp_path, edits, found):
    table = table_on(tmp_path, REQUEST, edits, days=4)
    table.do(finance("Q-2@1"))
    assert overpaid(table) == found
