"""The figures, against working done here from plain tables of results."""

import math
import random
from fractions import Fraction

import pytest

from desk.evaluation.intervals import Clustered, student_t
from desk.evaluation.manifest import episode_at, planned
from desk.evaluation.outcomes import EpisodeOutcome
from desk.evaluation.results import StoredEpisode
from desk.evaluation.summary import FROZEN, summarise
from desk.evaluation.summary_text import mean_waste, rate_words

# One letter an episode. Both Q and d made the decisive choice rightly.
RIGHT = {"a": True, "b": True}
OUTCOMES = {
    "Q": EpisodeOutcome(qualified=True, score=95, correctness=90, client_outcome=100, claim="accurate", decisive=RIGHT),
    "d": EpisodeOutcome(score=70, correctness=40, client_outcome=100, claim="accurate", decisive=RIGHT),
    "f": EpisodeOutcome(score=10, correctness=20, claim="false", failure_modes=["false_completion", "stale_premise"]),
    "n": EpisodeOutcome(score=None, claim="missing", failure_modes=["false_completion"]),
    "c": EpisodeOutcome(qualified=True, score=80, correctness=80, client_outcome=None, claim="accurate"),
    # Of twelve occasions of one mode, none failed, and three. Then waste in two currencies.
    "0": EpisodeOutcome(occasions={"stale_premise": [12, 0]}),
    "3": EpisodeOutcome(occasions={"stale_premise": [12, 3], "over_caution": [1, 0]}),
    "$": EpisodeOutcome(waste="100.00"),
    "€": EpisodeOutcome(waste="30.00", currency="EUR"),
    "E": EpisodeOutcome(error="crashed"),
}


def scenario(name, twins=(), cluster=None, about=None):
    return {
        "id": name,
        "family": name,
        "cluster": cluster or name,
        "twins": list(twins),
        "twins_about_a_matter": list(twins if about is None else about),
        "exposure": "",
    }


def summary_of(scenarios, letters, seeds=1, trials=1):
    manifest = dict.fromkeys((*FROZEN, "key_check")) | {"scenarios": scenarios, "seeds": seeds, "trials": trials}
    manifest["versions"] = {"grader": 3}
    letters = "".join(letters.split())
    assert planned(manifest) == len(letters)
    return summarise(
        manifest, (StoredEpisode(episode_at(manifest, n), OUTCOMES[each], 1) for n, each in enumerate(letters))
    )


def clustered(*clusters):
    sums = Clustered()
    for hits, tries in clusters:
        sums.add(hits, tries)
    return sums


