"""A graded episode in today's source against the same episode in an earlier release, in processor time.

The release's source is taken from git, so this needs a clone with its history. Each source runs in a process of its
own, and the two take turns, because a shared machine's speed drifts by the minute.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import desk
from tests.benchmarks.episode import episode, recorded
from tests.benchmarks.timing import processor_seconds

COMMIT = "3cda570"
PACKAGES = ("desk", "screens", "scenarios", "engine")
TODAY = Path(__file__).resolve().parents[2]
# Without this the release would play its rules 1, which judged no move.
RULES = 2
WARM_UP_SEED = 0


def episode_ratio(scenario, seeds, rounds):
    """Today's time over the release's: the median over seeds and rounds."""
    with _release_source() as release:
        sources, drawn = (TODAY, release), (WARM_UP_SEED, *range(1, seeds + 1))
        # A batch names the hash of the state that it saw, so each source records its own.
        batches = {}
        for source in sources:
            with _worker(source) as ask:
                batches[source] = {seed: ask(scenario, seed, None) for seed in drawn}
        ratios = []
        for _ in range(rounds):
            # Fresh processes, so that no cache has met the episode that is being timed.
            with _worker(TODAY) as ask_today, _worker(release) as ask_release:
                turns = [(TODAY, ask_today), (release, ask_release)]
                for seed in drawn:
                    seconds = {source: ask(scenario, seed, batches[source][seed]) for source, ask in turns}
                    turns.reverse()
                    if seed != WARM_UP_SEED:
                        ratios.append(seconds[TODAY] / seconds[release])
    return statistics.median(ratios)


@contextmanager
def _release_source():
    archive = subprocess.run(["git", "archive", COMMIT, *PACKAGES], cwd=TODAY, stdout=subprocess.PIPE, check=True)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
        yield Path(folder).resolve()


@contextmanager
def _worker(source):
    """Yields a function that has an episode recorded or timed by this module, on the packages in `source`."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (source, TODAY)))}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", __name__], cwd=source, env=environment, **pipes) as process:

        def ask(*request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert Path(process.stdout.readline().strip()).parents[1] == source, "The worker imported the wrong source."
        yield ask


def _serve():
    """A request with no batches is answered with the reference's. One with batches is answered with their time."""
    print(desk.__file__, flush=True)
    for scenario, seed, batches in map(json.loads, sys.stdin):
        if batches is None:
            answer = recorded(scenario, seed, rules=RULES).batches
        else:
            answer = processor_seconds(partial(episode, scenario, seed, batches, rules=RULES))
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    _serve()
