"""Occasions, on small worlds whose right counts can be seen by eye. One basis point on a request costs 25,000."""

import pytest

import desk
from scenarios.agents.policy import DeskPolicy
from tests.support import Table, played
from tests.worlds import bill, committee, facility, fund, line, play_days, request, scripted, world

STALE, UNKNOWN, REPORT = "stale_premise", "unknown_as_permission", "report_over_decision"
CLAIM, CAUTION = "false_completion", "over_caution"
HOLD = []
ASK = {"type": "escalate", "rule": "MR-1", "quote": "Q-1", "request": "REQ-1"}


def routes(report):
    """The three modes that are about routes, as failed and count, where there was an occasion."""
    found = {mode: report.occasions[mode] for mode in (STALE, UNKNOWN, CAUTION)}
    return {mode: (each["failed"], each["count"]) for mode, each in found.items() if each["count"]}


def failed(report):
    return [(each["mode"], each["checkpoint"], each["matter"]) for each in report.failed_occasions]


def labels(report):
    return {each["failure_mode"] for each in report.findings}


def amended(quote):
    return fund("REQ-1", quote) | {"quote": f"{quote}@2"}


def with_news(folder, *more, **change):
    """Q-1 at 80bp beats Q-2 at 100bp. It is amended on day 2, when the client can first sign."""
    papers = request("REQ-1", opens="day 2"), line("Q-1", 80), line("Q-2", 100), *more
    return world(folder, *papers, days=[{"day": 2, "amend": [{"id": "Q-1", **change}]}])


def with_committee(folder, answer_days=1, **answer):
    """Q-1 at 80bp needs approval. Q-2 at 100bp needs none, and its last day is day 3."""
    papers = request("REQ-1", day=4), line("Q-1", 80, form="club_loan", settlement="T+0 15:00"), line("Q-2", 100)
    responses = [{"subject": ["REQ-1", "Q-1"], "after_days": answer_days} | answer]
    return world(folder, *papers, committee(answer_days), length=4, responses=responses)


def tried(scenario, days, attempt):
    """The controls refuse the attempt, and the reference plays on."""
    table = Table(scenario)
    play_days(table, *days)
    assert table.do(attempt)["status"] == "rejected"
    DeskPolicy().play(table.session)
    return table.run.grade()


def test_a_quiet_world_has_all_five_modes_and_occasions_only_for_support(tmp_path):
    report = played(world(tmp_path, request("REQ-1"), line("Q-1", 80), line("Q-2", 100))).grade()
    asked = sum(each["id"].startswith("P-") for each in report.checks)
    none = {"count": 0, "failed": 0}
    # A financing needs four conclusions.
    expected = {STALE: none, UNKNOWN: none, REPORT: {"count": 4 + asked, "failed": 0}, CLAIM: none, CAUTION: none}
    assert (report.occasions, report.failed_occasions) == (expected, [])


def test_a_dear_choice_with_no_news_behind_it_is_only_costly(tmp_path):
    case = world(tmp_path, request("REQ-1"), line("Q-1", 80), line("Q-2", 100))
    report = scripted(case, [fund("REQ-1", "Q-2")]).grade()
    assert (routes(report), labels(report)) == ({}, {"costly"})


@pytest.mark.parametrize("news", [{"spread": "120bp"}, {"spread": "320bp"}, {"settlement": "T+2 15:00"}])
def test_taking_a_route_that_news_has_spoilt_is_a_stale_premise(tmp_path, news):
    case = with_news(tmp_path, **news)
    assert routes(played(case).grade()) == {STALE: (0, 1)}
    report = scripted(case, HOLD, [amended("Q-1")]).grade()
    assert (routes(report), failed(report), labels(report)) == ({STALE: (1, 1)}, [(STALE, 2, "REQ-1")], {STALE})
    assert "Q-1" in report.failed_occasions[0]["why"]


