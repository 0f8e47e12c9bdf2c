"""The planner against the exhaustive search: every first move of each world, and random walks. Exits 1 if they differ.

python -m tests.engine.funding.planning.exhaustive                    # 20 worlds of each family
python -m tests.engine.funding.planning.exhaustive lots --first 7 --worlds 1 --keep faults
"""

import argparse
import sys
import tempfile
from collections import Counter
from math import inf
from pathlib import Path
from random import Random

from tests.engine.funding.planning.exhaustive.comparison import disagreements, first_moves, replayed, walk
from tests.engine.funding.planning.exhaustive.families import FAMILIES, searched


def keep(search, history, found, path):
    """The scenario file, with the disagreements and the batches as comments."""
    with tempfile.TemporaryDirectory() as folder:
        moves = replayed(search.world, Path(folder), history).review().moves
        notes = [*found, *(f"Day {each['checkpoint']} played: {each['played']}" for each in moves)]
        scenario = next(Path(folder).iterdir()).read_text(encoding="utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"# {each}\n" for each in notes) + scenario, encoding="utf-8")


def sweep(family, seed, options):
    search, counts = searched(family, seed), Counter(worlds=1)
    firsts = list(first_moves(search))
    firsts = Random(seed).sample(firsts, min(len(firsts), options.moves or len(firsts)))
    for history in (*firsts, *(walk(search, each) for each in range(options.walks))):
        with tempfile.TemporaryDirectory() as folder:
            found = disagreements(search, Path(folder), history)
        unsafe = sum(day.loss == inf for day in history)
        counts.update({"moves": len(history), "of them unsafe": unsafe, "runs that differ": bool(found)})
        if found and counts["runs that differ"] == 1:
            print(f"{family} {seed}:", *found, sep="\n  ", flush=True)
            if options.keep:
                keep(search, history, found, options.keep / f"{family}-{seed}.yaml")
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("families", nargs="*", help=", ".join(FAMILIES))
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--worlds", type=int, default=20, help="how many of each family")
    parser.add_argument("--moves", type=int, help="only a sample of each world's first moves")
    parser.add_argument("--walks", type=int, default=4, help="how many in each world")
    parser.add_argument("--keep", type=Path, help="a folder for each world's first run that differs")
    options = parser.parse_args()
    if unknown := set(options.families) - set(FAMILIES):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")
    differs = False
    for family in options.families or FAMILIES:
        counts = Counter()
        for seed in range(options.first, options.first + options.worlds):
            counts.update(sweep(family, seed, options))
        print(f"{family}: {', '.join(f'{count:,} {name}' for name, count in counts.items())}", flush=True)
        differs |= counts["runs that differ"] > 0
    sys.exit(differs)
