"""Two hundred runs in play at once on one `desk host`, against the same calls in this process.

Each client reads the packet and submits a recorded batch, day after day, with no pause. All of them wait before the
claim, which is when the host's memory is read.
"""

import asyncio
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import aiohttp
import psutil

import desk
from scenarios.runs.run import play_of
from tests.benchmarks.episode import recorded
from tests.benchmarks.timing import processor_seconds
from tests.hosting import Host, ask

RUNS, CASE, SEEDS = 200, "practice", range(1, 5)
SLOW_TO_GRADE = "open-3"


class Measured(NamedTuple):
    # How many runs have the same log as the same batches leave in process.
    whole: int
    empty_mb: float
    mb_a_run: float
    requests: int
    clock_s: float
    # Processor time: the host's with its graders', then this process's on run files and in memory.
    host_s: float
    files_s: float
    memory_s: float


def _processor_s(process):
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children()))


async def _send(plays):
    """Each play is a URL and its batches."""

    async def play(client, url, batches):
        for request in (each for batch in batches for each in ({"op": "packet"}, {"op": "submit", "batch": batch})):
            async with client.post(url, json=request) as response:
                assert response.status == 200, await response.text()
                await response.read()

    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout()
    ) as client:
        await asyncio.gather(*(play(client, url, batches) for url, batches in plays))


def _in_process(seeds, batches, folder=None):
    """The processor time of all the calls, from a tenth of the runs; and one finished run for each seed."""
    seconds, finished = 0, {}
    for number, seed in enumerate(seeds[: RUNS // 10]):
        run = finished[seed] = desk.start(CASE, seed=seed, protected=True, path=folder and folder / f"{number}.desk")
        for batch in batches[seed]:
            seconds += processor_seconds(lambda: (run.session.packet(), run.session.submit(batch)))  # noqa: B023
    return 10 * seconds, finished


def measure():
    batches = {seed: recorded(CASE, seed).batches for seed in SEEDS}
    seeds = [SEEDS[number % len(SEEDS)] for number in range(RUNS)]
    with tempfile.TemporaryDirectory() as name:
        with Host(Path(name), "--public-draws") as host:
            process = psutil.Process(host.process.pid)
            empty = process.memory_info().rss
            runs = [(host.start(CASE, seed=seed), seed) for seed in seeds]
            began, began_s = time.perf_counter(), _processor_s(process)
            asyncio.run(_send((run.url, batches[seed][:-1]) for run, seed in runs))
            full = process.memory_info().rss
            asyncio.run(_send((run.url, batches[seed][-1:]) for run, seed in runs))
            clock_s, host_s = time.perf_counter() - began, _processor_s(process) - began_s
        files_s, _ = _in_process(seeds, batches, Path(name))
        memory_s, finished = _in_process(seeds, batches)
        whole = sum(
            play_of(desk.resume(run.path)).store.texts()[1:] == play_of(finished[seed]).store.texts()[1:]
            for run, seed in runs
        )
    requests = sum(2 * len(batches[seed]) for seed in seeds)
    return Measured(whole, empty / 1e6, (full - empty) / RUNS / 1e6, requests, clock_s, host_s, files_s, memory_s)


def delay_ratio():
    """The median wait for one run's packet while another run is graded, over the same with the host at rest."""

    def wait():
        time.sleep(0.02)
        began = time.perf_counter()
        assert ask("POST", quick.url, {"op": "packet"}).status == 200
        return time.perf_counter() - began

    *moves, _ = recorded(SLOW_TO_GRADE, 1, "hold-only").batches
    with tempfile.TemporaryDirectory() as name, Host(Path(name), "--public-draws") as host:
        quick, slow = host.start(CASE), host.start(SLOW_TO_GRADE, seed=1)
        asyncio.run(_send([(slow.url, moves)]))
        host.report(quick)  # The first grading loads the planner.
        at_rest, meanwhile = [wait() for _ in range(50)], []
        with ThreadPoolExecutor(1) as pool:
            grading = pool.submit(host.report, slow)
            while not grading.done():
                meanwhile.append(wait())
            grading.result()
    return statistics.median(meanwhile) / statistics.median(at_rest)
