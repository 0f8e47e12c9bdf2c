import json
import threading

import pytest

from desk.cli import main
from desk.printing import progress as module
from desk.printing.progress import progress, with_progress

WAITS_ON_DAY_2 = """
def agent(session):
    from tests.desk.test_progress import LINES
    session.submit({"parent": session.packet()["state_hash"], "actions": ["hold"]})
    LINES.wait_for("Day 2 of 20")
"""


class Lines(list):
    def __init__(self):
        self.changed = threading.Condition()

    def add(self, line):
        with self.changed:
            self.append(line)
            self.changed.notify_all()

    def wait_for(self, start):
        with self.changed:
            assert self.changed.wait_for(lambda: any(each.startswith(start) for each in self), timeout=20)


LINES = Lines()


@pytest.fixture
def lines(monkeypatch):
    LINES.clear()
    monkeypatch.setattr(module, "tell", LINES.add)
    monkeypatch.setattr(module, "FIRST_LINE_SECONDS", 0.01)
    monkeypatch.setattr(module, "LINE_SECONDS", 0.01)
    return LINES


def test_quick_work_prints_nothing(capsys):
    with progress(lambda: "Working"):
        pass
    assert capsys.readouterr() == ("", "")


def test_items_are_counted_once_they_are_done(lines):
    for done, item in enumerate(with_progress("abc", "letters", 3)):
        assert item == "abc"[done]
        lines.wait_for(f"{done}/3 letters")
    assert not any(each.name == "progress" for each in threading.enumerate())


def test_a_slow_run_says_which_day_it_is_on(lines, tmp_path, capsys, monkeypatch):
    (file := tmp_path / "slow.py").write_text(WAITS_ON_DAY_2)
    monkeypatch.setattr("sys.argv", ["desk", "run", "practice", "--agent", f"{file}:agent", "--json"])
    with pytest.raises(SystemExit) as ended:
        main()
    assert not ended.value.code
    assert any(each.startswith("Day 2 of 20 (") for each in lines)
    assert json.loads(capsys.readouterr().out)["qualified"] is False
