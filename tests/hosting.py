"""A real `desk host` on a free loopback port, and a plain HTTP client for it."""

import atexit
import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.serving import PATIENCE_S


class Reply(NamedTuple):
    status: int
    body: dict

    @property
    def refusal(self):
        return self.status, self.body["error"]["code"]


class Hosted(NamedTuple):
    id: str
    url: str
    path: Path


def ask(method, url, body=None, headers=None):
    """On a connection of its own. `body` is sent as JSON, unless it is bytes."""
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.netloc, timeout=PATIENCE_S)) as connection:
        connection.request(method, parts.path, json.dumps(body) if isinstance(body, dict) else body, headers or {})
        response = connection.getresponse()
        return Reply(response.status, json.loads(response.read()))


class Host:
    """`home` is its data folder. Starting another on the same one is a restart."""

    def __init__(self, home, *options):
        home.mkdir(exist_ok=True)
        self.folder, self._log = home / "hosted", home / "stderr"
        command = [sys.executable, "-m", "desk", "host", *map(str, options)]
        with self._log.open("a") as log:
            environment = os.environ | {"FUNDING_DESK_HOME": str(home)}
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment)
        with self.process.stdout:
            self.announced = json.loads(self.process.stdout.readline() or "null")
        assert self.announced, self.said
        self.url = self.announced["url"]

    @property
    def said(self):
        return self._log.read_text()

    def as_owner(self, method, path, body=None, headers=None):
        token = {"Authorization": f"Bearer {self.announced['token']}"}
        return ask(method, self.url + path, body, token | (headers or {}))

    def start(self, scenario, key=None, **order):
        reply = self.as_owner("POST", "/runs", {"scenario": scenario, **order}, key and {"Idempotency-Key": key})
        assert reply.status == 200, reply
        return Hosted(**reply.body, path=self.folder / f"{reply.body['id']}.desk")

    def report(self, run):
        reply = self.as_owner("GET", f"/runs/{run.id}/report")
        assert reply.status == 200, reply
        return reply.body

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_S)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


@cache
def shared_host(*options):
    """One for all the tests in this process, since a host takes a second to start."""
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(Host(Path(stack.enter_context(tempfile.TemporaryDirectory())), *options))
