"""Thirty learners on one class's server: the memory for each, and the time from a key to the screen.

The learners are sockets, so the browser's own drawing is left out. Each presses a key about once a second.
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

import aiohttp
import psutil

from tests.serving import Server, Tab, join

LEARNERS, KEYS = 30, 20
DOWN, UP = "\x1b[B", "\x1b[A"


class Measured(NamedTuple):
    largest_mb: float
    # With the pages that processes share counted once, and the server included.
    shared_mb: float
    alone_ms: float
    together_ms: float
    slow_ms: float
    opening_s: float
    stopping_s: float


async def _seated(client, url, name):
    tab = await Tab.open(client, await join(client, url, name))
    await tab.sees("Day 1/")
    return tab


async def _end_a_day(tab):
    """This loads the planner, so that the memory is that of a learner who has played."""
    for keys, words in (("h", "End day 1?"), ("\r", "Day 1"), ("\r", "Requests and quotes")):
        await tab.type(keys)
        await tab.sees(words)
        await _quiet(tab, 1)


async def _quiet(tab, seconds):
    """Take what is still being drawn, so that it is not mistaken for the reply to the next key."""
    while True:
        try:
            tab.drawn += await tab.socket.receive_bytes(timeout=seconds)
        except TimeoutError:
            return


async def _waits(tab, seed):
    dice, waits = Random(seed), []
    for number in range(KEYS):
        await _quiet(tab, dice.uniform(0.5, 1.5))
        started = time.perf_counter()
        await tab.type(UP if number % 2 else DOWN)
        await tab.socket.receive_bytes(timeout=60)
        waits.append(1000 * (time.perf_counter() - started))
    return waits


async def _measure(server):
    async with aiohttp.ClientSession() as client:
        first = await _seated(client, server.url, "Alone")
        await _end_a_day(first)
        alone = await _waits(first, 0)
        await first.socket.close()

        started = time.perf_counter()
        tabs = await asyncio.gather(*(_seated(client, server.url, f"Learner {n}") for n in range(LEARNERS)))
        opening_s = time.perf_counter() - started
        await asyncio.gather(*map(_end_a_day, tabs))
        await asyncio.gather(*(_quiet(tab, 3) for tab in tabs))
        together = [wait for waits in await asyncio.gather(*map(_waits, tabs, range(LEARNERS))) for wait in waits]

        parent = psutil.Process(server.process.pid)
        apps = parent.children()
        assert len(apps) == LEARNERS
        largest = max(each.memory_info().rss for each in apps)
        shared = sum(each.memory_full_info().pss for each in (parent, *apps)) / LEARNERS
        started = time.perf_counter()
        await asyncio.gather(asyncio.to_thread(server.stop), *(tab.ending() for tab in tabs))
        stopping_s = time.perf_counter() - started
    slow = statistics.quantiles(together, n=20)[-1]
    medians = statistics.median(alone), statistics.median(together)
    return Measured(largest / 1e6, shared / 1e6, *medians, slow, opening_s, stopping_s)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        server = Server("class", "late-approval", "--out", Path(folder, "class"), log=Path(folder, "log"))
        try:
            return asyncio.run(_measure(server))
        finally:
            server.stop()
