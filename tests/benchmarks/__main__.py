"""Every speed and size figure, beside its target. Exits 1 if one is missed.

python -m tests.benchmarks              # all of them
python -m tests.benchmarks episode app  # some
"""

import argparse
import resource
import statistics
import sys
from typing import NamedTuple

from tests.benchmarks import (
    app,
    classroom,
    episode,
    evaluation,
    hosting,
    importing,
    length,
    open_desk,
    planning,
    release,
    risks,
    tokens,
)

TOKEN_SEEDS = {"open-1": 5, "open-3": 40, "open-5": 1}


class Figure(NamedTuple):
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self):
        return self.value > (self.at_most or self.value) or self.value < (self.at_least or self.value)

    def __str__(self):
        target = f"at most {self.at_most}" if self.at_most else f"at least {self.at_least}" if self.at_least else ""
        return f"{self.name:<68}{self.value:>10,.2f}  {target}{'  MISSED' * self.missed}".rstrip()


def of_episode():
    yield Figure("A practice episode, every move judged, in yardsticks", episode.episode_yardsticks(), at_most=15)
    yield Figure("The same, when the moves are not the planner's", episode.episode_yardsticks(1, "alternative"))
    yield Figure("Median packet, in KB", episode.median_packet_bytes() / 1000, at_most=24)


def of_planning():
    name, day, yardsticks = planning.slowest_hint()
    yield Figure(f"The slowest hint ({name}, day {day}), in yardsticks", yardsticks, at_most=75)
    for board, packed in (("one client a quote", False), ("packed", True)):
        for stage, ratio in planning.crowding_ratios(packed=packed).items():
            yield Figure(f"60 x 250 over 6 x 25, {board}: {stage}", ratio, at_most=100)


def of_risks():
    for name, build, limit, must_be_proved in (
        ("six linked risks on divisible amounts", risks.six_on_cash, 75, True),
        ("three linked risks on clients' tickets", risks.three_on_clients, 200, True),
        ("three linked risks on tickets and lots", risks.three_on_tickets, 200, False),
    ):
        best = risks.first_plan(build)
        assert best.is_whole, f"With {name}, representative paths stood for the tree."
        assert best.exact or not must_be_proved, f"With {name}, the solver reached its bound."
        yield Figure(f"A hint with {name}, in yardsticks", risks.hint_yardsticks(build), at_most=limit)
        if not best.exact:
            yield Figure("The most that a better plan than that could save, in USD", best.slack / 100)


def of_treasury():
    yardsticks = open_desk.episode_yardsticks("deposit-run", 5)
    yield Figure("A graded deposit-run episode, in yardsticks", yardsticks, at_most=600)


def of_app():
    yield Figure("First frame, over a one-widget app", app.first_frame_ratio(), at_most=3)
    yield Figure("A cursor move in 10,000 ledger rows, over 100", app.ledger_cursor_ratio(), at_most=1.5)


def of_release():
    over = f"over the same at {release.COMMIT}"
    yield Figure(f"A graded practice episode, {over}", release.episode_ratio("practice", 15, 3), at_most=1.5)
    yield Figure(f"An episode with nothing unresolved, {over}", risks.settled_ratio(), at_most=1.0)
    yield Figure(f"A graded open-3 episode, {over}", release.episode_ratio("open-3", 7, 1))


def of_length():
    for book, growing in (("steady", False), ("growing", True)):
        for stage, ratios in length.length_ratios(growing=growing).items():
            for cost, ratio in zip(("time", "memory"), ratios, strict=True):
                name = f"200 checkpoints over 20, {book} book: {cost} to {stage}"
                yield Figure(name, ratio, at_most=12)


