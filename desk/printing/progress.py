"""Progress on stderr, for a command that can take a while. Quick work prints nothing."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from desk.printing.console import tell

FIRST_LINE_SECONDS = 3.0
LINE_SECONDS = 5.0
T = TypeVar("T")


@contextmanager
def progress(status: Callable[[], str]) -> Iterator[None]:
    """Print `status()` every few seconds until the block ends.

    Another thread asks for it, so that one long step is not silent. It should take no lock.
    """
    ended, began = threading.Event(), time.monotonic()

    def report() -> None:
        wait = FIRST_LINE_SECONDS
        with suppress(OSError):  # The work goes on if nobody is reading stderr any more.
            while not ended.wait(wait):
                tell(f"{status()} ({time.monotonic() - began:.0f} s)")
                wait = LINE_SECONDS

    reporter = threading.Thread(target=report, name="progress", daemon=True)
    reporter.start()
    try:
        yield
    finally:
        ended.set()
        reporter.join()


def with_progress(items: Iterable[T], unit: str, total: int | None = None) -> Iterator[T]:
    """The items, with a count of those done, as in `120/400 episodes`."""
    done = 0
    with progress(lambda: f"{done:,}{'' if total is None else f'/{total:,}'} {unit}"):
        for item in items:
            yield item
            done += 1
