"""Running `desk eval` as its users do, and reading what it leaves."""

import csv
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from pathlib import Path

import psutil

from desk.evaluation import worker
from desk.evaluation.player import serve

HERE = Path(__file__).parent
DRILL = "pending-approval"
PATIENCE_SECONDS = 180


def agent(name):
    return f"{HERE / 'agents.py'}:{name}"


def sheet(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


@contextmanager
def running(module, *arguments, **options):
    # A suite that was started in the background would pass on its deafness to Ctrl+C.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def output(process):
    return process.communicate(timeout=PATIENCE_SECONDS)


class InThread(worker.Player):
    """A player in this process, which has its imports already. It is for agents that neither hang nor die."""

    def __init__(self, job):
        self._job, self._parcel = job, None
        self._journal = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lasts as long as the player
        self._connection, theirs = Pipe()
        with theirs:
            descriptors = (os.dup(theirs.fileno()), os.dup(self._journal.fileno()))
        self._thread = threading.Thread(target=serve, args=descriptors, daemon=True)
        self._thread.start()

    @property
    def alive(self):
        return not self._connection.closed and self._thread.is_alive()

    def abandon(self):
        """A thread cannot be killed. It ends with its episode."""

    def stop(self):
        self.hang_up()
        self._thread.join(PATIENCE_SECONDS)
        self._journal.close()


def stall_at(turn):
    for name in ("turns", "stalled"):
        Path(name).unlink(missing_ok=True)
    Path("stall-at").write_text(str(turn))


def stalled():
    """The process of the agent `mixed` once it has stalled, and a child of that."""
    wait_for(Path("stalled").exists)
    return [psutil.Process(int(pid)) for pid in Path("stalled").read_text().split()]


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
