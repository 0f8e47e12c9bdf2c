import pytest

import desk
from scenarios.catalogue.lookup import load
from scenarios.teaching.demos.demo import DemoRequest, NamedAgent
from screens.teaching.trainer.demo import DemoScreen
from screens.teaching.trainer.launch import StepperApp, replay_screen, watch_screen
from tests.screens.driving import Person
from tests.teaching import careless, play_day, run_of

pytestmark = pytest.mark.parametrize("size", [(80, 24), (160, 50)], ids=["80x24", "160x50"])


def pressing(*keys):
    async def press(pilot):
        person = Person(pilot)
        await person.press(*keys)
        await person.sees()

    return press


@pytest.mark.parametrize("key", ["f", "v"], ids=["failure", "verdict"])
def test_demo(snap_compare, scenario, size, key):
    demo = DemoRequest(load(scenario), NamedAgent("careless", careless)).demo(None)
    assert snap_compare(StepperApp(DemoScreen(demo)), run_before=pressing(key), terminal_size=size)


def test_replay(snap_compare, scenario, tmp_path, size):
    run = run_of(scenario, careless, path=tmp_path / "bo.desk", label="Bo")
    assert snap_compare(StepperApp(replay_screen(run.path)), run_before=pressing("f"), terminal_size=size)


def test_watching_a_protected_run(snap_compare, scenario, tmp_path, size):
    run = desk.start(scenario, path=tmp_path / "live.desk", label="an agent", protected=True)
    play_day(run.session)
    assert snap_compare(StepperApp(watch_screen(run.path)), run_before=pressing(), terminal_size=size)
