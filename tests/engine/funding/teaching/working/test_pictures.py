"""The figures behind the fan of cash, the maturity ladder and the LCR by day, against sums worked by hand."""

from fractions import Fraction

import pytest

from engine.funding.teaching.working import coverage
from engine.funding.teaching.working.cash_fan import MOST_DAYS, cash_fan, chance_words
from engine.funding.teaching.working.maturities import ladder_of
from scenarios.runs.run import play_of
from tests.support import Table
from tests.treasuries import MILLION, RUN, borrow, leaves, treasury
from tests.worlds import annex, bonds, swap_papers, withdrawal, world


def millions(amounts):
    return [round(each / MILLION, 2) for each in amounts]


def test_each_path_has_its_true_odds_and_its_cash(tmp_path):
    fan = cash_fan(Table(treasury(tmp_path, **RUN)).book, 4)
    assert (fan.days[0], fan.days[-1], fan.is_whole) == ("2027-01-11", "2027-01-22", True)
    assert {each.title: (round(each.odds, 9), millions(each.cash[:6])) for each in fan.paths} == {
        "No risk happens": (0.72, [100, 95, 65, 65, 85, 85]),
        "RISK-1": (0.1, [100, 35, 5, 5, 25, 25]),
        "RISK-1 + RISK-2": (0.1, [100, 35, 5, -95, -75, -75]),
        "RISK-2": (0.08, [100, 95, 65, -35, -15, -15]),
    }
    assert [each.odds for each in fan.risks] == pytest.approx([0.2, 0.18])
    assert fan.odds_of_running_out == pytest.approx(0.18)
    both, first = fan.stresses
    assert (both.title, both.lowest, fan.lowest_on(both)) == ("STR-1 Both waves", -95 * MILLION, "2027-01-14")
    assert (first.lowest, fan.runs_out_on(first)) == (5 * MILLION, None)
    # On day 4 the odds from the bottom up are 10% at -95, 8% at -35, 10% at 5 and 72% at 65.
    assert [millions(fan.band(share)[3]) for share in (0.5, 0.8, 0.9, 1)] == [[5, 65], [-35, 65], [-95, 65], [-95, 65]]


@pytest.mark.parametrize(("happens", "odds"), [("yes", 0.5), ("no", 0.1)])
def test_a_settled_risk_sets_the_odds_of_the_next_and_an_open_one_shows_no_outcome(tmp_path, happens, odds):
    first, second = RUN["risks"]
    table = Table(treasury(tmp_path, **RUN | {"risks": [first | {"happens": happens}, second]}), protected=True)
    assert [each.odds for each in cash_fan(play_of(table.run).state.book, 4).risks] == pytest.approx([0.2, 0.18])
    table.hold()
    own, seen = (cash_fan(book, 3) for book in (play_of(table.run).state.book, table.book))
    assert [each.odds for each in own.risks] == pytest.approx([odds])
    assert own.lines == seen.lines


def test_a_margin_call_that_a_risk_would_bring_is_on_its_path(tmp_path):
    falls = {"id": "RISK-1", "title": "Notes fall", "odds": "25%", "day": 2}
    shuts = falls | {"id": "RISK-2", "then": {"notices": ["Dealers are nervous."]}}
    risks = [falls | {"then": {"amend": [{"id": "LOT-9", "price": "92"}]}}, shuts]
    fan = cash_fan(Table(world(tmp_path, *swap_papers(), annex(calls_due="T+1 12:00"), risks=risks)).book, 2)
    (every,) = fan.stresses  # Eight points on 100m, due on the next day.
    assert (every.title, millions(every.cash[:4])) == ("Every risk happens", [10, 10, 2, 2])
    assert [each.moves_cash for each in fan.risks] == [True, False]


def test_a_borrowing_comes_back_with_its_interest(tmp_path):
    table = Table(treasury(tmp_path))
    table.do(borrow("360m", "1w"))
    # 360m at 4.3% for seven nights is 301,000. A night's interest on 460m of cash has come in: 51,111.11.
    fan = cash_fan(table.book, 3)
    assert fan.calm.cash[3] - fan.calm.cash[4] == 360_301_000_00
    assert (fan.calm.cash[3], fan.risks, fan.stresses) == (445_051_111_11, [], [])


