"""With no option given, nothing hands out a future, an answer or a key, and no file is lost."""

import json
import os
import resource
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import desk
from scenarios.runs.keys import own_key_file
from tests.desk.test_cli import cli  # noqa: F401 - a fixture
from tests.desk.transports.carriers import DESK, evaluated, mcp_client
from tests.support import played

CASE = "late-approval"
OWN_KEY = Path("home/secret.key")


@pytest.fixture
def run(request):
    before = os.umask(0o022)
    yield request.getfixturevalue("cli")
    os.umask(before)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def first_hash(**options):
    return desk.start(CASE, protected=True, **options).session.packet()["state_hash"]


@pytest.mark.parametrize("command", [("start", "--out", "{}.desk"), ("run", "--agent", "idle")], ids=["start", "run"])
def test_a_command_draws_a_protected_run_with_the_users_own_key(run, command):
    def drawn(*options):
        name = len(list(Path().iterdir()))
        return json.loads(run(*(each.format(name) for each in command), CASE, "--json", *options)[1])["state_hash"]

    public = first_hash(seed=7)
    assert drawn("--seed", 7) == drawn("--seed", 7, "--protected", "--public-draws") == public
    assert not OWN_KEY.exists()
    assert drawn("--seed", 7, "--protected") == first_hash(seed=7, key_file=OWN_KEY) != public
    assert drawn("--protected") == first_hash(seed=0, key_file=OWN_KEY)
    assert (mode(OWN_KEY), first_hash(seed=7)) == (0o600, public)
    Path("other.key").write_text("k" * 32)
    assert drawn("--seed", 7, "--protected", "--key-file", "other.key") == first_hash(seed=7, key_file="other.key")


def test_those_who_race_to_make_the_key_all_get_the_same_one():
    together = threading.Barrier(8)

    def key(_):
        together.wait()
        return own_key_file().read_text()

    with ThreadPoolExecutor(8) as pool:
        (only,) = set(pool.map(key, range(8)))
    assert (len(only.strip()), own_key_file().read_text()) == (64, only)


def test_a_key_that_cannot_be_used_is_named_and_never_replaced(run, monkeypatch):
    def refusal(*options):
        status, _, told = run("start", CASE, "--protected", "--out", "a.desk", *options)
        assert (status, Path("a.desk").exists()) == (2, False)
        return told

    assert "not both" in refusal("--key-file", "k", "--public-draws")
    OWN_KEY.parent.mkdir()
    OWN_KEY.write_text("cut")
    assert ("secret.key is shorter than" in refusal(), OWN_KEY.read_text()) == (True, "cut")
    monkeypatch.setenv("FUNDING_DESK_HOME", str(OWN_KEY / "below-a-file"))
    assert "Set FUNDING_DESK_HOME" in refusal()


@pytest.mark.parametrize("public_draws", [False, True])
def test_the_inspect_task_draws_with_the_users_key_and_keeps_its_log_private(run, tmp_path, public_draws):
    modes = []

    def model(*_):
        modes.extend(map(mode, tmp_path.glob("logs/*.eval")))
        return "I give up."

    log = evaluated(model, tmp_path, scenario=CASE, seeds=1, turns_a_day=1, out="runs", public_draws=public_draws)
    (path,) = Path("runs").iterdir()
    assert desk.resume(path).grade().state_hash == first_hash(seed=1, key_file=None if public_draws else OWN_KEY)
    assert (modes, mode(log.location), mode("runs")) == ([0o600], 0o600, 0o700)


def answers(command, path, requests, *options):
    """What a server answers to each of these operations."""
    if command == "serve":
        lines = "".join(json.dumps({"op": op, **arguments}) + "\n" for op, arguments in requests)
        done = subprocess.run([*DESK, command, path, *options], input=lines, capture_output=True, text=True, check=True)
        return [each.get("result", each) for each in map(json.loads, done.stdout.splitlines())]
    with mcp_client(path, *options) as (client, wait):
        return [wait(client.call_tool, *each).structured_content for each in requests]


