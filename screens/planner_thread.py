"""The one thread on which the app lets the planner work, so that no key waits for it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# One at a time and in order, because a run's snapshots share their judge.
POOL = ThreadPoolExecutor(1, "planner")


def in_background(work: Callable[[], T]) -> Future[T]:
    return POOL.submit(work)
