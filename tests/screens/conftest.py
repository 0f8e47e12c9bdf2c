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
    monkeypatch.setattr("screens.home.listings.load", lambda name: load(SCENARIO))
    monkeypatch.setattr("screens.home.screen.load_for_person", lambda name, rules: load(SCENARIO).under(rules or 2))
