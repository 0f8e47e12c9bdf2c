import gc

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test reads or writes the user's saved runs or settings."""
    monkeypatch.setenv("FUNDING_DESK_HOME", str(tmp_path / "home"))


def pytest_collection_finish():
    """Collection loads large libraries, which the garbage collector would otherwise walk again and again."""
    gc.freeze()
    gc.set_threshold(20_000)
