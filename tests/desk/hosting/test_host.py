"""`desk host`, as its owner and a candidate meet it. The conformance suite covers the six operations themselves."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import anyio
import psutil
import pytest
from mcp import MCPError
from starlette.requests import Request

import desk
from desk.hosting import routes, runs
from desk.hosting.folder import HostFolder
from desk.protocol.errors import Refusal
from tests.crashes import hosts
from tests.desk.transports.carriers import mcp_connected, over_http, over_mcp
from tests.hosting import Host, ask, shared_host
from tests.serving import until

CASE, MIB = "late-approval", 1024 * 1024
PACKET = {"op": "packet"}
reference = desk.agent("reference")


@pytest.fixture
def host():
    return shared_host("--public-draws")


def hold(session):
    return session.submit({"parent": session.packet()["state_hash"], "actions": [{"type": "hold"}]})


def test_the_owner_gets_the_report_of_the_draw_that_was_asked_for(host):
    run = host.start(CASE, seed=3, twin="prompt-answer", label="Zoë")
    assert host.report(run)["finished"] is None
    reference(over_http(run.url))
    direct = desk.start(CASE, seed=3, twin="prompt-answer", label="Zoë", protected=True)
    reference(direct.session)
    report = host.report(run)
    assert report["qualified"]
    assert report | {"exposure": ""} == direct.grade().to_dict() | {"exposure": ""}
    assert report["exposure"].endswith("over HTTP: given only the run's URL")
    assert over_http(run.url).packet()["claimed"]


def test_only_the_token_starts_grades_or_closes_a_run(host):
    run = host.start(CASE)
    ticket, token = run.url.rpartition("/")[2], host.announced["token"]
    for given in ("", "Bearer", f"Bearer {ticket}", f"Bearer {token[:-1]}", f"Basic {token}", "Bearer é"):
        for method, path in (("POST", "/runs"), ("GET", f"/runs/{run.id}/report"), ("DELETE", f"/runs/{run.id}")):
            reply = ask(method, host.url + path, {"scenario": CASE}, {"Authorization": given})
            assert reply.refusal == (401, "unauthorized")
    for unknown in ("0" * 16, "host.token", "%00"):
        assert host.as_owner("GET", f"/runs/{unknown}/report").refusal == (404, "not_found")


def test_a_url_opens_its_own_run_and_nothing_else(host):
    mine, other = host.start(CASE), host.start(CASE)
    hold(over_http(mine.url))
    assert [over_http(each.url).packet()["checkpoint"] for each in (mine, other)] == [2, 1]
    for url in (mine.url[:-1], mine.url.replace(mine.id, other.id), f"{mine.url}/report", f"{mine.url}%C3%A9"):
        assert ask("POST", url, PACKET).refusal == (404, "not_found")
    assert ask("GET", mine.url).refusal == (405, "wrong_method")
    assert ask("POST", mine.url, {"op": "grade"}).refusal == (200, "unknown_op")
    assert ask("POST", mine.url, PACKET, {"Origin": "https://elsewhere.example"}).refusal == (403, "forbidden")
    assert ask("POST", mine.url, json.dumps(PACKET, indent=2).encode("utf-16")).body["ok"]


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        (b"", "unreadable", '{"scenario"'),
        (b"\xff", "unreadable", "0xff"),
        (b"[]", "unreadable", "not an object"),
        ({"seed": 1}, "missing_field", "'scenario' is required"),
        ({"scenario": CASE, "sead": 1}, "unknown_field", "Did you mean 'seed'"),
        ({"scenario": CASE, "protected": False}, "unknown_field", "protected"),
        ({"scenario": 7}, "invalid_value", "scenario is text"),
        ({"scenario": "late-aproval"}, "cannot_start", "Did you mean 'late-approval'"),
        ({"scenario": "a\0\ud800"}, "cannot_start", "no scenario"),
        ({"scenario": CASE, "seed": 1.5}, "cannot_start", "A seed is a whole number"),
        ({"scenario": CASE, "seed": [1]}, "cannot_start", "A seed is a whole number"),
        ({"scenario": CASE, "twin": "evil"}, "cannot_start", "prompt-answer"),
    ],
)
def test_a_bad_order_is_refused_with_its_cause(host, body, code, words):
    before = set(host.folder.glob("*.desk"))
    reply = host.as_owner("POST", "/runs", body)
    assert (reply.refusal, set(host.folder.glob("*.desk"))) == ((400, code), before)
    assert words in reply.body["error"]["message"]


def test_a_resent_order_starts_one_run(host):
    with ThreadPoolExecutor(4) as pool:
        (run,) = set(pool.map(lambda _: host.start(CASE, key="first"), range(4)))
    others = host.start(CASE, key="second"), host.start(CASE, key="first", seed=2), host.start(CASE), host.start(CASE)
    assert len({run, *others}) == 5


def test_a_resent_batch_does_nothing_twice(host):
    run = host.start(CASE)
    session = over_http(run.url)
    first = session.packet()
    for spent, batch in enumerate([{"parent": "stale"}, "{", {"parent": first["state_hash"], "note": "Thinking"}], 1):
        assert session.submit(batch) == session.submit(batch)
        assert session.packet()["submissions_left"] == first["submissions_left"] - spent
    move = {"parent": first["state_hash"], "actions": [{"type": "hold"}]}
    with ThreadPoolExecutor(4) as pool:
        statuses = sorted(reply["status"] for reply in pool.map(session.submit, [move] * 4))
    assert (statuses, session.packet()["checkpoint"]) == (["accepted", *["duplicate"] * 3], 2)


def test_an_agent_stuck_on_one_bad_batch_still_reaches_the_end_and_can_claim(host):
    run = host.start(CASE)
    session = over_http(run.url)
    for _ in range(25 + 25):  # The free resends, and the day's submissions.
        session.submit({"parent": "stale"})
    packet = session.packet()
    assert packet["finish_reason"] == "submission_limit"
    assert hold(session)["errors"][0]["code"] == "run_finished"
    claim = {"parent": packet["state_hash"], "claim": {"status": "incomplete"}}
    assert [session.submit(claim)["status"] for _ in range(2)] == ["recorded", "duplicate"]
    assert desk.resume(run.path).verify().problems == ()


def test_what_is_too_large_is_refused(host):
    run = host.start(CASE)
    assert ask("POST", run.url, json.dumps(PACKET).ljust(MIB).encode()).body["ok"]
    for size in (MIB + 1, 8 * MIB):
        assert ask("POST", run.url, b" " * size).refusal == (413, "limit_exceeded")
    assert "limit of 4 MiB" in ask("POST", f"{run.url}/mcp", b" " * (4 * MIB + 1)).body["error"]["message"]
    os.truncate(run.path, 256 * MIB + 1)
    reply = ask("POST", run.url, PACKET)
    assert (reply.refusal, "256 MiB" in reply.body["error"]["message"]) == ((410, "run_closed"), True)


def test_a_body_that_never_arrives_is_given_up_on(monkeypatch):
    monkeypatch.setattr(routes, "BODY_TIMEOUT_S", 0.01)
    with pytest.raises(Refusal, match="to arrive"):
        anyio.run(routes._body_of, Request({"type": "http"}, anyio.sleep_forever), MIB)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_mcp_client_gets_the_six_tools_and_hears_why_its_run_is_closed(host, mode):
    run = host.start(CASE)
    with mcp_connected(f"{run.url}/mcp", mode=mode) as (client, wait):
        tools = wait(client.list_tools).tools
        assert [each.name for each in tools] == ["packet", "read", "calculate", "check", "submit", "notes"]
        assert hold(over_mcp(client, wait))["status"] == "accepted"
        host.as_owner("DELETE", f"/runs/{run.id}")
        with pytest.raises(MCPError, match="closed by its owner"):
            wait(client.call_tool, "packet")
    assert desk.resume(run.path).session.packet()["checkpoint"] == 2


def test_a_damaged_run_is_explained_to_the_owner_alone(host):
    run = host.start(CASE)
    run.path.write_bytes(b"Not a run" * 20)
    reply = ask("POST", run.url, PACKET)
    assert (reply.refusal, run.path.name in json.dumps(reply.body)) == ((503, "unavailable"), False)
    assert "not a Funding Desk run" in host.as_owner("GET", f"/runs/{run.id}/report").body["error"]["message"]


@contextmanager
def slow_grading(host):
    """A grading that waits for its run's file until the block ends, and its process."""
    run = host.start(CASE)
    with ThreadPoolExecutor(1) as pool, closing(sqlite3.connect(run.path)) as database:
        database.execute("BEGIN EXCLUSIVE")
        grading = pool.submit(host.as_owner, "GET", f"/runs/{run.id}/report")
        helpers = psutil.Process(host.process.pid).children
        (grader,) = until(lambda: [grader for each in helpers() for grader in each.children()])
        yield grading, grader