@pytest.mark.parametrize("command", ["serve", "mcp"])
def test_a_server_opens_a_practice_runs_aids_only_with_the_flag(tmp_path, command):
    packet = desk.start(CASE, seed=3, path=(path := tmp_path / "a.desk")).session.packet()
    requests = [("packet", {}), ("check", {"batch": {"parent": packet["state_hash"], "actions": [{"type": "hold"}]}})]
    requests += [("read", {"id": name}) for name in ("future", "hint", "run", "working")]
    shown, checked, *aids = answers(command, path, requests)
    assert shown["guide"] == desk.start(CASE, seed=3, protected=True).session.packet()["guide"]
    assert (checked["checked"], {each["error"]["code"] for each in aids}) == ("format", {"not_found"})
    assert not desk.resume(path).grade().assisted
    shown, checked, *aids = answers(command, path, requests, "--practice")
    assert (shown, checked["checked"], any("error" in each for each in aids)) == (packet, "full", False)


@pytest.mark.parametrize("command", ["serve", "mcp"])
def test_the_flag_does_not_open_a_protected_run(run, command):
    desk.start(CASE, protected=True, path="a.desk")
    status, _, told = run(command, "a.desk", "--practice")
    assert (status, "is a protected run" in told) == (2, True)


def test_what_holds_answers_is_for_its_owner_alone(run):
    Path("class").mkdir()
    played(CASE, path="class/a.desk")
    Path("a.jsonl").write_text("An older export, which anyone could read.")
    for name in ("jsonl", "html", "chat"):
        assert run("export", "class/a.desk", "--format", name, "--out", f"a.{name}")[0] == 0
    assert run("report", "class")[0] == run("handout", CASE, "--out", "pages")[0] == 0
    private = ("a.jsonl", "a.html", "a.chat", "class/report.csv", "class/report.html", "pages/trainer-notes.html")
    assert ({mode(each) for each in private}, mode("pages/learner-brief.html")) == ({0o600}, 0o644)


def test_a_protected_handout_is_of_the_draw_that_a_protected_class_plays(run):
    assert run("handout", CASE, "--seed", 5, "--protected", "--out", "pages")[0] == 0
    keyed, public = (desk.start(CASE, seed=5, key_file=key).session.packet()["requests"][0] for key in (OWN_KEY, None))
    brief = Path("pages/learner-brief.html").read_text()
    assert keyed["id"] in brief and (public["id"] == keyed["id"] or public["id"] not in brief)


def with_a_full_disk(*arguments):
    def no_more_than_100_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    command = [sys.executable, "-B", "-m", "desk", *arguments]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=no_more_than_100_bytes)


def test_a_full_disk_leaves_an_export_as_it_was(run):
    played(CASE, path="a.desk")
    Path("a.jsonl").write_text("The export of yesterday.")
    done = with_a_full_disk("export", "a.desk", "--out", "a.jsonl")
    assert (done.returncode, done.stderr) == (2, "a.jsonl cannot be written: File too large.\n")
    assert (Path("a.jsonl").read_text(), len(list(Path().iterdir()))) == ("The export of yesterday.", 2)


def test_a_full_disk_leaves_no_half_of_a_new_scenario(run):
    done = with_a_full_disk("new", "--out", "case.yaml")
    assert (done.returncode, "File too large" in done.stderr, list(Path().iterdir())) == (2, True, [])


def test_an_export_to_a_named_pipe_goes_through_it(run):
    played(CASE, path="a.desk")
    os.mkfifo(pipe := Path("pipe"))
    with ThreadPoolExecutor(1) as pool:
        received = pool.submit(pipe.read_bytes)
        assert run("export", "a.desk", "--out", pipe)[0] == 0
    assert (received.result().decode(), pipe.is_fifo()) == (run("export", "a.desk")[1], True)
