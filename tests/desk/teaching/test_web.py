import os
import socket
import sys

import pytest

from desk.teaching.web import SCENARIO_VARIABLE, is_own_page
from tests.screens.driving import asynchronous


@pytest.fixture
def served(monkeypatch):
    server = pytest.importorskip("textual_serve.server")
    started = []
    monkeypatch.setenv(SCENARIO_VARIABLE, "")
    monkeypatch.setattr(server.Server, "serve", lambda self: started.append(self))
    return started


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken


def test_it_listens_on_loopback_and_keeps_file_names_from_the_shell(command, served, scenario, listener):
    port = listener.getsockname()[1]
    listener.close()
    awkward = scenario.rename(scenario.with_name("my case; $(echo x) 'y'.yaml"))
    assert command("web", awkward, "--port", port)[0] == 0
    assert (served[0].host, served[0].port) == ("127.0.0.1", port)
    assert "echo" not in served[0].command
    assert os.environ[SCENARIO_VARIABLE] == str(awkward)


@asynchronous
async def visit(server):
    from aiohttp.test_utils import TestClient, TestServer

    async with TestClient(TestServer(await server._make_app())) as client:
        page = await (await client.get("/")).text()
        assert "Funding Desk" in page and ".focus()" in page and "googleapis" not in page
        assert (await client.get("/ws", headers={"Origin": "https://elsewhere.example"})).status == 403


def test_the_page_fetches_nothing_and_only_it_may_open_the_app(command, served, listener):
    port = listener.getsockname()[1]
    listener.close()
    command("web", "--port", port)
    visit(served[0])
    assert is_own_page("http://localhost:8000", "127.0.0.1", 8000)
    assert is_own_page("http://classroom", "Classroom", 80)
    assert not is_own_page("http://localhost:8001", "127.0.0.1", 8000)


def test_a_port_in_use_is_named(command, served, listener):
    status, _, err = command("web", "--port", port := listener.getsockname()[1])
    assert (status, served) == (2, [])
    assert f"Cannot serve on http://127.0.0.1:{port}" in err


def test_an_unknown_scenario_is_refused_before_serving(command, served):
    status, _, err = command("web", "practise")
    assert (status, served) == (2, []) and "practice" in err


def test_a_missing_extra_gets_the_install_command(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "textual_serve.server", None)
    status, _, err = command("web")
    assert status == 2 and 'pip install ".[web]"' in err