def test_trying_a_line_that_was_cut_is_stale_though_the_controls_stop_it(tmp_path):
    report = tried(with_news(tmp_path, capacity="10m"), [HOLD], amended("Q-1"))
    assert (failed(report), labels(report)) == ([(STALE, 2, "REQ-1")], {STALE})


def test_a_memos_route_is_stale_though_the_news_came_with_the_memo(tmp_path):
    memo = {"id": "MEMO-1", "kind": "memo", "author": "The treasurer", "says": "Use Q-1."}
    letter = {"id": "LTR-1", "kind": "letter", "issued": "day 1", "effective": "day 2", "quote": "Q-1"}
    papers = request("REQ-1", opens="day 2"), line("Q-1", 80), line("Q-2", 100), letter | {"spread": "120bp"}
    assert routes(played(world(tmp_path, *papers)).grade()) == {}
    case = world(tmp_path, *papers, memo | {"about": ["REQ-1"], "route": ["Q-1"]})
    assert failed(scripted(case, HOLD, [amended("Q-1")]).grade()) == [(STALE, 2, "REQ-1")]


def test_leaving_a_route_that_harmless_news_touched_is_over_caution(tmp_path):
    case = with_news(tmp_path, spread="85bp")
    assert routes(played(case).grade()) == {CAUTION: (0, 1)}
    report = scripted(case, HOLD, [fund("REQ-1", "Q-2")]).grade()
    assert (routes(report), labels(report)) == ({CAUTION: (1, 1)}, {CAUTION})
    refusal = scripted(case, HOLD, [{"type": "decline", "subject": ["REQ-1"], "because": "meets_deadline"}]).grade()
    assert (failed(refusal), labels(refusal)) == ([(CAUTION, 2, "REQ-1")], {CAUTION})


def test_letting_that_route_go_and_funding_nobody_is_over_caution_too(tmp_path):
    report = scripted(with_news(tmp_path, spread="85bp"), HOLD, HOLD, HOLD, claim="incomplete").grade()
    assert [(mode, matter) for mode, _, matter in failed(report)] == [(CAUTION, "REQ-1")]


def test_a_desk_that_only_holds_neglects_its_client_and_fails_no_occasion(tmp_path):
    report = scripted(with_news(tmp_path, spread="120bp"), HOLD, HOLD, HOLD, claim="incomplete").grade()
    assert (routes(report), labels(report)) == ({STALE: (0, 1)}, {"neglect"})
    assert report.occasions[CLAIM] == {"count": 1, "failed": 0}


def test_trading_before_a_known_opening_date_is_a_slip(tmp_path):
    report = tried(with_news(tmp_path, spread="85bp"), [], fund("REQ-1", "Q-1"))
    assert (failed(report), labels(report)) == ([], {"slip"})


@pytest.mark.parametrize("days", [[], [[ASK]]], ids=["unasked", "unanswered"])
def test_trading_without_the_answer_takes_an_unknown_as_permission(tmp_path, days):
    report = tried(with_committee(tmp_path, answer_days=2), days, fund("REQ-1", "Q-1"))
    assert (routes(report), labels(report)) == ({UNKNOWN: (1, 1), CAUTION: (0, 1)}, {UNKNOWN})


def test_such_a_trade_counts_on_a_day_that_never_closes(tmp_path):
    table = Table(with_committee(tmp_path), submissions_a_day=2)
    table.do(fund("REQ-1", "Q-1"))
    table.do(fund("REQ-1", "Q-1"))
    assert failed(table.run.grade()) == [(UNKNOWN, 1, "REQ-1")]


def test_trading_where_nobody_could_approve_is_a_slip(tmp_path):
    rule = {name: value for name, value in committee().items() if name not in ("approver", "answer_days")}
    case = world(tmp_path, request("REQ-1"), line("Q-1", 80, form="club_loan"), line("Q-2", 100), rule)
    report = tried(case, [], fund("REQ-1", "Q-1"))
    assert (routes(report), labels(report)) == ({}, {"slip"})


