"""One seeded draw of each funding-desk family under rules 2, shared between tests."""

from functools import cache
from random import Random

from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids

FAMILIES = [*shipped_ids(), "open-1", "open-2"]
DESKS = [name for name in FAMILIES if load(name).draw()["kind"] == "desk"]


@cache
def trial(family, twin=None):
    return Trial(load(family).under(2).draw(Random(family).randrange(1000, 9999), twin))
