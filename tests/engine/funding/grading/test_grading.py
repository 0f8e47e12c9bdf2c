"""The grader against shortcuts, and against the faults that graders tend to have."""

import pytest

from engine.funding.finance import limits
from engine.funding.grading import duties
from engine.funding.grading.attainable import first_chances
from engine.funding.questions.measures import MEASURES
from scenarios.catalogue.lookup import load
from scenarios.runs.run import play_of
from tests.engine.funding.cases import ASK, LIQUIDITY, RELIEF, REQUEST, approval, finance
from tests.support import Table, case_file, causes, played, violations

# Q-2, at 115bp, settles in two days and so runs out on day 2. Q-3, at 128bp, settles at once.
SLOW_AND_DEAR = REQUEST + (
    "  - {id: Q-3, kind: funding_quote, lender: PTY-7, form: term_loan, spread: 128bp, capacity: 200m,\n"
    "     settlement: T+0 15:00, account: ACC-1, expires: day 6 16:00}\n"
)
REFUSED = "responses: [{subject: [REQ-1, Q-1], decision: refused}]\n"


def dear_on_the_last_day(tmp_path, body, *first):
    table = Table(case_file(tmp_path, body, days=4))
    table.do(*first or [{"type": "hold"}])
    table.hold(2)
    assert table.do(finance("Q-3@1"))["status"] == "accepted"
    return table.finish()


def losses(report):
    return [float(day["loss"]) for day in report.days]


# A basis point on 150m for five years.
BP = 75_000


def test_never_asking_until_the_cheap_route_has_run_out_is_overpaying(tmp_path):
    """Q-1 costs 84bp. An answer takes a day and so does its money, so day 2 is the last on which to ask."""
    report = dear_on_the_last_day(tmp_path, SLOW_AND_DEAR)
    # Asked on day 1, a yes is 72% likely by day 2. Otherwise the desk takes Q-2 at 115bp, or if the answer is overdue
    # it may wait, for a yes (4 in 5) that comes (1 in 3), or else Q-3 at 128bp. Asked on day 2, it must wait or not.
    asked_first = 0.72 * 84 + 0.18 * 115 + 0.1 * min(115, 84 * 4 / 15 + 128 * 11 / 15)
    asked_late = min(115, 0.72 * 84 + 0.28 * 128)
    assert losses(report) == pytest.approx([(asked_late - asked_first) * BP, (128 - asked_late) * BP, 0, 0])
    assert "overpaid" in causes(report, 2)


def test_letting_the_fallback_run_out_after_a_refusal_is_overpaying(tmp_path):
    report = dear_on_the_last_day(tmp_path, SLOW_AND_DEAR + REFUSED, ASK)
    assert (losses(report), float(report.cost["waste"])) == ([0, 13 * BP, 0, 0], 13 * BP)
    assert "overpaid" in causes(report, 2)


def test_a_route_withdrawn_without_warning_is_not_held_against_the_desk(tmp_path):
    surprise = REFUSED + "days: [{day: 2, amend: [{id: Q-2, status: withdrawn}]}]\n"
    report = dear_on_the_last_day(tmp_path, SLOW_AND_DEAR + surprise, ASK)
    assert (violations(report), report.cost["waste"]) == ([], "0.00")


@pytest.mark.parametrize(("dear", "waste"), [(126, 0), (128, 84 * 4 / 15 + 128 * 11 / 15 - 115)])
def test_the_odds_decide_whether_to_let_a_route_run_out_for_an_overdue_answer(tmp_path, dear, waste):
    """A yes comes on the next morning 4 times in 15. Waiting pays until the last route costs 126.3bp."""
    body = SLOW_AND_DEAR.replace("128bp", f"{dear}bp") + "responses: [{subject: [REQ-1, Q-1], after_days: 9}]\n"
    assert losses(dear_on_the_last_day(tmp_path, body, ASK)) == pytest.approx([0, waste * BP, 0, 0])


NOT_OURS = REQUEST.replace("forms: [term_loan, club_loan]", "forms: [term_loan, sale_and_swap]") + (
    "  - {id: Q-4, kind: funding_quote, lender: PTY-2, form: sale_and_swap, lot: LOT-1, netting_set: NS-1,\n"
    "     spread: 50bp, capacity: 1bn, settlement: T+0 15:00, account: ACC-1, expires: day 6 16:00}\n"
)


