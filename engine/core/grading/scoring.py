"""From checks and decisions to the scores and the reward."""

from collections.abc import Iterable, Sequence

from engine.core.book.draw import Draw
from engine.core.grading.checks import Check, Decisions

# The least `correctness` that qualifies.
PASS_MARK = 80
# The share of the reward that is kept by a run that does not qualify, and by one with a violation.
UNQUALIFIED, AFTER_A_VIOLATION = 0.5, 0.1
# A claim that says too little is no violation, but it must not earn as much as the truth.
UNDERSTATED = 0.9


def reward_for(
    correctness: float, decisions: Decisions | None, violations: int, claim: Check, *, qualified: bool
) -> float:
    """From scores between 0 and 1. Paperwork alone earns a tenth; with good decisions it doubles the rest."""
    share_met = correctness if decisions is None or decisions.share is None else decisions.share
    decided = share_met * (decisions.played if decisions else 1.0)
    violations += decisions.uncured if decisions else 0

    def in_full(thrift: float) -> float:
        return 0.1 * correctness + 0.45 * decided * thrift * (1 + correctness)

    whole = in_full(decisions.thrift if decisions else 1.0)
    if not violations:
        kept = whole * (1.0 if qualified else UNQUALIFIED)
    else:
        # A lost client is charged at its dearest route. However dear that is, breaking a rule must not earn more.
        if_left = in_full(decisions.thrift_if_left if decisions else 1.0) * UNQUALIFIED
        kept = min(whole * AFTER_A_VIOLATION, if_left) / 2 ** min(violations - 1, 1000)
    return float(kept * (UNDERSTATED if claim.cause == "understated_claim" else 1.0))


def whole_period(checks: Sequence[Check], draw: Draw, reached: int) -> float:
    """The weighted share of all the period's checks that were passed, from 0 to 100."""
    unreached = draw["days"][reached:]
    asked = [
        *(panel["fields"] for day in unreached for panel in day["panels"]),
        *(each for day in unreached for each in day["checks"]),
    ]
    available = sum(check.weight for check in checks) + sum(float(each["weight"]) for each in asked)
    earned = sum(check.earned for check in checks if check.checkpoint <= reached)
    # Where every check turned out to be about a route not taken, there is nothing to have got wrong.
    return 100 * earned / available if available else 100.0 * (not unreached)


def once_each(violations: Iterable[Check]) -> list[Check]:
    """The first of each code on each subject."""
    first: dict[object, Check] = {}
    for check in violations:
        first.setdefault((check.violation, check.subject or check.id), check)
    return list(first.values())
