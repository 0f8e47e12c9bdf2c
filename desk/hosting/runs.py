"""The runs of one host: starting them, taking their requests in turn, and closing them."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from http import HTTPStatus
from typing import NamedTuple, TypeVar, cast

import anyio

from desk.hosting.folder import HostFolder
from desk.hosting.graders import Graders
from desk.hosting.session import HostedSession, report_of
from desk.printing.console import tell
from desk.protocol.errors import Refusal, unavailable
from engine.core.errors import DeskError
from engine.core.session.session import Session
from engine.core.text.reading import MIB
from engine.core.values import Json
from scenarios.catalogue.lookup import load
from scenarios.runs.run import begin, resume

ISOLATION = "over HTTP: given only the run's URL"
# Every request can add to a run's file, so without a bound one candidate could fill the disk.
MAX_RUN_BYTES = 256 * MIB
CLAIMED_RUNS_IN_MEMORY = 16

T = TypeVar("T")


class Terms(NamedTuple):
    """What the owner chose for all of a host's runs."""

    protected: bool
    key: bytes | None
    encoding: str | None
    max_runs: int
    idle_s: float


class Order(NamedTuple):
    """What the owner asks for in one run."""

    scenario: str
    seed: int | None = None
    twin: str | None = None
    label: str = ""


@dataclass
class _Seat:
    """A run's place in memory. The run is read from its file at its first request."""

    turn: anyio.Lock = field(default_factory=anyio.Lock)
    last_used: float = field(default_factory=time.monotonic)
    session: HostedSession | None = None


class Runs:
    """Its methods run on the event loop, and leave the work on a run to a thread."""

    def __init__(self, folder: HostFolder, terms: Terms) -> None:
        self.folder, self._terms = folder, terms
        self.graders = Graders()
        # The idle time starts again here, so the time for which the host was down closes no run.
        self._in_play = {run_id: _Seat() for run_id in folder.in_play()}
        self._claimed_seat = lru_cache(CLAIMED_RUNS_IN_MEMORY)(lambda run_id: _Seat())
        self._starting = anyio.Lock()
        # A thread may spend minutes waiting for a grader, so no run must ever wait for a thread.
        self._threads = anyio.CapacityLimiter(math.inf)

    async def start(self, order: Order, idempotency_key: str | None) -> str:
        """The new run's id. The same order with the same key gets the run that it got before."""
        run_id = self.folder.new_id(ascii((idempotency_key, order)).encode() if idempotency_key else None)
        async with self._starting:
            if self.folder.has(run_id):
                return run_id
            if len(self._in_play) >= self._terms.max_runs:
                message = (
                    f"This host has its limit of {self._terms.max_runs} runs in play. A place comes free when a run is "
                    "claimed, goes idle or is closed with DELETE /runs/ID. --max-runs sets the limit."
                )
                raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, "too_many_runs", message)
            try:
                await self._in_thread(partial(self._begin, run_id, order))
            except DeskError as error:
                raise Refusal(HTTPStatus.BAD_REQUEST, "cannot_start", str(error)) from None
            self._in_play[run_id] = _Seat()
        return run_id

    def _begin(self, run_id: str, order: Order) -> None:
        begin(
            load(order.scenario, self._terms.encoding),
            seed=order.seed,
            twin=order.twin,
            label=order.label,
            protected=self._terms.protected,
            key=self._terms.key,
            path=self.folder.run_file(run_id),
            isolation=ISOLATION,
        )

    def check_open(self, run_id: str) -> None:
        if run_id not in self._in_play and (why := self.folder.why_closed(run_id)):
            raise Refusal(HTTPStatus.GONE, "run_closed", f"This run was closed {why}. What was played stands.")

    async def use(self, run_id: str, work: Callable[[Session], T]) -> T:
        """One request at a time for each run, so a resend waits for the request that it repeats."""
        seat = self._in_play.get(run_id) or self._claimed_seat(run_id)
        async with seat.turn:
            try:
                self.check_open(run_id)
                if self.folder.run_file(run_id).stat().st_size > MAX_RUN_BYTES:
                    self._close(run_id, f"because its file grew past the limit of {MAX_RUN_BYTES // MIB} MiB")
                    self.check_open(run_id)
                answer = await self._in_thread(lambda: work(self._session(run_id, seat)))
                if seat.session and seat.session.claimed and run_id in self._in_play:
                    self._close(run_id, "")
            except (DeskError, OSError) as error:
                raise unavailable(error) from None
            finally:
                seat.last_used = time.monotonic()
        return answer

    def _session(self, run_id: str, seat: _Seat) -> Session:
        if seat.session is None:
            run = resume(self.folder.run_file(run_id))
            seat.session = HostedSession(run, self.graders, practice=not self._terms.protected)
        return cast(Session, seat.session)

    async def report(self, run_id: str) -> Json:
        """Of the run as it stands. It reads the file for itself, so even that run plays on meanwhile."""
        return await self._in_thread(partial(self.graders.run, partial(report_of, self.folder.run_file(run_id))))

    async def close(self, run_id: str) -> None:
        """After any request that is under way. A run that is closed or claimed stays as it is."""
        if seat := self._in_play.get(run_id):
            async with seat.turn:
                if run_id in self._in_play:
                    self._close(run_id, "by its owner")

    async def keep_closing_idle_runs(self) -> None:
        while True:
            await anyio.sleep(min(self._terms.idle_s / 10, 5))
            try:
                self.close_idle_runs()
            except OSError as error:
                tell(f"Idle runs cannot be closed just now: {error.strerror}.")

    def close_idle_runs(self) -> None:
        idle_s = self._terms.idle_s
        for run_id, seat in list(self._in_play.items()):
            if not seat.turn.locked() and time.monotonic() > seat.last_used + idle_s:
                self._close(run_id, f"at the idle limit of {idle_s:,g} s without a request")

    def _close(self, run_id: str, why: str) -> None:
        self.folder.close(run_id, why)
        self._in_play.pop(run_id, None)

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await anyio.to_thread.run_sync(work, limiter=self._threads)
