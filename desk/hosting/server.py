"""Starting and stopping a host."""

import asyncio
import os
import signal
import socket
from pathlib import Path

import uvicorn

from desk.address import LOOPBACK, Address, listen
from desk.hosting.folder import HostFolder, held
from desk.hosting.routes import Routes
from desk.hosting.runs import Runs, Terms
from desk.printing.console import tell
from desk.protocol.lines import as_text
from engine.core.errors import DeskError

# Longer than clients keep a spare connection, so that none is closed just as a request is sent on it.
KEEP_ALIVE_S = 120
STOPPING_S = 2


def serve(path: Path, terms: Terms, host: str, port: int, public_url: str | None) -> None:
    """Until Ctrl+C or SIGTERM."""
    os.environ["PYTHONSAFEPATH"] = "1"  # So that the graders never import a user's own engine.py.
    with held(path) as folder:
        listener, address = _listen(folder, host, port, public_url)
        with listener:
            # Without this, each reply's body waits some 40 ms for its headers to be acknowledged.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            folder.remember_port(address.port)
            asyncio.run(_serve(folder, terms, listener, address))


def _listen(folder: HostFolder, host: str, port: int, public_url: str | None) -> tuple[socket.socket, Address]:
    """Candidates hold URLs with the last port in them, so it is kept if it can be."""
    try:
        return listen(host, port or folder.last_port, public_url)
    except DeskError:
        if port or not folder.last_port:
            raise
    listener, address = listen(host, 0, public_url)
    tell(f"Port {folder.last_port} is taken, so the URLs of earlier runs now have port {address.port}.")
    return listener, address


class _Server(uvicorn.Server):
    def __init__(self, routes: Routes, runs: Runs) -> None:
        super().__init__(
            uvicorn.Config(
                routes.app,
                lifespan="off",
                ws="none",
                access_log=False,  # A run's URL is its secret.
                log_level="error",
                timeout_keep_alive=KEEP_ALIVE_S,
                timeout_graceful_shutdown=STOPPING_S,
            )
        )
        self._runs = runs
        # Uvicorn passes a signal on once it has stopped. With these in place, that ends nothing early.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._runs.graders.stop()
        await super().shutdown(sockets)


async def _serve(folder: HostFolder, terms: Terms, listener: socket.socket, address: Address) -> None:
    runs = Runs(folder, terms)
    routes = Routes(runs, address)
    server = _Server(routes, runs)
    url = address.url.removesuffix("/")
    print(as_text({"url": url, "token": folder.token.decode(errors="replace")}), flush=True)
    tell(f"Serving {'protected' if terms.protected else 'practice'} runs at {url} (Ctrl+C stops it).")
    tell(f"They are kept in {folder.path}. Keep the token to yourself: it starts and grades them.")
    if address.host not in LOOPBACK and url.startswith("http:"):
        tell("It is not encrypted, so whoever can watch the network can read the token and the runs' URLs.")
    closing_idle_runs = asyncio.create_task(runs.keep_closing_idle_runs())
    async with routes.mcp.run():
        await server.serve([listener])
    closing_idle_runs.cancel()
