"""`desk web`: the whole app for its owner, with no login. Each tab gets a process of its own."""

from aiohttp import web

from desk.printing.console import tell
from desk.teaching.web.address import LOOPBACK, Address, listen
from desk.teaching.web.site import Limits, Site
from scenarios.catalogue.lookup import load

LIMITS = Limits(at_once=40, idle_s=4 * 3600)


class PersonalSite(Site):
    def __init__(self, address: Address, arguments: list[str]) -> None:
        super().__init__(address, LIMITS)
        self._arguments = arguments

    def routes(self) -> list[web.RouteDef]:
        return [web.route("GET", "", self._desk), web.route("GET", "ws", self._socket)]

    async def _desk(self, request: web.Request) -> web.Response:
        return self.page("desk", title="Funding Desk", root="", learner=None, at_once=self.limits.at_once)

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        return await self.seat(request, object(), self._arguments, {})


def serve(scenario: str | None, host: str, port: int, public_url: str | None) -> None:
    path = "" if scenario is None else str(load(scenario).path.absolute())
    listener, address = listen(host, port, public_url)

    def announce() -> None:
        local = address.host in LOOPBACK and not public_url
        reach = "Only this computer can reach it; whoever does" if local else "Anyone who can reach that address"
        tell(f"Funding Desk is at {address.url} (Ctrl+C stops it).")
        tell(f"It has no login. {reach} can open your saved runs. For a class, use `desk class`.")

    with listener:
        PersonalSite(address, ["person", path]).serve(listener, announce)
