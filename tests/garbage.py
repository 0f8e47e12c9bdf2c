"""A setting for the processes that run tests and long checks."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_garbage_less_often() -> None:
    """Planning makes many small objects and few cycles. At Python's default, a sixth of the time goes on looking."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
