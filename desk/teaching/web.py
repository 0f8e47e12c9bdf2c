"""The app in a browser. Each visitor gets a process of their own."""

import os
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

from desk.extras import needs_extra
from desk.printing.console import tell
from engine.core.errors import DeskError
from scenarios.catalogue.lookup import load

LOOPBACK = ("127.0.0.1", "::1", "localhost")
EVERYWHERE = ("0.0.0.0", "::")
# The server starts its command through a shell, so what the user typed travels in the environment instead.
SCENARIO_VARIABLE = "FUNDING_DESK_WEB_SCENARIO"
_OUTSIDE_LINK = re.compile(r"<link[^>]*https://[^>]*>")
# Left alone, the terminal takes no keys until it is clicked.
_TAKE_KEYS = """<script>
new MutationObserver(() => document.querySelector(".xterm-helper-textarea")?.focus())
  .observe(document.body, {attributeFilter: ["class"]});
</script></body>"""


def serve(scenario: str | None, host: str, port: int) -> None:
    with needs_extra("web"):
        from aiohttp import web
        from textual_serve.server import Server
    if not host.strip() or host in EVERYWHERE:
        raise DeskError("The page must know its own address: give --host the name or address that visitors will type.")
    os.environ[SCENARIO_VARIABLE] = "" if scenario is None else str(load(scenario).path.absolute())
    url = _url(host, port)

    class DeskServer(Server):
        def initialize_logging(self) -> None:
            """Leave Python's default: errors, and no line for each request."""

        async def handle_index(self, request: web.Request) -> Any:
            page = await super().handle_index(request)
            assert isinstance(page, web.Response) and page.text
            page.text = _OUTSIDE_LINK.sub("", page.text).replace("</body>", _TAKE_KEYS)
            return page

        async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
            if not is_own_page(request.headers.get("Origin", url), host, port):
                raise web.HTTPForbidden(text=f"Open Funding Desk at {url}.")
            return await super().handle_websocket(request)

        async def on_startup(self, app: object) -> None:
            reach = "Only this computer can reach it" if host in LOOPBACK else "Anyone who can reach that address"
            tell(f"Funding Desk is at {url} (Ctrl+C stops it).")
            tell(f"It has no login. {reach}{'; whoever does' if host in LOOPBACK else ''} can open your saved runs.")

    try:
        _check_address(host, port)
        DeskServer(_command(), host, port, title="Funding Desk", public_url=url).serve()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise DeskError(f"Cannot serve on {url}: {cause}. Choose another --host or --port.") from None


def is_own_page(origin: str, host: str, port: int) -> bool:
    """Whether a request comes from our own page. A browser lets any site open a socket to loopback."""
    hosts = LOOPBACK if host in LOOPBACK else (host.lower(),)
    return any(origin in (_url(each, port), _url(each, port).removesuffix(":80")) for each in hosts)


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _check_address(host: str, port: int) -> None:
    """Refuse an address that cannot be bound, because the server would announce it before finding out."""
    socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()


def _command() -> str:
    # -P keeps the current folder's files from standing in for ours.
    words = [sys.executable, "-P", "-m", "desk.teaching.web"]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _open_for_visitor() -> None:
    from scenarios.runs.saved import start_for_person
    from screens.launch import open_app

    scenario = os.environ.get(SCENARIO_VARIABLE)
    open_app(start_for_person(load(Path(scenario))) if scenario else None)


if __name__ == "__main__":
    _open_for_visitor()
