"""Kill `desk eval --model` while a stand-in for the model is answering it, and then let it carry on."""

import json
import os
import random
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import psutil

from desk.evaluation.episodes import episodes
from desk.evaluation.results import Results
from tests.desk.evaluation.support import gone, output, running, wait_for
from tests.providers import KEY, like_the_reference, serving

CASE, TWINS = "late-approval", (None, "prompt-answer")
# An episode takes seven calls, so a kill comes within about two episodes.
MOST_CALLS = 16


def crash(kills, seed=0):
    rng, seen, stored = random.Random(seed), Counter(), []
    with tempfile.TemporaryDirectory() as name, serving(like_the_reference(CASE, *TWINS)) as provider:
        out, env = Path(name, "out"), os.environ | {"LOCAL_API_KEY": KEY, "XDG_DATA_HOME": name}
        command = ("eval", CASE, "--public-draws", "--trials", 2 * kills, "--out", out, "--workers", 1, "--json")
        command += ("--model", provider.name, "--base-url", provider.url, "--concurrency", 1)
        for _ in range(kills):
            calls = len(provider.requests) + rng.randint(2, MOST_CALLS)
            with running("desk", *command, env=env, stdout=DEVNULL, stderr=DEVNULL) as process:
                wait_for(lambda: len(provider.requests) >= calls or process.poll() is not None)  # noqa: B023
                time.sleep(rng.uniform(0, 0.05))
                assert process.poll() is None
                helpers, stored = psutil.Process(process.pid).children(recursive=True), _still_there(out, stored)
                process.kill()
                for helper in helpers if (all_at_once := rng.random() < 0.5) else ():
                    with suppress(psutil.NoSuchProcess):
                        helper.kill()
            wait_for(lambda: all(map(gone, helpers)))  # noqa: B023
            stored = _still_there(out, stored)
            seen.update({"kills": 1, "of the workers too": int(all_at_once)})
        with running("desk", *command, env=env, stdout=PIPE, stderr=DEVNULL) as process:
            summary = json.loads(output(process)[0])
        assert (summary["runs"], summary["qualified"], summary["errored"]) == (4 * kills, 4 * kills, 0)
        assert {row.attempts for row in _still_there(out, stored)} == {1}
        assert all(play.verify().problems == () for _, play in episodes(out))
    return seen + Counter({"episodes stored before a kill": len(stored)})


def _still_there(out, stored):
    rows = list(Results(out).rows())
    assert all(row in rows for row in stored)
    return rows
