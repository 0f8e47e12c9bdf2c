"""The learner's path through the scenarios, and their best result on each step."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from engine.core.grading.report import Report
from scenarios.catalogue.home import home_folder
from scenarios.catalogue.scenario import every_id

FILE = "progress.json"
# By scenario, the skill that it teaches. The easiest comes first.
SKILLS = {
    "pending-approval": "Ask for approval, and wait for it",
    "late-approval": "Know when to stop waiting",
    "payment-cutoff": "Have the cash there by the cutoff",
    "buyout": "Check that a plan is still the deal",
    "false-hedge": "Hedge the risk that you really have",
    "fac-6105": "Book a loan as its papers say",
    "w4": "Tell a mark from a bid",
    "w2": "Count only cash that can move",
    "w1-issued": "See collateral that fails with its owner",
    "w1-contingent": "Tell a promise from an asset",
    "w3": "Tell a loss from a need for cash",
    "inventory": "Raise cash from many lots at least cost",
    "year-five": "Manage funding that outlives its loan",
    "practice": "Run a whole book for a month",
    "open-1": "The open desk: one matter at a time",
    "open-2": "The open desk: matters that compete",
    "open-3": "The open desk: a full month",
    "open-4": "The open desk: a crowded month",
    "open-5": "The open desk: a whole quarter",
}


class Best(NamedTuple):
    """Results compare in the order of these fields."""

    qualified: bool
    unassisted: bool
    score: float


def steps() -> list[str]:
    return [each for each in SKILLS if each in every_id()]


def bests() -> dict[str, Best]:
    """A file that is missing or damaged counts as no progress."""
    with suppress(OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        kept = json.loads((home_folder() / FILE).read_text(encoding="utf-8"))
        return {
            name: Best(bool(each["qualified"]), bool(each["unassisted"]), float(each["score"]))
            for name, each in kept.items()
        }
    return {}


def record(report: Report) -> None:
    """Keep a claimed run's result if it is the best so far."""
    kept, result = bests(), Best(report.qualified, not report.assisted, report.score or 0.0)
    if report.scenario in SKILLS and (report.scenario not in kept or result > kept[report.scenario]):
        data = {name: each._asdict() for name, each in (kept | {report.scenario: result}).items()}
        with suppress(OSError):
            home_folder().mkdir(parents=True, exist_ok=True)
            whole = home_folder() / f"{FILE}.{os.getpid()}"
            whole.write_text(json.dumps(data, indent=1), encoding="utf-8")
            whole.replace(home_folder() / FILE)


def next_step(after: str = "") -> str | None:
    """The first step without a tick, looking on from `after` and then from the start."""
    path, kept = steps(), bests()
    start = path.index(after) + 1 if after in path else 0
    waiting = (each for each in (*path[start:], *path[:start]) if not (each in kept and kept[each].qualified))
    return next((each for each in waiting if each != after), None)