def of_open_desk():
    yield Figure("Drawing open-3, in yardsticks", open_desk.draw_yardsticks(), at_most=15)
    yield Figure("An open-3 episode, in yardsticks", open_desk.episode_yardsticks("open-3", 7), at_most=300)
    yield Figure("An open-5 episode, in yardsticks", open_desk.episode_yardsticks("open-5", 1), at_most=5000)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    yield Figure("The process's peak memory by then, in MB", peak, at_most=1000)
    for cost, ratio in zip(("time", "memory"), open_desk.length_ratios(), strict=True):
        yield Figure(f"200 generated days over 20: {cost}", ratio, at_most=12)


def of_tokens():
    episodes = {name: [tokens.of_episode(name, seed) for seed in range(seeds)] for name, seeds in TOKEN_SEEDS.items()}
    most = max(each.shown for each in episodes["open-3"])
    yield Figure("Tokens of observations in an open-3 episode, at most", most, at_most=60_000)
    for name, found in episodes.items():
        for measure in tokens.Tokens._fields:
            yield Figure(
                f"Median tokens of {name}: {measure}", statistics.median(getattr(each, measure) for each in found)
            )


def of_evaluation():
    yield Figure("Evaluation: throughput of two workers over one", evaluation.two_worker_speedup(), at_least=1.7)
    yield Figure("Evaluation: episodes a second on two workers", evaluation.episodes_a_second())
    yield Figure("Evaluation: KB an episode", evaluation.bytes_an_episode() / 1000)
    yield Figure("Evaluation: peak memory at 20,000 episodes over 2,000", evaluation.memory_growth(), at_most=1.2)


def of_class():
    found = classroom.measure()
    yield Figure("30 learners at once: the largest app, in MB", found.largest_mb, at_most=150)
    yield Figure("30 learners at once: all the memory, a learner, in MB", found.shared_mb, at_most=150)
    yield Figure("Key to screen, one learner alone: median, in ms", found.alone_ms)
    yield Figure("Key to screen, 30 learners: median, in ms", found.together_ms)
    yield Figure("Key to screen, 30 learners: 95th percentile, in ms", found.slow_ms)
    yield Figure("Key to screen: 30 learners over one", found.together_ms / found.alone_ms)
    yield Figure("30 learners joining at once: until all see the desk, in seconds", found.opening_s)
    yield Figure("Stopping with 30 connected, in seconds", found.stopping_s, at_most=5)


def of_host():
    found = hosting.measure()
    at_once = f"{hosting.RUNS} hosted runs at once"
    yield Figure(f"{at_once}: those that end as they do in process", found.whole, at_least=hosting.RUNS)
    yield Figure(f"{at_once}: memory for each, in MB", found.mb_a_run, at_most=5)
    yield Figure("The host's memory with no runs, in MB", found.empty_mb)
    yield Figure(f"{at_once}: requests a second, by the clock", found.requests / found.clock_s)
    yield Figure(f"{at_once}: requests a processor second", found.requests / found.host_s)
    yield Figure("The same calls in process, on run files: calls a processor second", found.requests / found.files_s)
    yield Figure("The same calls in process, in memory: calls a processor second", found.requests / found.memory_s)
    yield Figure("Processor time, hosted over in process on run files", found.host_s / found.files_s, at_most=4)
    yield Figure("A packet while a long run is graded, over one while none is", hosting.delay_ratio(), at_most=3)


GROUPS = {
    "open": of_open_desk,
    "tokens": of_tokens,
    "episode": of_episode,
    "release": of_release,
    "planning": of_planning,
    "risks": of_risks,
    "treasury": of_treasury,
    "import": lambda: (Figure(*each) for each in importing.figures()),
    "app": of_app,
    "length": of_length,
    "evaluation": of_evaluation,
    "class": of_class,
    "host": of_host,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("groups", nargs="*", help=", ".join(GROUPS))
    groups = parser.parse_args().groups or GROUPS
    if unknown := set(groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    missed = False
    for group in groups:
        for figure in GROUPS[group]():
            print(figure, flush=True)
            missed |= figure.missed
    sys.exit(missed)
