"""The treasury's charts, through the real app. tests/treasuries.py works out the bank's figures."""

import threading

import pytest

import desk
from engine.core.batches.intake import parse_batch
from tests.screens.driving import asynchronous, seated, small_run
from tests.treasuries import RUN, borrow, leaves, treasury
from tests.worlds import deposit

TABS = ("Cash", "Risks", "Maturities", "LCR")


def draft(person, *actions):
    domain = person.app.screen_stack[1].open_run.domain
    person.draft.actions = list(parse_batch({"parent": "-", "actions": list(actions)}, domain).actions)


async def look_at(person, tab):
    """What shows without scrolling, and all the words."""
    await person.press("p")
    await person.sees()
    await person.press(*["right"] * TABS.index(tab))
    found = await person.sees(), await person.reads()
    assert f"[{tab}]" in found[0]
    await person.press("escape")
    return found


@asynchronous
async def test_the_fan_fits_a_small_screen_and_takes_in_the_batch(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with seated(desk.start(treasury(tmp_path, currency="EUR", **RUN))) as person:
        shown, words = await look_at(person, "Risks")
        assert "if you trade no more, in EUR" in shown and "runs out are 18%" in shown and "any path" in shown
        assert "─A─ STR-1 Both waves 10% lowest -95.0m on 14 Jan" in words and "─B─ STR-2" in shown
        assert "RISK-2 100m leaves 18%, known on 14 Jan" in words and "RISK-2 8% lowest -35.0m" in words
        # The stress that runs out ends under the line of no cash, and the one that lasts ends over it.
        plot = [line for line in shown.split("\n") if "┤" in line or line.count("│") > 2]
        first, zero, both = (next(place for place, line in enumerate(plot) if each in line) for each in "B╌A")
        assert first < zero < both
        draft(person, borrow("100m", "3m"))
        shown, words = await look_at(person, "Risks")
        assert "after your batch" in shown and "It lasts on every path" in shown
        assert "Both waves 10% lowest 5.0m" in words and "A without your batch lowest -95.0m" in words
        draft(person, borrow("900m", "3m"))
        assert "the controls would stop it" in (await look_at(person, "Risks"))[0]


@asynchronous
async def test_the_ladder_and_the_lcr_show_the_banks_figures(tmp_path):
    async with seated(desk.start(treasury(tmp_path))) as person:
        shown, words = await look_at(person, "Maturities")
        assert "100.0m cash, 200.0m level 1" in shown and "DEP-1" in words and "on demand" in words
        rung = next(line for line in shown.split("\n") if "1 week" in line)
        assert [each for each in rung.split() if each[-1] == "m"] == ["30.0m", "20.0m", "-515.0m", "-215.0m"]
        assert "No risk is open, so there is one path. It lasts throughout." in (await look_at(person, "Risks"))[0]
        draft(person, borrow("355m", "overnight"))
        assert "Wholesale money · -355.0m -30.0m" in (await look_at(person, "Maturities"))[1]
        shown, words = await look_at(person, "LCR")
        assert "The floor is 110%: LIM-1 Coverage" in shown and "»!" in shown
        assert "This morning 122.4% = 300.0m / 245.0m 30.5m spare" in words
        assert "Tonight, with your batch 109.1% = 655.0m / 600.0m 5.0m short" in words
        await person.press("w")
        assert "Liquid assets 300.0m" in (words := await person.reads()) and "LCR 122.45%" in words


@asynchronous
async def test_a_large_banks_ladder_keeps_to_its_columns(tmp_path):
    loans = {"id": "POS-2", "kind": "position", "class": "mortgages", "amount": "456bn"}
    async with seated(desk.start(treasury(tmp_path, deposit("DEP-3", "455.5bn"), loans))) as person:
        shown, words = await look_at(person, "Maturities")
        assert len({line.index("│", 1) for line in shown.split("\n")[3:12]}) == 1
        assert "On demand 456bn █" in words and "█ 457bn 515.0m 615.0m" in words


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("ask", "hidden"),
    [
        ("lcr", {"LCR": "122", "Maturities": "300.0m"}),
        ("liquid_assets", {"LCR": "300.0m", "Maturities": "300.0m"}),
        ("net_outflows", {"LCR": "245.0m"}),
        ("cash_after_dues", {"Risks": "65.0m", "Maturities": "-515.0m"}),
    ],
)
@asynchronous
async def test_no_picture_answers_a_question_of_a_protected_run(tmp_path, ask, hidden):
    async with seated(desk.start(treasury(tmp_path, ask=ask, about=(), **RUN), protected=True)) as person:
        for tab, figure in hidden.items():
            _, words = await look_at(person, tab)
            assert "would answer a question" in words and figure not in words and "Open the working" not in words


@asynchronous
async def test_a_learner_may_have_the_asked_figure_at_the_price_of_being_assisted(tmp_path):
    run = desk.start(treasury(tmp_path, ask="lcr", about=()))
    async with seated(run) as person:
        assert "122" not in (await look_at(person, "LCR"))[1] and not run.grade().assisted
        await person.press("p")
        await person.sees()
        await person.press("right", "right", "right", "enter", "enter")
        assert "122.4%" in await person.sees() and run.grade().assisted


@pytest.mark.parametrize(("protected", "why"), [(True, "has no dry run"), (False, "would answer a question")])
@asynchronous
async def test_a_batch_is_not_tried_out_where_that_would_tell_too_much(tmp_path, protected, why):
    question = {"ask": "cash_raised", "about": ["LOT-1", "Q-1"]}
    async with seated(desk.start(treasury(tmp_path, **question, **RUN), protected=protected)) as person:
        draft(person, {"type": "allocate_repo", "quote": "Q-1@1", "lots": ["LOT-1"]})
        for tab, unchanged in (("Risks", "runs out are 18%"), ("LCR", "if you hold 122.4%")):
            _, words = await look_at(person, tab)
            assert why in words and unchanged in words


@asynchronous
async def test_many_risks_and_many_days_are_drawn_in_plain_ascii_on_the_least_screen(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    risks = [leaves(f"RISK-{each}", "30%", 32 + each % 4, "10m", title="[bold]Run[/]") for each in range(1, 9)]
    async with seated(small_run(31, treasury(tmp_path, risks=risks, length=70)), (60, 18)) as person:
        for tab in TABS[1:]:
            shown, words = await look_at(person, tab)
            assert shown.isascii() and (tab != "Risks" or ("sample" in words and "[bold]Run[/]" in words))


@asynchronous
async def test_keys_are_taken_while_a_chart_is_worked_out(tmp_path, planner_thread):
    async with seated(desk.start(treasury(tmp_path, **RUN))) as person:
        planner_thread.submit((free := threading.Event()).wait, 60)
        try:
            assert "Working it out" in (await look_at(person, "Risks"))[0]
            await person.press("p")
            await person.sees()
            await person.press("right")
        finally:
            free.set()
        await person.until(lambda: len(person.screen.tabs.rows) > 1)
        assert "runs out are 18%" in await person.sees()
