from collections import defaultdict
from random import Random

import pytest
from hypothesis import HealthCheck, settings

from tests.garbage import collect_garbage_less_often
from tests.plans import fresh_plans, remembered_plans  # noqa: F401

MOST_OF_A_SWEEP = 10
SLOWEST_FAMILIES = ("deposit-run", "rollover")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test reads or writes the user's saved runs or settings."""
    monkeypatch.setenv("FUNDING_DESK_HOME", str(tmp_path / "home"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of each sweep with six cases or more, a seeded third runs by default, up to a limit.

    `pytest -m long` runs the rest, and the cases on the two slowest families, which have tests of their own.
    """
    sweeps = defaultdict(list)
    for item in (each for each in items if each.get_closest_marker("sampled")):
        sweeps[item.nodeid.partition("[")[0]].append(item)
    for name, cases in sweeps.items():
        left_out = max(2 * len(cases) // 3, len(cases) - MOST_OF_A_SWEEP) if len(cases) >= 6 else 0
        slow = [each for each in cases if any(family in each.name for family in SLOWEST_FAMILIES)]
        for item in (*Random(name).sample(cases, left_out), *slow):
            item.add_marker("long")


def pytest_collection_finish():
    """Collection loads large libraries, which the garbage collector would otherwise walk again and again."""
    collect_garbage_less_often()
