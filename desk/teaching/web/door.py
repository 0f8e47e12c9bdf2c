"""A class's own link: joining once, being known again, and signing out."""

import asyncio
import hashlib
import re
import secrets

from aiohttp import web

from desk.printing.console import tell
from desk.teaching.web.site import Site
from engine.core.errors import DeskError
from scenarios.teaching.classes.enrolment import Enrolment, NotAdmitted
from scenarios.teaching.classes.register import MAX_NAME, Learner, name_as_typed

TELL_THE_TRAINER = "Please tell your trainer, whose terminal says why."
_REMEMBER_S = 7 * 24 * 3600
_SECRET = "[0-9a-f]{32}"


class Door:
    def __init__(self, site: Site, enrolment: Enrolment) -> None:
        self._site, self._class = site, enrolment
        self._is_exam = enrolment.register.terms.protected
        # Browsers share cookies between ports, so each class has a name of its own.
        self._cookie = f"desk-{hashlib.sha256(bytes(enrolment.folder)).hexdigest()[:12]}"
        # Each copy of the form has a ticket. By ticket, the link of whoever joined with it.
        self._tickets: dict[str, str] = {}
        self._one_at_a_time = asyncio.Lock()

    async def welcome(self, request: web.Request, status: int = 200, problem: str = "", name: str = "") -> web.Response:
        register = self._class.register
        return self._site.page(
            "join",
            status,
            title=register.title,
            register=register,
            known=self._remembered(request),
            ticket=secrets.token_hex(16),
            longest=MAX_NAME,
            problem=problem,
            name=name,
        )

    async def join(self, request: web.Request) -> web.Response:
        try:
            form = {key: value for key, value in (await request.post()).items() if isinstance(value, str)}
        except (ValueError, LookupError):
            form = {}
        try:
            name = name_as_typed(form.get("name", ""))
        except ValueError as error:
            return await self.welcome(request, 400, str(error))
        try:
            learner = await self._admit(name, form.get("ticket", ""), self._remembered(request))
        except NotAdmitted as error:
            return await self.welcome(request, 409, str(error), name)
        except DeskError as error:
            tell(f"{name} could not join: {error}")
            return await self.welcome(request, 503, f"Sorry, you could not be added. {TELL_THE_TRAINER}", name)
        if learner is None:
            at_once = self._site.limits.at_once
            sorry = f"Sorry, the class is full: it takes {at_once} at once. Please try again in a while."
            return await self.welcome(request, 503, sorry, name)
        response = web.Response(status=303, headers={"Location": f"desk/{learner.token}/"})
        if not self._is_exam:
            secure = request.headers.get("Origin", "").startswith("https:")
            response.set_cookie(
                self._cookie, learner.token, max_age=_REMEMBER_S, httponly=True, samesite="Lax", secure=secure
            )
        return response

    async def _admit(self, name: str, ticket: str, remembered: Learner | None) -> Learner | None:
        """The same name on the same form, or in the same browser, is the same learner. None if the class is full."""
        async with self._one_at_a_time:
            for earlier in (self._present(self._tickets.get(ticket, "")), remembered):
                if earlier and earlier.name.casefold() == name.casefold():
                    return earlier
            if self._site.is_full():
                return None
            learner = await asyncio.to_thread(self._class.enrol, name)
            if re.fullmatch(_SECRET, ticket):
                self._tickets[ticket] = learner.token
            return learner

    async def sign_out(self, request: web.Request) -> web.Response:
        token = request.match_info["token"]
        self._tickets = {ticket: each for ticket, each in self._tickets.items() if each != token}
        response = web.Response(status=303, headers={"Location": "../../"})
        response.del_cookie(self._cookie)
        return response

    def _remembered(self, request: web.Request) -> Learner | None:
        """Only our own cookie is read, since another program's on this host may be one that aiohttp cannot parse."""
        found = re.search(rf"(?:^|;)\s*{self._cookie}=({_SECRET})", request.headers.get("Cookie", ""))
        return self._present(found[1]) if found and not self._is_exam else None

    def _present(self, token: str) -> Learner | None:
        learner = self._class.register.with_token(token)
        return None if learner is None or learner.removed else learner
