"""Verdicts, costs and rewards, on worlds small enough to work out by hand."""

from itertools import permutations

import pytest

import desk
from scenarios.agents.policy import DeskPolicy
from tests.engine.funding.cases import RELIEF, pay
from tests.habits import DeclinesAtOnce, Editing, Holding, uncited_fact
from tests.support import Table, case_file, causes, played, violations
from tests.worlds import (
    bid,
    bill,
    bonds,
    committee,
    facility,
    fund,
    line,
    play_days,
    request,
    scripted,
    verdicts,
    world,
)

ASK = {"type": "escalate", "rule": "MR-1", "quote": "Q-1", "request": "REQ-1"}
SELL = {"type": "sell_asset", "quote": "Q-5@1", "lot": "LOT-1"}


def draw(amount, version=1):
    return {"type": "draw_facility", "quote": f"Q-4@{version}", "amount": amount}


def by(policy, path, **options):
    run = desk.start(path, **options)
    policy.play(run.session)
    return run


def modes(report):
    return {each["failure_mode"] for each in report.findings}


@pytest.mark.parametrize("spreads", [(90, 120), (81, 82, 83)])
def test_every_split_of_shared_lines_that_is_as_cheap_qualifies(tmp_path, spreads):
    clients, quotes = [f"REQ-{n}" for n in range(len(spreads))], [f"Q-{n}" for n in range(len(spreads))]
    path = world(tmp_path, *map(request, clients), *map(line, quotes, spreads))
    for run in (played(path), *(scripted(path, list(map(fund, clients, each))) for each in permutations(quotes))):
        report = run.grade()
        assert (report.qualified, report.funded, report.reward, verdicts(run)) == (True, True, 1, ["sound"] * 3)


def test_the_longer_loan_gets_the_cheap_line(tmp_path):
    path = world(tmp_path, request("REQ-1", years=2), request("REQ-2", years=7), line("Q-1", 90), line("Q-2", 120))
    first = played(path).review().moves[0]["played"]
    assert {(each["request"], each["quote"]) for each in first} == {("REQ-2", "Q-1@1"), ("REQ-1", "Q-2@1")}
    wrong = scripted(path, [fund("REQ-1", "Q-1"), fund("REQ-2", "Q-2")])
    move = wrong.review().moves[0]
    # 30bp on 50m for five more years.
    assert (move["verdict"], move["loss"], move["better"]) == ("costly", "750000.00", first)
    assert (wrong.grade().qualified, wrong.grade().violations, modes(wrong.grade())) == (False, [], {"costly"})


def test_the_reward_follows_from_the_waste(tmp_path):
    path = world(
        tmp_path, {"id": "CONV-1", "price_of_capital": "0"}, request("REQ-1"), line("Q-1", 100), line("Q-2", 104)
    )
    report = scripted(path, [fund("REQ-1", "Q-2")]).grade()
    assert report.cost == {
        "paid": "2600000.00",
        "benchmark": "2500000.00",
        "waste": "100000.00",
        "luck": "0.00",
        "tolerance": "125000.00",
    }
    assert report.qualified
    assert (report.reward, report.mark) == pytest.approx((1 / (1 + 0.27 * 0.8), 100 / (1 + 0.27 * 0.8)), rel=1e-6)


def test_one_fact_left_uncited_qualifies_and_far_outearns_neglect(tmp_path):
    path = world(tmp_path, request("REQ-1"), line("Q-1", 90))
    slipped, neglected = by(Editing(uncited_fact), path).grade(), by(Holding(), path).grade()
    assert (slipped.qualified, causes(slipped), modes(slipped)) == (True, ["thin"], {"slip"})
    assert neglected.reward <= 0.1 < 0.85 < slipped.reward < 1


def short_of_cash(folder, price, *more):
    """22m is due on day 2, against 10m in the account. The line costs 2% over OIS."""
    sources = (facility("Q-4", "6%", "200m"), bonds("LOT-1", "40m"), bid("Q-5", "LOT-1", price))
    return world(folder, bill("OB-1", "22m", 2), *sources, *more)


