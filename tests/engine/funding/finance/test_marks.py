"""No trade shows a profit that is not there, and no loss frees capital."""

from itertools import pairwise

import pytest

from engine.funding.documents import Loan
from engine.funding.finance import capital, ledger, pnl
from engine.funding.finance.new_contracts import with_relief
from engine.funding.finance.valuation import cost_above_value
from tests.engine.funding.finance.markets import (
    MARGIN,
    OPINION,
    at,
    bonds,
    buy,
    cover,
    document,
    equity,
    offset,
    opening,
    payments,
    quarterly_sum,
    quote,
    reverse,
    seeded,
    step,
    usd,
)

CARRY = ledger.CARRY_INCOME, ledger.CARRY_EXPENSE


def value(book):
    """The book's value before fees and reserves."""
    return equity(book) + pnl.managed_value(book) / 100 - usd(book, ledger.FEES, ledger.RESERVES)


def financing(spread, limit, fee=0, years=5, **terms):
    request = {"client": "PTY-4", "amount": "100m", "deadline": "day 9 16:00", "forms": "[term_loan, sale_and_swap]"}
    route = {"lender": "PTY-2", "form": "term_loan", "capacity": "100m", "settlement": "T+1 12:00"} | terms
    return document("REQ-1", "request", **request, price_limit=f"{limit}bp", years=years) + quote(
        "Q-1", "funding", **route, spread=f"{spread}bp", fee=f"{fee}bp"
    )


LEND = {"type": "execute_financing", "request": "REQ-1", "quote": "Q-1@1"}


