"""Running `desk eval` as its users do, and reading what it leaves."""

import csv
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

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
