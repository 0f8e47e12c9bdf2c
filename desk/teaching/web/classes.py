"""`desk class`: a private link for each learner, which opens their desk and, in time, their result."""

import asyncio
import shlex
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from desk.address import LOOPBACK, Address, listen
from desk.exports import html
from desk.printing.console import say, tell
from desk.teaching.web.door import TELL_THE_TRAINER, Door
from desk.teaching.web.site import Limits, Site, add_slash
from engine.core.errors import DeskError
from engine.core.grading.plain_words import plainly
from engine.core.session.play import Play
from scenarios.runs.run import play_of, resume
from scenarios.teaching.classes.enrolment import Asked, Enrolment, class_in
from scenarios.teaching.classes.register import FIRST_ATTEMPT, Learner, Register, Standing, attempts_in, last_open
from scenarios.teaching.demos.story import mark_of, score_words, verdict


class ClassSite(Site):
    def __init__(self, address: Address, limits: Limits, enrolment: Enrolment) -> None:
        super().__init__(address, limits)
        self._class, self._door = enrolment, Door(self, enrolment)

    def routes(self) -> list[web.RouteDef]:
        private = {"": self._home, "review": self._desk, "ws": self._socket}
        private |= {"debrief": self._debrief, "debriefs": self._debriefs}
        return [
            web.route("GET", "", self._door.welcome),
            web.route("POST", "", self._door.join),
            web.route("GET", "desk/{token}", add_slash),
            web.route("POST", "desk/{token}/sign-out", self._door.sign_out),
            *(web.route("GET", f"desk/{{token}}/{path}", self._private(each)) for path, each in private.items()),
        ]

    def _private(self, handler: Callable[[web.Request, Learner], Awaitable[web.StreamResponse]]) -> Handler:
        async def for_its_learner(request: web.Request) -> web.StreamResponse:
            if (learner := self._class.register.with_token(request.match_info["token"])) is None:
                return self.notice(404, "This link is not known", "Your trainer can give you your link again.")
            if learner.removed:
                return self.notice(410, "This entry was removed", "If that is a mistake, please tell your trainer.")
            try:
                return await handler(request, learner)
            except DeskError as error:
                tell(f"{learner.name}: {error}")
                return self.notice(500, "Your run cannot be opened", TELL_THE_TRAINER)

        return for_its_learner

    async def _home(self, request: web.Request, learner: Learner) -> web.Response:
        register = self._class.register
        match register.standing(learner):
            case Standing.OUT_OF_TIME:
                return self.page("time_up", title=register.title, learner=learner, is_exam=True)
            case Standing.RELEASED:
                result = await asyncio.to_thread(_result_of, self._folder(learner) / FIRST_ATTEMPT)
                return self.page("result", title=register.title, learner=learner, is_exam=True, **result)
            case _:
                return await self._desk(request, learner)

    async def _desk(self, request: web.Request, learner: Learner) -> web.Response:
        register = self._class.register
        if not await self._may_sit(learner, register.standing(learner)):
            return web.Response(status=303, headers={"Location": "./"})
        return self.page(
            "desk",
            title=register.title,
            learner=learner,
            at_once=self.limits.at_once,
            is_exam=register.terms.protected,
            withheld=register.withholds_marks,
        )

    async def _may_sit(self, learner: Learner, standing: Standing) -> bool:
        """Once the answers are out, only a paper that its claim has sealed can be opened. A damaged run raises."""
        play = await asyncio.to_thread(_opened, last_open(self._folder(learner)))
        return standing is Standing.OPEN or (standing is Standing.RELEASED and play.state.claimed)

    async def _socket(self, request: web.Request, learner: Learner) -> web.WebSocketResponse:
        folder, standing = self._folder(learner), self._class.register.standing(learner)
        may_sit = standing is Standing.OPEN or await self._may_sit(learner, standing)
        seconds_left = partial(self._seconds_left, learner.token, standing) if may_sit else lambda: 0
        # With a home of their own, a learner's theme is theirs, and the trainer's runs and keys are out of reach.
        environment = {"FUNDING_DESK_HOME": str(folder / ".home"), "OPENBLAS_NUM_THREADS": "1"}
        return await self.seat(request, learner.number, ["learner", str(folder)], environment, seconds_left)

    def _seconds_left(self, token: str, seated_as: Standing) -> float | None:
        """An app is closed as soon as its learner's standing changes."""
        register = self._class.register
        if (learner := register.with_token(token)) is None or register.standing(learner) is not seated_as:
            return 0
        ends_at = register.ends_at(learner)
        return ends_at - time.time() if ends_at and seated_as is Standing.OPEN else None

    async def _debrief(self, request: web.Request, learner: Learner) -> web.Response:
        """Of the attempt that is named. Otherwise of the open one or, if that is unfinished, the latest finished."""
        folder, asked = self._folder(learner), request.query.get("attempt")
        if not (ready := [each for each in await self._ready(learner) if asked in (None, each.stem)]):
            return self._not_ready()
        path = current if (current := last_open(folder)) in ready else ready[-1]
        page = await asyncio.to_thread(lambda: html.render(_opened(path), collected=self._class.register.released))
        headers = {"Content-Disposition": 'attachment; filename="debrief.html"'}
        return web.Response(text=page, content_type="text/html", headers=headers)

    async def _debriefs(self, request: web.Request, learner: Learner) -> web.Response:
        if not (ready := await self._ready(learner)):
            return self._not_ready()
        return self.page("debriefs", title="Your debriefs", attempts=attempts_in(self._folder(learner)), ready=ready)

    async def _ready(self, learner: Learner) -> list[Path]:
        """The attempts whose debriefs the learner may have."""
        register, folder = self._class.register, self._folder(learner)
        if register.terms.protected:
            return [folder / FIRST_ATTEMPT] if register.released else []
        return await asyncio.to_thread(lambda: [each for each in attempts_in(folder) if _is_claimed(each)])

    def _not_ready(self) -> web.Response:
        is_exam = self._class.register.terms.protected
        when = "your trainer releases the exam" if is_exam else "you have played every day and made your claim"
        return self.notice(409, "Your debrief is not ready yet", f"It shows the answers, so it is ready once {when}.")

    def _folder(self, learner: Learner) -> Path:
        return self._class.folder / learner.folder


