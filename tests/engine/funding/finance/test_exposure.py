"""What exposure counts, what nets, and what protection gives relief for."""

from math import exp, sqrt

import pytest

from engine.funding.finance import capital, ledger, reserves
from engine.funding.finance.exposure import exposures
from engine.funding.relations import RELATIONS
from scenarios.runs.run import play_of
from tests.engine.funding.finance.markets import (
    MARGIN,
    OPINION,
    at,
    bonds,
    buy,
    cover,
    document,
    offset,
    opening,
    payments,
    pledge,
    quarterly_sum,
    repo,
    reverse,
    seeded,
    step,
)
from tests.support import Table, played

LOCKED = 1e9 * 0.003 * quarterly_sum(0.04, 20)
ADDON = 1e9 * 0.0038 * (1 - exp(-1)) / 0.05


def ead(book):
    return sum(each.ead for each in exposures(book))


def line(book, kind):
    return sum(each.amount for each in capital.lines(book) if each.kind == kind)


@pytest.mark.parametrize(("scenario", "day", "millions"), [("practice", 12, 67.5), ("w3", 2, 82.2)])
def test_a_fixed_but_unpaid_amount_stays_in_the_exposure(scenario, day, millions):
    morning = list(play_of(played(scenario)).days())[day - 1].opening
    assert float(morning["ST-1"]["exposures"]["NS-1"]) / 1e6 == pytest.approx(millions, abs=0.1)


@pytest.mark.parametrize("seed", range(8))
def test_an_amount_counts_once_as_it_passes_from_mark_to_fixed_to_paid(tmp_path, seed):
    spread = 0.003 + seeded(seed).uniform(0.0005, 0.002) * (-1) ** seed
    margined = seed % 4 > 1
    # The swap pays the note's own spread, so that carry is nil and only the price return is fixed.
    terms = "\n  - {id: SW-1, spread: 30bp}" + MARGIN * margined
    book = opening(tmp_path, terms, book_start="day 6 - 3 months", replacement="60bp")
    book = step(book, CV_5=at(spread)).tomorrow
    marked = step(book, *payments(book)).tomorrow
    calls = [each for each in payments(marked) if each["type"] == "meet_margin_call"]
    fixed = step(marked, *calls).tomorrow
    assert fixed["SW-1"]["reset_price"] != marked["SW-1"]["reset_price"]
    assert ead(fixed) == pytest.approx(ead(marked), abs=5e4)
    assert reserves.total(fixed) == pytest.approx(reserves.total(marked), abs=1e6)
    assert capital.headroom(fixed) == pytest.approx(capital.headroom(marked), abs=3e7)
    moving = [*fixed.live_named("flow", "obligation")]
    assert all(float(each["amount"]) < 5e4 for each in moving if "margin" in each.get("purpose", each.get("type")))
    book = fixed
    for _ in range(4):
        book = step(book, *payments(book)).tomorrow
    assert exposures(book)[0].value == pytest.approx(LOCKED, rel=0.02)
    assert not margined or float(book["CSA-1"]["cash_held"]) == pytest.approx(LOCKED, rel=0.02)


def test_the_last_payment_on_a_swap_that_has_ended_is_still_at_risk(tmp_path):
    terms = "\n  - {id: SW-1, spread: 0, end: day 5}\n  - {id: LN-1, end: day 1 + 1 year}"
    book = step(step(opening(tmp_path, terms, book_start="day 5 - 3 months")).tomorrow).tomorrow
    assert book["SW-1"].closed
    assert ead(book) == pytest.approx(1.4 * 1e9 * 0.003 / 4, rel=0.05)


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("", ""),
        ("enforceable", "draft"),
        ("enforceable", "not_enforceable"),
        ("PTY-2", "PTY-7"),
        ("London", "Paris"),
        ("total_return_swap", "repo"),
        ("valid_until: 2030-01-01", "valid_until: 2027-01-08"),
        ("valid_until", "valid_from: 2027-02-01, valid_until"),
        (OPINION, ""),
    ],
)
def test_swaps_in_one_netting_set_net_only_under_an_opinion_that_covers_it(tmp_path, was, now):
    tonight = step(opening(tmp_path, offset() + OPINION.replace(was, now)), reverse()).tonight
    assert ead(tonight) == pytest.approx(1.4 * (LOCKED + 2 * ADDON * bool(was)), abs=1)


def test_a_merged_set_is_gross_again_when_its_opinion_lapses(tmp_path):
    both = OPINION.replace("[NS-1]", "[NS-1, NS-2]").replace("OP-2", "OP-3").replace("2030-01-01", "day 2")
    second = document("NS-2", "netting_set", counterparty="PTY-2", place="London")
    book = opening(tmp_path, second + offset(netting_set="NS-2") + OPINION + both)
    book = step(book, reverse(), {"type": "consolidate_netting", "netting_set": "NS-2", "into": "NS-1"}).tomorrow
    assert ead(book) == pytest.approx(1.4 * LOCKED, rel=1e-3)
    assert float(step(book).tomorrow["ST-1"]["exposures"]["NS-1"]) == pytest.approx(
        1.4 * (LOCKED + 2 * ADDON), rel=1e-3
    )


