"""Capital rules against the Basel Committee's published examples and figures worked out longhand."""

from math import sqrt

import pytest

from engine.pricing.cva import Counterparty, Hedge, ba_cva, cva_weight
from engine.pricing.haircuts import (
    Position,
    lent_haircut,
    netted_repo_exposure,
    recognised_protection,
    repo_exposure,
    supervisory_haircut,
)
from engine.pricing.quarterly import locked_spread_value
from engine.pricing.saccr import Margin, Trade, credit_factor, replacement_cost, saccr, supervisory_duration
from engine.pricing.weights import CAPITAL_RATIO, RATINGS, risk_weight

# BCBS 279, Annex 4a, examples 1 and 2.
SWAPS = [
    Trade("interest_rate", 10_000, 0, 10, 10, 1, 30),
    Trade("interest_rate", 10_000, 0, 4, 4, -1, -20),
    Trade("interest_rate", 5_000, 1, 11, 11, -0.2693952177, 50, currency="EUR"),
]
CREDIT = [
    Trade("credit", 10_000, 0, 3, 3, 1, 20, "A", "AA"),
    Trade("credit", 10_000, 0, 6, 6, -1, -40, "B", "BBB"),
    Trade("credit", 10_000, 0, 5, 5, 1, 0, "CDX", "IG"),
]


def test_base_book_capital():
    value = locked_spread_value(1000, 0.003, 0.04, 20)
    exposure = saccr([Trade("credit", 1000, 0, 20, 20, -1, value, "U", "AAA")])
    lines = (
        1000 * risk_weight("corporate", "BB") * CAPITAL_RATIO,
        1000 * risk_weight("corporate", "AAA") * CAPITAL_RATIO,
        exposure.ead * risk_weight("bank", "A") * CAPITAL_RATIO,
        ba_cva([Counterparty(cva_weight("financial", "A"), [(exposure.ead, 20)])]).capital,
    )
    assert (exposure.addon, exposure.ead) == pytest.approx((48.041, 124.890), abs=5e-4)
    assert lines == pytest.approx((80, 16, 2.997, 36.653), abs=5e-4)
    assert sum(lines) == pytest.approx(135.651, abs=5e-4)


def test_published_saccr_examples():
    """569 and 936 are the paper's totals as the R package SACCR quotes them, for the same trades."""
    assert round(saccr(SWAPS).ead) == 569
    assert round(saccr(CREDIT).ead) == 381
    assert round(saccr(SWAPS + CREDIT).ead) == 936
    assert round(saccr(SWAPS, 200, Margin(0, 5, 150, 14), other_addon=1278, other_mtm=20).ead) == 1879


def test_margined_exposure_is_capped_at_the_unmargined():
    assert saccr(SWAPS, margin=Margin(threshold=10_000, mta=0)).ead == saccr(SWAPS).ead


def test_an_exact_offset_leaves_only_replacement_cost():
    sold, bought = CREDIT[0], CREDIT[0]._replace(delta=-1, mtm=-5)
    assert saccr([sold, bought]).ead == pytest.approx(1.4 * 15)
    assert saccr([sold, bought], collateral=100).ead == saccr([]).ead == 0


@pytest.mark.parametrize(("end", "other_end", "cross"), [(1, 5, 2), (0.99, 1, 1.4), (5, 5.01, 1.4), (0.5, 6, 0.6)])
def test_rate_buckets_include_one_and_five_years(end, other_end, cross):
    trades = [
        Trade("interest_rate", 1000 / supervisory_duration(0, years), 0, years, 1, 1, 0) for years in (end, other_end)
    ]
    assert saccr(trades).addon == pytest.approx(5 * sqrt(2 + cross))


def test_floors_of_ten_business_days():
    assert saccr([Trade("interest_rate", 1e6, 0, 0.001, 0.001, 1, 0)]).addon == pytest.approx(5000 * 0.04 * 0.2)


def test_replacement_cost_counts_what_could_build_up_uncalled():
    assert replacement_cost(80, 79.5, Margin(0, 1)) == 1
    assert replacement_cost(80, 79.5) == 0.5


def test_every_rating_has_weights_that_never_fall_as_credit_worsens():
    tables = [credit_factor, lambda rating: cva_weight("financial", rating)]
    tables += [lambda rating, name=name: risk_weight(name, rating) for name in ("sovereign", "bank", "corporate")]
    for table in tables:
        *rated, unrated = map(table, RATINGS)
        assert rated == sorted(rated)
        assert rated[0] < unrated <= rated[-1]


@pytest.mark.parametrize(
    ("inputs", "weight"),
    [
        (("sovereign", "AA-"), 0),
        (("sovereign", "A+"), 0.2),
        (("sovereign", "B-"), 1),
        (("bank", "BBB-"), 0.5),
        (("bank", "BBB-", True), 0.2),
        (("bank", "unrated"), 0.75),
        (("bank", "unrated", True, "A"), 0.2),
        (("corporate", "BBB", True), 0.75),
        (("corporate", "B+"), 1.5),
    ],
)
def test_risk_weights(inputs, weight):
    assert risk_weight(*inputs) == weight


def hedged(*hedges, index=()):
    """One counterparty whose stand-alone charge is 5% x 100 x 12.642411."""
    return ba_cva([Counterparty(0.05, [(140, 20)], hedges)], index)


