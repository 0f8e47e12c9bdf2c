"""Learning from a mistake, and the screens on which a decision is made."""

import re
import threading

import pytest

from engine.calculator import calculate
from scenarios.runs.run import resume, start
from scenarios.runs.saved import runs_folder
from screens.base_app.glossary import terms_in
from screens.open_run.run import OpenRun
from screens.teaching import progress
from tests.screens.driving import SCENARIO, asynchronous, seated, small_run, variant
from tests.screens.keying import answer_all, key_in, point_at, reference_play

CODE_NAME = re.compile(r"\b[a-z]+_[a-z_]+\b")


@asynchronous
async def test_a_novice_goes_wrong_is_told_why_retries_with_one_key_and_qualifies(snapshot):
    _, batches = reference_play("pending-approval")
    seen = {}

    async def look(name):
        seen[name] = re.sub(r"#[0-9a-f]{6}", "#......", await person.sees())

    async with seated() as person:
        await person.press("enter")
        await answer_all(person, batches[0])
        before = person.keys
        await person.press("b", "down")
        await look("board")
        await person.press("enter", "c")
        await look("ticket")
        await person.press("enter")
        assert person.keys - before == 5
        await person.press("s", "enter")
        await look("turning point")
        lesson = await person.reads()
        assert "Better Ask Credit Committee" in lesson
        # 115bp against 82bp if a yes is in time (4/5 x 14/15), and else 112bp, on 140m for five years.
        assert "Worth USD 1.78m" in lesson
        assert not CODE_NAME.search(lesson)

        await person.press("R")
        await look("retry")
        assert not person.saved["actions"]
        assert "Ask Credit Committee" not in await person.reads()
        await person.press("b", "down", "down", "e")  # Day 1's answer on the need for approval is its evidence.
        await person.press("s", "enter")
        assert "That is a sound move" in await person.reads()
        await person.press("enter")
        with person.app.batch_update():
            for batch in batches[1:]:
                await key_in(person, batch)
        await look("report")
        assert "✓ QUALIFIED" in seen["report"]
        await person.press("H")
        await person.until(lambda: person.screen.cases)
        await look("path")
        assert person.screen.shelf.value.scenario == "late-approval"
    first, again = (resume(runs_folder() / f"pending-approval-1{each}.desk").grade() for each in ("", "-retry-1"))
    assert (first.reached, first.assisted, again.qualified, again.assisted) == (1, False, True, True)
    assert progress.read().bests == {"pending-approval": (True, False, 100, 100)}
    assert seen == snapshot


@asynchronous
async def test_a_retry_that_goes_wrong_again_keeps_the_answer_back_until_asked(tmp_path):
    async with seated(start("pending-approval", path=tmp_path / "a.desk")) as person:
        for _ in range(2):
            await person.press("b", "enter", "c", "enter", "s", "enter")
            told = await person.reads()
            await person.press("R" if person.app.screen_stack[1].open_run.retried_day is None else "S")
        assert "Day 1 was costly" in told
        assert "Ask Credit Committee" not in told
        assert "Better Ask Credit Committee" in await person.reads()


@asynchronous
async def test_hints_climb_one_rung_a_key_and_any_rung_is_assistance(snapshot):
    run = start("pending-approval")
    async with seated(run) as person:
        await person.press("i", "escape")
        assert not run.grade().assisted
        rungs = []
        for keys in (("i", "enter"), "i", "i"):
            await person.press(*keys)
            rungs.append(await person.reads())
            assert run.grade().assisted
        assert await person.sees() == snapshot
        await person.press("down", "down", "enter")
        assert person.screen.pointed.id == "Q-11"
    assert ["REQ-1" in rungs[0], "Q-14" in rungs[0]] == [True, False]
    assert ["Q-11" in rungs[1], "Q-14" in rungs[1], "Ask Credit" in rungs[1]] == [True, True, False]
    assert "Ask Credit Committee" in rungs[2]
    async with seated(start("pending-approval", protected=True)) as person:
        await person.press("i", "S")
        assert person.at == "PlayScreen"


@asynchronous
async def test_keys_are_taken_while_the_planner_is_busy(planner_thread):
    busy = threading.Event()
    planner_thread.submit(busy.wait, 60)
    try:
        async with seated(small_run()) as person:
            await person.press("h", "enter")
            assert "The planner is judging" in await person.reads()
            await person.press("enter", "2", "r")
            assert person.at == "Waiting"
            await person.press("escape", "h", "enter")
            busy.set()
            await person.until(lambda: person.screen.lesson)
            assert "Turning point: day" in await person.reads()
            await person.press("enter", "h", "enter", "enter", "C", "enter", "enter", "ctrl+s")
            await person.until(lambda: person.at == "ReportDialog")
            assert "NOT QUALIFIED" in await person.reads()
    finally:
        busy.set()


