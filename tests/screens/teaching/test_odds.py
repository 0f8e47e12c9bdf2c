"""What is not yet known, on the real screens at 80x24. `tests/teaching.py` works out the figures."""

import threading

import pytest

import desk
from engine.core.grading.checks import FailureMode
from engine.funding.planning.futures import Futures
from screens.apps.agent_app import WatchingApp
from screens.teaching.trainer.launch import StepperApp, replay_screen
from tests.screens.driving import SCENARIO, asynchronous, seated
from tests.screens.keying import fill, point_at
from tests.screens.teaching.trainer.walking import running
from tests.teaching import depositor, hold, waits_on_day_one

SECOND_RISK = """  - id: RISK-2
    title: The bond defaults
    odds: 10%
    given: {RISK-1: 60%}
    day: 4
    happens: no
    then: {amend: [{id: FL-1, amount: 5m}, {id: Q-2, rate: 30%}]}
stresses:"""
CONDITIONAL = """documents:
  - {id: APP-1, kind: approval, title: Club loan approved, approver: Credit Committee, decision: approved,
     entity: PTY-1, action: execute_financing, subject: [REQ-1, Q-1], amount: 60m, valid_until: day 3,
     condition: Legal signs off, confirms: 70%, answer_days: 2}
"""


@asynchronous
async def test_a_risk_is_in_view_reads_as_prose_and_is_news_on_its_morning(tmp_path):
    async with seated(desk.start(depositor(tmp_path, ("stresses:", SECOND_RISK)))) as person:
        for words in ("2 unknown", "30%, 13 Jan RISK-1 Orlop", "10-60%, 14 Jan RISK-2", "Survive STR-1 A run"):
            assert words in await person.sees()
        await person.move_to(lambda each: getattr(each, "id", "") == "RISK-1")
        reader = await person.reads()
        assert "Orlop Marine is to be paid 40m" in reader
        assert "Brings" not in reader
        await person.press("h", "enter", "enter", "h", "enter")
        assert "Happened RISK-1 Orlop leaves" in await person.reads()
        await person.press("enter")
        morning = await person.sees()
        assert "Happened RISK-1" in morning and "? 60%, 14 Jan RISK-2" in morning
        assert "13 Jan RISK-1" not in morning


@asynchronous
async def test_a_crowd_of_bills_does_not_push_a_risk_out_of_view(tmp_path):
    bill = "  - {id: OB-%d, kind: obligation, title: Fee, type: interest, payee: PTY-2, amount: 1k, due: day 4 14:00}\n"
    crowded = depositor(tmp_path, ("documents:\n", "documents:\n" + "".join(bill % each for each in range(10, 30))))
    async with seated(desk.start(crowded)) as person:
        assert "30%, 13 Jan RISK-1" in await person.sees()
        assert "OB-29" in await person.reads()


@asynchronous
async def test_the_ladder_keeps_each_risk_apart_from_what_is_sure(tmp_path):
    async def ladder():
        await person.press("p")
        await person.sees()
        sure, first, second = (await person.reads()).split("If RISK-")
        await person.press("escape")
        return sure, first, second

    async with seated(desk.start(depositor(tmp_path, ("stresses:", SECOND_RISK)))) as person:
        sure, first, second = await ladder()
        assert "+45.0m 49.0m" in sure and "OB-1" not in sure
        assert "(30%, known 13 Jan)" in first and "Withdrawal -40.0m -36.0m short" in first
        assert "FL-1 Bond matures -40.0m 9.0m" in second and "It changes Q-2." in second
        await point_at(person, "Q-1")
        await person.press("enter")
        await person.choose("draw_facility")
        await fill(person, {"quote": "Q-1", "amount": "37m"})
        sure, first, _ = await ladder()
        assert "» Draw on Q-1 +37.0m 41.0m" in sure
        assert "Withdrawal -40.0m 1.0m" in first


@asynchronous
async def test_each_hint_points_at_the_risk_and_only_the_last_gives_the_sum(tmp_path):
    async with seated(desk.start(depositor(tmp_path))) as person:
        await person.press("i", "enter")
        assert "(RISK-1) has odds of 30%, and will be known on 13 Jan" in await person.reads()
        await person.press("i")
        assert sorted(person.screen.ladder.reading) == ["Q-1", "Q-2", "RISK-1", "STR-1"]
        assert "20,000" not in await person.reads()
        await person.press("i")
        assert "30% x 20,000 against 2,300" in await person.reads()


