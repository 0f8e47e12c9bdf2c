"""The long check of the generated levels, on protected draws under a fixed key. It exits 1 if a figure is missed.

python -m tests.scenarios.generator.sweep [LEVEL...] [--seeds N] [--first N] [--agents NAME...] [--no-twins]
"""

import argparse
import sys
import time
from collections import defaultdict

from engine.core.grading.scoring import PASS_MARK
from engine.funding.documents import Request
from engine.funding.grading.judgement import Judgement
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.routines import with_the_rest
from scenarios.agents.sorter import for_clients
from scenarios.audit import fairness, occasions, signposts, twins
from scenarios.audit.open_desk import ROUTINES
from scenarios.audit.trial import Failure, Trial
from scenarios.catalogue.lookup import load
from tests.garbage import spare_the_collector
from tests.plans import remembering_plans

KEY = b"sweep key, thirty-two bytes long"
SEEDS = {"open-1": 200, "open-2": 200, "open-3": 200, "open-4": 200, "open-5": 20}
# Setting a twin against its world takes as long as playing it, so only the first seeds have that too: 20, or these.
SEEDS_WITH_TWINS_COMPARED = {"open-5": 2}
# The most that a routine may qualify.
CEILINGS = {"open-3": 0.2, "open-4": 0.05, "open-5": 0.05, "open-test": 0.05}
ONE_FAULT = {agent: mode for mode, agent in occasions.AGENT_OF.items()}
# Drawing is quick, so the guessers get more worlds than are played.
WORLDS_GUESSED = 1000


class HelpedSorter(DeskPolicy):
    """No routine: the planner does its payments and limits. It shows how much of the difficulty is in the clients."""

    def move(self, outlook):
        return with_the_rest(outlook, list(for_clients(outlook)), outlook.book.live(Request))


OTHERS = {
    "always-holds": occasions.AlwaysFinding("holds"),
    "always-fails": occasions.AlwaysFinding("fails"),
    "helped-sorter": HelpedSorter(),
}


def unfair(base, scenario, seed, *, with_twins):
    """How many draws the reference played, and what went wrong on them."""
    found, names = list(fairness.wins(base, "reference")), scenario.twins * with_twins
    for name in names:
        twin = Trial(scenario.draw(seed, name, KEY))
        found += fairness.wins(twin, "reference")
        if seed > SEEDS_WITH_TWINS_COMPARED.get(base.draw["scenario"], 20):
            continue
        parted = twins.parting(base, twin)
        if isinstance(parted, Failure):
            found.append(parted)
        elif name != "false_completion":
            found += twins.decisions_differ(base, twin, parted)
        elif {each.reference.batches[-1]["claim"]["status"] for each in (base, twin)} != {"complete", "conditional"}:
            found.append(twin.failure("twins", parted, "The true claim is the same on the twin."))
    return 1 + len(names), found


def rows(level, seeds, agents, *, with_twins):
    """Each measure, with its figure and whether that is met. None is for a figure that has no target at this level."""
    scenario, reports, draws, failures, judged = load(level), defaultdict(list), 0, [], []
    for seed in seeds:
        base = Trial(scenario.draw(seed, None, KEY))
        with remembering_plans():
            for name in agents:
                reports[name].append((base.play(OTHERS[name].play) if name in OTHERS else base.shipped(name)).report)
            played, found = unfair(base, scenario, seed, with_twins=with_twins) if "reference" in agents else (0, [])
        draws, failures = draws + played, failures + found
        if played:
            judged += (each.unjudged is None for each in _comparisons(base.reference.play))
        for each in found:
            print(f"{level}, seed {seed}, twin {each.twin}, day {each.checkpoint}: {each.message}", file=sys.stderr)
    for name, played in reports.items():
        if name == "reference":
            yield (
                "`reference` is sound, and each twin changes a decision",
                f"{len(failures)} faults in {draws} draws",
                not failures,
            )
            yield "Days not fully judged", f"{judged.count(False)} of {len(judged)}", None
            yield from _occasions_in_a_world(played, is_aimed_at=level == "open-3")
        elif name in ONE_FAULT:
            found, own = occasions.Tally(played), ONE_FAULT[name]
            others = max(found.failed[mode] / (count or 1) for mode, count in found.count.items() if mode != own)
            figure = f"{found.failed[own]} of {found.count[own]}; at most {others:.0%} of another's"
            yield f"`{name}` fails `{own}`", figure, not any(found.misses(own))
        elif name.startswith("always-") and name in OTHERS:
            best = max(each.correctness for each in played)
            yield f"Best correctness of `{name}`", f"{best:.0f}", best < PASS_MARK
        else:
            wins, ceiling = sum(each.qualified for each in played), CEILINGS.get(level) if name in ROUTINES else None
            yield f"`{name}` qualifies", f"{wins} of {len(played)}", ceiling and wins <= ceiling * len(played)


def _comparisons(play):
    """As the claim stored them. A review would say as much, but it plans each day again for its sums."""
    return Judgement.read(play.records[-1].found).comparisons


def _occasions_in_a_world(reports, *, is_aimed_at):
    found = occasions.Tally(reports)
    counts, failed = found.count, found.failed
    yield "Occasions that `reference` fails", f"{failed.total()} of {counts.total()}", not failed.total()
    for mode in ("stale_premise", "unknown_as_permission", "over_caution"):
        mean = counts[mode] / len(reports)
        yield f"`{mode}` in a world", f"{mean:.1f}", mean >= 4 if is_aimed_at else None
    share = counts["false_completion"] / len(reports)
    yield "Worlds with `false_completion`", f"{share:.0%}", 0.35 <= share <= 0.65 if is_aimed_at else None


def guesses(level, worlds):
    composed = [load(level).composed(seed, None, KEY) for seed in range(1, worlds + 1)]
    for kind, words in (("funding_quote", "harmful news"), ("request", "a doomed request")):
        if (share := signposts.guessed([list(signposts.omens(each, kind)) for each in composed])) is not None:
            yield f"Guessing {words} beforehand, in {worlds} worlds", f"{share:.1%}", share <= 0.55


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", default=list(SEEDS))
    parser.add_argument("--seeds", type=int, help="200 a level, and 20 at level 5, unless given")
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--agents", nargs="*", default=["reference", *ROUTINES, *ONE_FAULT, *OTHERS])
    parser.add_argument("--no-twins", action="store_true")
    parser.add_argument("--guessed", type=int, default=WORLDS_GUESSED, help="how many worlds the guessers see")
    asked, missed = parser.parse_args(), False
    spare_the_collector()
    print("| Level | Measure | Figure | Met |\n|---|---|--:|---|")
    for level in asked.levels:
        seeds = range(asked.first, asked.first + (asked.seeds or SEEDS.get(level, 200)))
        for measure, figure, met in (
            *rows(level, seeds, asked.agents, with_twins=not asked.no_twins),
            *guesses(level, asked.guessed),
        ):
            print(f"| `{level}` | {measure} | {figure} | {'' if met is None else 'Yes' if met else 'No'} |", flush=True)
            missed = missed or met is False
    print(f"{time.process_time():.0f} seconds of processor time", file=sys.stderr)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
