"""Kill a process that is writing a run file."""

import os
import random
import shutil
import signal
import tempfile
import time
from collections import Counter
from pathlib import Path

import desk
from engine.core.log.records import Submission
from scenarios.runs.run import play_of
from tests.benchmarks.episode import recorded


def _write(path, batches, acknowledgements):
    session = desk.resume(path).session
    os.write(acknowledgements, b"ready")
    for batch in batches:
        session.submit(batch)
        os.write(acknowledgements, b"+")


def _killed_writer(path, batches, seconds):
    """How many batches a writer had acknowledged when it was killed."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            _write(path, batches, writing)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        assert pipe.read(5) == b"ready"
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        return len(pipe.read())


def crash(kills, seed=0, scenario="practice"):
    rng, seen = random.Random(seed), Counter()
    batches = recorded(scenario).batches
    with tempfile.TemporaryDirectory() as name:
        fresh, path = Path(name, "fresh.desk"), Path(name, "run.desk")
        desk.start(scenario, protected=True, path=fresh)
        whole = desk.resume(shutil.copy(fresh, Path(name, "whole.desk")))
        hashes, seconds, done = [whole.session.packet()["state_hash"]], [], len(batches)
        for batch in batches:
            started = time.perf_counter()
            hashes.append(whole.session.submit(batch)["state_hash"])
            seconds.append(time.perf_counter() - started)
        for _ in range(kills):
            if done == len(batches):
                shutil.copy(fresh, path)
                done = 0
            # The claim takes far longer than a move, so the wait is scaled to the batches that come next.
            wait = rng.uniform(0, 1.5 * sum(seconds[done : done + 3]))
            acknowledged = done + _killed_writer(path, batches[done:], wait)
            seen["left a journal"] += path.with_name("run.desk-journal").exists()
            run = desk.resume(path)
            seen["during the claim"] += acknowledged == len(batches) - 1
            done = sum(isinstance(record, Submission) for record in play_of(run).records)
            assert done - acknowledged in (0, 1)
            assert run.session.packet()["state_hash"] == hashes[done]
            assert run.verify().problems == ()
            seen["kills"] += 1
            seen["committed, not yet acknowledged"] += done - acknowledged
            if done == len(batches):
                assert run.grade().qualified
                seen["runs completed"] += 1
    return seen
