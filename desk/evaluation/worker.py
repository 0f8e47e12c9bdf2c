"""The task that an executor runs: play a chunk in a player process, and replace the process if it is lost."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing import Pipe
from pickle import UnpicklingError
from typing import Any

from desk.evaluation.job import Assignment, Chunk, Job, Parcel
from desk.evaluation.judging import errored, judged
from desk.evaluation.logs import pack, read_lines
from desk.evaluation.outcomes import Played
from desk.protocol.errors import AgentError, Unusable, timed_out
from engine.core.errors import DeskError
from engine.migrations.runs import play_on

MIN_LOAD_SECONDS = 120
# How long a process has to end by itself, or a player to stop its `exec:` program and quote its stderr.
GRACE_SECONDS = 5
# An idle player ends after this long, since a cluster's worker is never told that its evaluator was killed.
IDLE_SECONDS = 60
# A chunk that proves slow is handed back part done, so that its results are not held back from the disk.
HAND_BACK_SECONDS = 3


class Player:
    """One player process, as the worker that started it controls it."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._parcel: Parcel | None = None
        self._ended = False
        self._journal = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lasts as long as the player
        self._connection, theirs = Pipe()
        descriptors = (theirs.fileno(), self._journal.fileno())
        path = [os.path.abspath(each) for each in sys.path]  # noqa: PTH100 - links stay as they are
        start = f"import sys; sys.path[:] = {path!a}; from desk.evaluation.supervisor import main; main()"
        with theirs:
            self._supervisor = subprocess.Popen(
                [sys.executable, "-c", start, *map(str, descriptors)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=descriptors,
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        """Whether an idle player is still there. It sends nothing between episodes, so input means that it has gone."""
        return not self._connection.closed and self._supervisor.poll() is None and not self._connection.poll()

    def load(self) -> None:
        try:
            refusal = self._ask([self._job], max(MIN_LOAD_SECONDS, self._job.time_limit_seconds))
        except AgentError as lost:
            refusal = f"The agent {self._job.agent} cannot be loaded. {lost}"
        if refusal:
            self.stop()
            raise DeskError(refusal)

    def play(self, parcel: Parcel, assignment: Assignment) -> Played:
        self._journal.seek(0)
        self._journal.truncate()
        requests = [assignment] if parcel == self._parcel else [parcel, assignment]
        self._parcel = parcel
        try:
            played: Played | str = self._ask(
                requests, self._job.time_limit_seconds, GRACE_SECONDS * self._job.is_program
            )
        except AgentError as lost:
            return self._salvaged(parcel, assignment, lost)
        if isinstance(played, str):
            self.stop()
            raise Unusable(played)
        return played

    def _salvaged(self, parcel: Parcel, assignment: Assignment, lost: AgentError) -> Played:
        """Recover a lost player's episode from its journal. If the agent damaged that too, the episode has no log."""
        self._journal.seek(0)
        with suppress(Exception):
            store = read_lines(self._journal.readall().splitlines(keepends=True))
            outcome = judged(play_on(store), assignment.matters(parcel.scenario()), lost)
            return Played(assignment.episode, outcome, pack(store))
        return Played(assignment.episode, errored(lost.code, str(lost)), None)

    def _ask(self, requests: list[Any], seconds: float, grace: float = 0) -> Any:
        """Raises AgentError, with the process ended, if no answer comes."""
        try:
            for request in requests:
                self._connection.send(request)
            if self._connection.poll(seconds + grace):
                return self._connection.recv()
        except (EOFError, OSError, UnpicklingError):
            raise AgentError("died", f"The agent's process {self._end()}.") from None
        self._end()
        raise timed_out(seconds)

    def abandon(self) -> None:
        """Tell the supervisor to end the player. Any thread may."""
        assert self._supervisor.stdin
        self._supervisor.stdin.close()

    def _end(self) -> str:
        """End the process and all that it started. Returns how it ended, in words."""
        assert self._supervisor.stdout
        self._ended = True
        self.abandon()
        with suppress(subprocess.TimeoutExpired):
            self._supervisor.wait(GRACE_SECONDS)
        with suppress(ProcessLookupError, PermissionError):  # In case the agent has killed the supervisor.
            os.killpg(self._supervisor.pid, signal.SIGKILL)
        self._supervisor.wait()
        self._connection.close()
        with self._supervisor.stdout as told:
            status = int(told.read() or -signal.SIGKILL)
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"

    def hang_up(self) -> None:
        """Between episodes, let the process exit by itself, so that the agent's own files are flushed."""
        self._connection.close()

    def stop(self) -> None:
        self.hang_up()
        if not self._ended:
            with suppress(subprocess.TimeoutExpired):
                self._supervisor.wait(GRACE_SECONDS)
            self._end()
        self._journal.close()


class _Crew:
    """The players of one job in this process. They are kept between chunks, so an agent is loaded once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._busy: set[Player] = set()
        self._idle: dict[Player, threading.Timer] = {}
        self._dismissed = False

    def take(self, job: Job) -> Player:
        with self._lock:
            if self._dismissed:
                raise DeskError("The evaluation was stopped.")
            if self._idle:
                player, timer = self._idle.popitem()
                timer.cancel()
                self._busy.add(player)
                return player
            try:
                self._busy.add(player := Player(job))
            except OSError as error:
                raise DeskError(f"A worker process cannot be started: {error.strerror}.") from None
        player.load()
        return player

    def release(self, player: Player) -> None:
        with self._lock:
            self._busy.discard(player)
            if player.alive and not self._dismissed:
                self._idle[player] = timer = threading.Timer(IDLE_SECONDS, self._retire, [player])
                timer.daemon = True
                timer.start()
                return
        player.stop()

    def _retire(self, player: Player) -> None:
        with self._lock:
            timer = self._idle.pop(player, None)
        if timer:
            timer.cancel()
            player.stop()

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            idle = list(self._idle)
            for player in self._busy:
                player.abandon()
            for player in idle:
                player.hang_up()
        for player in idle:
            self._retire(player)


_crews: dict[str, _Crew] = {}


def _crew(job_id: str) -> _Crew:
    return _crews.setdefault(job_id, _Crew())


def check_agent(job: Job) -> None:
    """Raise DeskError if this worker cannot load the agent."""
    crew = _crew(job.id)
    crew.release(crew.take(job))


def play_chunk(job: Job, chunk: Chunk) -> tuple[list[Played], float]:
    """Play the episodes in order, perhaps stopping early. Returns those played, and the seconds that they took."""
    crew, played = _crew(job.id), []
    player = crew.take(job)
    started = time.monotonic()
    try:
        for assignment in chunk.assignments:
            if not player.alive:
                crew.release(player)
                player = crew.take(job)
            played.append(player.play(chunk.parcel, assignment))
            if time.monotonic() - started > HAND_BACK_SECONDS:
                break
    finally:
        crew.release(player)
    return played, time.monotonic() - started


def dismiss(job_id: str) -> None:
    _crew(job_id).dismiss()
