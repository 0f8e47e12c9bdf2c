"""A report as the flat numbers that other harnesses average.

It is also the verifier of a Harbor task, where it runs alone, so it imports nothing from the project.
"""

import json
import sys
from pathlib import Path
from typing import Any


def scores_of(report: dict[str, Any]) -> dict[str, float]:
    """Occasions are given as counts. A mode's rate is the mean of its `_failed` over the mean of its `_count`."""
    scores = {"reward": report["reward"], "qualified": int(report["qualified"])}
    for mode, occasions in report["occasions"].items():
        scores |= {f"{mode}_count": occasions["count"], f"{mode}_failed": occasions["failed"]}
    return scores


def write_for_harbor(report_file: Path, logs: Path) -> None:
    """With no report it fails and writes no reward, so that Harbor counts an error and not a score of 0."""
    report = json.loads(report_file.read_bytes())
    (logs / "occasions.json").write_text(json.dumps(report["occasions"], indent=2))
    (logs / "reward.json").write_text(json.dumps(scores_of(report), indent=2))


if __name__ == "__main__":
    write_for_harbor(*map(Path, sys.argv[1:]))