def _opened(path: Path) -> Play:
    return play_of(resume(path))


def _is_claimed(path: Path) -> bool:
    """One damaged attempt does not keep a learner from the others."""
    try:
        return _opened(path).state.claimed
    except DeskError as error:
        tell(str(error))
        return False


def _result_of(path: Path) -> dict[str, object]:
    report = (play := _opened(path)).grade()
    return {
        "mark": score_words(mark_of(report, collected=True)),
        "verdict": verdict(report, collected=True),
        "qualified": report.qualified,
        "reasons": [plainly(each) for each in report.reasons],
        "claimed": play.state.claimed,
    }


def _state_lines(register: Register, quoted_folder: str) -> Iterator[str]:
    yield register.state_words
    if register.withholds_marks:
        if not register.terms.own_draws:
            yield "Everyone has the same paper, so a neighbour's move is a guide."
        yield f"To end the exam and open its marks: desk release {quoted_folder}"


def serve(folder: Path, asked: Asked, limits: Limits, host: str, port: int, public_url: str | None) -> None:
    listener, address = listen(host, port, public_url)
    with listener, class_in(folder, asked, address.url) as enrolment:
        quoted = shlex.quote(str(folder))

        def announce() -> None:
            say(address.url)
            sys.stdout.flush()
            known = len(enrolment.register.present)
            tell(f"Give the class that link. It takes {limits.at_once} learners at once, and Ctrl+C stops it.")
            if known:
                tell(f"It carries on where it stopped, with {known} on the register.")
            if address.host in LOOPBACK and not public_url:
                tell("Only this computer can reach it. For a room, give --host or --public-url.")
            elif address.url.startswith("http:"):
                tell("It is not encrypted, so whoever can watch the network can read a learner's link.")
            if enrolment.register.terms.protected or not enrolment.register.joining:
                for line in _state_lines(enrolment.register, quoted):
                    tell(line)
            tell(f"Follow it in another terminal: desk watch {quoted}")

        ClassSite(address, limits, enrolment).serve(listener, announce)
    tell(f"The class has stopped. For its report: desk report {quoted}")
