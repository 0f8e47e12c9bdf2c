import json
import math

import pytest

from desk.evaluation import worker
from scenarios.catalogue.home import home_folder
from tests.desk.test_cli import cli  # noqa: F401 - a fixture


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