@pytest.mark.parametrize(("lot", "swap", "days"), [("no", "no", 10), ("yes", "no", 20), ("no", "yes", 20)])
def test_the_margin_period_doubles_with_illiquid_collateral_or_a_swap_that_is_hard_to_replace(
    tmp_path, lot, swap, days
):
    held = bonds(face="40m", title_holder="PTY-2", recognised="no", state="held", under="CSA-1", illiquid=lot)
    book = opening(tmp_path, f"\n  - {{id: SW-1, hard_to_replace: {swap}}}" + MARGIN + held)
    collateral = 40e6 * (1 - 0.02 * sqrt(days / 10))
    assert ead(book) == pytest.approx(1.4 * (LOCKED - collateral + ADDON * 1.5 * sqrt(days / 250)), abs=1)


@pytest.mark.parametrize(("term", "illiquid", "days"), [(1, "no", 5), (10, "no", 14), (30, "no", 34), (10, "yes", 29)])
def test_a_repo_takes_a_haircut_for_its_term_and_a_fall_in_its_lots_frees_nothing(tmp_path, term, illiquid, days):
    day = step(opening(tmp_path, bonds(illiquid=illiquid) + repo(term_days=term)), pledge(), LOT_2={"price": "90"})
    needed = 100e6 * 0.02 * sqrt(days / 10) * 0.2 * 0.08
    assert [line(day.tonight, "repo"), line(day.tomorrow, "repo")] == pytest.approx([needed, needed])


def span(years):
    return (1 - exp(-0.05 * years)) / 0.05


@pytest.mark.parametrize("seed", range(15))
def test_protection_relieves_only_its_name_amount_and_term_and_its_seller_is_an_exposure(tmp_path, seed):
    rng = seeded(seed)
    size, years = rng.randint(5, 30) * 1e6, rng.randint(1, 15)
    flaws = [{}, {"seller": "PTY-2"}, {"seller": "PTY-7"}, {"reference_entity": "PTY-3"}, {"risk": "note_price"}]
    flaw = flaws[seed % 5]
    book = opening(tmp_path, cover(notional=f"{size:.0f}", years=years, **flaw))
    tonight = step(book, buy()).tonight
    on_seller = 1.4 * size * (0.0038 if "reference_entity" in flaw else 0.0042) * span(years) * 0.3
    assert line(tonight, "default") - line(book, "default") == pytest.approx(on_seller * 0.3 * 0.08)

    provider, seller = 0.05 * (LOCKED + ADDON) * span(20), 0.05 * on_seller / 1.4 * span(years)
    provider, seller = (provider + seller, 0) if flaw == {"seller": "PTY-2"} else (provider, seller)
    hedged = provider - (0 if flaw else 0.05 * size * span(years))
    whole, left = (sqrt((0.5 * (each + seller)) ** 2 + 0.75 * (each**2 + seller**2)) for each in (provider, hedged))
    assert line(tonight, "cva") == pytest.approx(0.65 * (0.25 * whole + 0.75 * left))

    # The cover is smaller than the exposure throughout most of its term, and can save no more than its own payout.
    payout = (
        0.6 * size * sum((exp(-0.015 * (k - 1) / 4) - exp(-0.015 * k / 4)) / 1.01**k for k in range(1, 4 * years + 1))
    )
    released = -tonight.balances.get(ledger.RESERVES, 0) / 100
    assert released == 0 if flaw else 0.7 * payout < released <= payout + 0.01


@pytest.mark.parametrize(("seller", "verdict"), [(6, "holds"), (2, "fails"), (7, "fails")])
def test_protection_from_the_providers_own_group_is_no_cover(tmp_path, seller, verdict):
    book = opening(tmp_path, cover(seller=f"PTY-{seller}", years=20))
    assert RELATIONS["hedge_covers"].find(book, ["Q-1", "SW-1"]).verdict == verdict


def test_one_hedge_is_not_counted_for_two_companies_of_a_group(tmp_path):
    sister = document("NS-2", "netting_set", counterparty="PTY-7", place="London")
    book = opening(tmp_path, sister + offset("Q-2", provider="PTY-7", netting_set="NS-2") + cover())
    tonight = step(book, reverse("Q-2"), buy()).tonight
    parties = capital.cva_counterparties(tonight, exposures(tonight))
    assert {name: len(each.hedges) for name, each in parties.items()} == {"PTY-2": 1, "PTY-7": 0, "PTY-6": 0}


def test_holding_the_base_book_gives_the_illustration_and_is_sound():
    table = Table("base-book")
    working = table.session.read("working")
    figures = [working["funding_value"], working["capital"]["requirement"], working["capital"]["shortfall"]]
    assert [round(float(each) / 1e6, 3) for each in figures] == [41.166, 135.651, 36.651]
    assert not [each for each in table.finish().findings if each["cause"] == "limit_breached"]
    assert played("base-book").grade().qualified
