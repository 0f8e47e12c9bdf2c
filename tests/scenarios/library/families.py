"""The families, and the reference's play on them, shared between tests."""

from functools import cache
from random import Random

from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids

FAMILIES = (
    "closed-market",
    "committee",
    "exchange-controls",
    "hard-terms",
    "headroom",
    "inception",
    "margin-spiral",
    "netting-gap",
    "practice",
    "quarter-end",
)
PAIRS = [(family, twin) for family in FAMILIES for twin in load(family).twins]
# Beyond the seeds that the manual's long run covers.
SEED = 4021
EVERY_FAMILY = [*shipped_ids(), "open-1", "open-2"]
DESKS = [name for name in EVERY_FAMILY if load(name).draw()["kind"] == "desk"]


@cache
def trial(family, twin=None, seed=SEED):
    return Trial(load(family).draw(seed, twin))


def seeded(family, twin=None):
    """A draw on a seed that differs from family to family."""
    return trial(family, twin, Random(family).randrange(1000, 9999))
