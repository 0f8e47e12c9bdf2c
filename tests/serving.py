"""A real `desk class` or `desk web` on a free loopback port, and ways to visit it without a browser."""

import asyncio
import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

PATIENCE_S = 90
_CONTROL = re.compile(r"\x1b\[[0-9;?]*[$a-zA-Z]p?")


class Server:
    def __init__(self, *arguments, log: Path, port=0):
        self.log = log
        command = [sys.executable, "-m", "desk", *map(str, arguments), "--port", str(port)]
        with log.open("w") as file:
            self.process = subprocess.Popen(command, stdout=file, stderr=file, cwd=Path(__file__).parents[1])
        until(lambda: "Ctrl+C" in self.said or self.process.poll() is not None)
        assert self.process.poll() is None, self.said
        self.url = re.search(r"https?://\S+", self.said)[0]
        self.port = port or urlsplit(self.url).port

    @property
    def said(self):
        return self.log.read_text()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_S)


def until(is_so, pause=time.sleep):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := is_so()):
        assert time.monotonic() < deadline, "it never came about"
        pause(0.05)
    return found


def words_in(drawn: bytes):
    """All that an app has drawn, without its colours and cursor moves."""
    return " ".join(_CONTROL.sub("", drawn.decode(errors="replace")).split())


class Tab:
    """A socket to an app, as the page opens one."""

    def __init__(self, socket):
        self.socket, self.drawn = socket, b""

    @classmethod
    async def open(cls, client, link):
        return cls(await client.ws_connect(f"{link}ws?width=120&height=36"))

    async def type(self, keys):
        self.drawn = b""
        await self.socket.send_str(json.dumps(["stdin", keys]))

    async def sees(self, words):
        while words not in words_in(self.drawn):
            self.drawn += await self.socket.receive_bytes(timeout=PATIENCE_S)

    async def ending(self):
        async with asyncio.timeout(PATIENCE_S):
            async for _ in self.socket:
                pass
        return self.socket.close_code


async def join(client, url, name):
    async with client.post(url, data={"name": name}) as response:
        assert response.status == 200, await response.text()
        return str(response.url)
