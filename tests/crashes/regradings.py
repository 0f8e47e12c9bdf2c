"""Kill the regrading of an evaluation that a release stored, at random moments."""

import random
import shutil
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from desk.evaluation.regrade import regrade
from desk.evaluation.results import Results
from tests.crashes.children import in_a_child, killed, seconds_in_a_child

STORED = Path(__file__).parents[1] / "stored/release-2/evaluation-keyed"


def _regrade(source, out, say=lambda words: None):
    regrade(source, out, (), lambda *counts: None)
    say("regraded")


def _bytes_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def _results_in(folder):
    results = Results(folder)
    rows = [(row, results.log(row.episode.number)) for row in results.rows()]
    return rows, sorted(_bytes_in(folder)), (folder / "summary.json").read_bytes()


def crash(kills, seed=0):
    rng, seen = random.Random(seed), Counter()
    with tempfile.TemporaryDirectory() as name:
        source, out = shutil.copytree(STORED, Path(name, "stored")), Path(name, "regraded")
        before = _bytes_in(source)
        _regrade(source, out)
        unbroken, regrade_s = _results_in(out), seconds_in_a_child(partial(_regrade, source, Path(name, "timed")))
        for _ in range(kills):
            shutil.rmtree(out)
            child = in_a_child(partial(_regrade, source, out))
            time.sleep(rng.uniform(0, 1.5 * regrade_s))
            told, appeared = killed(*child), out.exists()
            assert told in ([], ["regraded"]) and appeared >= bool(told), told
            assert _bytes_in(source) == before
            if not appeared:
                _regrade(source, out)
            assert _results_in(out) == unbroken
            seen.update({"kills": 1, "whole by then": int(appeared)})
    return seen
