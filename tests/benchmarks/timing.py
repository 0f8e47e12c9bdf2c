"""Processor time, which other programs on the machine disturb far less than they do the clock."""

import gc
import time
import tracemalloc
from unittest.mock import patch

from tests.benchmarks import yardstick


def processor_seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def peak_bytes(work):
    gc.collect()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def in_yardsticks(work):
    """The yardstick is taken just before the work, on the same timer."""
    with patch.object(time, "perf_counter", time.process_time):
        unit = yardstick.yardstick_seconds(3)
    return processor_seconds(work) / unit
