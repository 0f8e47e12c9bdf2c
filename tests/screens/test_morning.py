"""The morning's board, declining from it, and playing by the mouse alone, at 80x24."""

import pytest

from scenarios.runs.run import start
from screens.domains.lens import Route
from screens.open_run.run import OpenRun
from screens.open_run.today_rows import morning_rows
from screens.play.pane_contents import pages_of
from tests.screens.driving import asynchronous, seated, small_run, variant
from tests.screens.test_slips import SECOND_CLIENT

LIMIT = "{id: LIM-1, kind: limit, title: Capital floor, measure: headroom, minimum: 90m, applies_from: day 2}"


@asynchronous
async def test_a_busy_morning_opens_on_every_matter_with_its_routes_and_what_they_wait_on(tmp_path):
    shared = ("request: REQ-1, form: term_loan", "form: term_loan")
    async with seated(small_run(scenario=variant(tmp_path, SECOND_CLIENT, shared=shared))) as person:
        board = await person.sees()
        places = [board.index(each) for each in ("OB-1 Invoice", "REQ-1 Kiln", "needs approval", "REQ-2 Crane", "Q-3")]
        assert places == sorted(places)
        assert board.count("Q-2    term loan") == 2
        await person.press(*["right"] * 4, "down", "e")
        assert "» Ask Credit Committee to approve Q-1" in await person.reads()
        await person.press("s", "enter", "enter")
        assert "check APP-" in await person.sees()


@asynchronous
async def test_the_board_sorts_and_keeps_back_what_a_question_asks():
    async with seated(start("pending-approval")) as person:

        def order():
            return [row.value.document.id for row in person.screen.morning.rows if isinstance(row.value, Route)]

        await person.press("b")
        assert order() == ["Q-11", "Q-19", "Q-14"]  # All in: 112, 115, and the one that is asked.
        board = await person.reads()
        assert ["82bp" in board, "needs approval" in board] == [False, False]
        await person.press("o")
        assert order() == ["Q-14", "Q-19", "Q-11"]  # 140m, 150m and 165m are left.
        await person.click("Lands")
        assert order() == ["Q-19", "Q-11", "Q-14"]  # 12:00, 14:00, 15:00.


@asynchronous
async def test_a_limit_that_is_due_before_any_cutoff_is_listed_by_its_date(tmp_path):
    async with seated(small_run(scenario=variant(tmp_path, LIMIT, bill=("due: day 2", "due: day 3")))) as person:
        board = await person.sees()
        assert "Next cutoff 12 Jan 17:00" in board
        assert board.index("LIM-1 Capital floor") < board.index("OB-1")
        await person.press("1")
        assert "Matters, most urgent first · LIM-1 Capital floor" in await person.reads()


@asynchronous
async def test_a_hopeless_request_is_declined_on_one_sheet_and_its_reason_is_one_that_was_shown():
    run = small_run(day=3)
    async with seated(run) as person:
        await person.press(*"adecl", "enter", "enter")
        assert person.at == "Refusal"
        await person.press("escape", "b", "N", "enter")
        assert "✗ Say what rules out Q-1, Q-2." in await person.sees()
        await person.press("4", "3", "enter", "6", "enter", "home", "3", "enter")  # Q-1's first reason is given up.
        assert [each["relation"] for each in person.saved["conclusions"]] == ["meets_deadline"] * 2
        await person.press("home", "x", "1")
        await person.press("b", "N", "3", "3", "enter")
        assert person.saved["actions"] == [{"type": "decline", "subject": ["REQ-1"], "because": "meets_deadline"}]
        await person.press("s", "enter")
    assert [each["passed"] for each in run.grade().checks if each["id"] == "refusal:REQ-1"] == [True]


