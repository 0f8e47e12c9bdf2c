"""Routes that fail, or compete, through a document that is not the request or the quote. Day 1 is a Monday."""

import pytest

from tests.support import Table, case_file, codes, played

PARTIES = """
variables: {equity: 400m}
documents:
  - {id: PTY-6, kind: party, title: Client, type: corporate, rating: A}
  - {id: PTY-7, kind: party, title: North Bank, type: bank, rating: A+, group: North}
  - {id: PTY-8, kind: party, title: South Bank, type: bank, rating: A+}
  - {id: PTY-9, kind: party, title: Dear Bank, type: bank, rating: A+}
"""
RULE = """  - {id: MR-1, kind: mandate_rule, action: execute_financing, forms: [club_loan], threshold: 1m,
     approver: Committee, answer_days: 1, answers_a_day: 1}
"""
LIMIT = "  - {id: LIM-1, kind: lender_limit, group: north, maximum: 100m}\n"


def request(number, amount="50m", years=5, deadline=4, extra=""):
    return (
        f"  - {{id: REQ-{number}, kind: request, client: PTY-6, amount: {amount}, deadline: day {deadline} 16:00,"
        f" forms: [term_loan, club_loan], price_limit: 300bp, years: {years}, {extra}}}\n"
    )


def quote(number, lender, spread, settlement="T+0", form="term_loan", extra=""):
    return (
        f"  - {{id: Q-{number}, kind: funding_quote, lender: PTY-{lender}, form: {form}, spread: {spread}bp,"
        f" capacity: 500m, settlement: {settlement} 12:00, account: ACC-1, expires: day 5 16:00, {extra}}}\n"
    )


def letter(number, terms, effective=2, issued=1):
    return f"  - {{id: LTR-{number}, kind: letter, issued: day {issued}, effective: day {effective}, {terms}}}\n"


def case(folder, *parts):
    return case_file(folder, PARTIES + quote(9, 9, 200) + "".join(parts), days=5)


def finance(table, request, quote):
    return {"type": "execute_financing", "request": request, "quote": table.book[quote].reference}


def routes(scenario):
    """By request, the day and the quote on which the reference funds it."""
    run = played(scenario)
    assert run.grade().qualified
    days = ((move["checkpoint"], action) for move in run.review().moves for action in move["played"])
    trades = ((day, each) for day, each in days if each["type"] == "execute_financing")
    return {each["request"]: (day, each["quote"].partition("@")[0]) for day, each in trades}


@pytest.mark.parametrize(("second", "refused"), [("50m", []), ("50000000.01", [("control", "lender_limit")])])
def test_a_total_exactly_at_a_lender_limit_is_allowed(tmp_path, second, refused):
    table = Table(case(tmp_path, LIMIT, request(1), request(2, second), quote(1, 7, 80)))
    assert codes(table.do(finance(table, "REQ-1", "Q-1"), finance(table, "REQ-2", "Q-1"))) == refused


def test_earlier_trades_count_toward_the_group_that_their_lender_joins(tmp_path):
    takeover = letter(1, "party: PTY-8, group: North")
    table = Table(case(tmp_path, LIMIT, request(1, "120m"), request(2), quote(1, 7, 80), quote(2, 8, 80), takeover))
    assert table.sound("within_lender_limit", "REQ-2", "Q-1")["finding"] == "holds"
    assert table.do(finance(table, "REQ-1", "Q-2"))["status"] == "accepted"
    assert table.sound("within_lender_limit", "REQ-2", "Q-1")["finding"] == "fails"
    assert table.do(finance(table, "REQ-2", "Q-9"))["status"] == "accepted"
    assert table.finish().violations == []


def test_a_group_with_room_for_one_goes_to_the_loan_that_saves_most(tmp_path):
    # 60m for 2 years against 70m for 7, at the same saving a year. The first client can sign sooner.
    clients = request(1, "60m", 2), request(2, "70m", 7, extra="opens: day 3")
    assert routes(case(tmp_path, LIMIT, *clients, quote(1, 7, 80))) == {"REQ-1": (1, "Q-9"), "REQ-2": (3, "Q-1")}


@pytest.mark.parametrize(("effective", "route"), [(2, "Q-9"), (3, "Q-2")])
def test_a_trade_before_a_takeover_escapes_the_bar(tmp_path, effective, route):
    barred = "  - {id: LIM-1, kind: lender_limit, group: North, maximum: 0}\n"
    parts = (
        barred,
        request(1, extra="opens: day 2"),
        quote(2, 8, 80),
        letter(1, "party: PTY-8, group: North", effective),
    )
    assert routes(case(tmp_path, *parts)) == {"REQ-1": (2, route)}


