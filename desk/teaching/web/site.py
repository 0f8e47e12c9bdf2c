"""What both servers share: the guard on each request, the seats, and stopping."""

import asyncio
import secrets
import signal
import socket
from collections.abc import Callable, Hashable
from contextlib import suppress
from importlib.resources import files
from typing import NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

from desk.address import Address
from desk.teaching.templates import render
from desk.teaching.web.apps import Ending, SecondsLeft, ServedApp, accept, close

_HEADERS = {
    "Cache-Control": "no-store",
    # A learner's link is their key, so no other site is told it.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Limits(NamedTuple):
    at_once: int
    idle_s: float


class Site:
    """Every link in a page is relative, so the pages work at whatever address a tunnel or a proxy gives them."""

    def __init__(self, address: Address, limits: Limits) -> None:
        self.address, self.limits = address, limits
        self._seats: dict[Hashable, ServedApp] = {}
        self._stopping = False

    def routes(self) -> list[web.RouteDef]:
        raise NotImplementedError

    def page(self, name: str, status: int = 200, /, **values: object) -> web.Response:
        nonce = secrets.token_hex(16)
        policy = f"script-src 'nonce-{nonce}'; object-src 'none'; base-uri 'none'"
        text = render(name, nonce=nonce, **values)
        headers = {"Content-Security-Policy": policy}
        return web.Response(text=text, status=status, content_type="text/html", headers=headers)

    def notice(self, status: int, title: str, words: str) -> web.Response:
        return self.page("notice", status, title=title, words=words)

    def is_full(self) -> bool:
        return len(self._seats) >= self.limits.at_once

    async def seat(
        self,
        request: web.Request,
        who: Hashable,
        arguments: list[str],
        environment: dict[str, str],
        seconds_left: SecondsLeft = lambda: None,
    ) -> web.WebSocketResponse:
        """Run an app on this socket. One person has one app, so a second tab takes over once the first has saved."""
        browser = await accept(request)
        earlier = self._seats.get(who)
        if self._stopping or (earlier is None and self.is_full()):
            await close(browser, Ending.STOPPING if self._stopping else Ending.FULL)
            return browser
        self._seats[who] = app = ServedApp(browser, arguments, environment, seconds_left)
        try:
            if earlier:
                earlier.end(Ending.OTHER_TAB)
                await earlier.gone.wait()
            await app.serve(request.query.get("width"), request.query.get("height"), self.limits.idle_s)
        finally:
            if self._seats.get(who) is app:
                del self._seats[who]
        return browser

    def serve(self, listener: socket.socket, announce: Callable[[], None]) -> None:
        """Until Ctrl+C or SIGTERM."""
        with suppress(KeyboardInterrupt):  # Windows has no signal handlers, and cancels the task instead.
            asyncio.run(self._serve(listener, announce))

    async def _serve(self, listener: socket.socket, announce: Callable[[], None]) -> None:
        stop = asyncio.Event()
        with suppress(NotImplementedError, AttributeError):
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Under nohup it stays.
                    asyncio.get_running_loop().add_signal_handler(number, stop.set)
        runner = web.AppRunner(self._application(), access_log=None, shutdown_timeout=0.5)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            announce()
            await stop.wait()
        finally:
            self._stopping, apps = True, list(self._seats.values())
            for each in apps:
                each.end(Ending.STOPPING)
            await asyncio.gather(*(each.gone.wait() for each in apps))
            await runner.cleanup()

    def _application(self) -> web.Application:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            address = self.address
            if not (
                address.is_named_by(request.host) and address.is_own_page(request.headers.get("Origin"), request.host)
            ):
                words = f"Open Funding Desk at {address.url}. To serve it at this address, give that as --public-url."
                return self.notice(403, "This is not its address", words)
            try:
                response = await handler(request)
            except ConnectionError:
                if request.transport and not request.transport.is_closing():
                    raise
                return web.Response(status=400)  # The browser has gone, as on a reload, so nobody reads this.
            if isinstance(response, web.Response):
                response.headers.update(_HEADERS)
            return response

        # Other programs on this host may have left large cookies, which the browser sends here too.
        application = web.Application(
            middlewares=[guard], client_max_size=16_384, handler_args={"max_field_size": 2**18}
        )
        # A proxy may pass its prefix on, or take it off.
        for prefix in dict.fromkeys((self.address.prefix, "/")):
            application.router.add_static(f"{prefix}static", str(files("textual_serve") / "static"))
            for route in self.routes():
                application.router.add_route(route.method, prefix + route.path, route.handler)
        if self.address.prefix != "/":
            application.router.add_get(self.address.prefix[:-1], add_slash)
        return application


async def add_slash(request: web.Request) -> web.Response:
    """Relative links need the slash, which is easily lost when a link is copied."""
    return web.Response(status=302, headers={"Location": f"./{request.rel_url.raw_name}/"})
