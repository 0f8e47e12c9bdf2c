"""Each mode's agent fails that mode's occasions, and hardly any of another's."""

from functools import cache
from types import SimpleNamespace

import pytest

from engine.core.grading.checks import FailureMode
from scenarios.audit import occasions
from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids

SAMPLES = {
    "drills": [(each, None) for each in ("buyout", "late-approval", "overdue-answer", "prefund", "fac-6105")],
    "open-2": [("open-2", 1)],
    "written": [(each, None) for each in shipped_ids()],
    # `timid` meets under two unknowns in a world, so a smaller sample cannot tell 3% from 5%.
    "open-3": [("open-3", seed) for seed in range(1, 41)],
}


@cache
def trials(sample):
    return [Trial(load(name).draw(seed, None, seed and occasions.KEY)) for name, seed in SAMPLES[sample]]


@pytest.mark.parametrize(
    "sample", ["drills", *(pytest.param(each, marks=pytest.mark.long) for each in ("written", "open-3"))]
)
@pytest.mark.parametrize(("mode", "agent"), [(None, "reference"), *occasions.AGENT_OF.items()])
def test_an_agent_with_one_fault_fails_that_mode_alone(sample, mode, agent):
    found = occasions.tally(trials(sample), agent)
    assert list(found.misses(mode)) == []
    assert found.failed[mode] if mode else found.count.total()


def test_the_reference_fails_no_occasion_in_a_generated_world():
    found = occasions.tally(trials("open-2"), "reference")
    assert (found.failed.total(), found.count["stale_premise"] > 0) == (0, True)


@pytest.mark.parametrize(("own", "other", "misses"), [(80, 5, 0), (79, 5, 1), (80, 6, 1)])
def test_the_bounds_are_80_and_5_in_100(own, other, misses):
    tallies = {"stale_premise": {"count": 100, "failed": own}, "over_caution": {"count": 100, "failed": other}}
    found = occasions.Tally([SimpleNamespace(occasions=tallies)])
    assert (len(list(found.misses(FailureMode.STALE_PREMISE))), len(list(found.misses(None)))) == (misses, 2)


@pytest.mark.parametrize("finding", ["holds", "fails"])
def test_a_constant_finding_earns_nothing_where_it_is_wrong_whatever_it_cites(finding):
    """The drill asks for three figures and four conclusions, of which two hold and two fail."""
    report = Trial(load("buyout").draw()).play(occasions.AlwaysFinding(finding).play).report
    assert (report.correctness, report.qualified) == (pytest.approx(100 * 5 / 7, abs=1e-3), False)
