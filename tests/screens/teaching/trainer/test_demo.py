import pytest

from engine.core.grading.checks import FOUR_MODES
from scenarios.catalogue.lookup import load
from scenarios.teaching.demos.demo import DemoRequest, NamedAgent
from screens.teaching.trainer.demo import DemoScreen
from screens.teaching.trainer.launch import DemosApp, StepperApp
from tests.screens.driving import asynchronous
from tests.screens.teaching.trainer.walking import running
from tests.teaching import HOSTILE, careless, case


def own_demo(scenario, player=careless, name="careless"):
    return StepperApp(DemoScreen(DemoRequest(load(scenario), NamedAgent(name, player)).demo(None)))


@asynchronous
async def test_forward_and_back_through_a_trainers_own_case(scenario):
    async with running(app := own_demo(scenario)) as trainer:
        assert "Stale premise" in await trainer.sees() and "The failure shows on day 2" in await trainer.sees()
        await trainer.press("space", "right")
        assert "Ask the room" in await trainer.sees() and "150bp" in trainer.pane("papers")
        assert not trainer.pane("left") and not trainer.pane("right") and "failure" not in trainer.pane("comment")
        await trainer.press("right")
        assert "Q-1" in trainer.pane("left") and "Q-1" not in trainer.pane("right")
        for words in ("this is the failure", "over the price limit", "150bp (was 80bp", "OIS + 120bp"):
            assert words in await trainer.sees()
        await trainer.press("v")
        assert "checklist" in trainer.pane("left") and "✗ Not qualified" in trainer.pane("right")
        await trainer.press("left", "backspace")
        assert "Day 2/3" in await trainer.sees()
        await trainer.press("question_mark")
        await trainer.waits_for("Two agents play the same desk")
        await trainer.press("escape", "q")
    assert app.return_code == 0


@pytest.mark.parametrize("mode", FOUR_MODES)
@asynchronous
async def test_each_shipped_demo_has_the_missed_fact_in_view_at_80_by_24(mode):
    screen = DemoScreen(DemoRequest().demo(mode))
    async with running(StepperApp(screen)) as trainer:
        await trainer.press(*["right"] * (screen.demo.key_finding.checkpoint + 1))
        fact = next(piece.text for clause in screen.step.exhibits[0].clauses for piece in clause if piece.decides)
        assert "this is the failure" in await trainer.sees()
        assert fact.split()[0] in (await trainer.sees()).partition("What was there to see")[2]


@asynchronous
async def test_an_agent_that_does_nothing_can_be_stepped_through(scenario):
    async with running(own_demo(scenario, lambda session: None, "asleep")) as trainer:
        await trainer.press("right")
        assert "asleep did not finish this day" in await trainer.sees()
        await trainer.press("right")
        assert "asleep did not reach this day" in await trainer.sees()
        await trainer.press("v")
        assert "Unfinished" in await trainer.sees()


@asynchronous
async def test_the_list_of_modes_comes_back_after_each_demo(scenario):
    async with running(app := DemosApp(DemoRequest(load(scenario)))) as trainer:
        await trainer.press("down", "enter")
        await trainer.waits_for("Unknown as permission  The repriced quote")
        await trainer.press("escape")
        await trainer.waits_for("Choose a failure mode")
        await trainer.press("escape")
    assert app.return_code == 0


@asynchronous
async def test_a_twin_that_the_case_lacks_is_said_and_the_list_stays(scenario):
    async with running(app := DemosApp(DemoRequest(load(scenario), twin="rough"))) as trainer:
        await trainer.press("enter")
        await trainer.waits_for("Choose a failure mode")
        assert "rough" in next(iter(app._notifications)).message


@asynchronous
async def test_names_stay_text_on_every_stop(tmp_path):
    async with running(own_demo(case(tmp_path, HOSTILE), name="[/x]\x1b[2J"), size=(160, 50)) as trainer:
        seen = await trainer.sees()
        for _ in range(5):
            await trainer.press("right")
            assert "[/x]\\x1b[2J" in await trainer.sees()
            seen += await trainer.sees()
    assert HOSTILE in seen and "\x1b" not in seen
