"""The planner against trying everything, with costs and feasibility worked out here from the world's own numbers."""

from itertools import combinations, product
from random import Random

import pytest

import desk
from engine.core.book.draw import dates_of
from engine.funding.day.projection import project
from engine.funding.planning import batches
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import plan
from engine.pricing import programme
from scenarios.runs.run import play_of
from tests.benchmarks.planning import crowded
from tests.support import played
from tests.worlds import bid, bill, bonds, facility, line, request, world

FREE_CAPITAL = {"id": "CONV-1", "price_of_capital": "0"}


def met_and_paid(path):
    report = played(path, protected=True).grade()
    assert (report.violations, report.turning_point) == ([], None)
    return report, float(report.cost["paid"])


@pytest.mark.parametrize("seed", range(40))
def test_clients_that_compete_for_lines(tmp_path, seed):
    dice = Random(seed)
    # Millions, years, the day of the deadline, and the price limit.
    loans = [
        (dice.randrange(20, 70, 10), dice.randint(1, 8), dice.randint(2, 4), dice.choice((110, 300)))
        for _ in range(dice.randint(2, 5))
    ]
    # The spread, the capacity in millions, and the days to settle.
    lines = [
        (dice.randint(60, 140), dice.randrange(30, 110, 10), dice.randint(0, 2)) for _ in range(dice.randint(2, 3))
    ]

    def results():
        for choice in product([None, *range(len(lines))], repeat=len(loans)):
            pairs = [(loan, place) for loan, place in zip(loans, choice, strict=True) if place is not None]
            fit = all(sum(loan[0] for loan, at in pairs if at == place) <= each[1] for place, each in enumerate(lines))
            if fit and all(1 + lines[at][2] <= day and lines[at][0] <= limit for (_, _, day, limit), at in pairs):
                yield -len(pairs), sum(size * years * lines[at][0] * 100 for (size, years, _, _), at in pairs)

    documents = [
        *(
            request(f"REQ-{n}", f"{size}m", years, day, price_limit=f"{limit}bp")
            for n, (size, years, day, limit) in enumerate(loans)
        ),
        *(
            line(f"Q-{n}", spread, f"{size}m", settlement=f"T+{lag} 15:00")
            for n, (spread, size, lag) in enumerate(lines)
        ),
    ]
    report, paid = met_and_paid(world(tmp_path, FREE_CAPITAL, *documents, length=4))
    assert (-sum(each["funded"] for each in report.clients), paid) == min(results())


@pytest.mark.parametrize("seed", range(25))
def test_raising_cash_from_sales_and_lines(tmp_path, seed):
    """The bill is due on the last day, so a drawing runs its whole term of 30 business days, which is 42 days."""
    dice = Random(seed)
    need = dice.randrange(20, 90, 5)
    # Face in millions, and the loss in hundredths of a point.
    lots = [(dice.randrange(10, 50, 5), dice.randint(5, 60)) for _ in range(3)]
    # The spread over OIS in basis points, and the capacity in millions.
    lines = sorted((dice.randint(50, 500), dice.randrange(20, 50, 5)) for _ in range(2))

    def costs():
        for sold in (each for size in range(4) for each in combinations(lots, size)):
            cost = sum(face * loss * 100 for face, loss in sold)
            short = need * 1e6 - sum(face * 1e6 for face, _ in sold) + cost
            for spread, capacity in lines:
                drawn = max(0, min(short, capacity * 1e6))
                cost, short = cost + drawn * spread / 1e4 * 42 / 360, short - drawn
            if short <= 0:
                yield cost

    documents = [
        bill("OB-1", f"{need}m", 1),
        *(bonds(f"LOT-{n}", f"{face}m") for n, (face, _) in enumerate(lots)),
        *(bid(f"Q-{n}", f"LOT-{n}", f"{100 - loss / 100:.2f}") for n, (_, loss) in enumerate(lots)),
        *(facility(f"Q-1{n}", f"{400 + spread}bp", f"{size}m") for n, (spread, size) in enumerate(lines)),
    ]
    report, paid = met_and_paid(world(tmp_path, *documents, length=1, cash="0"))
    # A drawing is rounded up to USD 10,000, which costs under USD 60.
    assert (report.qualified, paid) == (True, pytest.approx(min(costs()), abs=60))


def test_a_search_that_is_cut_short_funds_everyone_within_the_quotes_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(programme, "_STEPS_TIMES_VARIABLES_CUBED", 0)
    state = play_of(desk.start(crowded(tmp_path, 40, 160, packed=True))).state
    best = plan(Outlook.of(state.book, dates_of(state.draw)))
    assert (best.exact, best.missed, len(best.actions)) == (False, frozenset(), 40)
    assert project(state.book, best.actions).problems == []


def test_a_drawing_that_comes_out_a_few_cents_short_is_mended_and_the_bill_is_paid(tmp_path, monkeypatch):
    exact = batches._amount
    monkeypatch.setattr(batches, "ROUND_DRAWING", 1)
    monkeypatch.setattr(batches, "_amount", lambda option, today: exact(option, today) - 6 * bool(option.quotes))
    state = play_of(desk.start(world(tmp_path, bill("OB-1", "30m", 1), facility("Q-1", "6%", "2bn")))).state
    best = plan(Outlook.of(state.book, dates_of(state.draw)))
    assert [each.type for each in best.actions] == ["draw_facility", "settle_payable"]
    assert project(state.book, best.actions).problems == []
