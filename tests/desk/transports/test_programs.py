"""`exec:` agents, good and bad. A bad one costs only its own run."""

import json
import shlex
import signal
import subprocess
import sys
import time

import pytest

import desk
from desk.agents import AgentError, load_agent
from desk.protocol import program
from tests.benchmarks.episode import recorded
from tests.desk.transports.carriers import DESK, PATIENCE_S

PRELUDE = """
import json, os, signal, subprocess, sys, time

def ask(op, **arguments):
    print(json.dumps({"op": op, **arguments}), flush=True)
    return json.loads(input())

def hold():
    return ask("submit", batch={"parent": ask("packet")["result"]["state_hash"], "actions": [{"type": "hold"}]})

def finish():
    while not (packet := ask("packet")["result"])["finished"]:
        hold()
    ask("submit", batch={"parent": packet["state_hash"], "claim": {"status": "incomplete"}})

"""
# Writes its pid and its child's, then ignores a polite request to stop.
STUBBORN = """
signal.signal(signal.SIGTERM, signal.SIG_IGN)
ask("notes", text=f"{os.getpid()} {subprocess.Popen(['sleep', '600']).pid}")
"""


def agent(code):
    """-I and -S leave it no way to import this package."""
    return f"exec:{shlex.join([sys.executable, '-I', '-S', '-c', PRELUDE + code])}"


@pytest.fixture
def run(tmp_path):
    return desk.start("late-approval", protected=True, path=tmp_path / "run.desk")


def failure(code, run, time_limit=PATIENCE_S):
    with pytest.raises(AgentError) as raised:
        load_agent(agent(code), time_limit=time_limit)(run.session)
    return raised.value


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def gone(pids):
    listed = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids.split())], capture_output=True, text=True)
    return all(state.startswith("Z") for state in listed.stdout.split())


def test_a_program_that_cannot_import_this_package_qualifies(tmp_path):
    (tmp_path / "batches.json").write_text(json.dumps(recorded("practice").batches))
    code = """
import importlib.util
assert not importlib.util.find_spec("desk") and not any(name.startswith("FUNDING_DESK") for name in os.environ)
print("thinking aloud \\x1b[2J", file=sys.stderr)
for batch in json.load(open("batches.json")):
    ask("submit", batch=batch)
"""
    command = [*DESK, "run", "practice", "--agent", agent(code), "--protected", "--public-draws", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    report = json.loads(done.stdout)
    assert (report["qualified"], "separate process" in report["exposure"]) == (True, True)
    assert done.stderr == "thinking aloud \\x1b[2J\n"


def test_junk_on_stdout_gets_an_error_and_play_goes_on(run):
    load_agent(agent('print("Loading..."); assert not json.loads(input())["ok"]; finish()'))(run.session)
    assert run.session.packet()["claimed"]


@pytest.mark.parametrize(
    ("code", "expected", "words"),
    [
        ("", "exited", "left on day 2"),
        ("sys.exit(3)", "crashed", "status 3"),
        ("1 / 0", "crashed", "ZeroDivisionError"),
        ("os.kill(os.getpid(), 9)", "crashed", "signal 9"),
        ("while True: print('junk')", "flood", "1,000 bad lines"),
        ("while True: sys.stdout.write('x' * 65536)", "flood", "64 MiB"),
        ("while True: sys.stderr.write('x' * 65536)", "flood", "64 MiB"),
        ("while True: ask('notes')", "flood", "5,000 requests"),
        ("ask('notes', text='x' * 999999)\nwhile True: print('{\"op\": \"notes\"}')", "flood", "replies unread"),
    ],
)
def test_a_bad_program_is_stopped_and_what_it_played_stands(code, expected, words, capsys):
    run = desk.start("late-approval", protected=True)
    error = failure(f"hold()\n{code}", run)
    assert (error.code, words in str(error)) == (expected, True)
    assert (run.grade().reached, bool(run.verify())) == (1, True)
    assert len(capsys.readouterr().err) < 100_000


def test_dry_runs_do_not_buy_more_requests(monkeypatch):
    monkeypatch.setattr(program, "MAX_REQUESTS", 8)
    load_agent(agent("finish()"))(desk.start("late-approval").session)
    code = "batch = {'parent': ask('packet')['result']['state_hash'], 'actions': ['hold']}\n"
    assert failure(f"{code}while True: ask('check', batch=batch)", desk.start("late-approval")).code == "flood"


def test_a_program_that_hangs_is_stopped_at_its_time_limit(run):
    error = failure("time.sleep(600)", run, time_limit=0.2)
    assert (error.code, "0.2 s" in str(error)) == ("timeout", True)


@pytest.mark.parametrize("code", ["finish(); time.sleep(600)", "finish(); sys.exit(1)"])
def test_nothing_matters_after_the_claim_and_no_process_is_left(code, run, monkeypatch):
    monkeypatch.setattr(program, "LINGER_S", 0.1)
    load_agent(agent(STUBBORN + code))(run.session)
    eventually(lambda: gone(run.session.notes()["notes"]))


def test_a_program_that_shuts_its_stdout_is_not_waited_for(run, monkeypatch):
    monkeypatch.setattr(program, "LINGER_S", 0.1)
    assert failure("os.close(1); time.sleep(600)", run).code == "exited"


def test_the_program_does_not_outlive_a_killed_host(tmp_path):
    path = tmp_path / "run.desk"
    command = [*DESK, "run", "late-approval", "--agent", agent(STUBBORN + "time.sleep(600)"), "--out", path]
    with subprocess.Popen(command) as host:
        try:
            pids = eventually(lambda: path.exists() and desk.resume(path).session.notes()["notes"])
            assert not gone(pids)
        finally:
            host.send_signal(signal.SIGKILL)
    eventually(lambda: gone(pids))


def test_a_file_that_is_no_program_fails_clearly(tmp_path, run):
    (tmp_path / "agent").write_text("print('no shebang')")
    (tmp_path / "agent").chmod(0o755)
    with pytest.raises(AgentError, match="cannot be started"):
        load_agent(f"exec:{shlex.quote(str(tmp_path / 'agent'))}")(run.session)
