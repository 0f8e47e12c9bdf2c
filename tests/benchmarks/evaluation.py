"""`desk eval`, run as a command and timed from start to exit: scaling, memory, speed and size."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil

from scenarios.catalogue.lookup import load

TIMED = ("reference", "practice", 240)
PAIRS = 5
# Memory would grow with the count of episodes, whatever their length, so these are short.
WEIGHED = ("hold-only", "payment-cutoff")
SAMPLE_SECONDS = 0.1


class Measured(NamedTuple):
    seconds: float
    folder_bytes: int
    # The peak of each process, added up, so that growth in a small one is not hidden by a large one.
    peak_bytes: int


def measured(agent, scenario, episodes, workers, *, weigh=False):
    seeds = episodes // (1 + len(load(scenario).twins))
    with tempfile.TemporaryDirectory() as folder:
        options = ("--agent", agent, "--seeds", seeds, "--workers", workers, "--out", folder)
        started = time.perf_counter()
        with psutil.Popen(
            [sys.executable, "-m", "desk", "eval", scenario, *map(str, options)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            peak = peak_bytes(process) if weigh else 0
        seconds = time.perf_counter() - started
        summary = json.loads(Path(folder, "summary.json").read_text())
        assert (summary["runs"], summary["errored"]) == (episodes, 0)
        return Measured(seconds, sum(path.stat().st_size for path in Path(folder).iterdir()), peak)


def peak_bytes(process):
    peaks = {}
    while process.poll() is None:
        with suppress(psutil.Error):
            for each in (process, *process.children(recursive=True)):
                peaks[each.pid] = max(peaks.get(each.pid, 0), each.memory_info().rss)
        time.sleep(SAMPLE_SECONDS)
    return sum(peaks.values())


@cache
def pairs():
    """One worker and then two, several times over, because a shared machine's speed drifts by the minute."""
    return [(measured(*TIMED, 1), measured(*TIMED, 2)) for _ in range(PAIRS)]


def two_worker_speedup():
    """Throughput with two workers over that with one, start-up included."""
    return statistics.median(one.seconds / two.seconds for one, two in pairs())


def memory_growth():
    """Peak resident memory at 20,000 episodes over that at 2,000, with two workers."""
    small, large = (measured(*WEIGHED, episodes, 2, weigh=True).peak_bytes for episodes in (2_000, 20_000))
    return large / small


def episodes_a_second():
    """Twenty-day episodes on two workers, the reference agent's own thinking included."""
    return TIMED[2] / statistics.median(two.seconds for _, two in pairs())


def bytes_an_episode():
    """Everything in the folder, over the twenty-day episodes in it."""
    return pairs()[0][1].folder_bytes / TIMED[2]
