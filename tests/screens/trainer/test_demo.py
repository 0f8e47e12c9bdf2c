import pytest

from engine.core.checks import FailureMode
from scenarios.catalogue import load
from scenarios.demos.demo import Case, Player
from screens.trainer.demo import DemoScreen
from screens.trainer.launch import DemosApp, WalkApp, demo_screen
from tests.teaching import HOSTILE, careless, case, driving, pane, shown, until


def own_demo(scenario, player=careless, name="careless"):
    return WalkApp(DemoScreen(Case(load(scenario), Player(name, player)).demo(None)))


@driving
async def test_forward_and_back_through_a_trainers_own_case(scenario):
    async with (app := own_demo(scenario)).run_test() as pilot:
        assert "Stale premise" in shown(app) and "The failure shows on day 2" in shown(app)
        await pilot.press("space", "right")
        assert "Q-1" in pane(app, "left") and "Q-1" not in pane(app, "right")
        for words in ("this is the failure", "over the price limit", "150bp (was 80bp", "OIS + 120bp"):
            assert words in shown(app)
        await pilot.press("v")
        assert "checklist" in pane(app, "left") and "✗ Not qualified" in pane(app, "right")
        await pilot.press("left", "backspace")
        assert "Day 2/3" in shown(app)
        await pilot.press("question_mark")
        await until(pilot, "Two agents play the same desk")
        await pilot.press("escape", "q")
    assert app.return_code == 0


@pytest.mark.parametrize("mode", FailureMode)
@driving
async def test_each_shipped_demo_has_the_missed_fact_in_view_at_80_by_24(mode):
    screen = demo_screen(mode.value)
    async with (app := WalkApp(screen)).run_test() as pilot:
        await pilot.press(*["right"] * screen.demo.key_finding.checkpoint)
        fact = next(piece.text for clause in screen.step.exhibits[0].clauses for piece in clause if piece.decides)
        assert "this is the failure" in shown(app)
        assert fact.split()[0] in shown(app).partition("What was there to see")[2]


@driving
async def test_an_agent_that_does_nothing_can_be_stepped_through(scenario):
    async with (app := own_demo(scenario, lambda session: None, "asleep")).run_test() as pilot:
        await pilot.press("right")
        assert "asleep did not finish this day" in shown(app)
        await pilot.press("right")
        assert "asleep did not reach this day" in shown(app)
        await pilot.press("v")
        assert "Unfinished" in shown(app)


@driving
async def test_the_list_of_modes_comes_back_after_each_demo(scenario):
    async with (app := DemosApp(Case(load(scenario)))).run_test() as pilot:
        await pilot.press("enter")
        await until(pilot, "The repriced quote")
        await pilot.press("escape")
        await until(pilot, "Choose a failure mode")
        await pilot.press("escape")
    assert app.return_code == 0


@driving
async def test_a_twin_that_the_case_lacks_is_said_and_the_list_stays(scenario):
    async with (app := DemosApp(Case(load(scenario), twin="rough"))).run_test() as pilot:
        await pilot.press("enter")
        await until(pilot, "Choose a failure mode")
        assert "rough" in next(iter(app._notifications)).message


@driving
async def test_names_stay_text_on_every_stop(tmp_path):
    async with (app := own_demo(case(tmp_path, HOSTILE), name="[/x]\x1b[2J")).run_test(size=(160, 50)) as pilot:
        seen = shown(app)
        for _ in range(4):
            await pilot.press("right")
            assert "[/x]\\x1b[2J" in shown(app)
            seen += shown(app)
    assert HOSTILE in seen and "\x1b" not in seen
