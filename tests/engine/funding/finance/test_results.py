"""Interest, the daily reconciliation, and what a hedge leaves."""

from datetime import date, timedelta
from fractions import Fraction

import pytest

import desk
from desk.printing.explanation import working_lines
from engine.core.book.panels import Panel
from engine.domains import book_of
from engine.funding.day.projection import project
from engine.funding.documents import Statement
from engine.funding.finance import capital, ledger, reconciliation
from engine.funding.grading.invariants import broken_invariants
from engine.funding.questions import MEASURES
from engine.funding.teaching.working.explanation import explain
from scenarios.runs.run import play_of
from tests.engine.funding.finance.markets import (
    bonds,
    buy,
    cover,
    equity,
    opening,
    payments,
    pledge,
    quarterly_sum,
    repo,
    seeded,
    started,
    step,
)
from tests.simulation import Walk
from tests.support import played, stored_records


def test_a_repo_at_a_negative_rate_earns_interest_and_is_repaid_for_less(tmp_path):
    run = started(tmp_path, bonds(face="113365875") + repo(rate="-0.65%"), days=3)

    def send(*actions):
        result = run.session.submit({"parent": run.session.packet()["state_hash"], "actions": list(actions)})
        assert result["status"] == "accepted"

    send(pledge())
    assert run.session.read("OB-1.1")["fields"]["interest"] == "-2046.88"
    send(*payments(play_of(run).state.book))
    assert ledger.SHORT_TERM not in run.session.packet()["balances"]
    assert list(broken_invariants(play_of(run).state.receipts.values())) == []


@pytest.mark.parametrize("seed", range(10))
def test_interest_is_right_at_any_rate_across_weekends_and_month_ends(tmp_path, seed):
    rng = seeded(seed)
    rate, term = rng.randint(-150, 500) if seed % 2 else rng.randint(-150, -1), rng.randint(3, 8)
    board = bonds() + repo(rate=f"{rate}bp", term_days=term) + "\n  - {id: SW-1, fatal: no}"
    book = opening(tmp_path, board, ois="-30bp", own_spread="100bp")
    first = date(2027, 2, 24) + timedelta(weeks=(0, 5)[seed % 2], days=rng.randint(-2, 0))
    book = step(book, on=first.isoformat()).tomorrow
    book = step(book, *payments(book), pledge()).tomorrow
    owed = book.live_named("obligation")[-1]
    for _ in range(term + 2):
        book = step(book).tomorrow
    due, today = date.fromisoformat(owed.due.day), date.fromisoformat(book.today)
    expected = Fraction(10_000 * (rate * (due - first).days + max(rate, 70) * (today - due).days), 360)
    assert today.month != first.month
    assert float(book[owed.id]["amount"]) - 100e6 == pytest.approx(float(expected), abs=0.005 * (term + 3))


@pytest.mark.parametrize("scenario", ["practice", "margin-spiral", "inception", "year-five", "false-hedge"])
def test_each_days_change_in_the_result_is_the_sum_of_its_named_parts(scenario):
    walk = Walk(seeded(scenario), scenario, seed=5)
    before = None
    while not walk.state.finished:
        book, economics = walk.state.book, walk.run.grade().economics
        result = round(float(economics["management_result"]) * 100)
        if before:
            changes = reconciliation.changes(book)
            assert set(changes) == {"carry", "valuation", "reserves", "fees", "capital_cost"}
            assert sum(changes.values()) == result - before[0]
            nights = (date.fromisoformat(book.today) - date.fromisoformat(before[1])).days
            assert changes["capital_cost"] == pytest.approx(-capital.requirement(book) * 0.1 * nights / 360, abs=0.51)
        assert equity(book) == pytest.approx(book.only(Statement).equity / 100)
        before, day = (result, book.today), book.checkpoint
        for move in ["random"] * 6 + ["sound", "hold"]:
            if walk.state.book.checkpoint == day and not walk.state.finished:
                walk.step(move)
    walk.check_replay()


@pytest.mark.parametrize("scenario", ["base-book", "inception", "margin-spiral", "practice", "w3", "year-five"])
def test_a_book_rebuilt_from_a_protected_packet_answers_and_rolls_forward_as_the_real_one(scenario):
    batches = [each["batch"] for each in stored_records(played(scenario, seed=2)) if "batch" in each]
    run = desk.start(scenario, seed=2, protected=True)
    for batch in batches[:-1]:
        real, rebuilt = play_of(run).state.book, book_of(run.session.packet())
        for panel in (each for each in real.live(Panel) if each.type == "number"):
            first, second = (MEASURES[panel.ask].of(book, panel.about).value for book in (real, rebuilt))
            assert first == pytest.approx(second, abs=0.02)
        first, second = (project(book, []).tomorrow for book in (real, rebuilt))
        assert capital.headroom(first) == pytest.approx(capital.headroom(second), abs=2)
        assert {name: amount for name, amount in first.balances.items() if amount} == pytest.approx(
            {name: amount for name, amount in second.balances.items() if amount}, abs=2
        )
        run.session.submit(batch)


def test_protection_turns_the_providers_curve_and_leaves_the_others(tmp_path):
    book = opening(tmp_path, cover(notional="20m"))

    def gain(*about):
        return MEASURES["curve_sensitivity"].of(book, about).value

    assert gain("CV-3") < 0
    # The mark gains a basis point a year for five years, and the reserve on the covered part stops growing.
    on_cover = 20e6 * 1e-4 * quarterly_sum(0.04, 5, hazard=0.015)
    assert gain("CV-3", "Q-1") - gain("CV-3") == pytest.approx(2 * on_cover, rel=0.05)
    on_note = -1e9 * 1e-4 * quarterly_sum(0.0431, 20)
    assert on_note < gain("CV-5") < 0.85 * on_note
    assert gain("CV-5", "Q-1") == pytest.approx(gain("CV-5"), rel=0.01)
    assert gain("CV-4") == gain("CV-4", "Q-1") == 0


def test_being_short_of_cash_is_what_our_own_curve_prices(tmp_path):
    bill = "\n  - {id: OB-1, kind: obligation, type: invoice, payee: PTY-6, amount: 30m, due: day 9 15:00}"
    assert MEASURES["curve_sensitivity"].of(opening(tmp_path, bill, cash="10m"), ["CV-4"]).value == -2000


def test_the_working_shows_the_reconciliation_and_what_each_hedge_leaves(tmp_path):
    working = explain(step(opening(tmp_path, cover() + cover("Q-2", seller="PTY-7")), buy()).tomorrow)
    first, *parts, last = (Fraction(each["amount"]) for each in working["reconciliation"])
    assert (len(parts), first + sum(parts)) == (5, last)
    years = {each["name"]: float(each["amount"]) for each in working["hedges"] if each["unit"] == "years"}
    assert years == {"Years of SW-1 that CDS-1.1 does not reach": 15, "Years of SW-1 that Q-2 does not reach": 20}
    working["pnl"]["management"] = {}
    text = "\n".join(working_lines(working))
    assert "With CDS-1.1: 1bp on CV-3" in text
    assert "Result on 12 Jan 2027" in text