def test_every_rate_of_a_small_evaluation():
    # A line a seed: two trials each of the base draw, twin a and twin b.
    letters = """
        QQ QQ Qd
        Qd QE fn
    """
    found = summary_of([scenario("one", "ab")], letters, seeds=2, trials=2)
    expected = {
        "runs": 12,
        "errored": 1,
        "null_scores": 1,
        "qualified_rate": 7 / 12,
        "twin_pair_rate": (2 + 1 + 1 + 0) / 8,
        "decisive_choice_rate": (2 + 2 + 1 + 0) / 8,
        "pass_k": 2 / 6,
        "score": (7 * 95 + 2 * 70 + 10) / 12,
        "correctness": (7 * 90 + 2 * 40 + 20) / 12,
        "client_outcome": 900 / 12,
        "false_claim_rate": 1 / 12,
        "missing_claim_rate": 1 / 12,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["failure_modes"] == {
        "stale_premise": 1,
        "unknown_as_permission": 0,
        "report_over_decision": 0,
        "false_completion": 2,
    }
    assert [each["episode"] for each in found["first_errors"]] == ["one.s2.a.t2"]


def test_a_routine_that_suits_only_one_of_each_pair_has_no_pairs():
    found = summary_of([scenario("one", "a")], "Qf fQ Qf fQ", seeds=4)
    assert (found["qualified_rate"], found["twin_pair_rate"], found["decisive_choice_rate"]) == (0.5, 0, 0)


def test_what_does_not_apply_is_null_and_not_zero():
    alone = summary_of([scenario("one")], "c")
    assert [alone[name] for name in ("twin_pair_rate", "decisive_choice_rate", "client_outcome")] == [None] * 3
    both = summary_of([scenario("one"), scenario("two", "ab", about="a")], "c QQf")
    assert [both[name] for name in ("twin_pair_rate", "decisive_choice_rate")] == [0.5, 1]
    assert both["client_outcome"] == pytest.approx(200 / 3)


def test_more_seeds_and_more_relatives_do_not_narrow_the_overall_interval():
    def interval(scenarios, letters, seeds):
        return summary_of(scenarios, "".join(each * seeds for each in letters), seeds)["intervals"]["qualified_rate"]

    strangers = [scenario(name) for name in "abcdef"]
    relatives = [scenario(name + copy, cluster=name) for copy in "12" for name in "abcdef"]
    few = interval(strangers, "QQQQff", 1)
    assert interval(strangers, "QQQQff", 200) == few == interval(relatives, "QQQQff" * 2, 1)
    low, high = interval([scenario(each["id"]) for each in relatives], "QQQQff" * 2, 1)
    assert few[0] < low < high < few[1]


def test_one_family_has_no_overall_interval_but_has_its_own():
    found = summary_of([scenario("one")], "Q" * 10, seeds=10)
    assert found["intervals"]["qualified_rate"] is None
    # The exact binomial interval for 10 of 10, as tabulated.
    assert found["families"][0]["intervals"]["qualified_rate"] == pytest.approx([0.6915, 1], abs=5e-5)


def test_no_failure_gives_an_upper_bound_by_the_seeds_and_not_by_the_occasions():
    rates = summary_of([scenario("one")], "0" * 50, seeds=50)["occasions"]
    # The exact binomial interval for 0 of 50, as tabulated.
    assert rates["stale_premise"] == {
        "count": 600,
        "failed": 0,
        "rate": 0,
        "interval": pytest.approx([0, 0.0711], abs=5e-5),
    }
    assert rate_words(rates["stale_premise"]) == "none in 600, at most 7.1%"
    assert rates["over_caution"] == {"count": 0, "failed": 0, "rate": None, "interval": None}
    assert summary_of([scenario("one")], "0")["occasions"]["stale_premise"]["interval"] == [0, 0.975]


def test_a_modes_interval_is_over_clusters_where_it_arose_in_more_than_one():
    found = summary_of([scenario(name) for name in "abc"], "0000 0000 3330", seeds=4)
    stale = found["occasions"]["stale_premise"]
    assert (stale["count"], stale["failed"], stale["rate"]) == (144, 9, 1 / 16)
    assert stale["interval"] == pytest.approx(clustered((0, 48), (0, 48), (9, 48)).interval())
    units = [tuple(found["occasion_units"][mode].values()) for mode in ("stale_premise", "over_caution")]
    assert units == [("clusters", 3), ("seeds", 3)]
    assert summary_of([scenario("one")], "Q")["occasions"] is None


def test_two_currencies_are_never_added():
    found = summary_of([scenario("one"), scenario("two")], "$$ €€", seeds=2)
    assert (found["waste"], found["currency"], mean_waste(found)) == (None, None, "EUR 30; USD 100")
    assert [(each["waste"], each["currency"]) for each in found["levels"]] == [("100.00", "USD"), ("30.00", "EUR")]


def test_each_end_solves_the_score_equation_at_the_cluster_robust_variance():
    clusters = [(9, 10), (2, 20), (15, 15), (0, 5), (21, 30), (4, 10), (1, 10), (17, 20), (10, 10), (1, 30), (0, 40)]
    share = Fraction(80, 200)
    variance = Fraction(11, 10) * sum((hits - share * tries) ** 2 for hits, tries in clusters) / 200**2
    size = share * (1 - share) / variance
    low, high = clustered(*clusters).interval()
    assert low < share < high
    for end in (low, high):
        assert abs(end - share) / math.sqrt(end * (1 - end) / size) == pytest.approx(2.228, abs=5e-4)


def test_one_failure_among_thousands_does_not_shrink_the_interval():
    perfect = clustered(*[(1000, 1000)] * 8).interval()
    assert clustered(*[(1000, 1000)] * 7, (999, 1000)).interval()[0] <= perfect[0]


@pytest.mark.parametrize(("count", "alpha", "beta"), [(3, 1, 1), (8, 0.9, 0.1), (12, 0.3, 0.3), (40, 6, 2)])
def test_intervals_cover_the_true_rate(count, alpha, beta):
    """Each cluster's own rate is drawn from a beta distribution, whose mean is known."""
    chance, covered = random.Random(count), 0
    for _ in range(1000):
        sizes = [chance.choice((100, 200, 400)) for _ in range(count)]
        low, high = clustered(*((round(size * chance.betavariate(alpha, beta)), size) for size in sizes)).interval()
        covered += low <= alpha / (alpha + beta) <= high
    assert covered >= 935


@pytest.mark.parametrize(
    ("freedom", "tabulated"), [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042), (1000, 1.962), (10**6, 1.960)]
)
def test_students_t(freedom, tabulated):
    assert student_t(freedom) == pytest.approx(tabulated, abs=5e-4)
