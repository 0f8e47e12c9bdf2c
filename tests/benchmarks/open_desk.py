"""Drawing and grading generated worlds, in yardsticks of processor time."""

import statistics
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

from scenarios.catalogue.lookup import load
from tests.benchmarks.episode import episode, recorded
from tests.benchmarks.yardstick import yardstick_seconds

LONG = "id: long\nrules: 2\nuse: [open-desk]\ngenerate: {{days: {days}, matters: {days}, open_at_once: 5}}\n"


def _seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def _peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _replay(scenario, seed):
    return partial(episode, scenario, seed, recorded(scenario, seed).batches)


def draw_yardsticks():
    return statistics.median(_seconds(partial(load("open-3").draw, seed)) for seed in range(15)) / yardstick_seconds()


def episode_yardsticks(scenario, seeds):
    return statistics.median(_seconds(_replay(scenario, seed)) for seed in range(1, seeds + 1)) / yardstick_seconds()


def length_ratios():
    """The time, and the peak memory, of 200 days over 20, with one matter a day."""
    with tempfile.TemporaryDirectory() as folder:
        paths = {days: Path(folder, f"{days}.yaml") for days in (20, 200)}
        for days, path in paths.items():
            path.write_text(LONG.format(days=days), encoding="utf-8")
        short, long = [_replay(paths[20], seed) for seed in range(1, 6)], _replay(paths[200], 1)
        return tuple(cost(long) / statistics.mean(map(cost, short)) for cost in (_seconds, _peak_bytes))
