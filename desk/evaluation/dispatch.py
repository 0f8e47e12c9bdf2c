"""Keep a pool busy with chunks, holding only a few at a time however many episodes there are."""

import math
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait

from desk.evaluation.job import Chunk, Job, Parcel
from desk.evaluation.judging import errored
from desk.evaluation.outcomes import Episode, Played
from desk.evaluation.pools import Pool
from desk.evaluation.worker import play_chunk

# A chunk is what a kill can lose, so a slow agent's chunks hold one episode each.
CHUNK_SECONDS = 0.5
MOST_IN_CHUNK = 50
CHUNKS_A_SLOT = 2
RECOUNT_SECONDS = 2


class _Chunker:
    """Cuts the episodes into chunks of one scenario, sized by how long that scenario's last chunk took."""

    def __init__(self, episodes: Iterator[Episode], parcels: Mapping[str, Parcel]) -> None:
        self._episodes, self._parcels = episodes, parcels
        self._next = next(episodes, None)
        self._sizes: dict[str, int] = {}
        self._alone: list[Episode] = []

    def cut(self) -> Chunk | None:
        if self._alone:
            episode = self._alone.pop()
            return Chunk(self._parcels[episode.scenario], [episode])
        if self._next is None:
            return None
        scenario = self._next.scenario
        taken: list[Episode] = []
        while self._next and self._next.scenario == scenario and len(taken) < self._sizes.get(scenario, 1):
            taken.append(self._next)
            self._next = next(self._episodes, None)
        return Chunk(self._parcels[scenario], taken)

    def timed(self, scenario: str, count: int, seconds: float) -> None:
        fits = int(count * CHUNK_SECONDS / max(seconds, 1e-6))
        # It grows by steps: one quick crash says little about the episodes to come.
        self._sizes[scenario] = max(1, min(fits, 2 * count, MOST_IN_CHUNK))

    def put_back(self, episodes: list[Episode]) -> None:
        self._alone += episodes


def dispatch(
    pool: Pool, job: Job, episodes: Iterator[Episode], parcels: Mapping[str, Parcel], most_at_once: int | None = None
) -> Iterator[list[Played]]:
    """Results as they arrive, in no set order."""
    chunker = _Chunker(episodes, parcels)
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
        if len(chunk.episodes) > 1:
            chunker.put_back(chunk.episodes)
            return []
        return [Played(chunk.episodes[0], errored("worker_lost", "Each worker that took it died."), None)]
    chunker.timed(chunk.episodes[0].scenario, len(played), seconds)
    chunker.put_back(chunk.episodes[len(played) :])
    return played