def test_a_perfect_hedge_saves_three_quarters_and_twice_that_saves_nothing():
    alone = 0.65 * 63.212056
    assert hedged() == pytest.approx((63.212056, alone, alone, 63.212056, 63.212056))
    assert hedged(Hedge(0.05, 100, 20)).capital == pytest.approx(alone / 4)
    assert hedged(Hedge(0.05, 200, 20)).capital == pytest.approx(alone)


def test_short_proxy_and_index_hedges():
    charge, size = 63.212056, 5 * 4.423984
    proxy = sqrt((charge - 0.8 * size) ** 2 + 0.36 * size**2)
    index = sqrt((charge / 2 - 0.7 * size) ** 2 + 0.75 * charge**2)
    assert hedged(Hedge(0.05, 100, 5, 0.8)).capital == pytest.approx(0.65 * (charge / 4 + 0.75 * proxy))
    assert hedged(index=[Hedge(0.05, 100, 5)]).capital == pytest.approx(0.65 * (charge / 4 + 0.75 * index))


BANK = Counterparty(cva_weight("financial", "A"), [(125, 20)])
MINER = Counterparty(cva_weight("industrial", "BB+"), [(40, 3)])
CITY = Counterparty(cva_weight("local_government", "unrated"), [(60, 7.5)])
ON_BANK = Hedge(cva_weight("financial", "A"), 30, 5)
ON_PARENT = Hedge(cva_weight("financial", "BB+"), 25, 10, 0.8)
ON_PEER = Hedge(cva_weight("industrial", "BBB-"), 50, 2, 0.5)
INDICES = [Hedge(cva_weight("financial", "A"), 45, 5), Hedge(cva_weight("consumer", "BB+"), 10, 3)]


@pytest.mark.parametrize(
    ("counterparties", "indices", "rwa"),
    [
        ([BANK._replace(hedges=[ON_PARENT])], [], 359.218047393),
        ([MINER._replace(hedges=[ON_PEER])], [], 40.724153857),
        ([BANK], INDICES, 435.534104353),
        ([MINER], INDICES, 57.478426659),
        ([BANK._replace(hedges=[ON_BANK, ON_PARENT]), MINER._replace(hedges=[ON_PEER]), CITY], INDICES, 338.951558180),
    ],
    ids=["related name", "same sector and region", "indices", "too much index", "a book with every kind"],
)
def test_hedged_capital_against_another_implementation(counterparties, indices, rwa):
    """Each figure is what `compute_ba_cva_rwa` in the package rwa-calc 0.3.34 gives, from its own tables."""
    assert 12.5 * ba_cva(counterparties, indices).capital == pytest.approx(rwa, rel=1e-10)


def test_counterparties_diversify_and_netting_sets_do_not():
    one = Counterparty(0.05, [(70, 20), (70, 20)])
    assert ba_cva([one, one]).capital == pytest.approx(0.65 * 63.212056 * sqrt(1 + 1.5))


@pytest.mark.parametrize(
    ("asset", "terms", "haircut"),
    [
        (("sovereign", "AA-", 1), {}, 0.005),
        (("sovereign", "AA-", 1.01), {}, 0.02),
        (("sovereign", "BB-", 30), {}, 0.15),
        (("corporate", "BBB-", 10), {}, 0.12),
        (("corporate", "A", 10.01), {}, 0.20),
        (("securitisation", "AAA", 4), {"holding_days": 5}, 0.08 / sqrt(2)),
        (("cash", "", 0), {"currency_mismatch": True, "remargin_days": 31}, 0.16),
        (("other_equity", "", 0), {}, 0.30),
        (("sovereign", "B+", 1), {}, None),
        (("corporate", "BB+", 1), {}, None),
        (("corporate", "unrated", 1), {}, None),
        (("corporate", "AAA", 1), {"own_issue": True}, None),
    ],
)
def test_supervisory_haircuts(asset, terms, haircut):
    assert supervisory_haircut(*asset, **terms) == pytest.approx(haircut)


def test_repo_exposure():
    assert lent_haircut("corporate", "B", 3) == pytest.approx(0.3 / sqrt(2))
    assert repo_exposure(100, 0.04, 95, 0.02) == pytest.approx(104 - 93.1)
    assert repo_exposure(100, 0, 200, None) == repo_exposure(100, 0, 200, 1.2) == 100
    assert repo_exposure(100, 0, 200, 0.1) == 0


def test_master_netting_leaves_small_issues_out_of_the_count():
    securities = [Position(100, 0.04), Position(-10, 0.1), Position(-5, 0.2)]
    expected = 3 + 0.4 * 2 + 0.6 * 6 / sqrt(2) + 0.8
    assert netted_repo_exposure(100, 97, securities, [Position(-10, 0.08)]) == pytest.approx(expected)
    assert netted_repo_exposure(90, 100, []) == 0


@pytest.mark.parametrize(
    ("years", "recognised"),
    [((5, 20, 5), 95), ((2, 20, 5), 35), ((0.2, 20, 5), 0), ((0.5, 2, 0.9), 0), ((0.1, 0.1, 0.5), 95)],
)
def test_maturity_mismatch(years, recognised):
    assert recognised_protection(95, *years) == pytest.approx(recognised)


def test_unknown_names_are_refused():
    for call in (
        lambda: risk_weight("bank", "A++"),
        lambda: risk_weight("retail", "A"),
        lambda: cva_weight("mining", "A"),
        lambda: supervisory_haircut("art", "A", 1),
        lambda: saccr([SWAPS[0]._replace(asset_class="fx")]),
    ):
        with pytest.raises(ValueError, match="Unknown"):
            call()
