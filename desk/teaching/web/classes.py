"""`desk class`: a page to join at, and a private link for each learner."""

import asyncio
import hashlib
import shlex
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from desk.exports import html
from desk.printing.console import say, tell
from desk.teaching.web.address import LOOPBACK, Address, listen
from desk.teaching.web.site import Limits, Site, add_slash
from engine.core.errors import DeskError
from scenarios.runs.run import play_of, resume
from scenarios.teaching.classes.enrolment import Asked, Enrolment, class_in
from scenarios.teaching.classes.register import MAX_NAME, Learner, last_open, name_as_typed

_REMEMBER_S = 7 * 24 * 3600
_TELL_THE_TRAINER = "Please tell your trainer, whose terminal says why."


class ClassSite(Site):
    def __init__(self, address: Address, limits: Limits, enrolment: Enrolment) -> None:
        super().__init__(address, limits)
        self._class = enrolment
        # Browsers share cookies between ports, so each class has a name of its own.
        self._cookie = f"desk-{hashlib.sha256(bytes(enrolment.folder)).hexdigest()[:12]}"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.route("GET", "", self._welcome),
            web.route("POST", "", self._join),
            web.route("GET", "desk/{token}", add_slash),
            web.route("GET", "desk/{token}/", self._private(self._desk)),
            web.route("GET", "desk/{token}/ws", self._private(self._socket)),
            web.route("GET", "desk/{token}/debrief", self._private(self._debrief)),
        ]

    def _private(self, handler: Callable[[web.Request, Learner], Awaitable[web.StreamResponse]]) -> Handler:
        async def for_its_learner(request: web.Request) -> web.StreamResponse:
            if (learner := self._class.register.with_token(request.match_info["token"])) is None:
                return self.notice(404, "This link is not known", "Your trainer can give you your link again.")
            try:
                return await handler(request, learner)
            except DeskError as error:
                tell(f"{learner.name}: {error}")
                return self.notice(500, "Your run cannot be opened", _TELL_THE_TRAINER)

        return for_its_learner

    async def _welcome(
        self, request: web.Request, status: int = 200, problem: str = "", name: str = ""
    ) -> web.Response:
        register = self._class.register
        return self.page(
            "join",
            status,
            title=register.title,
            exam=register.terms.protected,
            known=register.with_token(request.cookies.get(self._cookie, "")),
            longest=MAX_NAME,
            problem=problem,
            name=name,
        )

    async def _join(self, request: web.Request) -> web.Response:
        try:
            typed = (await request.post()).get("name", "")
        except (ValueError, LookupError):
            typed = ""
        try:
            name = name_as_typed(typed if isinstance(typed, str) else "")
        except ValueError as error:
            return await self._welcome(request, 400, str(error))
        if self.is_full():
            sorry = f"Sorry, the class is full: it takes {self.limits.at_once} at once. Please try again in a while."
            return await self._welcome(request, 503, sorry, name)
        try:
            learner = await asyncio.to_thread(self._class.enrol, name)
        except DeskError as error:
            tell(f"{name} could not join: {error}")
            return await self._welcome(request, 503, f"Sorry, you could not be added. {_TELL_THE_TRAINER}", name)
        response = web.Response(status=303, headers={"Location": f"desk/{learner.token}/"})
        secure = request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(
            self._cookie, learner.token, max_age=_REMEMBER_S, httponly=True, samesite="Lax", secure=secure
        )
        return response

    async def _desk(self, request: web.Request, learner: Learner) -> web.Response:
        await asyncio.to_thread(resume, self._run_of(learner))  # So that a damaged run gets a page that says so.
        title = self._class.register.title
        return self.page("desk", title=title, learner=learner, at_once=self.limits.at_once)

    async def _socket(self, request: web.Request, learner: Learner) -> web.WebSocketResponse:
        folder = self._class.folder / learner.folder
        # With a home of their own, a learner's theme is theirs, and the trainer's runs and keys are out of reach.
        environment = {"FUNDING_DESK_HOME": str(folder / ".home"), "OPENBLAS_NUM_THREADS": "1"}
        return await self.seat(request, learner.number, ["learner", str(folder)], environment)

    async def _debrief(self, request: web.Request, learner: Learner) -> web.Response:
        if (page := await asyncio.to_thread(_debrief_of, self._run_of(learner))) is None:
            words = "It shows the answers, so it is ready once you have played every day and made your claim."
            return self.notice(409, "Your debrief is not ready yet", words)
        headers = {"Content-Disposition": 'attachment; filename="debrief.html"'}
        return web.Response(text=page, content_type="text/html", headers=headers)

    def _run_of(self, learner: Learner) -> Path:
        return last_open(self._class.folder / learner.folder)


def _debrief_of(path: Path) -> str | None:
    play = play_of(resume(path))
    return html.render(play) if play.state.claimed else None


def serve(folder: Path, asked: Asked, limits: Limits, host: str, port: int, public_url: str | None) -> None:
    listener, address = listen(host, port, public_url)
    with listener, class_in(folder, asked, address.url) as enrolment:
        quoted = shlex.quote(str(folder))

        def announce() -> None:
            say(address.url)
            sys.stdout.flush()
            known = len(enrolment.register.learners)
            tell(f"Give the class that link. It takes {limits.at_once} learners at once, and Ctrl+C stops it.")
            if known:
                tell(f"It carries on where it stopped, with {known} on the register.")
            if address.host in LOOPBACK and not public_url:
                tell("Only this computer can reach it. For a room, give --host or --public-url.")
            elif address.url.startswith("http:"):
                tell("It is not encrypted, so whoever can watch the network can read a learner's link.")
            tell(f"Follow it in another terminal: desk watch {quoted}")

        ClassSite(address, limits, enrolment).serve(listener, announce)
    tell(f"The class has stopped. For its report: desk report {quoted}")