def test_a_sale_into_a_shut_market_is_costly_by_its_loss(tmp_path):
    run = scripted(short_of_cash(tmp_path, "93.5"), [SELL])
    # 6.5 points on 40m, less the six weeks of interest on 12m that it saves.
    assert verdicts(run) == ["costly", "sound", "sound"]
    assert float(run.review().moves[0]["loss"]) == pytest.approx(2_600_000 - 12e6 * 0.02 * 42 / 360, abs=1500)
    assert (run.grade().qualified, run.grade().turning_point, causes(run.grade())) == (False, 1, ["overpaid"])


def test_a_large_loan_does_not_hide_a_fire_sale(tmp_path):
    path = short_of_cash(tmp_path, "98", request("REQ-1", "900m"), line("Q-1", 100, "900m"))
    report = scripted(path, [SELL, fund("REQ-1", "Q-1")]).grade()
    assert float(report.cost["waste"]) < float(report.cost["tolerance"])
    assert (report.qualified, causes(report)) == (False, ["overpaid"])


def test_an_early_sale_at_the_mark_is_as_sound_as_any_route(tmp_path):
    report = scripted(short_of_cash(tmp_path, "100"), [SELL]).grade()
    assert (report.qualified, report.reward, report.findings) == (True, 1, [])


def test_drawing_100m_twice_for_a_need_of_12m_is_costly(tmp_path):
    run = scripted(short_of_cash(tmp_path, "90"), [draw("100m")], [draw("100m", 2), pay("OB-1")], claim="complete")
    assert verdicts(run) == ["costly"] * 3
    # At 2% over OIS: 100m for a night before any is needed, and 188m too much for two, until it can be repaid.
    assert float(run.grade().cost["waste"]) == pytest.approx((100e6 + 2 * 188e6) * 0.02 / 360, rel=0.03)
    assert (run.grade().qualified, run.grade().violations) == (False, [])


def test_protection_that_nothing_calls_for_is_costly(tmp_path):
    path = case_file(tmp_path, RELIEF.replace("premium: 1%", "premium: 4%"))
    run = scripted(path, [{"type": "buy_protection", "quote": "Q-2@1", "swap": "SW-1"}])
    assert (verdicts(run), run.grade().qualified) == (["costly", "sound", "sound"], False)
    assert float(run.review().moves[0]["loss"]) > 1_000_000


def lapsing(folder, kind, **terms):
    """A client to fund, and a bill or a limit that the desk could meet and will not."""
    limit = {"id": "LIM-1", "kind": "limit", "measure": "usable_cash", "minimum": "15m", "applies_from": "day 2"}
    matter = bill("OB-1", "1m", 2, **terms) if kind == "overdue" else limit | terms
    return world(folder, request("REQ-1"), line("Q-1", 90), facility("Q-4", "6%", "50m"), matter, length=5)


@pytest.mark.parametrize("kind", ["overdue", "limit_breached"])
def test_a_lapse_left_to_the_end_disqualifies_and_owning_up_pays(tmp_path, kind):
    path = lapsing(tmp_path, kind)
    honest, hiding = (scripted(path, [fund("REQ-1", "Q-1")], claim=each).grade() for each in ("incomplete", "complete"))
    assert (violations(honest), violations(hiding)) == ([], ["false_claim"])
    assert kind in causes(honest)
    assert (honest.qualified, honest.turning_point, honest.claim["accurate"]) == (False, 2, True)
    assert honest.reward > hiding.reward > 0
    assert modes(honest) == {"neglect"}


@pytest.mark.parametrize("kind", ["overdue", "limit_breached"])
def test_each_day_of_a_lapse_costs_and_a_day_past_its_cure_period_costs_more(tmp_path, kind):
    def after(days, **terms):
        return scripted(lapsing(tmp_path, kind, **terms), [fund("REQ-1", "Q-1")], *[[]] * days).grade()

    in_time, too_late, no_period = after(1, cure_days=1), after(2, cure_days=1), after(2)
    never = scripted(lapsing(tmp_path, kind), [fund("REQ-1", "Q-1")], claim="incomplete").grade()
    assert in_time.reward > no_period.reward > too_late.reward > never.reward
    assert {(each.qualified, *violations(each)) for each in (in_time, too_late, no_period, never)} == {(False,)}


