import pytest

from tests.teaching import case


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in ("NO_COLOR", "LC_ALL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("screens.trainer.replay.POLL_SECONDS", 0.02)


@pytest.fixture
def scenario(tmp_path):
    return case(tmp_path)
