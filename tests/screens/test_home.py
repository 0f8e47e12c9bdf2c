"""The home screen and the guide."""

from scenarios.runs.run import resume
from scenarios.runs.saved import new_run_path, runs_folder
from tests.screens.driving import asynchronous, seated, small_run


@asynchronous
async def test_the_guide_follows_what_is_done_and_recovers_when_the_learner_strays():
    async with seated() as person:
        for keys, words in (
            ("enter", "Press b to compare"),
            ("b escape", "Press 3 and read"),
            ("5 b enter c enter 5", "Your batch has 1 action. 2 questions to answer. Press 1, move"),
            ("6 down x", "An action lacks its evidence. Move to it"),
            ("up x 3 1", " 2 questions to answer. Move"),
            ("H enter", "Press b to compare"),
            ("h enter enter", " 2 questions to answer"),
        ):
            await person.press(*keys.split())
            assert words in await person.reads(), keys
        await person.press("G")
        assert "questions to answer" not in await person.reads()
    assert len(list(runs_folder().iterdir())) == 1


@asynchronous
async def test_a_drill_starts_from_its_shelf_as_authored_or_redrawn(small_library):
    async with seated() as person:
        for key in ("enter", "n"):
            await person.until(lambda: person.screen.cases)
            await person.press("left")
            await person.move_to("Drills".__eq__)
            assert "A small desk 3 days" in await person.reads()
            await person.press("enter", key)
            assert person.at == "PlayScreen"
            await person.press("H")
    first, second = (resume(path).grade().seed for path in sorted(runs_folder().iterdir()))
    assert first is None
    assert second is not None


@asynchronous
async def test_results_are_counted_by_failure_mode_and_open_to_a_replay_or_a_demo(small_library):
    run = small_run(day=4, path=new_run_path("small"))
    run.session.submit({"parent": run.session.packet()["state_hash"], "claim": "complete"})
    false_claims = sum(each["failure_mode"] == "false_completion" for each in run.grade().findings)
    async with seated() as person:
        await person.press("left")
        await person.move_to("Your results".__eq__)
        counts = {row.text.plain: row.notes[0].plain.split()[-1] for row in person.screen.shelf.rows if row.notes}
        assert counts["False completion"] == str(false_claims) != "0"
        await person.press("enter", "end", "v")
        assert person.at == "ReplayScreen"
        await person.press("escape", "left", "down", "enter", "enter")
        assert person.at == "DemoScreen"


@asynchronous
async def test_a_damaged_run_is_listed_with_its_cause_and_left_alone(small_library):
    (path := new_run_path("broken")).write_text("not a run")
    async with seated() as person:
        await person.press("left", "down", "enter", "enter")
        assert person.at == "HomeScreen"
        assert "is not a Funding Desk run file" in await person.reads()
    assert path.read_text() == "not a run"