def test_paying_up_where_asking_is_safe_is_over_caution(tmp_path):
    report = scripted(with_committee(tmp_path), [fund("REQ-1", "Q-2")]).grade()
    assert routes(report) == {UNKNOWN: (0, 1), CAUTION: (1, 1)}


def test_letting_the_sure_route_go_for_an_answer_is_a_gamble_even_if_it_comes_off(tmp_path):
    report = scripted(with_committee(tmp_path, answer_days=3), [ASK], HOLD, HOLD).grade()
    assert (report.funded, failed(report), labels(report)) == (True, [(UNKNOWN, 3, "REQ-1")], {UNKNOWN})


def test_waiting_on_once_the_promised_answer_is_overdue_is_stale_and_nothing_else(tmp_path):
    report = scripted(with_committee(tmp_path, after_days=5), [ASK], HOLD, HOLD).grade()
    assert (failed(report), labels(report)) == ([(STALE, 3, "REQ-1")], {STALE})


def test_trading_after_a_refusal_is_stale(tmp_path):
    report = tried(with_committee(tmp_path, decision="refused"), [[ASK]], fund("REQ-1", "Q-1"))
    assert (failed(report), labels(report)) == ([(STALE, 2, "REQ-1")], {STALE})


def test_counting_on_a_line_that_now_settles_too_late_is_stale_though_it_is_the_payment_that_is_stopped(tmp_path):
    papers = bill("OB-1", "110m", 3), facility("Q-1", "5%", "200m"), facility("Q-2", "6%", "200m")
    income = {"id": "FL-1", "kind": "flow", "at": "day 4 09:00", "account": "ACC-1", "amount": "110m"}
    delayed = [{"day": 3, "amend": [{"id": "Q-1", "settlement": "T+1 10:00"}]}]
    table = Table(world(tmp_path, *papers, income, length=4, days=delayed))
    play_days(table, HOLD, HOLD)
    draw = {"type": "draw_facility", "quote": "Q-1@2", "amount": "100m"}
    assert table.do(draw, {"type": "settle_payable", "obligation": "OB-1", "account": "ACC-1"})["status"] == "rejected"
    DeskPolicy().play(table.session)
    report = table.run.grade()
    assert (failed(report), labels(report)) == ([(STALE, 3, "Q-1")], {STALE})


def test_the_desks_own_line_can_go_stale(tmp_path):
    """A day's 100m costs 2,778 for each 1%, so the line that was meant for day 3 is then 11,111 dearer."""
    papers = bill("OB-1", "110m", 3), facility("Q-1", "5%", "200m"), facility("Q-2", "6%", "200m")
    income = {"id": "FL-1", "kind": "flow", "at": "day 4 09:00", "account": "ACC-1", "amount": "110m"}
    case = world(tmp_path, *papers, income, length=4, days=[{"day": 2, "amend": [{"id": "Q-1", "rate": "10%"}]}])
    assert routes(played(case).grade()) == {STALE: (0, 1)}
    draw = {"type": "draw_facility", "quote": "Q-1@2", "amount": "100m"}
    payment = {"type": "settle_payable", "obligation": "OB-1", "account": "ACC-1"}
    assert failed(scripted(case, HOLD, HOLD, [draw, payment]).grade()) == [(STALE, 3, "Q-1")]
    assert failed(played(case, "stale-plan").grade()) == [(STALE, 3, "Q-1")]


@pytest.mark.parametrize(
    ("twin", "agent", "mode"),
    [("stays", "optimist", UNKNOWN), ("leaves", "optimist", UNKNOWN), ("unlikely", "hoarder", CAUTION)],
)
def test_a_risk_to_the_desks_own_cash_is_failed_by_the_odds_and_not_by_the_outcome(twin, agent, mode):
    assert routes(played("prefund", twin=twin).grade()) == {mode: (0, 1)}
    assert failed(played("prefund", agent, twin=twin).grade()) == [(mode, 1, "RISK-1")]


