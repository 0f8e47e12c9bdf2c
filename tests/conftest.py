from collections import defaultdict
from functools import cache
from math import ceil
from random import Random

import pytest
import typer.main
from hypothesis import HealthCheck, settings

from tests.garbage import spare_the_collector
from tests.plans import fresh_plans, remembered_plans  # noqa: F401

MOST_OF_A_SWEEP = 6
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
    """Of each sweep, a seeded quarter of the cases runs by default: at least one, and up to a limit.

    `pytest -m long` runs the rest, and the cases on the two slowest families, which have tests of their own.
    """
    sweeps = defaultdict(list)
    sampled = (each for each in items if each.get_closest_marker("sampled") and not each.get_closest_marker("long"))
    for item in sampled:
        sweeps[item.nodeid.partition("[")[0]].append(item)
    for name, cases in sweeps.items():
        quick = [each for each in cases if not any(family in each.name for family in SLOWEST_FAMILIES)]
        kept = Random(name).sample(quick, min(ceil(len(quick) / 4), MOST_OF_A_SWEEP))
        for item in (each for each in cases if each not in kept):
            item.add_marker("long")


@pytest.fixture(autouse=True, scope="module")
def little_collecting():
    """Each module's tests load more libraries, which the garbage collector would otherwise walk again and again."""
    spare_the_collector()


@pytest.fixture(autouse=True, scope="session")
def quick_commands():
    """Hundreds of commands run in this one process. It builds their parser once, and keeps its own collector."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        patch.setattr("desk.cli.collect_garbage_less_often", lambda: None)
        yield
