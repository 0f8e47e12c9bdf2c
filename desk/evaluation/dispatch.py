"""Keep a pool busy with chunks, holding only a few at a time however many episodes there are."""

import math
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait

from desk.evaluation.job import Assignment, Chunk, Job, Parcel
from desk.evaluation.judging import errored
from desk.evaluation.outcomes import Played
from desk.evaluation.pools import Pool
from desk.evaluation.worker import play_chunk

# A chunk is what a kill can lose, so a slow agent's chunks hold one episode each.
CHUNK_SECONDS = 0.5
MOST_IN_CHUNK = 50
CHUNKS_A_SLOT = 2
RECOUNT_SECONDS = 2


class _Chunker:
    """Cuts the episodes into chunks of one scenario, sized by how long that scenario's last chunk took."""

    def __init__(self, work: Iterator[Assignment], parcels: Mapping[str, Parcel]) -> None:
        self._work, self._parcels = work, parcels
        self._next = next(work, None)
        self._sizes: dict[str, int] = {}
        self._alone: list[Assignment] = []

    def cut(self) -> Chunk | None:
        if self._alone:
            alone = self._alone.pop()
            return Chunk(self._parcels[alone.episode.scenario], [alone])
        if self._next is None:
            return None
        scenario = self._next.episode.scenario
        taken: list[Assignment] = []
        while self._next and self._next.episode.scenario == scenario and len(taken) < self._sizes.get(scenario, 1):
            taken.append(self._next)
            self._next = next(self._work, None)
        return Chunk(self._parcels[scenario], taken)

    def timed(self, scenario: str, count: int, seconds: float) -> None:
        fits = int(count * CHUNK_SECONDS / max(seconds, 1e-6))
        # It grows by steps: one quick crash says little about the episodes to come.
        self._sizes[scenario] = max(1, min(fits, 2 * count, MOST_IN_CHUNK))

    def put_back(self, assignments: list[Assignment]) -> None:
        self._alone += assignments


def dispatch(
    pool: Pool, job: Job, work: Iterator[Assignment], parcels: Mapping[str, Parcel], most_at_once: int | None = None
) -> Iterator[list[Played]]:
    """Results as they arrive, in no set order."""
    chunker = _Chunker(work, parcels)
    flying: dict[Future[tuple[list[Played], float]], Chunk] = {}
    slots, counted = pool.slots(), time.monotonic()
    while True:
        while len(flying) < min(CHUNKS_A_SLOT * slots, most_at_once or math.inf) and (chunk := chunker.cut()):
            flying[pool.executor.submit(play_chunk, job, chunk)] = chunk
        if not flying:
            return
        done, _ = wait(flying, timeout=RECOUNT_SECONDS, return_when=FIRST_COMPLETED)
        arrived: list[Played] = []
        try:
            for future in done:
                arrived += _collect(future, flying.pop(future), chunker, pool)
        finally:
            if arrived:
                yield arrived
        if time.monotonic() - counted > RECOUNT_SECONDS:
            slots, counted = pool.slots(), time.monotonic()


def _collect(future: Future[tuple[list[Played], float]], chunk: Chunk, chunker: _Chunker, pool: Pool) -> list[Played]:
    try:
        played, seconds = future.result()
    except pool.lost:
        if len(chunk.assignments) > 1:
            chunker.put_back(chunk.assignments)
            return []
        return [Played(chunk.assignments[0].episode, errored("worker_lost", "Each worker that took it died."), None)]
    chunker.timed(chunk.assignments[0].episode.scenario, len(played), seconds)
    chunker.put_back(chunk.assignments[len(played) :])
    return played
