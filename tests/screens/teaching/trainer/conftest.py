import pytest

from tests.teaching import case


@pytest.fixture(autouse=True)
def quick_polling(monkeypatch):
    monkeypatch.setattr("screens.teaching.trainer.replay.POLL_SECONDS", 0.02)


@pytest.fixture
def scenario(tmp_path):
    return case(tmp_path)
