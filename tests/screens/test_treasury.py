"""A bank's treasury on the board, in the preview and among the limits. The figures are the families' own."""

from engine.funding.questions import MEASURES
from scenarios.runs.run import start
from screens.domains.funding.questions import FIGURES
from screens.domains.lens import Route
from screens.open_run.run import OpenRun
from screens.teaching.progress import steps
from tests.screens.driving import asynchronous, seated, small_run, variant
from tests.screens.keying import point_at, walk_to


def route(action, paper, **given):
    def wanted(value):
        take = value.starts["take"] if isinstance(value, Route) else None
        return take and (take.action, take.document.id) == (action, paper) and given.items() <= take.given.items()

    return wanted


@asynchronous
async def test_each_tenor_is_a_route_and_the_days_cap_is_over_all_of_them():
    async with seated(start("rollover")) as person:
        assert "Cash 340.0m short on 2 Mar 15:00" in await person.sees()  # 600m falls due, and 260m is in hand.
        for tenor, keys in (("1w", ()), ("3m", "600m")):
            assert await walk_to(person, route("borrow_wholesale", "Q-21", tenor=tenor))
            await person.press("enter", *keys, "enter")
        assert [(each["tenor"], each["amount"]) for each in person.saved["actions"]] == [
            ("1w", "340000000.00"),
            ("3m", "600000000.00"),
        ]
        await point_at(person, "OB-2")
        await person.press("enter", "s")
        preview = await person.reads()
    assert "The batch takes 940.0m from Q-21, which has 900.0m left." in preview
    assert "has a fixed term, to 10 Mar." in preview


@asynchronous
async def test_a_lot_is_lodged_from_the_board_and_cannot_be_borrowed_against_at_once():
    async with seated(start("deposit-run")) as person:
        assert await walk_to(person, route("lodge_collateral", "LOT-3"))
        await person.press("enter", *"1bn", "enter")
        assert await walk_to(person, route("allocate_repo", "Q-31"))
        await person.press("enter", "enter", *"lot-3", "enter", *"500m", "enter", "s")
        preview = await person.reads()
        assert "The batch takes 500.0m from LOT-3, which has 0 lodged and ready." in preview
        assert "On the board: needs lodged lots" in preview
        await person.press("escape")
        await point_at(person, "LIM-1")
        assert "and must be at least 100%" in await person.reads()


@asynchronous
async def test_the_sources_of_a_ratio_are_ticked_a_group_at_a_time():
    async with seated(small_run(4, "deposit-run")) as person:
        await person.press("enter", "down", "space")
        await person.move_to("DEP-2".__eq__, person.screen.list)
        await person.press("+", "enter")
        assert person.screen.values["sources"] == ["DEP-1", "DEP-2", "DEP-3", "DEP-4", "DEP-5"]


def test_what_is_spare_under_the_lcr_is_left_off_while_it_would_answer_a_question():
    def told(day):
        return next(each.words for each in OpenRun(small_run(day, "deposit-run")).limits if each.limit.id == "LIM-1")

    assert (told(2).endswith("spare"), told(4)) == (True, "kept")


def test_every_question_has_plain_words_and_the_families_are_on_the_path():
    assert FIGURES.keys() == MEASURES.keys()
    assert {"deposit-run", "dash-for-cash", "rollover"} <= set(steps())


@asynchronous
async def test_another_bank_is_never_called_meridian_nor_its_money_dollars(tmp_path):
    swaps = {
        "bank": ("\nstart:", "\nbank: Lindhaven\ncurrency: EUR\nstart:"),
        "us": ("Meridian", "Lindhaven"),
        "ois": ("USD", "EUR"),
    }
    seen = ""
    async with seated(small_run(scenario=variant(tmp_path, **swaps))) as person:
        for keys in ("b", "enter", "c enter s", "enter", "enter p", "escape i enter i i", "escape r"):
            await person.press(*keys.split())
            seen += await person.reads()
    assert ["EUR 60m" in seen, "USD" in seen, "Meridian" in seen] == [True, False, False]
