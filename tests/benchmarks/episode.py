"""One protected, seeded `practice` episode from recorded batches, in yardsticks; and the size of its packets."""

import json
import statistics
from functools import partial

import desk
from scenarios.agents import AGENTS
from tests.benchmarks.timing import in_yardsticks

SEEDS = range(1, 16)


class Recorder:
    def __init__(self, session):
        self.session, self.batches, self.sizes = session, [], []

    def __getattr__(self, name):
        return getattr(self.session, name)

    def packet(self):
        packet = self.session.packet()
        if not packet["finished"]:
            self.sizes.append(len(json.dumps(packet)))
        return packet

    def submit(self, batch):
        self.batches.append(json.loads(json.dumps(batch)))
        return self.session.submit(batch)


def recorded(scenario, seed=None, agent="reference", **options):
    recorder = Recorder(desk.start(scenario, seed=seed, protected=True, **options).session)
    AGENTS[agent].play(recorder)
    return recorder


def episode(scenario, seed, batches, path=None, **options):
    """Draw, a packet and a submission each day, the claim, and the grade."""
    run = desk.start(scenario, seed=seed, protected=True, path=path, **options)
    for batch in batches:
        run.session.packet()
        run.session.submit(batch)
    report = run.grade()
    assert report.qualified, report.reasons
    return run


def episode_yardsticks(rounds=5, agent="reference"):
    """The median over seeds and rounds, each against a yardstick taken just before it."""
    recordings = {seed: recorded("practice", seed, agent).batches for seed in SEEDS}
    return statistics.median(
        in_yardsticks(partial(episode, "practice", seed, batches))
        for _ in range(rounds)
        for seed, batches in recordings.items()
    )


def median_packet_bytes():
    """As `json.dumps` writes it by default, spaces included."""
    return statistics.median(size for seed in SEEDS for size in recorded("practice", seed).sizes)
