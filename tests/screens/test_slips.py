"""Slips that the app catches, on the real screens at 80x24. The small desk's figures are in `small.yaml`."""

import pytest

from scenarios.runs.run import start
from screens.open_run.run import OpenRun
from tests.screens.driving import asynchronous, seated, small_run, variant
from tests.screens.keying import point_at

# On the board, the small desk's term loan comes first, because a question hides the club loan's price.
TERM_LOAN = ("b", "enter", "c", "enter")
SECOND_CLIENT = (
    "{id: REQ-2, kind: request, title: Crane, client: PTY-4, amount: 30m, deadline: day 3 17:00, forms: [term_loan],"
    " price_limit: 130bp, years: 5}"
)


def drafted(person):
    return [" ".join(str(value) for value in each.values()) for each in person.saved["actions"]]


@asynchronous
async def test_a_trade_without_approval_gets_a_card_and_the_guide_follows():
    async with seated() as person:
        await person.press("enter", "b", "down", "down", "enter", "c", "enter", "s", "enter")
        card = await person.sees()
        for words in (
            "! Day 1 broke a rule",
            "You did Tried to fund",
            "Better  Ask Credit Committee",
            "R takes it back",
        ):
            assert words in card
        assert "MR-1 lets the desk do only 100m" in await person.reads()
        await person.press("enter")
        assert "The bank stopped your batch" in await person.reads()
        await person.press("s")
        assert "stopped this once already" in await person.sees()
        await person.press("escape", "x")
        assert "The bank stopped" not in await person.reads()
        await person.press("down", "down", "e", "enter", "s", "enter")
        told = await person.reads()
    assert "broke a rule" in told
    assert "You did Tried to fund" in told
    assert "You then chose to ask Credit Committee" in told


@asynchronous
async def test_outside_the_guide_a_stopped_batch_keeps_the_better_move_back_until_asked():
    run = start("pending-approval")
    async with seated(run) as person:
        await person.press("b", "down", "down", "enter", "c", "enter", "s", "enter")
        assert "Nobody had been asked" in await person.reads()
        assert ("Better" in await person.reads(), run.grade().assisted) == (False, False)
        await person.press("S")
        assert ("Better Ask Credit" in await person.reads(), run.grade().assisted) == (True, True)


@asynchronous
async def test_a_second_quote_for_one_client_offers_to_replace_the_first():
    async with seated(small_run(day=2)) as person:
        await person.press("b", "down", "enter", "c", "enter")
        first = person.saved
        await point_at(person, "Q-1")
        await person.press("enter", "enter", "c", "enter")
        assert "REQ-1 Kiln for Orrin Cement would be funded twice" in await person.reads()
        await person.press("escape")
        assert person.saved == first
        await person.press("enter", "enter", "c", "enter", "enter")
        assert drafted(person) == ["execute_financing REQ-1 Q-1@2"]
        assert all("Q-1" in each["subject"] for each in person.saved["conclusions"])
        await person.press("down", "enter", "enter", "c", "enter", "k", "s")
        assert "Look again ! REQ-1 Kiln for Orrin Cement would be funded twice." in await person.reads()


@pytest.mark.parametrize(
    ("paper", "keys", "words", "left"),
    [
        ("Q-3", (*"5m", "enter"), "do so again", "draw_facility Q-3@1 5000000.00"),
        ("OB-1", (), "OB-1 Invoice would be paid twice", "settle_payable OB-1 ACC-1"),
    ],
)
@asynchronous
async def test_one_action_added_twice_offers_to_replace_the_first(paper, keys, words, left):
    async with seated(small_run()) as person:
        await point_at(person, paper)
        await person.press(*("enter", "enter", *keys) * 2)
        assert words in await person.reads()
        await person.press("enter")
        assert drafted(person) == [left]


