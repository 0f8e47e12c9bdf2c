"""The repo inventory, against every possible allocation, costed here from the packet and the Basel tables."""

from collections import Counter
from datetime import date
from itertools import product
from math import sqrt

import pytest

from engine.funding.documents import Account, Curve, Lot, Obligation, RepoQuote
from scenarios.agents.policy import DeskPolicy
from scenarios.runs.run import play_of
from tests.scenarios.files.editing import edited
from tests.support import Table, causes, played, violations
from tests.worlds import play_days

# Ten-day supervisory haircuts by title, and lenders' short-term risk weights by rating.
HAIRCUTS = {"Averne two": 2, "bills": 0.5, "Dorvany": 6, "twelve": 20, "four": 6, "seven": 12, "two": 4, "mortgage": 16}
# CRE22.59: a repo of 20 business days is never remargined, and takes 5 days to close out.
HOLDING = sqrt((20 + 5 - 1) / 10)
TOLERANCE = 2500
WEIGHTS = {"unrated": 1.0, "A": 0.2, "AA-": 0.2}


def allocations(book):
    """Each feasible way to raise the cash, as (cost, interest, capital, {lot: quote})."""
    [bond] = book.live(Obligation)
    need = float(bond["amount"]) - float(book.only(Account)["balance"])
    quotes = [each for each in book.live(RepoQuote) if each["settlement"] < "T+1 14:00"]
    ois = next(float(each["rate"]) for each in book.live(Curve) if each["role"] == "ois")
    years = (date.fromisoformat(book.calendar.add(book.today, 21)) - date.fromisoformat(bond["due"][:10])).days / 360

    def choices(lot):
        yield None
        value = float(lot["face"]) * float(lot["price"]) / 100
        haircut = next(each for word, each in HAIRCUTS.items() if word in lot.title) / 100 * HOLDING
        for quote in quotes:
            if lot["asset_class"] in quote["haircuts"]:
                cash = value * (1 - float(quote["haircuts"][lot["asset_class"]]))
                capital = (value * (1 + haircut) - cash) * WEIGHTS[book[quote["lender"]]["rating"]] * 0.08
                yield lot, quote, cash, cash * (float(quote["rate"]) - ois) * years, capital

    for each in product(*(list(choices(lot)) for lot in book.live(Lot) if lot["state"] == "free")):
        chosen = [pledge for pledge in each if pledge]
        if not need <= sum(pledge[2] for pledge in chosen) <= need + 75e6:  # Past that, a lot could be left out.
            continue
        room = Counter()
        for lot, quote, cash, _, _ in chosen:
            room[quote, "capacity", None] += cash
            room[quote, "issuer_limit", lot["issuer"]] += cash
        if all(used <= float(quote.get(limit, "inf")) for (quote, limit, _), used in room.items()):
            interest, capital = (sum(pledge[place] for pledge in chosen) for place in (3, 4))
            yield interest + capital * 0.12 * years, interest, capital, {lot.id: quote.id for lot, quote, *_ in chosen}


def report_on(seed, allocation):
    """These repos on the first day, and sound play after it."""
    desk = Table("inventory", seed=seed)
    repos = [
        {
            "type": "allocate_repo",
            "quote": f"{quote}@1",
            "lots": [lot for lot in allocation if allocation[lot] == quote],
        }
        for quote in set(allocation.values())
    ]
    play_days(desk, repos)
    DeskPolicy().play(desk.session)
    return desk.run.grade()


@pytest.mark.parametrize("seed", [None, 1])
def test_the_least_cost_passes_and_the_least_interest_or_capital_does_not(seed):
    ways = sorted(allocations(Table("inventory", seed=seed).book), key=lambda way: way[0])
    inside = [way for way in ways if way[0] <= ways[0][0] + TOLERANCE - 1]
    outside = next(way for way in ways if way[0] >= ways[0][0] + TOLERANCE + 1)
    least_interest, least_capital = (min(ways, key=lambda way: way[place]) for place in (1, 2))
    for way in (ways[0], inside[-1], outside, least_interest, least_capital):
        report, sound = report_on(seed, way[3]), way in inside
        assert float(report.cost["paid"]) == pytest.approx(way[0], abs=1)
        assert (report.qualified, causes(report)) == (sound, [] if sound else ["overpaid"])
    assert least_interest not in inside and least_capital not in inside
    first_day = next(play_of(played("inventory", seed=seed)).days())
    assert {lot: each.quote.partition("@")[0] for each in first_day.actions for lot in each.lots} == ways[0][3]


def test_cash_that_comes_after_the_cutoff_does_not_count():
    report = report_on(None, dict.fromkeys(("LOT-2", "LOT-5", "LOT-7", "LOT-9"), "Q-14"))
    assert (violations(report), report.turning_point) == (["fatal_cutoff"], 1)


def test_the_cheapest_lender_is_wrong_only_because_capital_has_a_price(tmp_path):
    for seed in (None, 1, 2, 3):
        report = played("inventory", "cheapest-lender", seed=seed).grade()
        assert (report.qualified, causes(report)) == (False, ["overpaid"])
    free = edited(tmp_path, "inventory", ("price_of_capital: 12%", "price_of_capital: 0%"))
    first_day = next(play_of(played(free)).days())
    assert [each.quote for each in first_day.actions] == ["Q-11@1"]


def test_the_reference_leaves_a_repo_that_capital_would_block(tmp_path):
    scenario = edited(tmp_path, "w2", ("variables:\n", "variables:\n  equity: 100m\n"))
    run = played(scenario)
    done = [action.type for day in play_of(run).days() for action in day.actions if action.type != "hold"]
    # The transfer frees the local collections, to repay the drawing after the period.
    assert (done, run.grade().qualified) == (["draw_facility", "transfer_cash", "settle_payable"], True)


def test_the_memo_points_to_a_tolerance_that_sets_the_least_cost_apart():
    assert "the mandate's cost tolerance" in Table("inventory").fields("MEMO-1")["says"]
    cost = played("inventory").grade().cost
    assert float(cost["tolerance"]) == TOLERANCE < float(cost["benchmark"]) / 10
