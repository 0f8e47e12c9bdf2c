"""`desk web`: the whole app for its owner, behind a secret link. Each tab gets a process of its own."""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler

from desk.address import LOOPBACK, Address, listen
from desk.printing.console import tell
from desk.teaching.web.site import Limits, Site
from scenarios.catalogue.lookup import load

LIMITS = Limits(at_once=40, idle_s=4 * 3600)


class PersonalSite(Site):
    def __init__(self, address: Address, arguments: list[str]) -> None:
        super().__init__(address, LIMITS)
        self._arguments = arguments
        self.token = secrets.token_hex(16)

    def routes(self) -> list[web.RouteDef]:
        pages: dict[str, Handler] = {"": self._enter, "desk/{token}/": self._desk, "desk/{token}/ws": self._socket}
        return [web.route("GET", path, self._for_its_owner(handler)) for path, handler in pages.items()]

    def _for_its_owner(self, handler: Handler) -> Handler:
        async def checked(request: web.Request) -> web.StreamResponse:
            given = request.match_info.get("token") or request.query.get("token", "")
            if secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
                return await handler(request)
            words = "Open the whole link that `desk web` printed. It has a new token each time that it starts."
            return self.notice(403, "This link needs its token", words)

        return checked

    async def _enter(self, request: web.Request) -> web.Response:
        """The token moves into the path, where a reload keeps it. A cookie would also go to this host's other ports."""
        return web.Response(status=303, headers={"Location": f"desk/{self.token}/"})

    async def _desk(self, request: web.Request) -> web.Response:
        return self.page("desk", title="Funding Desk", learner=None, at_once=self.limits.at_once, is_exam=False)

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        return await self.seat(request, object(), self._arguments, {})


def serve(scenario: str | None, encoding: str | None, host: str, port: int, public_url: str | None) -> None:
    loaded = None if scenario is None else load(scenario, encoding)
    arguments = [str(loaded.path.absolute()), loaded.encoding or ""] if loaded else []
    listener, address = listen(host, port, public_url)
    site = PersonalSite(address, ["person", *arguments])

    def announce() -> None:
        tell(f"Funding Desk is at {address.url}?token={site.token} (Ctrl+C stops it).")
        tell("Keep that link to yourself: it opens your saved runs. For a class, use `desk class`.")
        if address.host not in LOOPBACK and address.url.startswith("http:"):
            tell("It is not encrypted, so whoever can watch the network can read the link.")

    with listener:
        site.serve(listener, announce)
