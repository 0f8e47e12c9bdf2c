"""Where the server listens, what its link is, and which requests come from its own pages."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from engine.core.errors import DeskError
from engine.core.values import shown

LOOPBACK = ("127.0.0.1", "::1", "localhost")
EVERYWHERE = ("0.0.0.0", "::")
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    # What visitors type. It ends in a slash.
    url: str

    @property
    def prefix(self) -> str:
        """The path that a proxy serves it under."""
        return urlsplit(self.url).path

    def is_named_by(self, host_header: str) -> bool:
        """Another site can point a name of its own at this computer, so only known names are answered."""
        _, name, _ = _origin(f"//{host_header}")
        if name in (*LOOPBACK, self.host.lower(), _origin(self.url)[1]):
            return True
        try:
            return bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def is_own_page(self, origin: str | None, host_header: str) -> bool:
        """A browser lets any site post to a server or open a socket to it, and says which site did.

        A tunnel or a container may change the port, so the page is compared with the address that was asked for.
        """
        if origin is None:
            return True
        page = _origin(origin)
        return bool(page[1]) and page in (_origin(self.url), _origin(f"{page[0]}://{host_header}"))


def _origin(url: str) -> tuple[str, str, int | None]:
    try:
        parts = urlsplit(url)
        return parts.scheme, parts.hostname or "", parts.port or _USUAL_PORTS.get(parts.scheme)
    except ValueError:
        return "", "", None


def listen(host: str, port: int, public_url: str | None) -> tuple[socket.socket, Address]:
    """Bind before anything is written or announced. Port 0 takes any that is free."""
    if not (host := host.strip().strip("[]")):
        raise DeskError("--host needs a name or an address.")
    url = public_url and _checked(public_url)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise DeskError(f"Cannot serve on {_url(host, port)}: {cause}. Choose another --host or --port.") from None
    port = listener.getsockname()[1]
    return listener, Address(host, port, url or _url(socket.gethostname() if host in EVERYWHERE else host, port))


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def _checked(public_url: str) -> str:
    url = public_url.strip().rstrip("/") + "/"
    if not re.fullmatch(r"(?i)https?://[\w.:\[\]-]+(/[\w.~-]+)*/", url, re.ASCII) or not _origin(url)[1]:
        raise DeskError(f"--public-url is like https://desk.example.org/monday, and {shown(public_url)} is not.")
    return url
