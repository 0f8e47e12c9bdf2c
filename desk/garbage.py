"""A setting for the processes that the desk starts. A program that imports the desk keeps its own."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_garbage_less_often() -> None:
    """Loading and planning make many small objects and few cycles, so Python's default wastes a tenth of the time."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
