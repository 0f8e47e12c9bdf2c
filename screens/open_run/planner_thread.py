"""The one thread on which the app lets the planner work, so that no key waits for it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# Jobs run one at a time and in order, because all the snapshots of a run share one judge.
POOL = ThreadPoolExecutor(1, "planner")


def in_background(work: Callable[[], T]) -> Future[T]:
    return POOL.submit(work)