@asynchronous
async def test_the_day_card_gives_the_sum_and_later_the_luck(tmp_path):
    async with seated(desk.start(depositor(tmp_path), twin="stays")) as person:
        await person.press("h", "enter")
        assert "Worth   USD 3,700, on the odds." in await person.sees()
        assert "30% x 20,000 against 2,300" in await person.reads()
        await person.press("enter", "h", "enter", "enter", "h", "enter")
        assert "kind: it took USD 6,000 off the expected cost. Good luck does not make day 1" in await person.reads()
        await person.press("enter", "h", "enter", "enter", "C", "enter", "enter", "ctrl+s")
        await person.until(lambda: person.at == "ReportDialog")
        mark = f"{100 * person.screen.lesson.report.reward:.1f}".removesuffix(".0")
        assert f"Mark {mark} of 100" in await person.sees()
        assert "Paid USD 0 = benchmark 2,300 + waste 3,700 - luck 6,000." in await person.reads()


@asynchronous
async def test_a_replay_gives_the_better_move_its_sum_and_the_luck(tmp_path):
    run = waits_on_day_one(depositor(tmp_path), path=tmp_path / "a.desk")
    async with running(StepperApp(replay_screen(run.path))) as trainer:
        await trainer.waits_for("Draw USD 36m")
        assert "30% x 20,000 against 2,300" in trainer.pane("comment")
        assert "2,300" in await trainer.sees()
        await trainer.press("right", "right")
        assert "dear: it added USD 14,000" in trainer.pane("comment")


@asynchronous
async def test_a_protected_run_is_replayed_with_no_verdict_before_its_claim(tmp_path):
    run = hold(desk.start(depositor(tmp_path), protected=True, path=tmp_path / "a.desk"))
    async with running(StepperApp(replay_screen(run.path))) as trainer:
        assert "This run is protected" in await trainer.reads()
        assert "costly" not in await trainer.reads()


@pytest.mark.parametrize(
    ("subject", "keys", "field", "listed"),
    [
        ("Q-2", ("b", "f"), "quote", "enquired, due 13 Jan"),
        ("Q-2", None, "quote", "65% yes, 13 Jan ENQ"),
        ("APP-1", ("b", "down", "f"), "approval", "enquired, due 13 Jan"),
        ("APP-1", None, "approval", "70% yes, 13 Jan ENQ"),
    ],
)
@asynchronous
async def test_an_enquiry_is_reached_from_its_subject(tmp_path, subject, keys, field, listed):
    case = SCENARIO.read_text().replace("documents:\n", CONDITIONAL)
    case = case.replace("spread: 110bp,", "spread: 110bp, status: indicative, firms: 65%, answer_days: 2,")
    (path := tmp_path / "case.yaml").write_text(case)
    async with seated(desk.start(path)) as person:
        if keys:
            await person.press(*keys)
        else:
            await point_at(person, subject)
            await person.press("enter")
            if person.at == "Chooser":
                await person.choose("enquire")
        assert person.saved["actions"] == [{"type": "enquire", field: subject}]
        await person.press("s", "enter", "enter")
        assert listed in await person.sees()


@asynchronous
async def test_an_overdue_answer_is_listed_with_its_odds():
    async with seated(desk.start("overdue-answer")) as person:
        assert "90% yes, overdue ESC-1" in await person.sees()
        await person.move_to(lambda each: getattr(each, "id", "") == "ESC-1")
        assert "now comes on any morning 1 time in 3" in await person.reads()


@asynchronous
async def test_no_screen_plans_on_the_thread_that_takes_keys(tmp_path, monkeypatch, planner_thread):
    stored, threads = hold(desk.start(depositor(tmp_path), path=tmp_path / "a.desk")), []
    begin = Futures.__init__

    def noted(*arguments):
        threads.append(threading.current_thread())
        begin(*arguments)

    monkeypatch.setattr(Futures, "__init__", noted)
    async with seated(desk.start(depositor(tmp_path), twin="stays")) as person:
        await person.press("p", "escape", "i", "enter")
        await person.until(lambda: person.at == "HintLadder")
        await person.press("escape", *["h", "enter", "enter"] * 4, "C", "enter", "enter", "ctrl+s")
        await person.until(lambda: person.at == "ReportDialog")
    async with seated() as person:
        for what, screen in ((FailureMode.STALE_PREMISE, "DemoScreen"), (stored.path, "ReplayScreen")):
            person.screen._watch(what)
            await person.until(lambda screen=screen: person.at == screen)
            await person.press("escape")
    watched = WatchingApp(desk.start(depositor(tmp_path)), desk.agent("reference"))
    await watched.run_async(headless=True)
    assert watched.open_run.claimed
    assert threads
    assert threading.current_thread() not in threads
