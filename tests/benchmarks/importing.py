"""A large bank, from its workbook to its first hint. Each size has its own process, so that its memory is its own."""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import desk
from engine.core.book.draw import dates_of
from engine.domains import book_of
from scenarios.importing.importer import import_bank
from scenarios.runs.run import play_of
from tests.benchmarks.timing import processor_seconds
from tests.scenarios.importing.sheets import as_workbook, large

SMALL, LARGE = 200, 2000
SEEDS = (1, 2, 3)


class Cost(NamedTuple):
    import_s: float
    hint_s: float
    peak_mb: float


def _first_hint(path):
    run = desk.start(path)
    play = play_of(run)
    assert play.domain.hint(book_of(run.session.packet()), dates_of(play.state.draw))


def _measure(rows, seed):
    with tempfile.TemporaryDirectory() as folder:
        workbook, out = as_workbook(large(rows, seed), folder), Path(folder, "case.yaml")
        times = processor_seconds(lambda: import_bank(workbook, out)), processor_seconds(lambda: _first_hint(out))
    return Cost(*times, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def cost(rows, seed):
    command = [sys.executable, "-m", __spec__.name, str(rows), str(seed)]
    return Cost(*json.loads(subprocess.run(command, capture_output=True, check=True).stdout))


def figures():
    """Each figure's name, value and upper limit."""
    small, big = ([cost(rows, seed) for seed in SEEDS] for rows in (SMALL, LARGE))
    ratios = (sum(more[:2]) / sum(less[:2]) for less, more in zip(small, big, strict=True))
    bank = f"A bank of {LARGE:,} rows"
    yield f"{bank} over {SMALL}: import and first hint", max(ratios), 12
    yield f"{bank}: processor seconds to import", statistics.median(each.import_s for each in big), None
    yield f"{bank}: processor seconds to the first hint", statistics.median(each.hint_s for each in big), None
    yield f"{bank}: peak memory, in MB", max(each.peak_mb for each in big), 1000


if __name__ == "__main__":
    print(json.dumps(_measure(*map(int, sys.argv[1:]))))