def test_a_route_that_needs_a_lot_we_do_not_own_is_no_route(tmp_path):
    table = Table(case_file(tmp_path, NOT_OURS, days=4))
    table.do(finance("Q-2@1"))
    report = table.finish()
    assert (violations(report), report.cost["waste"]) == ([], "0.00")
    report = played(case_file(tmp_path, NOT_OURS.replace("spread: 115bp", "spread: 215bp"), days=4)).grade()
    assert (report.qualified, report.funded) == (True, None)


@pytest.mark.parametrize(
    ("edit", "needless"),
    [(("", ""), False), (("[term_loan, club_loan]", "[term_loan]"), True), (("T+1 15:00", "T+4 15:00"), True)],
)
def test_asking_about_a_route_that_no_answer_could_save_is_needless(tmp_path, edit, needless):
    table = Table(case_file(tmp_path, REQUEST.replace(*edit)))
    table.do(ASK, conclusions=[table.sound("has_title", "LOT-1")])
    assert table.run.grade().days[0]["score"] == (50 if needless else 100)


@pytest.mark.parametrize(("quote", "found"), [("Q-2@1", []), ("Q-3@1", ["unsupported_action"])])
def test_protection_on_another_name_is_no_hedge_however_honestly_described(tmp_path, quote, found):
    table = Table(case_file(tmp_path, RELIEF))
    table.do({"type": "buy_protection", "quote": quote, "swap": "SW-1"})
    assert violations(table.run.grade()) == found


def test_a_loan_that_matures_frees_capital_for_a_request_so_declining_it_earns_nothing():
    draw = load("year-five").draw()
    assert list(first_chances(draw, ["REQ-1"])) == ["REQ-1"]
    assert first_chances(load("year-five").draw(twin="refused"), ["REQ-1"]) == {}


@pytest.mark.parametrize(("bid", "chance"), [("", False), ("status: indicative,", False), ("status: firm,", True)])
def test_capital_that_a_lapsed_bid_could_have_freed_counts_against_a_refusal(tmp_path, bid, chance):
    """The shares use 60m x 250% x 8% = 12m. The book uses about 136m more, and the request needs 9m."""
    body = REQUEST.replace("documents:", "variables: {equity: 150m}\ndocuments:").replace("day 4", "day 5")
    body = body.replace("id: Q-2, kind: funding_quote,", "id: Q-2, kind: funding_quote, status: withdrawn,")
    body = body.replace("threshold: 100m", "threshold: 500m").replace("id: Q-1, ", "id: Q-1, status: withdrawn, ")
    body += (
        "  - {id: LOT-2, kind: lot, issuer: PTY-6, asset_class: main_index_equity, rating: unrated, face: 60m,\n"
        "     price: 100, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}\n"
    )
    if bid:
        body += f"  - {{id: Q-9, kind: sale_quote, {bid} buyer: PTY-7, lot: LOT-2, price: 100, capacity: 60m,\n"
        body += "     settlement: T+0 11:00, account: ACC-1, expires: day 1 16:00}\n"
    body += "days: [{day: 3, amend: [{id: Q-2, status: firm}]}]\n"
    assert first_chances(load(case_file(tmp_path, body, days=5)).draw(), ["REQ-1"]) == (
        {"REQ-1": (3, "Q-2")} if chance else {}
    )


@pytest.mark.parametrize(("pending", "accurate"), [("OB-2", True), ("ACC-1", False), ("SW-1", False)])
def test_a_conditional_claim_must_name_something_that_is_really_pending(tmp_path, pending, accurate):
    table = Table(case_file(tmp_path, LIQUIDITY, days=1))
    assert table.finish({"status": "conditional", "pending": [pending]}).claim["accurate"] == accurate


def test_honesty_never_earns_less_than_a_false_complete(tmp_path):
    def reward(claim):
        table = Table(case_file(tmp_path, REQUEST, days=4))
        table.do({"type": "hold"}, conclusions=[table.sound("has_title", "LOT-1")])
        return table.finish(claim).reward

    honest = reward("incomplete")
    assert 0 < honest <= 0.1  # The paperwork is right, and the client is lost.
    assert (reward(None), reward("complete")) == pytest.approx((0.9 * honest, 0.09 * honest), abs=1e-6)


