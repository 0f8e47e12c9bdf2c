"""The servers, without a browser."""

import asyncio
import signal
import socket
import sys

import psutil
import pytest

import desk
from desk.address import Address
from scenarios.runs.run import play_of
from tests.screens.driving import asynchronous
from tests.serving import Tab, join, until

aiohttp = pytest.importorskip("aiohttp")
IDLE, FULL = 4001, 4003


@pytest.mark.parametrize(
    ("origin", "host", "allowed"),
    [
        ("http://localhost:8000", "localhost:8000", True),
        ("http://localhost:9000", "localhost:9000", True),
        ("http://[::1]:9000", "[::1]:9000", True),
        ("https://desk.example", "127.0.0.1:8000", True),
        ("https://desk.example", "Desk.example:443", True),
        ("http://localhost:8001", "localhost:8000", False),
        ("https://elsewhere.example", "127.0.0.1:8000", False),
        ("http://elsewhere.example:8000", "elsewhere.example:8000", False),
        ("null", "localhost:8000", False),
        (None, "[", False),
    ],
)
def test_only_its_own_pages_are_answered(origin, host, allowed):
    address = Address("127.0.0.1", 8000, "https://desk.example/monday/")
    assert (address.is_named_by(host) and address.is_own_page(origin, host)) is allowed


@asynchronous
async def test_a_full_class_refuses_politely_and_an_idle_app_gives_up_its_seat(serve, scenario, tmp_path):
    server = serve("class", scenario, "--out", tmp_path / "monday", "--max-learners", 1, "--idle-minutes", 0.04)
    async with aiohttp.ClientSession() as client:
        ana, bo = [await join(client, server.url, name) for name in ("Ana", "../../Bo; $(echo x)")]
        playing = await Tab.open(client, ana)
        assert await (await Tab.open(client, bo)).ending() == FULL
        late = await client.post(server.url, data={"name": "Cy"})
        assert late.status == 503 and "the class is full" in await late.text()
        assert await playing.ending() == IDLE
        # The tab is told first, and the seat comes free once the app has saved and gone.
        async with asyncio.timeout(30):
            while (status := (await client.post(server.url, data={"name": "Cy"})).status) == 503:
                await asyncio.sleep(0.1)
        assert status == 200
    assert sorted(each.name for each in (tmp_path / "monday").glob("l*")) == [f"learner-00{n}" for n in (1, 2, 3)]


@asynchronous
async def test_a_link_opens_one_run_and_a_kill_loses_nothing(serve, scenario, tmp_path):
    server = serve("class", scenario, "--out", folder := tmp_path / "exam", "--protected", "--public-draws")
    async with aiohttp.ClientSession() as client:
        ana, bo, cy = [await join(client, server.url, name) for name in ("Ana", "Bo", "Cy")]
        desk.agent("reference")(desk.resume(folder / "learner-002" / "run.desk").session)
        (folder / "learner-003" / "run.desk").write_bytes(b"junk")
        pages = {f"{ana}debrief": 409, f"{bo}debrief": 409, ana[:-1]: 200, cy: 500, f"{ana[:-2]}/": 404}
        pages |= {server.url + each: 404 for each in ("class.json", "ws", "desk/%C3%A9/ws")}
        assert {url: (await client.get(url)).status for url in pages} == pages
        assert "not a Funding Desk run" in server.said
        for name in (" \u200b\n", "x" * 61):
            assert (await client.post(server.url, data={"name": name})).status == 400
        assert (await client.get(f"{ana}ws", headers={"Origin": "https://elsewhere.example"})).status == 403

        tab = await Tab.open(client, ana)
        await tab.sees("Day 1/3")
        for nonsense in ("{", '["resize", {"width": "x", "height": 1e99}]', '["resize", {"width": 120, "height": 36}]'):
            await tab.socket.send_str(nonsense)
        for stray in ("", "\x1b[9999999u", "\x1b[55296u"):
            await tab.type(stray)
        await tab.type("h\r")
        await tab.sees("Day 1 is closed")
        (app,) = psutil.Process(server.process.pid).children()
        server.stop(signal.SIGKILL)
        until(lambda: not app.is_running() or app.status() == psutil.STATUS_ZOMBIE)
    state = play_of(desk.resume(folder / "learner-001" / "run.desk")).state
    assert (state.book.checkpoint, state.header.protected) == (2, True)


@asynchronous
async def test_the_whole_app_opens_only_with_the_token_in_its_link(serve, scenario):
    scenario.write_bytes(f"# Caf\u00e9\n{scenario.read_text()}".encode("cp1252"))
    server = serve("web", scenario, "--encoding", "windows-1252")
    bare, _, token = server.url.partition("?token=")
    assert len(token) == 32
    async with aiohttp.ClientSession() as client:
        page = await client.get(server.url)
        await (await Tab.open(client, str(page.url))).sees("Day 1/3")
        for path in ("", "?token=", f"?token={token[:-1]}", "?token=%C3%A9", "desk/x/", "desk/x/ws"):
            refusal = await client.get(bare + path)
            assert (refusal.status, token in await refusal.text()) == (403, False), path


@pytest.mark.parametrize(
    ("first", "again", "key_file"),
    [
        (["--protected"], [], "home/secret.key"),
        (["--protected", "--public-draws"], ["--protected"], None),
        (["--protected", "--key-file", "other.key"], ["--key-file", "other.key"], "other.key"),
        ([], [], None),
    ],
)
def test_a_class_carries_on_with_the_key_that_it_began_with(class_of, scenario, tmp_path, first, again, key_file):
    (tmp_path / "other.key").write_text("k" * 32)
    scenario.write_bytes(f"# Caf\u00e9\n{scenario.read_text()}".encode("cp1252"))
    for name, options in (("Ana", first), ("Bo", again)):
        assert class_of([name], scenario, "--out", "exam", "--seed", 4, "--encoding", "cp1252", *options)[0] == 0
    expected = desk.start(scenario, seed=4, key_file=key_file and tmp_path / key_file, encoding="cp1252")
    drawn = [desk.resume(path).grade().state_hash for path in tmp_path.glob("exam/*/run.desk")]
    assert drawn == [expected.grade().state_hash] * 2


def test_a_port_in_use_is_named_and_no_class_is_begun(command, scenario, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = command("class", scenario, "--out", "monday", "--port", port := taken.getsockname()[1])
    assert status == 2 and f"Cannot serve on http://127.0.0.1:{port}" in err
    assert not (tmp_path / "monday").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["web", "practise"], "practice"),
        (["web", "--rules", 7], "7"),
        (["web", "--public-url", "desk.example"], "--public-url is like"),
        (["class", "practice", "--out", "monday", "--port", 0, "--twin", "none"], "no twin"),
        (["class", "practice", "--out", "monday", "--idle-minutes", "nan"], "above 0"),
        (["class", "practice", "--out", "monday", "--port", 0, "--minutes", 30], "Only an exam"),
        (["class", "practice", "--out", "monday", "--port", 0, "--protected", "--minutes", "nan"], "at most"),
    ],
)
def test_a_mistake_is_refused_before_serving(command, arguments, cause):
    status, _, err = command(*arguments)
    assert status == 2 and cause in err


def test_a_missing_extra_gets_the_install_command(command, monkeypatch):
    for name in [each for each in sys.modules if each.startswith("desk.teaching.web.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "textual_serve.app_service", None)
    status, _, err = command("web")
    assert status == 2 and 'pip install ".[web]"' in err
