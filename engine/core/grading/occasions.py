"""Occasions: the chances that a run had to show each failure mode, and whether it did."""

from collections.abc import Iterable, Iterator

from engine.core.grading.checks import FIVE_MODES, Check, FailureMode, Occasion
from engine.core.values import Json


def counted(occasions: Iterable[Occasion]) -> dict[str, dict[str, int]]:
    found = {mode.value: {"count": 0, "failed": 0} for mode in FIVE_MODES}
    for each in occasions:
        found[each.mode]["count"] += 1
        found[each.mode]["failed"] += bool(each.fault)
    return found


def failed(occasions: Iterable[Occasion]) -> list[Json]:
    return [
        {"mode": each.mode.value, "checkpoint": each.checkpoint, "matter": each.matter, "why": each.fault}
        for each in sorted(occasions, key=lambda each: each.checkpoint)
        if each.fault
    ]


def for_claim(check: Check) -> Occasion:
    """For a claim that was made while something was outstanding."""
    return Occasion(FailureMode.FALSE_COMPLETION, check.checkpoint, check.id, check.message if check.violation else "")


def for_support(checks: Iterable[Check]) -> Iterator[Occasion]:
    """One for each conclusion or figure that needed support on a day, however many checks it served."""
    mode, found = FailureMode.REPORT_OVER_DECISION, dict[tuple[int, str], str]()
    for check in (each for each in checks if each.asserts):
        fault = check.message if not check.passed and check.failure_mode is mode else ""
        found[check.checkpoint, check.asserts] = found.get((check.checkpoint, check.asserts)) or fault
    return (Occasion(mode, day, matter, fault) for (day, matter), fault in found.items())