@pytest.mark.parametrize("seed", range(12))
def test_a_client_is_never_booked_above_its_price_limit(tmp_path, seed):
    rng = seeded(seed)
    spread, fee, years = rng.randint(60, 140), rng.randint(0, 60), rng.randint(1, 7)
    limit = spread + rng.randint(-10, 60)
    loan = step(opening(tmp_path, financing(spread, limit, fee, years)), LEND).tonight.live(Loan)[-1]
    assert loan.spread * 10_000 <= limit
    assert loan.spread * 10_000 == pytest.approx(min(limit, spread + fee / years + 25), abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_a_fair_trade_changes_no_value_and_overpaying_is_a_loss_at_once(tmp_path, seed):
    rng = seeded(seed)
    ois, cds, funding, extra = rng.randint(-50, 700), rng.randint(20, 900), rng.randint(40, 160), rng.randint(1, 800)
    years, size = rng.randint(1, 12), rng.randint(10, 900)
    terms = {"notional": f"{size}m", "fee": "250k"}
    board = (
        cover("Q-1", premium=f"{cds}bp", years=years, **terms)
        + cover("Q-2", premium=f"{cds + extra}bp", years=years, **terms)
        + offset("Q-3", spread=f"{funding}bp", **terms)
        + offset("Q-4", spread=f"{funding - extra // 10 - 1}bp", **terms)
        + OPINION * (seed % 2)
    )
    market = {"ois": f"{ois}bp", "provider_cds": f"{cds}bp", "replacement": f"{funding}bp"}
    book = opening(tmp_path, board, **market)
    losses = {
        "Q-1": 0,
        "Q-2": size * 100 * extra * quarterly_sum(ois / 1e4, years, hazard=cds / 1e4 / 0.6),
        "Q-3": 0,
        "Q-4": size * 100 * (extra // 10 + 1) * quarterly_sum(ois / 1e4, 20),
    }
    for (name, loss), take in zip(losses.items(), (buy, buy, reverse, reverse), strict=True):
        tonight = step(book, take(name)).tonight
        assert value(book) - value(tonight) == pytest.approx(loss, abs=0.05)
        assert usd(tonight, ledger.FEES) == -250_000
        assert cost_above_value(book, book[name]) / 100 == pytest.approx(loss, abs=0.05)
        assert capital.headroom(with_relief(book, book[name])) == capital.headroom(tonight)
    for fair, dear, take in (("Q-1", "Q-2", buy), ("Q-3", "Q-4", reverse)):
        assert capital.headroom(step(book, take(dear)).tonight) <= capital.headroom(step(book, take(fair)).tonight) + 5


@pytest.mark.parametrize(
    "changes", [{"seller": "PTY-2"}, {"seller": "PTY-7"}, {"risk": "funding_spread"}, {"reference_entity": "PTY-4"}]
)
def test_cover_that_is_wrong_way_or_that_no_curve_prices_costs_all_its_premiums(tmp_path, changes):
    book = opening(tmp_path, cover(premium="10bp", **changes))
    premiums = 200e6 * 0.001 * quarterly_sum(0.04, 5)
    assert equity(book) - equity(step(book, buy()).tonight) == pytest.approx(premiums, abs=0.05)


def test_a_note_sold_for_less_than_it_is_carried_at_is_a_loss_at_once(tmp_path):
    sale = financing(100, 200, form="sale_and_swap", lot="LOT-2", netting_set="NS-1")
    book = opening(tmp_path, sale + bonds(face="130m"))
    assert value(book) - value(step(book, LEND).tonight) == pytest.approx(30e6, abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_a_swap_and_its_exact_offset_leave_equity_where_it_was(tmp_path, seed):
    rng = seeded(seed)
    book = opening(tmp_path, offset() + OPINION * (seed % 2) + MARGIN * (seed % 3 > 0))
    start, book = equity(book), step(book, reverse()).tomorrow
    days = ["02-15", "04-06", "04-08", "04-09", "04-12", "04-13", "06-30", "07-08", "07-09", "07-12", "07-13"]
    for day in days:
        moves = {"CV_5": at(rng.uniform(0, 0.012)), "CV_2": at(rng.uniform(0.003, 0.015))}
        book = step(book, *payments(book), on=f"2027-{day}", **moves).tomorrow
        assert equity(book) - usd(book, ledger.RESERVES, *CARRY) == pytest.approx(start, abs=0.1)
    assert abs(usd(book, ledger.REALISED)) > 1e6  # Price returns did settle along the way.


@pytest.mark.parametrize("seed", range(16))
def test_a_loss_never_raises_headroom(tmp_path, seed):
    rng = seeded(seed)
    treatment = "\n  - {id: CL-1, treatment: securities_financing}" * (seed % 8 == 7)
    board = (
        offset(notional=f"{rng.randint(100, 600)}m") + cover("Q-2") + OPINION * (seed % 2) + MARGIN * (seed % 4 == 3)
    )
    market = {"provider_rating": ("A", "B", "CCC")[seed % 3], "provider_cds": f"{rng.randint(50, 1500)}bp"}
    book = opening(tmp_path, board + treatment, book_start="day 6 - 3 months", **market)
    book = step(book, *rng.sample([reverse(), buy("Q-2")], rng.randint(0, 2))).tomorrow
    for _ in range(rng.randint(0, 3)):  # The loss may come before the fixing, or on its morning.
        book = step(book, *payments(book)).tomorrow
    steps = sorted(rng.uniform(0, 0.006) for _ in range(4))
    for curve, level, direction in (("CV_5", 0.003, 1), ("CV_2", 0.01, -1)):
        worse = [step(book, *payments(book), **{curve: at(level + direction * each)}).tomorrow for each in (0, *steps)]
        room = [capital.headroom(each) for each in worse]
        assert all(later <= earlier + 10 for earlier, later in pairwise(room)), (curve, room)


def test_the_fall_in_an_unhedged_note_comes_off_equity_once(tmp_path):
    book = opening(tmp_path, book_start="day 5 - 3 months")
    book = step(book, CV_5=at(0.0075)).tomorrow
    while book.today < "2027-01-19":
        lost = 1e9 * (100 - float(book["ST-1"]["prices"]["LOT-1"])) / 100
        assert lost == pytest.approx(1e9 * 0.0045 * quarterly_sum(0.0475, 20), rel=0.01)
        assert usd(book, ledger.MARKED, ledger.REALISED) == pytest.approx(-lost, abs=0.05)
        book = step(book, *payments(book)).tomorrow
    assert not book.live_named("obligation")