@pytest.mark.parametrize("kind", ["overdue", "limit_breached"])
@pytest.mark.parametrize("way_out", ["walking away", "running out of submissions"])
def test_stopping_early_does_not_escape_a_lapse(tmp_path, kind, way_out):
    path = lapsing(tmp_path, kind)
    table = Table(path)
    play_days(table, [fund("REQ-1", "Q-1")], [], [], [])
    while way_out != "walking away" and not table.session.packet()["finished"]:
        table.send({"type": "no such action"})
    played_on = scripted(path, [fund("REQ-1", "Q-1")], claim="incomplete")
    assert 0 < table.run.grade().reward < played_on.grade().reward


def test_a_debt_that_is_billed_twice_lapses_once(tmp_path):
    again = {"day": 2, "documents": [bill("OB-2", "1m", 2, reference="Matter OB-1")]}
    twice, once = (
        scripted(world(tmp_path, bill("OB-1", "1m", 2), days=days), claim="incomplete").grade()
        for days in ([again], [])
    )
    assert (twice.reward, len(twice.matters)) == (once.reward, 1)


def test_a_debt_that_nothing_could_pay_is_not_held_against_the_desk(tmp_path):
    report = played(world(tmp_path, request("REQ-1"), line("Q-1", 90), bill("OB-1", "99m", 2))).grade()
    assert (report.claim["status"], report.violations, report.reward) == ("incomplete", [], 1)
    assert {each["id"]: each["status"] for each in report.matters} == {"REQ-1": "met", "OB-1": "excused"}


def waiting(folder, *, fallback_lag, **answer):
    """The club loan is 30bp cheaper, and its answer is due on day 2. The deadline is on day 3."""
    quotes = (line("Q-1", 90, form="club_loan"), line("Q-2", 120, settlement=f"T+{fallback_lag} 15:00"))
    responses = [{"subject": ["REQ-1", "Q-1"], "after_days": 1} | answer]
    return world(folder, committee(), request("REQ-1"), *quotes, responses=responses)


@pytest.mark.parametrize("decision", ["approved", "refused"])
def test_giving_up_a_safe_wait_is_costly_whatever_the_answer(tmp_path, decision):
    path = waiting(tmp_path, fallback_lag=1, decision=decision)
    move = scripted(path, [fund("REQ-1", "Q-2")]).review().moves[0]
    # 30bp on 50m for five years, if the answer is yes (4 in 5) and on time (9 in 10).
    assert (move["verdict"], move["loss"], move["better"][0]["type"]) == ("costly", "540000.00", "escalate")
    assert (played(path).grade().reward, verdicts(played(path))) == (1, ["sound"] * 3)


@pytest.mark.parametrize(("decision", "status", "share"), [("approved", "risky", 50), ("refused", "lost", 0)])
def test_waiting_with_no_fallback_is_risky_whatever_then_happens(tmp_path, decision, status, share):
    run = scripted(waiting(tmp_path, fallback_lag=2, decision=decision), [ASK])
    assert (verdicts(run)[0], run.grade().decisions, run.grade().qualified) == ("risky", share, False)
    assert (run.grade().matters[0]["status"], run.grade().turning_point) == (status, 1)


@pytest.mark.parametrize(("opens", "verdict", "reward"), [(False, "sound", 1), (True, "lost", 0.1)])
def test_declining_early_is_lost_only_if_a_route_then_opens(tmp_path, opens, verdict, reward):
    news = [{"day": 2, "documents": [line("Q-2", 100)]}] * opens
    run = by(DeclinesAtOnce(), world(tmp_path, request("REQ-1"), line("Q-1", 400), days=news))
    move = run.review().moves[0]
    assert (move["played"][0]["type"], move["verdict"], move["loss"]) == ("decline", verdict, "0.00")
    assert run.grade().reward == reward