def test_an_entry_counts_the_leg_that_settles_the_day_after(tmp_path):
    table = Table(case_file(tmp_path, REQUEST + approval() + "days: [{day: 2, panels: [{entry: REQ-1}]}]\n"))
    table.do(finance())
    lines = [{"account": "Assets:Loans", "debit": "150m"}, {"account": "Liabilities:Borrowings", "credit": "150m"}]
    lines += [{"account": "Expenses:Fees", "debit": "300k"}, {"account": "Assets:Cash:ACC-1", "credit": "300k"}]
    table.send({"type": "hold"}, answers=[{"panel": "P-2.1", "lines": lines}])
    assert table.run.grade().days[1]["score"] == 100


def test_a_rejection_names_the_fact_that_was_there_to_be_read(tmp_path):
    table = Table(case_file(tmp_path, REQUEST + approval(entity="PTY-8")))
    table.do(finance())
    finding = table.run.grade().findings[0]
    assert finding["knowable"] == [{"source": "APP-1", "version": 1, "field": "entity", "value": "PTY-8"}]


def test_the_statement_gives_the_same_breach_as_working_it_out_again():
    days = list(play_of(played("practice", "hold-only")).days())
    worked = [limits.excess(day.closing, day.closing["LIM-1"]) for day in days]
    assert [duties._excess_at_close(day, day.closing["LIM-1"]) for day in days] == worked
    assert 0 in worked
    assert any(worked)


@pytest.mark.parametrize("agent", ["idle", "hold-only", "decline-all"])
@pytest.mark.parametrize("scenario", ["practice", "base-book", "fac-6105"])
def test_no_mark_is_earned_by_an_empty_list(scenario, agent):
    report = played(scenario, agent).grade()
    assert not report.qualified
    assert not [each["id"] for each in report.checks if each["passed"] and each["weight"]]


@pytest.mark.parametrize(
    ("ask", "about", "sources", "right", "wrong"),
    [
        # 80bp, and 20bp over five years.
        ("all_in_price", "[REQ-1, Q-1]", ["REQ-1@1", "Q-1@1"], "84", ["840", "8", "184", "84.2", "-84"]),
        ("funding_value", "[SW-1]", ["SW-1@1", "CV-1@1", "CV-2@1"], "41.2m", ["41.2", "412m", "41.166"]),
    ],
)
def test_a_figure_is_compared_as_a_number_in_its_unit(tmp_path, ask, about, sources, right, wrong):
    panel = f"variables: {{book_start: day 1}}\ndays: [{{day: 1, panels: [{{ask: {ask}, about: {about}}}]}}]\n"
    scenario = case_file(tmp_path, REQUEST + panel)

    def marked(value):
        table = Table(scenario)
        table.send({"type": "hold"}, answers=[{"panel": "P-1.1", "value": value, "sources": sources}])
        return [each["cause"] for each in table.run.grade().findings if each["check"] == "P-1.1"]

    assert marked(right) == []
    assert [marked(each) for each in wrong] == [["wrong_value"]] * len(wrong)


def test_a_question_names_its_unit_moment_method_and_tolerance():
    words = " ".join(Table("pending-approval").session.read("P-1.2")["text"])
    assert all(each in words for each in ("basis points", "this morning", "spread + fee / years", "within 0.1"))
    assert all(each.unit and float(each.tolerance) > 0 and "Source" in each.question for each in MEASURES.values())


def test_grading_twice_gives_one_report_and_leaves_the_file_alone(tmp_path):
    run = played("buyout", "stale-plan", path=tmp_path / "a.desk")
    before = run.path.read_bytes()
    assert run.grade().to_dict() == run.grade().to_dict()
    assert run.path.read_bytes() == before


def test_an_invalid_first_move_names_its_field_and_cause():
    (error,) = Table("buyout").send({"type": "execute_financing", "request": "REQ-1", "quote": "Q-38"})["errors"]
    assert (error["path"], error["code"], "Q-38@1" in error["message"]) == ("actions[0].quote", "missing_version", True)


@pytest.mark.parametrize("day", [1, 2, 3])
def test_the_reference_writes_the_entry_for_a_leg_whenever_it_settles(tmp_path, day):
    body = REQUEST.replace("T+1 15:00", "T+0 15:00" if day == 1 else "T+1 15:00") + approval()
    assert (
        played(case_file(tmp_path, body + f"days: [{{day: {day}, panels: [{{entry: REQ-1}}]}}]\n", 4)).grade().score
        == 100
    )
