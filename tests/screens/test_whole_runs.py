"""Whole runs: by a person's keys, and by an agent through the app."""

import pytest

from engine.core.batches.batch import Need
from engine.core.grading.support import simplest
from scenarios.agents import AGENTS
from scenarios.runs.run import play_of, start
from screens.apps.launch import play_through_app
from screens.forms.evidence import citable
from screens.open_run.run import OpenRun
from tests.screens.driving import SCENARIO, asynchronous, seated, small_run
from tests.screens.keying import key_in, reference_play

LONG_RUNS = ("practice", "deposit-run", "dash-for-cash", "rollover")


@pytest.mark.parametrize("scenario", ["fac-6105", *(pytest.param(each, marks=pytest.mark.long) for each in LONG_RUNS)])
@asynchronous
async def test_a_person_can_key_in_a_run_that_qualifies(scenario):
    direct, batches = reference_play(scenario)
    run = start(scenario)
    async with seated(run) as person:
        with person.app.batch_update():
            for batch in batches:
                await key_in(person, batch)
        assert "✓ QUALIFIED" in await person.sees()
    report = run.grade()
    assert (report.qualified, report.correctness, report.assisted) == (True, 100, False)
    assert report.state_hash == direct.grade().state_hash


@pytest.mark.long
@pytest.mark.parametrize("seed", [None, *range(1, 6)])
@asynchronous
async def test_a_sound_open_desk_2_takes_at_most_180_keys(seed):
    """The planner's moves and answers are keyed in, with the evidence that it cites, through the real screens."""
    direct, batches = reference_play("open-2", seed=seed)
    run = start("open-2", seed=seed)
    async with seated(run) as person:
        with person.app.batch_update():
            for batch in batches:
                await key_in(person, batch)
    report = run.grade()
    assert (report.qualified, report.correctness, report.assisted) == (True, 100, False)
    assert report.state_hash == direct.grade().state_hash
    assert person.keys <= 180


@asynchronous
async def test_a_financing_takes_seven_keys_from_the_list_of_quotes_and_a_quiet_day_three():
    run = small_run()
    async with seated(run) as person:
        person.watching = True
        await person.press("2", "down", "down", "enter", "enter", "c", "enter")
        await person.press("s", "enter", "enter")
        await person.press("h", "enter", "enter")
        assert "Day 3/3" in await person.sees()
    report = run.grade()
    assert [each["passed"] for each in report.checks if each["id"].startswith("support:")] == [True] * 4
    assert report.funded


@pytest.mark.sampled
@pytest.mark.parametrize(
    "scenario", ["practice", "w1-contingent", "w2", "w4", "false-hedge", "buyout", "open-2", "rollover"]
)
def test_the_facts_that_decide_each_conclusion_are_on_offer(scenario):
    _, batches = reference_play(scenario, seed=5)
    run, seen = start(scenario, seed=5), 0
    for batch in batches:
        open_run = OpenRun(run)
        for each in batch.get("conclusions", ()):
            need = Need.of(each["relation"], *each["subject"])
            deciding = simplest(open_run.domain.relations[need.relation].find(open_run.book, need.subject))
            assert deciding <= set(citable(open_run, need)), need
            seen += 1
        run.session.submit(batch)
    assert seen


@pytest.mark.parametrize("agent", ["reference", "random"])
def test_an_agent_leaves_the_same_log_through_the_app(agent):
    direct, shown = start(SCENARIO), start(SCENARIO)
    AGENTS[agent].play(direct.session)
    play_through_app(shown, AGENTS[agent].play, headless=True)
    assert play_of(shown).records == play_of(direct).records


def test_an_agents_bad_batches_and_its_crash_come_back_as_they_would_directly():
    def agent(session):
        parent = session.packet()["state_hash"]
        for message in (
            "[/x] not a batch",
            {"parent": "stale", "actions": ["hold"]},
            {"parent": parent, "actions": [{"type": "draw_facility", "quote": "Q-99@1", "amount": 5}]},
            {
                "parent": parent,
                "answers": [{"panel": "P-1.2"}],
                "conclusions": [{"relation": "x", "subject": "Y", "finding": "holds"}],
            },
        ):
            codes.append(session.submit(message)["errors"][0]["code"])
        raise KeyError("its own fault")

    codes = []
    with pytest.raises(KeyError):
        agent(small_run().session)
    with pytest.raises(KeyError, match="its own fault"):
        play_through_app(small_run(), agent, headless=True)
    assert codes[:4] == codes[4:]
    assert codes[1:4] == ["stale_parent", "unknown_id", "missing_field"]


def test_a_rate_that_an_agent_writes_with_its_unit_is_marked_the_same_through_the_app():
    def agent(session):
        answer = {"panel": "P-1.2", "value": "84bp", "sources": ["Q-1@1", "REQ-1@1"]}  # 80bp + 20bp / 5
        session.submit({"parent": session.packet()["state_hash"], "actions": ["hold"], "answers": [answer]})

    play_through_app(run := small_run(), agent, headless=True)
    assert [each["passed"] for each in run.grade().checks if each["id"] == "P-1.2"] == [True]