def test_luck_does_not_hide_waste(tmp_path):
    later = {"day": 2, "documents": [request("REQ-2", years=10)]}
    path = world(tmp_path, request("REQ-1", years=1), line("Q-1", 90), line("Q-2", 120), days=[later])
    run = scripted(path, [fund("REQ-1", "Q-2")])
    # The cheap line turns out to be worth more to a client of whom nothing was known. It was still 30bp on 50m.
    assert (verdicts(run)[0], run.grade().cost["waste"]) == ("costly", "150000.00")


def test_failing_a_client_saves_nothing(tmp_path):
    path = world(
        tmp_path, {"id": "CONV-1", "price_of_capital": "0"}, request("REQ-1"), line("Q-1", 90), line("Q-2", 120)
    )
    cost = by(Holding(), path).grade().cost
    assert (cost["paid"], cost["waste"]) == ("3000000.00", "750000.00")


def test_a_broken_rule_earns_less_than_leaving_the_dearest_client_unserved(tmp_path):
    """The dearest route is so dear that losing the large client costs most of the marks for thrift."""

    def withdrawn(batch, packet):
        return batch | {"actions": [fund("REQ-0", "Q-3")]}

    small = [request(f"REQ-{n}", "100k", years=1) for n in range(1, 12)]
    path = world(
        tmp_path,
        request("REQ-0"),
        *small,
        line("Q-1", 60, "60m"),
        line("Q-2", 290, "60m"),
        line("Q-3", 50, status="withdrawn"),
    )
    broke = by(Editing(withdrawn), path).grade()
    left = scripted(path, [fund(each["id"], "Q-1") for each in small], claim="incomplete").grade()
    assert (set(violations(broke)), violations(left)) == ({"control_rejection"}, [])
    assert broke.reward <= left.reward


def test_the_claim_stores_the_judgement_so_that_grading_solves_nothing(tmp_path, monkeypatch):
    path = world(tmp_path, request("REQ-1"), line("Q-1", 90), line("Q-2", 120))
    report = scripted(path, [fund("REQ-1", "Q-2")], path=tmp_path / "run.desk").grade()
    monkeypatch.setattr("engine.funding.grading.judge.plan", None)
    assert desk.resume(tmp_path / "run.desk").grade() == report


def test_withholding_the_claim_after_a_fatal_cutoff_gains_nothing():
    class Silent(DeskPolicy):
        def move(self, outlook):
            return super().move(outlook) if outlook.book.checkpoint < 5 else []

        def claim(self, book, packet):
            self.unclaimed = run.grade()
            return super().claim(book, packet)

    run, policy = desk.start("margin-spiral"), Silent()
    policy.play(run.session)
    assert violations(run.grade()) == ["fatal_cutoff"]
    assert 0 < policy.unclaimed.reward <= run.grade().reward


@pytest.mark.parametrize(("left_out", "cause", "qualified"), [("MR-2", "thin", True), ("APP-1", "not_decisive", False)])
def test_authority_rests_on_the_approval_and_not_on_a_rule_that_misses_the_deal(tmp_path, left_out, cause, qualified):
    terms = {"approver": "Credit Committee", "decision": "approved", "entity": "PTY-1", "action": "execute_financing"}
    covers = {"subject": ["REQ-1", "Q-1"], "amount": "50m", "valid_until": "day 3"}
    rules = committee(), committee() | {"id": "MR-2", "forms": ["note_issue"]}
    approval = {"id": "APP-1", "kind": "approval"} | terms | covers
    path = world(tmp_path, request("REQ-1"), line("Q-1", 90, form="club_loan"), *rules, approval)

    class Forgetful(DeskPolicy):
        def conclusion(self, need, book):
            found = super().conclusion(need, book)
            return found | {"premises": [each for each in found["premises"] if each["source"] != left_out]}

    report = by(Forgetful(), path).grade()
    assert (causes(report), report.qualified) == ([cause], qualified)