@pytest.mark.parametrize("day", [4, 14])
def test_what_matures_counts_once_however_far_off(tmp_path, day):
    terms = {"lender": "PTY-3", "notional": "36m", "spread": "100bp", "account": "ACC-1"}
    debt = {"id": "DEBT-1", "kind": "debt", "start": "day 1", "end": f"day {day}"} | terms
    fan = cash_fan(Table(world(tmp_path, debt, bonds("LOT-1", "7m") | {"maturity": "day 9"}, length=12)).book, 11)
    moves = {
        place + 2: after - before
        for place, (before, after) in enumerate(zip(fan.calm.cash, fan.calm.cash[1:], strict=False))
    }
    nights = {4: 3, 14: 17}[day]  # Each costs 36m x 5% / 360.
    assert {each: amount for each, amount in moves.items() if amount} == {
        9: 7 * MILLION,
        day: -36 * MILLION - nights * 5_000_00,
    }


def test_many_risks_are_sampled_and_keep_their_odds(tmp_path):
    risks = [leaves(f"RISK-{each}", "30%", 2 + each % 4, "10m") for each in range(1, 12)]
    case = {"risks": [*risks, leaves("RISK-13", "5%", 50, "1m")], "stresses": RUN["stresses"], "length": 50}
    fan = cash_fan(Table(treasury(tmp_path, **case)).book, 49)
    assert (fan.is_whole, len(fan.days), fan.later_risks) == (False, MOST_DAYS, 1)
    assert len(fan.paths) <= 64 and "sample" in " ".join(fan.notes)
    assert [each.odds for each in fan.risks] == pytest.approx([0.3] * 11)
    # No sample would hold the path on which all eleven happen, and the outer band still reaches it.
    assert millions(fan.band(1)[-1]) == [85 - 110, 85]


def test_a_doubt_never_reads_as_a_certainty():
    odds = (0, 0.0002, 0.34816, 0.9998, 1 - 1e-12)
    assert [*map(chance_words, odds)] == ["0%", "under 0.1%", "34.8%", "over 99.9%", "100%"]


def test_the_ladder_puts_each_amount_in_one_band(tmp_path):
    table = Table(treasury(tmp_path, withdrawal("OB-3", "DEP-1", "40m", 4)))
    table.do({"type": "allocate_repo", "quote": "Q-1@1", "lots": ["LOT-1"], "face": "50m"}, borrow("70m", "3m"))
    ladder = ladder_of(next(play_of(table.run).days()).closing)
    assert {
        each.name: {kind: amount // MILLION for kind, amount in each.amounts.items() if amount} for each in ladder.bands
    } == {
        "On demand": {"Demand deposits": 460},
        "Overnight": {"Other debts": 5},
        "1 week": {"Demand deposits": 40, "Wholesale money": 30, "Repos": 49, "Receipts": 20},
        "1 month": {"Term deposits": 50},
        "3 months": {"Wholesale money": 70},
        "1 year": {},
        "Later": {"Loans": 380, "Securities": 200},
    }
    assert millions(each.gap for each in ladder.bands) == [-460, -465, -564, -614, -684, -684, -104]
    # Cash is 100 + 49 + 70. The repo gives 50 back within the week, and the lot matures in the last band.
    assert ladder.buffer == {"cash": 219 * MILLION, "level 1": 150 * MILLION}
    assert millions(each.buffer for each in ladder.bands) == [369, 369, 419, 419, 419, 419, 219]
    # So what is left when all has run off is the bank's equity.
    assert ladder.bands[-1].gap + ladder.bands[-1].buffer == 115 * MILLION
    assert ladder.if_deposits_stay(ladder.bands[2]) == (-564 + 419 + 460) * MILLION


def test_the_lcr_is_read_each_morning_and_close_against_the_floor_in_force(tmp_path):
    table = Table(treasury(tmp_path))
    table.do(borrow("355m", "overnight"))
    first, second = coverage.by_day(play_of(table.run).days())
    assert first.morning[:3] == (Fraction(1224, 1000), 300 * MILLION, 245 * MILLION)
    assert (first.morning.floor, round(first.morning.spare, -2)) == (Fraction(11, 10), 30_500_000_00)
    # Overnight money adds as much to the outflows as to the stock: 655 / 600.
    assert (first.close.words, first.close.is_under, second.close) == ("109.1%", True, None)
