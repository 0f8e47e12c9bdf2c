"""Drawing and grading generated worlds, in yardsticks of processor time."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

from scenarios.catalogue.lookup import load
from tests.benchmarks.episode import episode, recorded
from tests.benchmarks.timing import in_yardsticks, peak_bytes, processor_seconds

LONG = "id: long\nuse: [open-desk]\ngenerate: {{days: {days}, matters: {days}, open_at_once: 5}}\n"


def _replay(scenario, seed):
    return partial(episode, scenario, seed, recorded(scenario, seed).batches)


def draw_yardsticks():
    return statistics.median(in_yardsticks(partial(load("open-3").draw, seed)) for seed in range(15))


def episode_yardsticks(scenario, seeds):
    return statistics.median(in_yardsticks(_replay(scenario, seed)) for seed in range(1, seeds + 1))


def length_ratios(repeats=5):
    """The time, and the peak memory, of 200 days over 20, with one matter a day.

    A machine's speed drifts from second to second, so the time is the median of several rounds.
    """
    with tempfile.TemporaryDirectory() as folder:
        paths = {days: Path(folder, f"{days}.yaml") for days in (20, 200)}
        for days, path in paths.items():
            path.write_text(LONG.format(days=days), encoding="utf-8")
        # Each long world is set against ten short ones, so both sides play 200 days.
        pairs = [
            (_replay(paths[200], seed), [_replay(paths[20], each) for each in range(10 * seed - 9, 10 * seed + 1)])
            for seed in range(1, 4)
        ]
        return statistics.median(_ratio(processor_seconds, pairs) for _ in range(repeats)), _ratio(peak_bytes, pairs)


def _ratio(cost, pairs):
    costs = [(cost(long), statistics.mean(map(cost, short))) for long, short in pairs]
    return sum(long for long, _ in costs) / sum(short for _, short in costs)