@asynchronous
async def test_a_false_reason_is_marked_and_a_finding_that_is_no_reason_is_refused():
    run = small_run(day=3)
    async with seated(run) as person:
        await person.press("b", "left", "N", "2", "a", "enter")
        assert "That finding is no reason to refuse" in await person.sees()
        await person.press("escape", "s")
        assert "Already paid: OB-1 is no reason" in await person.reads()
        await person.press("escape", "left", "down", "x", "N", "5", "5", "enter", "s", "enter")
    assert [each["passed"] for each in run.grade().checks if each["id"] == "refusal:REQ-1"] == [False]


def test_news_has_titles_and_standing_contracts_step_back_until_they_are_named():
    def in_play(day):
        return [row.value.id for row in pages_of("documents", OpenRun(small_run(day)))["In play"]() if row.value]

    assert (in_play(1), in_play(3)) == ([], ["SW-1"])  # Day 3's question is about the swap.
    assert "Q-1 Club loan: spread 80bp → 95bp" in [row.text.plain for row in morning_rows(OpenRun(small_run(2)))]


@asynchronous
async def test_a_day_is_played_by_the_mouse_alone():
    run = small_run()
    async with seated(run) as person:
        for words in ("Board", "All in price", "All in price", "8 9", "4 5 6", "Save"):
            await person.click(words, last=words == "Save")
        for words in ("Q-2  ", "Q-2  ", "[ ] MR-1", "Add to batch", "More"):
            await person.click(words, last=words == "Add to batch")
        await person.until(lambda: person.screen.query_one("CommandList").option_count)
        await person.app.workers.wait_for_complete()
        await person.click("Calculate")
        await person.until(lambda: person.at == "Chooser")
        for words in ("Back", "Submit"):
            await person.click(words, last=True)
        await person.until(lambda: person.at == "BatchReview")
        await person.click("Send", last=True)
        assert person.keys == 0
    passed = {each["id"] for each in run.grade().checks if each["passed"]}
    assert {"P-1.2", "support:within_mandate(Q-2, REQ-1)"} <= passed


@pytest.mark.long
@asynchronous
async def test_the_mouse_alone_reaches_the_panes_declines_and_claims():
    run = small_run(day=3)
    async with seated(run) as person:
        for words in ("5 Ledger", "→ ━", "Board", "all panes"):
            await person.click(words, last=True)
        assert (person.screen.panes["ledger"].tab, person.screen.morning) == (1, None)
        for words in (
            "Board",
            "Decline",
            "Lands too late",
            "Lands too late",
            "Add to batch",
            "Submit",
            "Send",
            "Go on",
        ):
            await person.click(words, last=True)
        for words in ("Make your claim", "Space to choose", "Incomplete", "Incomplete", "optional   ", "caps", "O P"):
            await person.click(words)
        for words in ("space", "7 8", "7 8", "del", "Send the claim"):
            await person.click(words, last=True)
        assert (person.at, person.keys) == ("ReportDialog", 0)
    assert run.grade().claim.items() >= {"status": "incomplete", "message": "O 7"}.items()


@asynchronous
async def test_an_instruction_is_pointed_at_whether_or_not_it_binds_and_supports_a_refusal_when_it_does(tmp_path):
    memo = "{id: MEMO-1, kind: memo, title: Stop, author: Risk, says: Avoid Norvik., bars: PTY-3, while_below: %s,"
    memo += " stands_until: day 3}"
    seen = []
    for floor in ("BBB", "AA"):  # Norvik is rated A.
        run = small_run(scenario=variant(tmp_path, memo % floor))
        async with seated(run) as person:
            await person.press("b")
            seen.append([row.text.plain for row in person.screen.morning.rows])
            await person.press("N", "6", "6", "enter", "s", "enter")
        seen.append([each["passed"] for each in run.grade().checks if each["id"] == "refusal:REQ-1"])
    assert sum("check MEMO-1" in each for each in seen[0]) == 2
    assert (seen[0] == seen[2], seen[1], seen[3]) == (True, [False], [True])
