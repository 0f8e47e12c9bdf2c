"""Kill an exam's release, and a newcomer's joining that races it, at random moments."""

import os
import random
import shutil
import signal
import tempfile
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import desk
from scenarios.teaching.classes import controls
from scenarios.teaching.classes.enrolment import Asked, NotAdmitted, class_in
from scenarios.teaching.classes.register import read_register
from tests.teaching import case, hold


def _in_a_child(work):
    """A fork, so that the kill lands in the work and not in Python's start. It says each step that it finishes."""
    heard, said = os.pipe()
    if (child := os.fork()) == 0:
        try:
            work(lambda words: os.write(said, f"{words}\n".encode()))
        except Exception as error:
            os.write(said, f"failed: {error!r}\n".encode())
        finally:
            os._exit(0)
    os.close(said)
    return child, heard


def _keep_joining(exam, say):
    with suppress(NotAdmitted):
        for number in count():
            say(exam.enrol(f"Latecomer {number}").name)


def _release(folder, say):
    controls.release(folder)
    say("released")


def _killed(child, heard):
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with os.fdopen(heard) as lines:
        return lines.read().splitlines()


def _kill_once(folder, asked, rng, release_s):
    papers = {path: path.read_bytes() for path in folder.glob("*/run.desk")}
    with class_in(folder, asked, "") as exam:
        joiner = _in_a_child(partial(_keep_joining, exam))
        time.sleep(rng.uniform(0, 0.1))
        releaser = _in_a_child(partial(_release, folder))
        time.sleep(rng.uniform(0, 2 * release_s))
        joined = _killed(*joiner)
        time.sleep(rng.uniform(0, 0.06))  # The release may have been waiting for the joiner's lock.
        told = _killed(*releaser)
    register = read_register(folder)
    assert told in ([], ["released"]) and register.released >= bool(told), told
    assert register.joining != register.released
    assert {"Ana", "Bo", *joined} <= {each.name for each in register.learners}, joined
    assert all(desk.resume(folder / each.folder / "run.desk").verify() for each in register.learners)
    assert {path: path.read_bytes() for path in papers} == papers
    assert controls.release(folder).learners == register.learners  # No lock outlives the kill.
    with class_in(folder, asked, "") as exam:
        assert exam.register.released
    return {"kills": 1, "released by then": int(register.released), "learners acknowledged": len(joined)}


def crash(kills, seed=0):
    rng, seen = random.Random(seed), Counter()
    with tempfile.TemporaryDirectory() as name:
        asked, sitting, folder = Asked(str(case(Path(name))), protected=True), Path(name, "sitting"), Path(name, "exam")
        with class_in(sitting, asked, "") as exam:
            for learner, days in (("Ana", 3), ("Bo", 1)):
                hold(desk.resume(sitting / exam.enrol(learner).folder / "run.desk"), days)
        shutil.copytree(sitting, folder)
        began = time.monotonic()
        os.waitpid((timed := _in_a_child(partial(_release, folder)))[0], 0)
        release_s = time.monotonic() - began
        os.close(timed[1])
        for _ in range(kills):
            shutil.rmtree(folder)
            seen.update(_kill_once(shutil.copytree(sitting, folder), asked, rng, release_s))
    return seen
