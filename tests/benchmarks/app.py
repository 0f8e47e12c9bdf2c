"""The app's first frame against the least that Textual can draw, and its cursor in a long ledger against a short."""

import asyncio
import os
import pty
import select
import statistics
import subprocess
import sys
import tempfile
import time

from tests.screens.driving import LARGE, PATIENCE_S, seated, small_run

ONE_WIDGET = """
from textual.app import App
from textual.widgets import Static

class One(App):
    def compose(self):
        yield Static("Your brief")

One().run()
"""


def seconds_to_first_frame(arguments, environment):
    """From starting Python in a terminal until the words of the first row reach it."""
    ours, theirs = pty.openpty()
    started, shown = time.perf_counter(), b""
    app = subprocess.Popen([sys.executable, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    try:
        while b"Your brief" not in shown:
            assert select.select([ours], [], [], PATIENCE_S)[0], shown[-2000:]
            shown += os.read(ours, 65536)
        return time.perf_counter() - started
    finally:
        app.kill()
        app.wait()
        os.close(ours)
        os.close(theirs)


def first_frame_ratio(rounds=7):
    """`desk play practice` at 160x50: the median of paired starts, after one pair that compiles the bytecode."""
    with tempfile.TemporaryDirectory() as folder:
        own = {"FUNDING_DESK_HOME": folder, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        environment = os.environ | own | {"COLUMNS": str(LARGE[0]), "LINES": str(LARGE[1])}
        ratios = [
            seconds_to_first_frame(["-m", "desk", "play", "practice"], environment)
            / seconds_to_first_frame(["-c", ONE_WIDGET], environment)
            for _ in range(rounds + 1)
        ]
    return statistics.median(ratios[1:])


async def _seconds_a_move(rows, moves):
    """Processor time from a key to its frame, near the end of the ledger's receipts."""
    async with seated(small_run(day=2), LARGE) as person:
        open_run = person.screen.open_run
        open_run.receipts = [
            open_run.receipts[-1]._replace(id=f"R-2.{each}", summary=f"Entry {each}.") for each in range(rows)
        ]
        await person.press("5", "left", "left", "end", *["pageup"] * 3)
        await person.sees()
        person.watching, started = True, time.process_time()
        for _ in range(moves):
            await person.press("up")
            await person.pilot.pause(0)
        return (time.process_time() - started) / moves


def ledger_cursor_ratio(rounds=5, moves=40):
    """10,000 rows over 100: the median of pairs."""
    return statistics.median(
        asyncio.run(_seconds_a_move(10_000, moves)) / asyncio.run(_seconds_a_move(100, moves)) for _ in range(rounds)
    )
