"""Reading, closing the day, and getting about."""

from scenarios.catalogue.home import home_folder
from scenarios.runs.run import play_of, resume
from screens.base_app.glossary import terms_in
from screens.rows.receipts import Balance
from tests.screens.driving import LARGE, SCENARIO, asynchronous, seated, small_run
from tests.screens.keying import point_at


@asynchronous
async def test_search_finds_a_word_in_a_clause_and_diff_shows_what_changed():
    run = small_run(day=2)
    async with seated(run) as person:
        assert "! Q-1 spread 80bp → 95bp" in await person.sees()
        await person.press(*"/foundry", "enter")
        assert person.screen.pointed.id == "REQ-1"
        await person.press("down", "d")
        assert "- Spread: 80bp + Spread: 95bp" in await person.reads()
        await person.until(lambda: {"checkpoint": 2, "op": "read", "what": "Q-1"} in play_of(run).store.trace())


@asynchronous
async def test_a_balance_opens_to_its_receipts_and_a_mark_to_its_working():
    run = small_run()
    async with seated(run) as person:
        await person.press("5", "right", "right", "right")
        await person.move_to(Balance("Assets:Cash:ACC-1").__eq__)
        await person.press("enter")
        assert "Dr Assets: Cash: ACC-1 12,000,000.00" in await person.reads()
        await person.press("escape", "w")
        working = await person.reads()
        assert all(words in working for words in ("Locked spread SW-1", "Formula", "Inputs", "70bp"))
    assert not run.grade().assisted


@asynchronous
async def test_a_figure_that_is_asked_for_is_shown_only_after_a_warning():
    run = small_run(day=3)
    async with seated(run) as person:
        await person.press("p", "left")
        assert "Replacement spread" not in await person.reads()
        await person.press("escape", "w", "enter")
        assert "marks the run as assisted" in await person.reads()
        await person.press("escape")
        assert not run.grade().assisted
        await person.press("enter", "enter")
        assert "Assisted" in await person.sees()
        assert "Locked spread SW-1" in await person.reads()
    assert run.grade().assisted


@asynchronous
async def test_only_a_dry_run_of_the_controls_is_assistance():
    run = small_run()
    async with seated(run) as person:
        await point_at(person, "Q-1")
        await person.press("enter", "enter", "c", "enter", "k", "enter")
        assert "Well formed" in await person.reads()
        assert not run.grade().assisted
        await person.press("enter", "k", "down", "enter")
        assert "would count as a violation" in await person.reads()
    assert run.grade().assisted
    assert not run.grade().violations


@asynchronous
async def test_a_protected_run_shows_no_marks_working_or_retry():
    run = small_run(protected=True)
    async with seated(run) as person:
        await person.press("r", "R", "w")
        assert "A protected run shows no working" in await person.reads()
        await person.press("=")
        assert "Figure on the book" not in await person.reads()
        await person.press("escape", "h", "enter", "R")
        assert person.at == "DayResult"
        assert "wrong" not in await person.reads()


@asynchronous
async def test_the_review_warns_and_a_rejected_batch_is_kept():
    async with seated(small_run()) as person:
        await point_at(person, "Q-1")
        await person.press("enter", "enter", "c", "enter", "6", "down", "x", "s")
        review = await person.reads()
        assert "Evidence still missing ○ Meets deadline" in review
        assert "Unanswered ○ Has title" in review
        assert "Due, and still open after this batch · OB-1" in review
        await person.press("enter")
        assert "Nothing was traded or paid" in await person.reads()
        await person.press("enter")
        assert [each["quote"] for each in person.saved["actions"]] == ["Q-1@1"]


@asynchronous
async def test_a_mistake_is_shown_with_its_clause_and_the_day_can_be_retried(tmp_path):
    run = small_run(path=tmp_path / "first.desk")
    async with seated(run) as person:
        await person.press("down", "enter", "1", "a", "enter", "enter", *"84", "ctrl+s", "h", "enter")
        told = await person.reads()
        assert "LOT-1 Title is with Norvik Savings" in told
        assert "50 correctness over 1 day" in told
        assert "25 earned so far, over 3 days" in told  # One of the period's four questions.
        await person.press("R")
        assert "Day 1/3 Mon 11 Jan  Next cutoff 12 Jan 15:00  Assisted" in await person.sees()
        assert [each["value"] for each in person.saved["answers"]] == ["84"]
    assert resume(tmp_path / "first-retry-1.desk").grade().assisted
    assert (run.session.packet()["checkpoint"], run.grade().assisted) == (2, False)


