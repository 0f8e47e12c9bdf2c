import pytest

import desk
from scenarios.agents import AGENTS
from screens.trainer.launch import WalkApp, replay_screen, watch_screen
from screens.trainer.walk import shares
from tests.teaching import HOSTILE, careless, case, driving, financing, pane, play_day, run_of, shown, until


@pytest.fixture
def stored(scenario, tmp_path):
    return run_of(scenario, careless, path=tmp_path / "bo.desk").path


@driving
async def test_stepping_through_a_stored_run_changes_nothing(stored):
    before = stored.read_bytes()
    async with (app := WalkApp(replay_screen(stored))).run_test() as pilot:
        await pilot.press("left")
        assert "Day 1/3" in shown(app) and "Opened Q-1." in shown(app)
        await pilot.press("right")
        for words in ("Day 2/3", "Execute financing REQ-1, Q-1", "over the price limit", "150bp (was 80bp"):
            assert words in shown(app)
        await pilot.press("right", "right", "right")
        assert "NOT QUALIFIED" in shown(app)
        await pilot.press("left", "escape")
    assert (app.return_code, stored.read_bytes()) == (0, before)


@driving
async def test_jumping_by_key_list_and_mouse(stored):
    async with (app := WalkApp(replay_screen(stored))).run_test() as pilot:
        days = []
        for _ in range(3):
            await pilot.press("f")
            days.append(app.screen.chapter.checkpoint)
        assert days == [2, 3, 2]
        await pilot.press("v")
        assert "[Verdict]" in shown(app)
        await pilot.press("g", *"exec", "enter")
        await until(pilot, "Day 2/3")
        await pilot.click("Banner", offset=(2, 1))
        await until(pilot, "Day 1/3")


@driving
async def test_the_desk_is_as_it_stood_that_morning(stored):
    async with (app := WalkApp(replay_screen(stored))).run_test() as pilot:
        await pilot.press("d", *"short", "enter")
        await until(pilot, "OIS + 80bp")
        await pilot.press("escape", "right", "d", *"short", "enter")
        await until(pilot, "OIS + 150bp")
        await pilot.press("escape", "tab", "z")
        assert app.screen.heading == "That morning"


@driving
async def test_a_booking_replays(tmp_path):
    run = desk.start("fac-6105", path=tmp_path / "booking.desk")
    AGENTS["headline-booker"].play(run.session)
    async with (app := WalkApp(replay_screen(run.path))).run_test() as pilot:
        assert "Create facility" in pane(app, "right") and "floating" in pane(app, "papers")
        await pilot.press("v")
        assert "NOT QUALIFIED" in shown(app)


@driving
async def test_a_watcher_waits_keeps_up_and_stays_put_once_it_steps_back(scenario, tmp_path):
    path = tmp_path / "live.desk"
    async with (app := WalkApp(watch_screen(path))).run_test() as pilot:
        await pilot.press("right", "f", "v", "d")
        await until(pilot, "Waiting")
        session = desk.start(scenario, path=path).session
        await until(pilot, "Day 1/3")
        play_day(session)
        await until(pilot, "Day 2/3")
        session.submit({"parent": "stale"})
        await until(pilot, "Rejected: ")
        await pilot.press("left")
        play_day(session, financing("Q-2@1"))
        await until(pilot, "[1] 2  3 ")
        await pilot.press("right", "right")
        play_day(session)
        session.submit({"parent": session.packet()["state_hash"], "claim": "complete"})
        await until(pilot, "✓ QUALIFIED")
        assert "in play" not in shown(app)


@driving
async def test_protected_twins_look_the_same_to_a_watcher_until_they_do_to_the_player(scenario, tmp_path):
    seen = []
    for name, twin in (("one", None), ("other", "gentle")):
        run = desk.start(scenario, path=tmp_path / name, protected=True, twin=twin, seed=48151)
        async with (app := WalkApp(watch_screen(run.path))).run_test(size=(160, 50)) as pilot:
            seen.append(first := [pane(app, each) for each in app.screen.views])
            await pilot.press("v")
            first.append(shown(app))
    assert seen[0] == seen[1]
    assert "This run is protected" in seen[0][-1]
    assert not any(secret in "".join(seen[0]) for secret in ("48151", "150bp", "85bp"))


@driving
async def test_a_file_that_goes_missing_is_said_and_what_was_seen_stays(scenario, tmp_path):
    path = desk.start(scenario, path=tmp_path / "live.desk").path
    async with (app := WalkApp(watch_screen(path))).run_test() as pilot:
        path.unlink()
        await until(pilot, "Cannot follow the run")
        assert "Day 1/3" in shown(app)


@driving
async def test_names_stay_text_at_any_size(tmp_path):
    run = run_of(case(tmp_path, HOSTILE), careless, label=f"\x1b[2J{HOSTILE}", path=tmp_path / "odd.desk")
    async with (app := WalkApp(replay_screen(run.path))).run_test(size=(160, 50)) as pilot:
        await pilot.press("right")
        assert f"\\x1b[2J{HOSTILE}" in shown(app) and f"REQ-1 v1, {HOSTILE}" in shown(app)
        await pilot.resize_terminal(4, 4)
        await until(pilot, "sm")
        await pilot.resize_terminal(80, 24)
        await until(pilot, "150bp (was 80bp")
        assert "Day 2/3" in shown(app)


@pytest.mark.parametrize(
    ("needs", "heights"),
    [([4, 3, 5], [4, 3, 14]), ([4, 30, 30], [4, 8, 9]), ([40, 3, 0], [18, 3, 0]), ([0, 5, 0], [0, 21, 0])],
)
def test_short_panes_are_shown_whole_and_long_ones_share_the_rest(needs, heights):
    assert shares(needs, 21) == heights