@asynchronous
async def test_a_ticket_without_the_quote_shows_what_is_missing_and_so_does_the_preview():
    async with seated(small_run()) as person:
        await person.press("b", "enter", "b", "enter")
        ticket = await person.sees()
        assert (ticket.count("○"), ticket.count("Needs Q-2"), "✗ Point at Q-2" in ticket) == (4, 4, True)
        assert [each.id for each in person.screen.papers] == ["REQ-1", "Q-2", "MR-1", "MAN-1"]
        # The quote goes back on the ticket, and its one fact is then taken out of the first conclusion.
        await person.press("b", "c", "enter", "6", "down", "enter", "b", "enter", "s")
        assert "○ Meets deadline: Q-2, REQ-1 cites nothing from Q-2" in await person.reads()


@asynchronous
async def test_the_preview_shows_what_the_ladder_knows(tmp_path):
    branch = "{id: ACC-2, kind: account, title: Branch, balance: 3m}"
    async with seated(small_run(2, variant(tmp_path, branch, bill=("250k", "71m")))) as person:
        await person.press("h")
        # 12m and 3m, with a night at 4%, against 71m.
        assert "! Cash is 56.0m short today at 15:00: OB-1 Invoice." in await person.sees()
        await person.press("escape", "b", "enter")
        assert person.screen.values["amount"] == "56m"
        await person.press("enter", "s")
        assert "56.0m short today at 15:00" in await person.sees()  # The drawing lands at 16:00.


@asynchronous
async def test_the_preview_names_an_account_left_short_and_a_quote_used_past_its_size(tmp_path):
    branch = "{id: ACC-2, kind: account, title: Branch, balance: 100k}"
    shared = ("request: REQ-1, form: term_loan", "form: term_loan")
    async with seated(small_run(scenario=variant(tmp_path, branch, SECOND_CLIENT, shared=shared))) as person:
        await person.press("right", "right", "right", "enter", *TERM_LOAN[1:], *TERM_LOAN[1:], "s")
        preview = await person.reads()
    assert "ACC-2 Branch is 150k short today at 17:00" in preview
    assert "The batch takes 90.0m from Q-2, which has 80.0m left." in preview


@asynchronous
async def test_the_preview_looks_the_same_for_a_sound_trade_and_a_late_dear_one(tmp_path):
    seen = []
    for swaps in ({}, {"lag": ("T+1 11:00", "T+5 11:00"), "price": ("spread: 110bp", "spread: 190bp")}):
        async with seated(small_run(scenario=variant(tmp_path, **swaps))) as person:
            await person.press(*TERM_LOAN, "s")
            seen.append(await person.sees())
    assert seen[0] == seen[1]


@asynchronous
async def test_each_hint_points_at_the_bill_behind_a_drawing_and_the_move_is_on_screen(tmp_path):
    bill = ("amount: 250k, due: day 2 15:00", "amount: 40m, fatal: yes, due: day 2 15:00")
    async with seated(small_run(scenario=variant(tmp_path, bill=bill)), (84, 24)) as person:
        await person.press("i", "enter")
        assert "Look at “Invoice” (OB-1)" in await person.sees()
        await person.press("i")
        reading = await person.sees()
        assert "OB-1 Invoice  It is due on 12 Jan 2027 15:00." in reading
        assert "Q-3 Standby facility  One way to do it" in reading
        await person.press("i")
        first = person.screen.ladder.steps[0][0]
        assert first[:60] in await person.sees()
        assert "on “Standby facility” (Q-3)" in await person.sees()


def test_a_suggested_drawing_covers_the_interest_that_a_debt_will_have_borne_by_its_cutoff(tmp_path):
    debt = "{id: OB-2, kind: obligation, title: Loan, type: facility, payee: PTY-3, amount: 36m, rate: 10%,"
    debt += " due: day 3 15:00}"
    open_run = OpenRun(small_run(scenario=variant(tmp_path, debt, bill=("250k", "12m"))))
    # The invoice takes all the cash, and 36m at 10% bears 10,000 a day for two days.
    assert open_run.lens.suggested("draw_facility", {"quote": "Q-3"}, open_run)[0] == {"amount": "36.02m"}
