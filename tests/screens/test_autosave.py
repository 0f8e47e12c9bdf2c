"""Drafts and notes, when the run is open twice, has moved on, or is damaged."""

import json
import sqlite3
from contextlib import closing
from copy import deepcopy

import pytest

from engine.core.batches.batch import Answer
from engine.core.log import run_file
from engine.funding.actions.liquidity import DrawFacility
from engine.funding.actions.payments import SettlePayable
from scenarios.runs.run import play_of, resume
from screens.open_run.run import OpenRun
from tests.engine.core.log.test_trace import being_read
from tests.screens.driving import asynchronous, seated, small_run

DRAW = {"type": "draw_facility", "quote": "Q-3@1", "amount": "5000000.00"}
PAY = {"type": "settle_payable", "obligation": "OB-1", "account": "ACC-1"}
ANSWER = {"panel": "P-1.2", "value": "84", "sources": ["Q-1@1"]}
PREMISE = {"source": "LOT-1", "version": 1, "field": "title_holder", "value": "PTY-3"}
CONCLUSION = {"relation": "has_title", "subject": ["LOT-1"], "finding": "fails", "premises": [PREMISE]}
DRAFT = {
    "checkpoint": 1,
    "actions": [DRAW],
    "answers": [ANSWER],
    "conclusions": [CONCLUSION],
    "unfinished": {},
    "guided": False,
}


@pytest.fixture
def path(tmp_path):
    return small_run(path=tmp_path / "run.desk").path


def window(path):
    """A run as one app has it, with the warnings that the app would show."""
    opened, told = OpenRun(resume(path)), []
    opened.send_warnings_to(told.append)
    return opened, told


def notes(path):
    return resume(path).session.notes()["notes"]


def save(path, draft):
    play_of(resume(path)).store.set_aside("draft", json.dumps(draft))


def hold_elsewhere(path):
    session = resume(path).session
    session.submit({"parent": session.packet()["state_hash"], "actions": ["hold"]})


def test_two_windows_drafts_are_joined_and_the_second_is_told(path):
    (first, _), (second, told) = window(path), window(path)
    first.draft.actions, first.draft.answers = [DrawFacility(**DRAW)], [Answer(**ANSWER)]
    first.save()
    second.draft.actions, second.draft.answers = [SettlePayable(**PAY)], [Answer(**ANSWER | {"value": "90"})]
    second.save()
    assert "another window" in told[0]
    draft = json.loads(window(path)[0].draft.saved())
    assert (draft["actions"], [each["value"] for each in draft["answers"]]) == ([PAY, DRAW], ["90"])
    assert json.dumps(ANSWER) in notes(path)


def test_what_one_window_removed_does_not_come_back_from_the_other(path):
    save(path, DRAFT)
    (first, _), (second, _) = window(path), window(path)
    first.draft.actions = []
    first.save()
    second.draft.answers = []
    second.save()
    draft = json.loads(window(path)[0].draft.saved())
    assert (draft["actions"], draft["answers"], draft["conclusions"]) == ([], [], [CONCLUSION])


@asynchronous
async def test_notes_written_elsewhere_are_kept_beside_those_being_typed(path):
    async with seated(resume(path)) as person:
        await person.press("n")
        resume(path).session.notes("Ring Orrin")
        await person.press(*"Pay")
        await person.until(lambda: "Ring Orrin" in person.screen.area.text)
        await person.until(lambda: person.app._notifications)
        assert all("another window" in each.message for each in person.app._notifications)
    assert "".join(notes(path).split()) == "RingOrrinPay"


def test_a_stale_submission_keeps_its_draft(path):
    save(path, DRAFT)
    stale, told = window(path)
    hold_elsewhere(path)
    assert stale.submit()["errors"][0]["code"] == "stale_parent"
    assert "Your draft is kept" in told[0]
    draft = json.loads(window(path)[0].draft.saved())
    assert (draft["checkpoint"], draft["actions"], draft["conclusions"]) == (2, [DRAW], [CONCLUSION])
    assert json.dumps(ANSWER) in notes(path)  # Its question has closed.
    assert stale.submit()["status"] == "accepted"


def test_a_window_left_on_an_earlier_day_does_not_replace_todays_draft(path):
    behind, told = window(path)
    hold_elsewhere(path)
    today, _ = window(path)
    today.draft.actions = [SettlePayable(**PAY)]
    today.save()
    behind.draft.actions = [DrawFacility(**DRAW)]
    behind.save()
    assert "ended in another window" in told[0]
    reopened, told = window(path)
    assert reopened.draft.actions == [SettlePayable(**PAY)]
    assert "now in your notes" in told[0]
    assert json.dumps(DRAW) in notes(path)


def test_a_draft_that_could_not_be_saved_is_saved_at_the_next_try(path, monkeypatch):
    monkeypatch.setattr(run_file, "ASIDE_BUSY_SECONDS", 0)
    opened, told = window(path)
    opened.draft.actions = [DrawFacility(**DRAW)]
    with being_read(path):
        opened.save()
    assert "not saved" in told[0]
    opened.save()
    assert window(path)[0].draft.actions == [DrawFacility(**DRAW)]


def misspelt(data):
    """Each copy of the data that has one key misspelt, or one value of the wrong sort."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        inner = misspelt(data[key]) if isinstance(data[key], dict | list) else ()
        for wrong in (*inner, *([] if data[key] == "PTY-3" else [[["?"]]])):
            copy = deepcopy(data)
            copy[key] = wrong
            yield copy
        if isinstance(data, dict):
            yield {name + "x" * (name == key): value for name, value in data.items()}


def test_a_draft_with_anything_wrong_inside_is_set_aside_once():
    run = small_run()
    kept = play_of(run).store
    kept.set_aside("draft", json.dumps(DRAFT))
    assert json.loads(OpenRun(run).draft.saved()) == DRAFT
    unknown = DRAFT | {"actions": [DRAW | {"quote": "Q-9@1"}]}
    for text in (*map(json.dumps, (*misspelt(DRAFT), unknown, [])), "{", "[" * 100_000):
        kept.set_aside("draft", text)
        told = []
        for opened in (OpenRun(run), OpenRun(run)):
            opened.send_warnings_to(told.append)
            assert opened.draft.entries() == [], text
        assert ["set aside" in each for each in told] == [True], text
        assert text in kept._aside.values()


@asynchronous
async def test_the_app_opens_on_a_draft_and_notes_that_are_not_text(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("INSERT INTO aside VALUES ('draft', CAST(x'7bff' AS TEXT)), ('notes', x'43616c6cff')")
    async with seated(resume(path)) as person:
        await person.until(lambda: person.screen.query("Toast"))
        assert "The saved draft was damaged" in await person.sees()
        await person.press("n")
        assert person.screen.area.text.startswith("Call")


@asynchronous
async def test_a_half_filled_form_opens_without_the_values_that_do_not_fit(path):
    save(path, {"checkpoint": 1, "unfinished": {"P-1.2": {"value": "80", "sources": [{"id": 1}], "depends_on": 7}}})
    async with seated(resume(path)) as person:
        await person.press("down", "down", "enter")
        assert person.screen.values == {"value": "80"}
