"""A setting for the processes that the desk starts. A program that imports the desk keeps its own."""

import gc

# The older generations follow sooner than by default, so that a long process keeps no more garbage.
_THRESHOLDS = 50_000, 2, 2


def collect_garbage_less_often() -> None:
    """Loading and planning make many small objects and few cycles, so this halves the time spent collecting."""
    gc.set_threshold(*_THRESHOLDS)
