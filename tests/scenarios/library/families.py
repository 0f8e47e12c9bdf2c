"""The twenty-day families, and the reference's play on them, shared between tests."""

from functools import cache

from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load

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


@cache
def trial(family, twin=None, seed=SEED):
    return Trial(load(family).draw(seed, twin))
