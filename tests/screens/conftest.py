import pytest

from scenarios.catalogue.lookup import load
from tests.screens.driving import SCENARIO


@pytest.fixture(autouse=True)
def usual_terminal(monkeypatch):
    for name in ("NO_COLOR", "LC_ALL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def small_library(monkeypatch):
    """The home screen offers the small desk alone."""
    monkeypatch.setattr("screens.home.listings.shipped_ids", lambda: ["small"])
    for module in ("listings", "screen"):
        monkeypatch.setattr(f"screens.home.{module}.load", lambda name: load(SCENARIO))