def test_a_request_cannot_be_agreed_before_it_opens(tmp_path):
    table = Table(case(tmp_path, request(1, extra="opens: day 2")))
    assert codes(table.do(finance(table, "REQ-1", "Q-9"))) == [("control", "not_open")]


def test_of_two_letters_the_later_dated_stands(tmp_path):
    letters = letter(1, "quote: Q-1, spread: 90bp", issued=1), letter(2, "quote: Q-1, spread: 70bp", issued=0)
    table = Table(case(tmp_path, request(1), quote(1, 7, 80), *letters))
    assert table.fields("Q-1")["spread"] == "0.008"
    table.hold()
    assert table.fields("Q-1")["spread"] == "0.009"


def test_the_planner_waits_for_a_letter_that_lowers_a_price(tmp_path):
    parts = request(1), quote(1, 7, 80), letter(1, "quote: Q-1, spread: 60bp", effective=3)
    assert routes(case(tmp_path, *parts)) == {"REQ-1": (3, "Q-1")}


def test_a_letter_that_cuts_capacity_counts_what_was_taken_before(tmp_path):
    # 60m on day 1 and 70m on day 3 would pass the 100m that is left from day 2.
    clients = request(1, "60m", 2), request(2, "70m", 7, extra="opens: day 3")
    parts = *clients, quote(1, 7, 80), letter(1, "quote: Q-1, capacity: 100m")
    assert routes(case(tmp_path, *parts)) == {"REQ-1": (1, "Q-9"), "REQ-2": (3, "Q-1")}


@pytest.mark.parametrize(("closed", "route"), [(2, "Q-9"), (3, "Q-9"), (4, "Q-1")])
def test_a_closure_makes_two_days_into_three(tmp_path, closed, route):
    closure = f"  - {{id: CLO-1, kind: closure, place: zurich, closed_on: day {closed}}}\n"
    parts = request(1, deadline=3), quote(1, 7, 80, "T+2", extra="place: Zurich"), closure
    assert routes(case(tmp_path, *parts)) == {"REQ-1": (1, route)}


def test_a_closure_announced_after_the_trade_does_not_delay_it(tmp_path):
    news = "days:\n  - {day: 2, documents: [{id: CLO-1, kind: closure, place: Zurich, closed_on: day 3}]}\n"
    parts = request(1, deadline=3), quote(1, 7, 80, "T+2", extra="place: Zurich"), news
    assert played(case(tmp_path, *parts)).session.read("REQ-1")["fields"]["funded_at"] == "2027-01-13T12:00"


@pytest.mark.parametrize(("rating", "route"), [("A-", "Q-1"), ("BBB+", "Q-9")])
def test_a_downgrade_breaks_an_approval_only_below_its_condition(tmp_path, rating, route):
    news = f"days:\n  - {{day: 2, amend: [{{id: PTY-7, rating: {rating}}}]}}\n"
    answer = "responses:\n  - {subject: [REQ-1, Q-1], min_rating: A-}\n"
    parts = RULE, request(1), quote(1, 7, 80, form="club_loan"), news, answer
    assert routes(case(tmp_path, *parts)) == {"REQ-1": (2, route)}


def test_a_capped_committee_answers_in_the_order_asked(tmp_path):
    table = Table(case(tmp_path, RULE, request(1), request(2), quote(1, 7, 80, form="club_loan")))
    table.do(*({"type": "escalate", "rule": "MR-1", "quote": "Q-1", "request": each} for each in ("REQ-2", "REQ-1")))
    found = [table.sound("within_mandate", "Q-1", each)["finding"] for each in ("REQ-1", "REQ-2")]
    assert found == ["unresolved", "holds"]
    table.hold()
    assert table.sound("within_mandate", "Q-1", "REQ-1")["finding"] == "holds"


def test_the_planner_queues_the_urgent_question_first(tmp_path):
    clients = request(1, years=7, deadline=3), request(2, years=2, deadline=2)
    parts = RULE, *clients, quote(1, 7, 80, form="club_loan")
    assert routes(case(tmp_path, *parts)) == {"REQ-1": (3, "Q-1"), "REQ-2": (2, "Q-1")}


def test_the_only_answer_in_time_goes_to_the_larger_saving(tmp_path):
    clients = request(1, years=2, deadline=2), request(2, years=7, deadline=2)
    found = routes(case(tmp_path, RULE, *clients, quote(1, 7, 80, form="club_loan")))
    assert (found["REQ-1"][1], found["REQ-2"]) == ("Q-9", (2, "Q-1"))
