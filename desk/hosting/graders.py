"""Grading in processes of its own. It can take minutes, and in a thread it would slow every other run."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from engine.core.errors import DeskError
from engine.core.values import Json

# A bound on memory. It is well above the number of cores, so that a quick grading does not queue behind slow ones.
AT_ONCE = max(8, 2 * (os.cpu_count() or 1))


class Graders:
    """Each grading gets a new process, which gives its memory back and cannot take another down with it."""

    def __init__(self) -> None:
        self._places = threading.Semaphore(AT_ONCE)
        self._stopped = False
        can_fork = "forkserver" in multiprocessing.get_all_start_methods()
        self._context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
        self._context.set_forkserver_preload(["desk.cli", "desk.hosting.session", "highspy"])

    def run(self, job: Callable[[], Json]) -> Json:
        """Blocks until it is done. The job must pickle."""
        with self._places:
            if self._stopped:
                raise DeskError("A grading was not begun, because the host is stopping.")
            answers, sender = self._context.Pipe(duplex=False)
            with answers:
                with sender:
                    process = self._context.Process(target=_do, args=(job, sender), daemon=True)
                    process.start()
                try:
                    answer: Json | DeskError = answers.recv()
                except EOFError:
                    answer = DeskError("A grading ended early: it was killed, ran out of memory or failed.")
                process.join()
        if isinstance(answer, DeskError):
            raise answer
        return answer

    def stop(self) -> None:
        """A kill is safe: a claim is one transaction, and a report writes nothing."""
        self._stopped = True
        for process in multiprocessing.active_children():
            process.kill()


def _do(job: Callable[[], Json], answers: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C reaches this process too, and needs no traceback.
    threading.Thread(target=_end_with_the_host, daemon=True).start()
    with suppress(AttributeError):  # Windows has no such call.
        os.nice(5)
    try:
        answers.send(job())
    except DeskError as error:
        answers.send(error)


def _end_with_the_host() -> None:
    if host := multiprocessing.parent_process():
        host.join()
        os._exit(1)
