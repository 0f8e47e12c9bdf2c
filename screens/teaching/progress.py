"""The learner's path through the scenarios, and their best result on each step."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json

from engine.core.errors import DeskError
from engine.core.files import replace_text
from engine.core.grading.report import Report
from engine.core.text.reading import decode
from scenarios.catalogue.home import home_folder
from scenarios.catalogue.scenario import every_id

FILE = "progress.json"
# Format 1 had no number. It was the table that is now under "bests".
FORMAT_VERSION = 2
_LOCK_WAIT_S = 5
# By scenario, the skill that it teaches. The easiest comes first.
SKILLS = {
    "pending-approval": "Ask for approval, and wait for it",
    "late-approval": "Know when to stop waiting",
    "overdue-answer": "Weigh a late answer by its odds",
    "payment-cutoff": "Have the cash there by the cutoff",
    "prefund": "Price a risk before it is known",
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
    "rollover": "Fund for longer before the market shuts",
    "deposit-run": "Lodge collateral before you need it",
    "dash-for-cash": "Hold a buffer for troubles that come together",
    "practice": "Run a whole book for a month",
    "open-1": "The open desk: one matter at a time",
    "open-2": "The open desk: matters that compete",
    "open-3": "The open desk: a full month",
    "open-4": "The open desk: a crowded month",
    "open-5": "The open desk: a whole quarter",
}


class Best(NamedTuple):
    qualified: bool
    unassisted: bool
    score: float
    # None in a result that was kept by a release with no mark.
    mark: float | None = None

    def stored(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value is not None}

    def beats(self, other: "Best") -> bool:
        """Qualifying comes first, then playing unassisted, then the mark or, if either has none, the score."""
        if self[:2] != other[:2]:
            return self[:2] > other[:2]
        if self.mark is None or other.mark is None:
            return self.score >= other.score
        return self.mark > other.mark


class PathProgress(NamedTuple):
    # By scenario.
    bests: dict[str, Best]
    # The whole file, if any of it could not be read.
    damaged: bytes | None = None

    def next_step(self, after: str = "") -> str | None:
        """The first step without a tick, looking on from `after` and then from the start."""
        path, ticked = steps(), {name for name, best in self.bests.items() if best.qualified}
        start = path.index(after) + 1 if after in path else 0
        return next((each for each in (*path[start:], *path[:start]) if each not in {after, *ticked}), None)


def steps() -> list[str]:
    return [each for each in SKILLS if each in every_id()]


def read() -> PathProgress:
    """Every entry that can be read. Raises DeskError if the file cannot be opened, or is of a later format."""
    path = home_folder() / FILE
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return PathProgress({})
    except OSError as error:
        raise DeskError(f"{path} cannot be read: {error.strerror}.") from None
    stored, whole = _parsed(data)
    if isinstance(stored, dict) and type(version := stored.get("format")) is int:
        if version > FORMAT_VERSION:
            raise DeskError(f"{path} is from a later release. Upgrade Funding Desk to use it.")
        stored = stored.get("bests")
    if not isinstance(stored, dict):
        return PathProgress({}, data)
    bests = {name: best for name, entry in stored.items() if (best := _best(entry))}
    return PathProgress(bests, None if whole and len(bests) == len(stored) else data)


def _parsed(data: bytes) -> tuple[object, bool]:
    """The JSON in a file, and whether that is all of it. A file that was cut short gives what came before the cut."""
    for partial in (False, True):
        with suppress(ValueError):
            return from_json(decode(data), allow_partial=partial), not partial
    return None, False


def _best(entry: object) -> Best | None:
    match entry:
        case {"qualified": bool(qualified), "unassisted": bool(unassisted), "score": int() | float() as score}:
            mark = entry.get("mark") if isinstance(entry, dict) else None
            is_marked = isinstance(mark, int | float) and 0 <= mark <= 100
            if 0 <= score <= 100 and (is_marked or mark is None):
                return Best(qualified, unassisted, float(score), mark)
    return None


def record(report: Report) -> Path | None:
    """Keep a claimed run's result if it is the best so far. Raises DeskError.

    A damaged file is first set aside, and the path of that copy is returned.
    """
    from filelock import FileLock  # Late, since the first frame does not need it.

    if report.scenario not in SKILLS:
        return None
    path, result = home_folder() / FILE, Best(report.qualified, not report.assisted, report.score or 0.0, report.mark)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=_LOCK_WAIT_S):
            bests, damaged = read()
            if report.scenario in bests and not result.beats(bests[report.scenario]):
                return None
            copy = None if damaged is None else _set_aside(path, damaged)
            table = {name: each.stored() for name, each in (bests | {report.scenario: result}).items()}
            replace_text(path, json.dumps({"format": FORMAT_VERSION, "bests": table}, indent=1))
    except OSError as error:
        raise DeskError(f"{path} cannot be written: {error.strerror or 'another window holds it'}.") from None
    return copy


def _set_aside(path: Path, data: bytes) -> Path:
    """The copy is named after its contents, so that it never replaces an earlier one that differs."""
    copy = path.with_stem(f"{path.stem}-damaged-{hashlib.sha256(data).hexdigest()[:8]}")
    copy.write_bytes(data)
    return copy
