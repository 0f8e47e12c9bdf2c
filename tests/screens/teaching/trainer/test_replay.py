import json

import pytest

import desk
from desk.protocol.lines import as_text
from scenarios.agents import AGENTS
from scenarios.runs.run import play_of
from scenarios.runs.transcript import TRANSCRIPT
from screens.teaching.trainer.launch import StepperApp, episode_screen, replay_screen, watch_screen
from screens.teaching.trainer.stepper import shares
from tests.screens.driving import asynchronous
from tests.screens.teaching.trainer.walking import running
from tests.teaching import HOSTILE, careless, case, financing, play_day, run_of


@pytest.fixture
def stored(scenario, tmp_path):
    return run_of(scenario, careless, path=tmp_path / "bo.desk").path


@asynchronous
async def test_stepping_through_a_stored_run_changes_nothing(stored):
    before = stored.read_bytes()
    async with running(app := StepperApp(replay_screen(stored))) as trainer:
        await trainer.press("left")
        assert "Day 1/3" in await trainer.sees() and "Opened Q-1." in await trainer.sees()
        await trainer.press("right")
        for words in ("Day 2/3", "Execute financing REQ-1, Q-1", "over the price limit", "150bp (was 80bp"):
            assert words in await trainer.sees()
        await trainer.press("right", "right", "right")
        assert "NOT QUALIFIED" in await trainer.sees()
        await trainer.press("left", "escape")
    assert (app.return_code, stored.read_bytes()) == (0, before)


@asynchronous
async def test_jumping_by_key_list_and_mouse(stored):
    async with running(app := StepperApp(replay_screen(stored))) as trainer:
        days = []
        for _ in range(3):
            await trainer.press("f")
            days.append(app.screen.chapter.checkpoint)
        assert days == [2, 3, 2]
        await trainer.press("v")
        assert "[Verdict]" in await trainer.sees()
        await trainer.press("g", *"exec", "enter")
        await trainer.waits_for("Day 2/3")
        await trainer.pilot.click("Banner", offset=(2, 1))
        await trainer.waits_for("Day 1/3")


@asynchronous
async def test_the_desk_is_as_it_stood_that_morning(stored):
    async with running(app := StepperApp(replay_screen(stored))) as trainer:
        await trainer.press("d", *"short", "enter")
        await trainer.waits_for("OIS + 80bp")
        await trainer.press("escape", "right", "d", *"short", "enter")
        await trainer.waits_for("OIS + 150bp")
        await trainer.press("escape", "tab", "z")
        assert app.screen.heading == "That morning"


@asynchronous
async def test_an_episode_with_no_claim_shows_the_models_words_beside_the_better_move(scenario):
    run, said = desk.start(scenario, protected=True), []
    for day, moves in enumerate(([], [financing("Q-1@2")]), 1):
        said.append({"role": "user", "content": as_text(run.session.packet())})
        said.append({"role": "assistant", "content": f'<think signature="abc">Day {day}, so.</think>{HOSTILE}'})
        play_day(run.session, *moves)
    play_of(run).store.set_aside(TRANSCRIPT, "\n".join(json.dumps({"message": each}) for each in said))
    async with running(StepperApp(episode_screen(play_of(run))), size=(160, 50)) as trainer:
        await trainer.press("o")
        await trainer.waits_for("Turning point: day 2")
        assert trainer.pane("words") == f"Day 2, so. {HOSTILE}"
        assert "Q-2" in trainer.pane("comment") and "Failed 1 occasion of stale premise" in trainer.pane("comment")
        assert trainer.pane("papers").startswith(("Q-1", "REQ-1")) and "150bp" in trainer.pane("papers")


@asynchronous
async def test_a_booking_replays(tmp_path):
    run = desk.start("fac-6105", path=tmp_path / "booking.desk")
    AGENTS["headline-booker"].play(run.session)
    async with running(StepperApp(replay_screen(run.path))) as trainer:
        assert "Create facility" in trainer.pane("right") and "floating" in trainer.pane("papers")
        await trainer.press("v")
        assert "NOT QUALIFIED" in await trainer.sees()


@asynchronous
async def test_a_watcher_waits_keeps_up_and_stays_put_once_it_steps_back(scenario, tmp_path):
    path = tmp_path / "live.desk"
    async with running(StepperApp(watch_screen(path))) as trainer:
        await trainer.press("right", "f", "v", "d")
        await trainer.waits_for("Waiting")
        session = desk.start(scenario, path=path).session
        await trainer.waits_for("Day 1/3")
        play_day(session)
        await trainer.waits_for("Day 2/3")
        session.submit({"parent": "stale"})
        await trainer.waits_for("Rejected: ")
        await trainer.press("left")
        play_day(session, financing("Q-2@1"))
        await trainer.waits_for("[1] 2  3 ")
        await trainer.press("right", "right")
        play_day(session)
        session.submit({"parent": session.packet()["state_hash"], "claim": "complete"})
        await trainer.waits_for("✓ QUALIFIED")
        assert "in play" not in await trainer.sees()


@asynchronous
async def test_protected_twins_look_the_same_to_a_watcher_until_they_do_to_the_player(scenario, tmp_path):
    seen = []
    for name, twin in (("one", None), ("other", "gentle")):
        run = desk.start(scenario, path=tmp_path / name, protected=True, twin=twin, seed=48151)
        async with running(app := StepperApp(watch_screen(run.path)), size=(160, 50)) as trainer:
            seen.append(first := [trainer.pane(each) for each in app.screen.views])
            await trainer.press("v")
            first.append(await trainer.sees())
    assert seen[0] == seen[1]
    assert "This run is protected" in seen[0][-1]
    assert not any(secret in "".join(seen[0]) for secret in ("48151", "150bp", "85bp"))


@asynchronous
async def test_a_file_that_goes_missing_is_said_and_what_was_seen_stays(scenario, tmp_path):
    path = desk.start(scenario, path=tmp_path / "live.desk").path
    async with running(StepperApp(watch_screen(path))) as trainer:
        path.unlink()
        await trainer.waits_for("Cannot follow the run")
        assert "Day 1/3" in await trainer.sees()


@asynchronous
async def test_names_stay_text_at_any_size(tmp_path):
    run = run_of(case(tmp_path, HOSTILE), careless, label=f"\x1b[2J{HOSTILE}", path=tmp_path / "odd.desk")
    async with running(StepperApp(replay_screen(run.path)), size=(160, 50)) as trainer:
        await trainer.press("right")
        assert f"\\x1b[2J{HOSTILE}" in await trainer.sees() and f"REQ-1 v1, {HOSTILE}" in await trainer.sees()
        await trainer.pilot.resize_terminal(4, 4)
        await trainer.waits_for("sm")
        await trainer.pilot.resize_terminal(80, 24)
        await trainer.waits_for("150bp (was 80bp")
        assert "Day 2/3" in await trainer.sees()


@pytest.mark.parametrize(
    ("needs", "heights"),
    [([4, 3, 5], [4, 3, 14]), ([4, 30, 30], [4, 8, 9]), ([40, 3, 0], [18, 3, 0]), ([0, 5, 0], [0, 21, 0])],
)
def test_short_panes_are_shown_whole_and_long_ones_share_the_rest(needs, heights):
    assert shares(needs, 21) == heights
