"""Kill a learner's app, and often the class's server with it, while days are being ended and learners are joining."""

import asyncio
import random
import signal
import tempfile
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

import aiohttp
import psutil

import desk
from scenarios.runs.run import play_of
from tests.serving import Server, Tab, join


async def _end_days(tab, closed):
    for day in count(1):
        await tab.type("h")
        await tab.sees(f"End day {day}?")
        await tab.type("\r")
        await tab.sees(f"Day {day} is closed")
        closed.append(day)
        await tab.type("\r")
        await tab.sees("Requests and quotes")


async def _keep_joining(client, url, links):
    with suppress(aiohttp.ClientError):
        while True:
            links.append(await join(client, url, f"Latecomer {uuid4()}"))
            await asyncio.sleep(0.2)


async def _killed_in_play(server, links, seconds, *, server_too):
    """How many days the screen had called closed when the kill came."""
    async with aiohttp.ClientSession() as client:
        assert {(await client.get(each)).status for each in links} <= {200}
        links.append(await join(client, server.url, f"Player {len(links)}"))
        tab, closed = await Tab.open(client, links[-1]), []
        await tab.sees("Day 1/")
        work = [
            asyncio.create_task(each) for each in (_end_days(tab, closed), _keep_joining(client, server.url, links))
        ]
        await asyncio.sleep(seconds)
        assert not any(each.done() for each in work), work
        apps = psutil.Process(server.process.pid).children()
        for app in apps:
            app.kill()
        if server_too:
            server.stop(signal.SIGKILL)
        for task in work:
            task.cancel()
        await asyncio.wait(work)
    return len(closed)


def crash(kills, seed=0):
    rng, seen, links = random.Random(seed), Counter(), []
    with tempfile.TemporaryDirectory() as name:
        folder, log = Path(name, "class"), Path(name, "log")
        options = ("class", "practice", "--out", folder, "--protected", "--public-draws")
        server = Server(*options, log=log)
        try:
            for _ in range(kills):
                server_too, player = rng.random() < 0.5, f"Player {len(links)}"
                closed = asyncio.run(_killed_in_play(server, links, rng.uniform(0.1, 2), server_too=server_too))
                newest = (desk.resume(path) for path in sorted(folder.glob("learner-*/run.desk"), reverse=True))
                run = next(each for each in newest if play_of(each).state.header.label == player)
                assert run.session.packet()["checkpoint"] - 1 - closed in (0, 1)
                assert run.verify().problems == ()
                assert "Traceback" not in server.said, server.said
                seen.update({"kills": 1, "of the server too": int(server_too), "days acknowledged": closed})
                server = Server(*options, log=log, port=server.port) if server_too else server
        finally:
            server.stop()
    return seen + Counter({"learners acknowledged": len(links)})
