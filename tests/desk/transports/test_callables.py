"""Naming an agent, and hosting one in this process."""

import json
import subprocess
import sys
import threading

import pytest

import desk
from desk.agents import AgentError, load_agent
from desk.protocol.callables import InProcess
from tests.desk.transports.carriers import DESK, PATIENCE_S

MINE = """
from __future__ import annotations
import dataclasses
from desk_test_neighbour import HOLD

def agent(session):
    session.submit({"parent": session.packet()["state_hash"], "actions": HOLD})

async def patient(session):
    agent(session)

@dataclasses.dataclass
class Trader:
    name: str
    def play(self, session):
        agent(session)

trader = Trader("Ada")

def needy(session, model): ...

def crashes(session):
    agent(session)
    raise KeyError("price")

def quits(session):
    agent(session)
    raise SystemExit(4)

def chatty(session):
    import os
    print("from Python")
    os.system("echo from a child")
    crashes(session)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "desk_test_agent.py").write_text(MINE)
    (tmp_path / "desk_test_neighbour.py").write_text("HOLD = [{'type': 'hold'}]")
    (tmp_path / "broken.py").write_text("\nimport no_such_package")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture
def run():
    return desk.start("late-approval")


@pytest.mark.parametrize("name", ["desk_test_agent.py:agent", "desk_test_agent:patient", "desk_test_agent:trader.play"])
def test_each_form_of_callable_plays(name, run):
    load_agent(name)(run.session)
    assert run.session.packet()["checkpoint"] == 2


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("referense", "Did you mean 'reference'"),
        ("desk_test_agent.py", "desk_test_agent.py:agent"),
        ("nowhere.py:agent", "no file nowhere.py"),
        ("nowhere:agent", "No module named 'nowhere'"),
        ("desk_test_agent.py:agnet", "Did you mean 'agent'"),
        ("desk_test_agent.py:HOLD", "not callable"),
        ("desk_test_agent.py:needy", "'model'"),
        ("broken.py:agent", r"no_such_package.*broken.py, line 2"),
        (":agent", "like mine.py:agent"),
        ("./mine:agent", "like mine.py:agent"),
        ("exec:", "needs a command"),
        ("exec:no-such-program", "not found"),
        ("exec:./broken.py", "not executable"),
        ("exec:sh -c 'oops", "closing quotation"),
    ],
)
def test_a_wrong_name_says_what_is_wrong(name, words):
    with pytest.raises(desk.DeskError, match=words):
        load_agent(name)


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_a_time_limit_is_positive_and_finite(seconds):
    with pytest.raises(desk.DeskError, match="time limit"):
        load_agent("reference", time_limit=seconds)


@pytest.mark.parametrize("time_limit", [None, PATIENCE_S])
@pytest.mark.parametrize(("name", "words"), [("crashes", r"KeyError: 'price' \(desk_test_agent.py"), ("quits", "4")])
def test_a_crash_is_the_agents_and_its_play_stands(name, words, time_limit, run):
    with pytest.raises(AgentError, match=words) as raised:
        load_agent(f"desk_test_agent.py:{name}", time_limit=time_limit)(run.session)
    assert (raised.value.code, run.grade().reached) == ("crashed", 1)


def test_a_late_callable_can_no_longer_change_the_run(run):
    parent, too_late, ended = run.session.packet()["state_hash"], threading.Event(), threading.Event()

    def dawdler(session):
        try:
            try:
                too_late.wait(PATIENCE_S)
            finally:
                session.submit({"parent": parent, "actions": [{"type": "hold"}]})
        finally:
            ended.set()

    with pytest.raises(AgentError) as raised:
        InProcess(dawdler, 0.2)(run.session)
    too_late.set()
    assert ended.wait(PATIENCE_S)
    assert (raised.value.code, run.session.packet()["state_hash"]) == ("timeout", parent)


def test_a_busy_loop_is_ended_and_not_just_abandoned(run):
    def spinner(session):
        while True:
            pass

    with pytest.raises(AgentError, match="time limit"):
        InProcess(spinner, 0.1)(run.session)
    for thread in (each for each in threading.enumerate() if each.name == "agent"):
        thread.join(PATIENCE_S)
        assert not thread.is_alive()


def test_an_agents_prints_stay_out_of_the_json():
    command = [*DESK, "run", "late-approval", "--agent", "desk_test_agent.py:chatty", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    report = json.loads(done.stdout)
    assert (done.returncode, report["reached"], "trusted" in report["exposure"]) == (1, 1, True)
    assert all(words in done.stderr for words in ("from Python", "from a child", "KeyError"))
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(("extra", "package"), [("mcp", "mcp"), ("gym", "gymnasium"), ("inspect", "inspect_ai")])
def test_a_missing_extra_names_the_install_command(extra, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"desk.{extra}", raising=False)
    with pytest.raises(ImportError) as raised:
        __import__(f"desk.{extra}")
    assert f'pip install ".[{extra}]"' in str(raised.value)
    assert isinstance(raised.value, desk.DeskError)