@asynchronous
async def test_a_ticket_cites_only_what_is_pointed_at_and_looks_the_same_for_a_late_quote(tmp_path):
    late = variant(tmp_path, lag=("T+1 11:00", "T+5 11:00"))
    seen = []
    for scenario in (SCENARIO, late):
        async with seated(small_run(scenario=scenario)) as person:
            await person.press("b", "enter", "enter")
            assert person.at == "Ticket"
            await person.press("c")
            seen.append(await person.reads())
            await person.press("2", "enter")
            assert [each["finding"] for each in person.saved["conclusions"]] == ["holds", "fails", "holds", "holds"]
            assert {fact["source"] for each in person.saved["conclusions"] for fact in each["premises"]} == {
                "Q-2",
                "REQ-1",
                "MR-1",
            }
    assert seen[0] == seen[1]


@asynchronous
async def test_the_cash_ladder_shows_a_drafted_drawing_land_after_the_cutoff(tmp_path, snapshot):
    branch = "{id: ACC-2, kind: account, title: Branch, balance: 3m, payments: no}"
    async with seated(small_run(2, variant(tmp_path, branch, bill=("250k", "20m")))) as person:
        await point_at(person, "Q-3")
        await person.press("enter", "enter", *"10m", "enter", "p")
        assert await person.sees() == snapshot
        ladder = await person.reads()
    # 12m, less 20m at 15:00, and the 10m comes only at 16:00.
    assert "12 Jan 15:00 OB-1 Invoice -20.0m -8.0m short 12 Jan 16:00 » Draw on Q-3 +10.0m 2.0m" in ladder


@asynchronous
async def test_a_limit_shows_its_headroom_its_cure_date_and_what_moved_it(tmp_path, snapshot):
    limit = "{id: LIM-1, kind: limit, title: Cash floor, measure: usable_cash, minimum: 11.9m, cure_days: 1}"
    async with seated(small_run(scenario=variant(tmp_path, limit))) as person:
        assert "LIM-1 Cash floor 100k spare" in await person.reads()
        await point_at(person, "OB-1")
        await person.press("enter", "enter", "s")
        assert (
            "at tonight's close ! LIM-1 Cash floor 150k short Cure it by the close on 12 Jan." in await person.reads()
        )
        await person.press("enter", "enter")
        await person.move_to(lambda each: getattr(each, "id", "") == "LIM-1")
        assert await person.sees() == snapshot
        # The bill, less a night at 4% on 11.75m.
        assert "Cure it by the close on 12 Jan. Since yesterday: -249k ACC-1" in await person.reads()


def test_the_calculator_is_filled_in_to_give_the_books_own_exposure():
    open_run = OpenRun(small_run())
    filled = open_run.lens.inputs(["SW-1"], open_run)
    on_the_book = float(open_run.book["ST-1"]["exposures"]["NS-1"])
    assert calculate({"kind": "saccr", **filled["saccr"].values})["ead"] == pytest.approx(on_the_book, rel=1e-6)
    assert all("error" not in calculate({"kind": kind, **each.values}) for kind, each in filled.items())
    asked = OpenRun(small_run(day=3))
    assert "mtm" not in asked.lens.inputs(["SW-1"], asked)["saccr"].values["trades"][0]


@asynchronous
async def test_the_next_cutoff_stays_in_the_narrowest_header():
    async with seated(small_run().fork(1), (60, 18)) as person:
        assert "Next cutoff 12 Jan 15:00" in (await person.sees()).split("\n")[0]


def test_a_note_from_someone_is_not_a_bond():
    assert terms_in("Note from the relationship manager") == []
    assert terms_in("Swap on note U")[-1] == "Note issue, note"


@asynchronous
async def test_retrying_a_sound_day_brings_back_its_move_and_its_evidence(tmp_path):
    _, batches = reference_play("pending-approval")
    run = start("pending-approval", path=tmp_path / "a.desk")
    run.session.submit(batches[0])
    async with seated(run) as person:
        await person.press("D")
        await person.choose(1)
        assert person.screen.open_run.retried_day == 1
        assert [each["type"] for each in person.saved["actions"]] == ["escalate"]
        assert person.saved["conclusions"] == batches[0]["conclusions"]
