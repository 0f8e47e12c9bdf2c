import json
import math
import sys

import pytest

from desk.evaluation import worker
from scenarios.catalogue.home import home_folder
from tests.desk.evaluation.support import InThread
from tests.desk.test_cli import cli  # noqa: F401 - a fixture

REAL_PLAYER = worker.Player


@pytest.fixture(autouse=True)
def quick_players(monkeypatch):
    """Starting a process takes longer than most of these tests' episodes."""
    monkeypatch.setattr(worker, "Player", InThread)
    monkeypatch.setattr("desk.evaluation.evaluate.cores", lambda: 1)
    monkeypatch.setattr(sys, "path", [*sys.path])  # Loading an agent adds its folder.


@pytest.fixture
def real_players(quick_players, monkeypatch):
    monkeypatch.setattr(worker, "Player", REAL_PLAYER)


@pytest.fixture
def evaluate(cli, monkeypatch):  # noqa: F811
    """Run `desk eval` to its end, and return the summary. One worker plays the episodes in order, however slowly."""
    monkeypatch.setattr(worker, "HAND_BACK_SECONDS", math.inf)
    home_folder().mkdir()
    (home_folder() / "secret.key").write_text("0123456789abcdef" * 4)  # A new key would give other draws each time.

    def call(agent, *arguments, out="out", workers=("--workers", 1)):
        status, printed, told = cli("eval", "--agent", agent, "--out", out, "--json", *workers, *arguments)
        assert status == 0, told
        return json.loads(printed)

    return call
