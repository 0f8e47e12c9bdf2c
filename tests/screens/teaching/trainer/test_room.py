"""The trainer's view of a class, and the learner's app inside one."""

import asyncio
import re
import shutil

import pytest

import desk
from desk.teaching.classroom import read_folder
from scenarios.runs.run import play_of
from scenarios.runs.time_spent import time_spent
from scenarios.teaching.classes.enrolment import Asked, class_in
from scenarios.teaching.classes.register import read_register
from scenarios.teaching.classes.room import Room
from screens.apps.class_app import LearnerApp
from screens.teaching.trainer.launch import StepperApp
from screens.teaching.trainer.room import RoomScreen
from tests.screens.driving import PATIENCE_S, asynchronous
from tests.screens.teaching.trainer.walking import running
from tests.support import Table
from tests.teaching import careful, careless, financing, hold, play_day


@pytest.fixture
def monday(scenario, tmp_path):
    with class_in(tmp_path / "monday", Asked(str(scenario)), "http://localhost/") as enrolment:
        yield enrolment


def joined(enrolment, name):
    return desk.resume(enrolment.folder / enrolment.enrol(name).folder / "run.desk")


@asynchronous
async def test_the_room_is_followed_live_and_names_can_be_hidden(monday):
    careful(joined(monday, "Ana [/x]").session)
    careless(joined(monday, "Bodil").session)
    async with running(StepperApp(RoomScreen(Room(monday.folder)))) as trainer:
        assert "Day 2: 2 of 2 decided" in trainer.pane("split") and "Q-1, REQ-1  Bodil" in trainer.pane("split")
        late = joined(monday, "Cyrus")
        for _ in range(2):
            late.session.submit({"parent": late.session.packet()["state_hash"], "actions": [financing("Q-9@1")]})
        await trainer.waits_for("2 batches rejected")
        assert "3 learners 2 done 1 stuck" in " ".join((await trainer.sees()).split())
        play_day(late.session)
        await trainer.waits_for("Day 1: 3 of 3 decided")
        assert "day 2/3" in await trainer.sees() and "0 stuck" in await trainer.sees()

        await trainer.press("down", "l")
        await trainer.waits_for(monday.register.learners[1].token)
        await trainer.press("escape", "n", "l")
        seen = await trainer.sees()
        await trainer.press("enter")
        await trainer.waits_for("The repriced quote")
        await trainer.press("v")
        seen += await trainer.sees()
        assert seen.count("Learner 2") == 2
        assert not any(each in seen for each in ("Ana", "Bodil", "Cyrus", monday.register.learners[1].token))

        await trainer.press("escape")
        late.path.write_bytes(b"junk")
        await trainer.waits_for("cannot be read")


@asynchronous
async def test_the_trainer_runs_an_exam_by_keys_and_the_screen_gives_nothing_away(scenario, tmp_path):
    asked = Asked(str(scenario), protected=True, seed=1)
    with class_in(folder := tmp_path / "exam", asked, "http://localhost/") as exam:
        desk.agent("reference")(joined(exam, "Ana").session)
        hold(joined(exam, "Bodil"))
        joined(exam, "asdf")
    async with running(StepperApp(RoomScreen(Room(folder)))) as trainer:
        seen = await trainer.sees()
        await trainer.press("enter")
        await trainer.waits_for("The repriced quote")
        await trainer.press("v")
        seen += await trainer.sees()
        assert "handed in" in seen and "Execute" not in seen.partition("The repriced")[0]
        assert not re.findall("(?i)qualified|sound", seen)

        await trainer.press("escape", "j")
        await trainer.waits_for("Joining is closed")
        await trainer.press("m", "x", "enter")
        await trainer.waits_for("Type a number of minutes")
        await trainer.press("backspace", "4", "0", "enter")
        await trainer.waits_for("39 min left")
        await trainer.press("down", "down", "x")
        await trainer.waits_for("Remove asdf?")
        await trainer.press("enter")
        await trainer.waits_for("2 learners")

        await trainer.press("r")
        await trainer.waits_for("End the exam?")
        assert "1 unfinished paper" in trainer.screen.page.rows[0].text.plain
        await trainer.press("escape")
        assert not read_register(folder).released
        await trainer.press("r", "enter")
        await trainer.waits_for("✓ qualified")
        assert "left unfinished" in await trainer.sees() and "Day 1: 2 of 2 decided" in trainer.pane("split")
    assert [each.name for each in read_register(folder).present] == ["Ana", "Bodil"]


@asynchronous
async def test_a_learner_stays_with_their_own_attempts(monday):
    joined(monday, "Someone else")
    folder = joined(monday, "Ana").path.parent
    async with running(app := LearnerApp(folder)) as ana:
        await ana.press("H")
        await ana.waits_for("Your attempts")
        assert "Someone else" not in await ana.sees() and "learner-001" not in await ana.sees()
        await ana.press("escape", "D")
        await ana.waits_for("Retry from which morning?")
        await ana.press("enter")
        async with asyncio.timeout(PATIENCE_S):
            while ana.at != "PlayScreen" or not ana.screen.open_run.assisted:
                await ana.press()
        app.show_run(desk.resume(monday.folder / "learner-001" / "run.desk"))
        assert ana.screen.open_run.run.path == folder / "run-retry-1.desk"
    async with running(LearnerApp(folder)) as ana:
        assert ana.screen.open_run.run.path == folder / "run-retry-1.desk"

    # Her time is in her run, and the mark that comes with it gives a copy away even after more play.
    assert time_spent(play_of(desk.resume(folder / "run.desk")).store).seconds.keys() == {1}
    careful(desk.resume(shutil.copy(folder / "run.desk", monday.folder / "copy.desk")).session)
    copy, other, hers = read_folder(monday.folder)["learners"]
    assert (hers["retries"], hers["copies"], copy["copies"]) == (1, ["copy.desk"], ["learner-002/run.desk"])
    assert hers["seconds"] is not None and other["seconds"] is None


@asynchronous
async def test_own_questions_are_answered_by_keys_and_the_authors_notes_close_the_run(tmp_path):
    table = Table("market-disruption", path=tmp_path / "run.desk")
    table.hold(3)
    async with running(LearnerApp(tmp_path), size=(160, 50)) as ana:
        for day, verdict, keys in (
            (4, "was sound", ["enter", "3", "enter"]),
            (5, "lost a matter", ["down", "enter", *"1.35m", "ctrl+s"]),
        ):
            ana.screen.point_at_question()
            await ana.press(*keys, "h")
            await ana.waits_for(f"End day {day}?")
            await ana.press("enter")
            await ana.waits_for(f"Day {day} {verdict}")
            assert any("the answer is" in row.text.plain for row in ana.screen.page.rows)
            await ana.press("escape")
        assert [each["passed"] for each in table.run.grade().checks if "the answer is" in each["message"]] == [True] * 2
    table.send(claim="incomplete")
    async with running(LearnerApp(tmp_path), size=(160, 50)) as ana:
        await ana.press("r")
        await ana.waits_for("Booking the cheap lender was right")
        assert "Next drill" not in await ana.sees()