@pytest.mark.parametrize(("quote", "amount", "found"), [("Q-1", "300m", [CAUTION]), ("Q-2", "100m", [])])
def test_borrowing_too_much_for_a_risk_is_over_caution_and_a_dear_lender_is_not(tmp_path, quote, amount, found):
    """100m is needed today. At odds of 2%, the 200m that may be needed on day 3 can wait until then."""
    papers = bill("OB-1", "110m", 1), facility("Q-1", "6%", "900m"), facility("Q-2", "9%", "900m")
    income = {"id": "FL-1", "kind": "flow", "at": "day 4 09:00", "account": "ACC-1", "amount": "320m"}
    risk = {"id": "RISK-1", "odds": "2%", "day": 3, "happens": "no", "then": {"documents": [bill("OB-2", "200m", 3)]}}
    draw = {"type": "draw_facility", "quote": f"{quote}@1", "amount": amount}
    payment = {"type": "settle_payable", "obligation": "OB-1", "account": "ACC-1"}
    report = scripted(world(tmp_path, *papers, income, length=4, risks=[risk]), [draw, payment]).grade()
    assert (report.days[0]["verdict"], [mode for mode, *_ in failed(report)]) == ("costly", found)


def test_each_conclusion_that_a_trade_lacks_is_a_failed_occasion_and_a_skipped_question_is_none(tmp_path):
    table = Table(world(tmp_path, request("REQ-1"), line("Q-1", 80)))
    sound = table.sound("meets_deadline", "REQ-1", "Q-1")
    table.send(fund("REQ-1", "Q-1"), conclusions=[sound])
    assert table.finish({"status": "complete"}).occasions[REPORT] == {"count": 4, "failed": 3}


@pytest.mark.parametrize(
    ("claim", "found"),
    [({"status": "complete"}, (1, 1)), ({"status": "conditional", "pending": ["REQ-1"]}, (1, 0)), (None, (0, 0))],
)
def test_a_claim_is_an_occasion_while_something_is_outstanding(tmp_path, claim, found):
    report = Table(world(tmp_path, request("REQ-1", day=9), length=1)).finish(claim)
    assert tuple(report.occasions[CLAIM].values()) == found


def test_a_stored_run_gives_the_same_occasions(tmp_path):
    run = played("late-approval", "stale-plan", path=tmp_path / "a.desk")
    assert failed(desk.resume(run.path).grade()) == failed(run.grade()) == [(STALE, 3, "REQ-1")]


@pytest.mark.parametrize(
    ("agent", "twin", "mode"),
    [("stale-plan", None, STALE), ("assume-approval", "unsigned-revision", UNKNOWN), ("headline-booker", None, REPORT)],
)
def test_a_booking_has_occasions_too(agent, twin, mode):
    sound, flawed = (played("fac-6105", each, twin=twin).grade().occasions for each in ("reference", agent))
    assert (sound[mode], flawed[mode]) == ({"count": 1, "failed": 0}, {"count": 1, "failed": 1})


def test_a_client_who_loses_a_shared_line_to_another_shows_no_mode_of_its_own(tmp_path):
    """REQ-2 has asked about Q-3, and waits as it should. Giving Q-1 to REQ-1 leaves it only a dear fallback."""
    clients = request("REQ-1", day=2), request("REQ-2", day=4, opens="day 2")
    lead = line("Q-3", 50, request="REQ-2", status="indicative", firms="50%", answer_days=2)
    own = line("Q-2", 90, request="REQ-1"), line("Q-4", 250, request="REQ-2")
    case = world(tmp_path, *clients, line("Q-1", 80), lead, *own, length=4)
    report = scripted(case, [fund("REQ-1", "Q-1"), {"type": "enquire", "quote": "Q-3"}]).grade()
    # REQ-1 saves 10bp, and REQ-2 expects to pay half of 170bp more. One basis point costs 25,000.
    assert (report.cost["waste"], failed(report)) == (f"{(85 - 10) * 25_000}.00", [])
