"""One app in a process of its own, joined to a browser's socket."""

import asyncio
import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from subprocess import PIPE

from aiohttp import WSMsgType, web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from engine.core.text.reading import MIB

# How long an app has to save and leave before it is killed.
LEAVING_S = 3
MOST_COLUMNS, MOST_ROWS = 500, 200
_DRIVER = {"TEXTUAL_DRIVER": "screens.base_app.browser_driver:BrowserDriver"}
# How long a visitor may go on playing, or None for as long as they like. The answer may change at any moment.
SecondsLeft = Callable[[], float | None]


class Ending(IntEnum):
    """Why a socket was closed. The page has a sentence for each."""

    LEFT = 4000
    IDLE = 4001
    OTHER_TAB = 4002
    FULL = 4003
    STOPPING = 4004
    FAILED = 4005
    TIME_UP = 4006


async def accept(request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse(heartbeat=30, timeout=1, max_msg_size=2 * MIB)
    await socket.prepare(request)
    return socket


async def close(socket: web.WebSocketResponse, why: Ending) -> None:
    with suppress(TimeoutError, ConnectionError):
        await asyncio.wait_for(socket.close(code=why), 1)


class ServedApp(AppService):
    """textual-serve's bridge, with no shell and with a bound on how long stopping takes."""

    def __init__(
        self,
        socket: web.WebSocketResponse,
        arguments: list[str],
        environment: dict[str, str],
        seconds_left: SecondsLeft,
    ) -> None:
        super().__init__(
            "", write_bytes=self._show, write_str=self._ignore, close=self._ignore, download_manager=DownloadManager()
        )
        self._socket, self._arguments, self._environment = socket, arguments, environment
        self._seconds_left = seconds_left
        self._ending: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self._last_key = time.monotonic()
        # Set once the process has gone, and so has saved all that it will.
        self.gone = asyncio.Event()

    def end(self, why: Ending) -> None:
        if not self._ending.done():
            self._ending.set_result(why)

    def _is_live(self) -> bool:
        """Asked before each key is passed on, so that none counts once the time is up."""
        if (left := self._seconds_left()) is not None and left <= 0:
            self.end(Ending.TIME_UP)
        return not self._ending.done()

    async def serve(self, width: str | None, height: str | None, idle_s: float) -> None:
        """Returns when the app has gone and the socket is closed."""
        watchers: list[asyncio.Task[None]] = []
        try:
            if self._is_live():
                await self.start(_cells(width, 80, MOST_COLUMNS), _cells(height, 24, MOST_ROWS))
                minding = self._pass_keys(), self._mind_idling(idle_s), self._mind_time(), self._mind_exit()
                watchers += map(asyncio.create_task, minding)
                await self._ending
        finally:
            self.end(Ending.FAILED)
            await self._leave()
            self.gone.set()
            await close(self._socket, self._ending.result())
            for each in watchers:
                each.cancel()

    async def _open_app_process(self, width: int = 80, height: int = 24) -> asyncio.subprocess.Process:
        # -P keeps the current folder's files from standing in for ours. In a session of its own, the app does not
        # get the trainer's Ctrl+C, and is asked to leave in good order instead.
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "desk.teaching.web.visitor", *self._arguments),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=self._build_environment(width, height) | _DRIVER | self._environment,
            start_new_session=True,
        )
        self._stdin = self._process.stdin
        return self._process

    async def _leave(self) -> None:
        if self._process is None:
            return
        try:
            async with asyncio.timeout(LEAVING_S):
                await self.send_meta({"type": "quit"})
                await self._process.wait()
        except TimeoutError:
            with suppress(ProcessLookupError):
                self._process.kill()

    async def _show(self, data: bytes) -> None:
        """An app that is leaving still draws, and must never be held up by a browser that has gone."""
        if not self._ending.done():
            with suppress(ConnectionError):
                await self._socket.send_bytes(data)

    async def _ignore(self, *_: object) -> None:
        """The app may not open links or send files."""

    async def _pass_keys(self) -> None:
        async for message in self._socket:
            if message.type is WSMsgType.TEXT and self._is_live():
                with suppress(ValueError, RecursionError, ConnectionError):
                    await self._pass(json.loads(message.data))
        self.end(Ending.LEFT)

    async def _pass(self, message: object) -> None:
        match message:
            case ["stdin", str(typed), *number]:
                self._last_key = time.monotonic()
                if await self.send_bytes(typed.encode(errors="replace")) and number:
                    await self._tell_page("received", number[0])  # The page lists the keys that were not.
            case ["resize", {"width": width, "height": height}]:
                await self.set_terminal_size(_cells(width, 80, MOST_COLUMNS), _cells(height, 24, MOST_ROWS))
            case ["focus"]:
                await self.focus()
            case ["blur"]:
                await self.blur()

    async def _mind_idling(self, idle_s: float) -> None:
        while (left := self._last_key + idle_s - time.monotonic()) > 0:
            await asyncio.sleep(left)
        self.end(Ending.IDLE)

    async def _mind_time(self) -> None:
        told = None
        while self._is_live():
            if (left := self._seconds_left()) != told:
                await self._tell_page("seconds left", told := left)
            await asyncio.sleep(1)

    async def _tell_page(self, what: str, value: object) -> None:
        with suppress(ConnectionError):
            await self._socket.send_json([what, value])

    async def _mind_exit(self) -> None:
        assert self._process
        self.end(Ending.FAILED if await self._process.wait() else Ending.LEFT)


def _cells(asked: object, usual: int, most: int) -> int:
    try:
        return min(most, max(1, int(str(asked))))
    except ValueError:
        return usual