@asynchronous
async def test_a_conditional_claim_names_what_is_pending():
    run = small_run(day=4)
    async with seated(run) as person:
        await person.press("enter", "enter", *"cond", "enter", "ctrl+s")
        assert "name what remains" in await person.reads()
        await person.press("space", *"ob-1", "space", "enter", *"Sorry", "ctrl+s")
        assert "NOT QUALIFIED" in await person.reads()
    assert run.grade().claim.items() >= {"status": "conditional", "pending": ["OB-1"], "message": "Sorry"}.items()


def test_terms_are_found_as_whole_words():
    assert [each.partition(",")[0] for each in terms_in("At OIS + 80bp. A noise, and two haircuts.")] == [
        "OIS",
        "Basis point",
        "Haircut",
    ]


@asynchronous
async def test_help_glossary_and_palette_know_where_the_cursor_is():
    async with seated(small_run()) as person:
        await person.press("3", "?")
        assert "What you may do on your own" in await person.reads()
        await person.press("escape", "2", "down", "g")
        assert "Under the cursor Club loan" in await person.reads()
        await person.press("escape")
        offered = [each.title for each in person.app.get_system_commands(person.screen)]
        assert "Notes" in offered
        assert "Diff" not in offered
        await person.press("ctrl+p", *"notes")
        await person.until(lambda: person.screen.query_one("CommandList").highlighted is not None)
        await person.app.workers.wait_for_complete()
        await person.press("enter")
        await person.until(lambda: person.at == "Notes")


@asynchronous
async def test_the_mouse_points_acts_cites_and_presses_keys():
    async with seated(small_run(), LARGE) as person:
        click = person.click
        await click("Q-2 Term loan")
        assert person.screen.pointed.id == "Q-2"
        await click("Receipts")
        assert person.screen.panes["ledger"].tab == 4
        await click("Has title")
        await person.press(*["enter"] * (person.at != "Evidence"))
        await click("( ) No: fails")
        await click("Title holder")
        await click("Done")
        assert [(each["finding"], len(each["premises"])) for each in person.saved["conclusions"]] == [("fails", 1)]
        assert person.at == "PlayScreen"


@asynchronous
async def test_a_pane_zooms_and_the_theme_is_remembered():
    async with seated(small_run()) as person:
        await person.press("2", "z")
        zoomed = await person.sees()
        assert "Reader" not in zoomed
        assert "T+1 15:00" in zoomed
        await person.press("z", "t")
        assert "Reader" in await person.sees()
    async with seated(small_run()) as person:
        assert not person.app.current_theme.dark


@asynchronous
async def test_keys_can_be_remapped_and_a_bad_keymap_is_reported():
    home_folder().mkdir()
    (home_folder() / "keys.toml").write_text('submit = "f5"\n', encoding="utf-8-sig")
    async with seated(small_run()) as person:
        assert "f5 Submit" in await person.sees()
        await person.press("s")
        assert person.at == "PlayScreen"
        await person.press("f5")
        assert person.at == "BatchReview"
    for keys, cause in ((b"submit = 5", "submit needs a key in quotes"), (b"# Zo\xeb\n", "save it as UTF-8")):
        (home_folder() / "keys.toml").write_bytes(keys)
        async with seated(small_run()) as person:
            await person.press("s")
            assert person.at == "BatchReview"
            assert cause in " ".join(each.message for each in person.app._notifications)


@asynchronous
async def test_facts_below_the_fold_are_announced_and_a_right_finding_on_thin_evidence_is_told_so():
    async with seated(small_run()) as person:
        await person.press("2", "down", "c", "enter", *"in time", "enter", "space", *"req", "enter", "enter")
        assert "More facts below" in await person.sees()
        await person.press("end")
        assert "More facts below" not in await person.sees()
        await person.press("escape", "1", "down", "enter", "2", "b", "enter", "h", "enter")
        assert "✗ close Your finding was right." in await person.reads()


@asynchronous
async def test_a_breached_limit_is_in_the_top_line_and_the_review(tmp_path):
    tight = tmp_path / "tight.yaml"
    limit = "  - {id: LIM-1, kind: limit, title: Headroom, measure: headroom, minimum: 59m}\n"
    tight.write_text(SCENARIO.read_text().replace("documents:\n", f"documents:\n{limit}"))
    async with seated(small_run(scenario=tight)) as person:
        assert "! 1 in breach" in await person.sees()
        await person.press("h")
        assert "In breach at tonight's close ! LIM-1 Headroom" in await person.reads()
