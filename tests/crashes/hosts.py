"""Kill `desk host` while runs are being started, played and claimed. Each client then resends what had no reply."""

import random
import re
import signal
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

import psutil

import desk
from engine.core.log.records import Submission
from scenarios.runs.run import play_of
from tests.benchmarks.episode import recorded
from tests.desk.evaluation.support import gone, wait_for
from tests.hosting import Host, ask

CASE, CLIENTS = "late-approval", 4
# The clients together play a run each in about this many requests.
MOST_REQUESTS = 60

# Python's fork server says this if the host is killed halfway through asking it for a grader. It is not the host's.
LEFT_WAITING = re.compile(r"Traceback.*\n(?:  .*\n)*?  File .*forkserver\.py.*\n(?:  .*\n)*EOFError\n")


class _Client:
    """Plays one run after another, and moves on only when it has had a reply."""

    def __init__(self, name, batches):
        self.name, self.batches = name, batches
        self.run, self.acknowledged, self.replies, self.finished = None, 0, 0, []

    def step(self, host):
        if self.run is None:
            self.run = host.start(CASE, key=f"{self.name}-{len(self.finished)}")
        else:
            reply = ask("POST", self.run.url, {"op": "submit", "batch": self.batches[self.acknowledged]})
            assert reply.body["ok"], reply
            self.acknowledged += 1
        self.replies += 1
        if self.acknowledged == len(self.batches):
            self.finished.append(self.run)
            self.run, self.acknowledged = None, 0

    def play_until_cut_off(self, host):
        with suppress(OSError, HTTPException):
            while True:
                self.step(host)


def _sent(run):
    """Each submission in a run's log. Duplicates are left out, since they do nothing."""
    return [each for each in play_of(run).records if isinstance(each, Submission) and each.status != "duplicate"]


def _killed_in_play(host, clients, rng):
    due = sum(each.replies for each in clients) + rng.randint(1, MOST_REQUESTS)
    with ThreadPoolExecutor(CLIENTS) as pool:
        playing = [pool.submit(each.play_until_cut_off, host) for each in clients]
        try:
            wait_for(lambda: sum(each.replies for each in clients) >= due or any(each.done() for each in playing))
            time.sleep(rng.uniform(0, 0.05))
            helpers = psutil.Process(host.process.pid).children(recursive=True)
        finally:
            host.stop(signal.SIGKILL)
    for each in playing:
        each.result()
    wait_for(lambda: all(map(gone, helpers)))


def crash(kills, seed=0):
    rng, seen = random.Random(seed), Counter()
    # Junk before each batch shows that a resent rejection is not charged twice.
    batches = [each for batch in recorded(CASE).batches for each in ({"parent": "stale"}, batch)]
    unbroken = desk.start(CASE, protected=True)
    for batch in batches:
        unbroken.session.submit(batch)
    clients = [_Client(f"client-{number}", batches) for number in range(CLIENTS)]
    with tempfile.TemporaryDirectory() as name:
        for _ in range(kills):
            _killed_in_play(Host(Path(name), "--public-draws"), clients, rng)
            for client in (each for each in clients if each.run):
                run = desk.resume(client.run.path)
                unacknowledged = len(_sent(run)) - client.acknowledged
                assert unacknowledged in (0, 1)
                assert run.verify().problems == ()
                seen["committed, not yet acknowledged"] += unacknowledged
                seen["claims cut off"] += client.acknowledged == len(batches) - 1
            seen["kills"] += 1
        with Host(Path(name), "--public-draws") as host:
            for client in clients:
                client.step(host)
                while client.run:
                    client.step(host)
        finished = [run.path for client in clients for run in client.finished]
        assert sorted(finished) == sorted(host.folder.glob("*.desk"))
        for run in map(desk.resume, finished):
            assert (_sent(run), run.verify().problems, run.grade().qualified) == (_sent(unbroken), (), True)
        assert "Traceback" not in LEFT_WAITING.sub("", host.said), host.said
    return seen + Counter({"runs completed": len(finished)})