def test_a_slow_grading_holds_up_no_other_run(host):
    with slow_grading(host) as (grading, _):
        other = host.start(CASE)
        reference(over_http(other.url))
        assert host.report(other)["qualified"]
        assert not grading.done()
    assert grading.result().status == 200


def test_a_grader_that_is_killed_fails_one_request(host):
    with slow_grading(host) as (grading, grader):
        grader.kill()
        assert grading.result().refusal == (503, "unavailable")
    assert host.report(host.start(CASE))["scenario"] == CASE


def test_by_default_it_is_on_loopback_keyed_and_private_and_a_restart_loses_nothing(tmp_path):
    with Host(tmp_path, "--max-runs", 2) as host:
        assert (list(host.announced), urlsplit(host.url).hostname) == (["url", "token"], "127.0.0.1")
        reference(claimed := over_http(host.start("fac-6105").url))  # A claim frees its place.
        kept, closed = host.start(CASE, seed=7), host.start(CASE)
        session = over_http(kept.url)
        keyed = desk.start(CASE, seed=7, protected=True, key_file=tmp_path / "secret.key")
        assert session.packet() == keyed.session.packet() != desk.start(CASE, seed=7, protected=True).session.packet()
        assert [each.stat().st_mode & 0o077 for each in (host.folder, host.folder / "host.token", kept.path)] == [0] * 3
        full = host.as_owner("POST", "/runs", {"scenario": CASE})
        assert (full.refusal, "limit of 2 runs" in full.body["error"]["message"]) == ((429, "too_many_runs"), True)
        host.as_owner("DELETE", f"/runs/{closed.id}")
        host.start(CASE)
        hold(session)
        session.notes("Ask before noon")
        before = session.packet()
        assert host.stop(signal.SIGINT) == 0
    with Host(tmp_path, "--max-runs", 2) as again:
        assert again.announced == host.announced
        assert (session.packet(), session.notes()) == (before, {"notes": "Ask before noon"})
        assert claimed.packet()["claimed"]
        assert ask("POST", closed.url, PACKET).refusal == (410, "run_closed")
        assert again.as_owner("POST", "/runs", {"scenario": CASE}).refusal == (429, "too_many_runs")
    assert "Traceback" not in host.said
    assert not any(secret in host.said for secret in (host.announced["token"], kept.url))


