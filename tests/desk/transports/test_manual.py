"""The manual's Python examples, as written."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

import desk
from desk.agents import load_agent
from screens.apps.launch import play_through_app

PAGES = [Path(__file__).parents[3] / "docs" / name for name in ("agents.md", "harnesses.md")]


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", manual, re.DOTALL):
        (tmp_path / name).write_text(code)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize(
    "name", ["mine.py:agent", f"exec:{shlex.quote(sys.executable)} program.py"], ids=["py", "exec"]
)
def test_each_form_of_agent_plays_through_the_app_to_its_claim(name):
    run = desk.start("late-approval")
    play_through_app(run, load_agent(name), headless=True)
    assert run.session.packet()["claimed"]


@pytest.mark.parametrize("script", ["script.py", "train.py"])
def test_a_script_prints_why_holding_does_not_qualify(script, capsys):
    runpy.run_path(script)
    assert "the pass mark is 80" in capsys.readouterr().out
