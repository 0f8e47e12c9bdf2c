from concurrent.futures import Future

import pytest

from scenarios.catalogue.lookup import load
from screens.open_run.planner_thread import POOL
from tests.screens.driving import SCENARIO


@pytest.fixture(autouse=True)
def usual_terminal(monkeypatch):
    for name in ("NO_COLOR", "LC_ALL"):
        monkeypatch.delenv(name, raising=False)


class AtOnce:
    def submit(self, work):
        (future := Future()).set_result(work())
        return future


@pytest.fixture(autouse=True)
def planner_at_once(request, monkeypatch):
    """The planner works on the app's own thread, so that a burst of keys always meets the same screens."""
    if "planner_thread" not in request.fixturenames:
        monkeypatch.setattr("screens.open_run.planner_thread.POOL", AtOnce())


@pytest.fixture
def planner_thread():
    return POOL


@pytest.fixture
def small_library(monkeypatch):
    """The home screen offers the small desk alone."""
    monkeypatch.setattr("screens.home.listings.every_id", lambda: ["small"])
    monkeypatch.setattr("screens.home.listings.load", lambda name: load(SCENARIO))
    monkeypatch.setattr("screens.apps.desk_app.load", lambda name: load(SCENARIO))