def test_only_a_run_with_no_request_for_the_whole_idle_time_is_closed(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(runs, "time", clock)

    async def play():
        hosted = runs.Runs(HostFolder(tmp_path), runs.Terms(True, None, None, max_runs=2, idle_s=60))
        busy, idle = [await hosted.start(runs.Order(CASE), None) for _ in range(2)]
        for clock.now, run_ids in ((1, (busy, idle)), (60, (busy,)), (62, ())):
            for run_id in run_ids:
                await hosted.use(run_id, hold)
            hosted.close_idle_runs()
        await hosted.start(runs.Order(CASE), None)
        assert (await hosted.use(busy, hold))["status"] == "accepted"
        with pytest.raises(Refusal, match="idle limit of 60 s"):
            await hosted.use(idle, hold)

    anyio.run(play)


@pytest.mark.long
def test_an_idle_run_frees_its_place_and_can_still_be_graded(tmp_path):
    with Host(tmp_path, "--max-runs", 1, "--idle-minutes", 0.005) as host:
        idle = host.start(CASE)
        until(lambda: host.as_owner("POST", "/runs", {"scenario": CASE}).status == 200)
        assert ask("POST", idle.url, PACKET).refusal == (410, "run_closed")
        assert not host.report(idle)["qualified"]


@pytest.mark.long
def test_a_second_host_is_kept_out_of_the_folder(host):
    second = subprocess.run([sys.executable, "-m", "desk", "host", "--out", host.folder], capture_output=True)
    assert (second.returncode, second.stdout, b"Another desk host" in second.stderr) == (2, b"", True)


@pytest.mark.long
def test_a_restart_moves_off_a_taken_port_and_keeps_a_practice_run_s_future_back(tmp_path):
    with Host(tmp_path, "--practice") as host:
        run = host.start(CASE)
        assert "days" in over_http(run.url).read("future")
    with socket.create_server(("127.0.0.1", urlsplit(host.url).port)), Host(tmp_path) as again:
        assert "is taken" in again.said
        assert "error" in over_http(run.url.replace(host.url, again.url)).read("future")


@pytest.mark.long
def test_behind_a_proxy_urls_are_the_public_ones(tmp_path):
    with Host(tmp_path, "--public-url", "https://lab.example/desk/") as host:
        assert host.url == "https://lab.example/desk"
        host.url = f"http://127.0.0.1:{int((host.folder / 'host.port').read_text())}"
        path = host.start(CASE).url.removeprefix("https://lab.example/desk")
        assert all(ask("POST", host.url + prefix + path, PACKET).body["ok"] for prefix in ("", "/desk"))


@pytest.mark.long
def test_stopping_does_not_wait_for_a_grading(tmp_path):
    with Host(tmp_path) as host, slow_grading(host) as (grading, _):
        assert (host.stop(), grading.result().refusal) == (0, (503, "unavailable"))


@pytest.mark.parametrize("kills", [1, pytest.param(20, marks=pytest.mark.long)])
def test_a_kill_loses_nothing_that_was_acknowledged(kills):
    assert hosts.crash(kills)["runs completed"] >= hosts.CLIENTS
