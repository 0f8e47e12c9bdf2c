"""Kill an exam's release, and a newcomer's joining that races it, at random moments."""

import random
import shutil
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
from tests.crashes.children import in_a_child, killed, seconds_in_a_child
from tests.teaching import case, hold


def _keep_joining(exam, say):
    with suppress(NotAdmitted):
        for number in count():
            say(exam.enrol(f"Latecomer {number}").name)


def _release(folder, say):
    controls.release(folder)
    say("released")


def _kill_once(folder, asked, rng, release_s):
    papers = {path: path.read_bytes() for path in folder.glob("*/run.desk")}
    with class_in(folder, asked, "") as exam:
        joiner = in_a_child(partial(_keep_joining, exam))
        time.sleep(rng.uniform(0, 0.1))
        releaser = in_a_child(partial(_release, folder))
        time.sleep(rng.uniform(0, 2 * release_s))
        joined = killed(*joiner)
        time.sleep(rng.uniform(0, 0.06))  # The release may have been waiting for the joiner's lock.
        told = killed(*releaser)
    register = read_register(folder)
    assert told in ([], ["released"]) and register.released >= bool(told), told
    assert register.joining != register.released
    assert {"Ana", "Bo", *joined} <= {each.name for each in register.learners}, joined
    assert all(desk.resume(folder / each.folder / "run.desk").verify().problems == () for each in register.learners)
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
        release_s = seconds_in_a_child(partial(_release, folder))
        for _ in range(kills):
            shutil.rmtree(folder)
            seen.update(_kill_once(shutil.copytree(sitting, folder), asked, rng, release_s))
    return seen
