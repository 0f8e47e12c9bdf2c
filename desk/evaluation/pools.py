"""Where chunks are played: in a pool of processes on this machine, or on a Dask cluster."""

import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from desk.evaluation.worker import dismiss
from desk.extras import needs_extra
from engine.core.errors import DeskError

CONNECT_SECONDS = 10
WAIT_FOR_WORKER_SECONDS = 60


class Pool(NamedTuple):
    executor: Executor
    # How many chunks it can play at once, just now.
    slots: Callable[[], int]
    # What a future raises once its chunk has been lost with too many workers.
    lost: tuple[type[BaseException], ...] = ()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_pool(workers: int, job_id: str) -> Iterator[Pool]:
    """Each thread only waits on its own player process. A ProcessPoolExecutor breaks whole when one process dies."""
    executor = ThreadPoolExecutor(workers)
    try:
        yield Pool(executor, lambda: workers)
    finally:
        dismiss(job_id)
        executor.shutdown(cancel_futures=True)


@contextmanager
def cluster_pool(address: str, job_id: str) -> Iterator[Pool]:
    with needs_extra("cluster"):
        import distributed
    for name in ("distributed", "distributed.client"):  # They log tracebacks of what is reported here in a line.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise DeskError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_FOR_WORKER_SECONDS)
        except TimeoutError:
            raise DeskError(f"The scheduler at {address} has no workers. Start one: dask worker {address}") from None
        executor = client.get_executor(pure=False)
        try:
            yield Pool(executor, lambda: max(1, sum(client.nthreads().values())), (distributed.KilledWorker,))
        except (CancelledError, OSError, ImportError, RuntimeError) as error:
            raise DeskError(
                f"The cluster at {address} failed: {error!r}. Its scheduler and workers must be running, each with "
                "this version of Funding Desk. The results so far are kept, and the same command resumes."
            ) from None
        finally:
            executor.shutdown(wait=False)
            with suppress(Exception):  # The cluster may be gone, and idle players end by themselves.
                client.run(dismiss, job_id, on_error="ignore")
