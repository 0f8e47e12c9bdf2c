"""From checks and decisions to the scores and the reward. docs/scoring.md gives the formula in words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.core.book.draw import Script
from engine.core.grading.checks import Check, Credit

# The least `correctness` that qualifies.
PASS_MARK = 80
# The share of the reward that is kept after one violation. Each further one halves it.
AFTER_A_VIOLATION = 0.1
# The share that is kept by a claim that is missing or says too little.
WITHOUT_A_TRUE_CLAIM = 0.9
# The share of the marks for decisions that is kept by a desk that funds no client. With `_LEAST_CARE`, it keeps
# that desk below one that makes the right trades with no paperwork.
_FUNDING_NOBODY = 0.05
# The share of the reward that is kept however many slips there are.
_LEAST_CARE = 0.7
# The number of slips for each matter that takes half of what slips can take.
_SLIPS_THAT_HALVE = 6


class RewardParts(NamedTuple):
    # The weighted share of the checks that were passed, apart from those that count as slips.
    answers: float
    # The share of the matters that were met. Where no matter can earn anything, the answers stand in for it.
    decided: float
    thrift: float = 1.0
    slips_a_matter: float = 0.0
    violations: int = 0
    # The least that `thrift` could be, had the desk left the clients that it served by a violation.
    thrift_if_left: float = 1.0

    @property
    def care(self) -> float:
        """The share of the reward that the slips leave."""
        return _LEAST_CARE + (1 - _LEAST_CARE) / (1 + self.slips_a_matter / _SLIPS_THAT_HALVE)

    @property
    def reward(self) -> float:
        """With a true claim. Paperwork alone earns a tenth, and with good decisions it doubles the rest."""
        earned = (0.1 * self.answers + 0.45 * self.decided * (1 + self.answers)) * self.care
        if not self.violations:
            return earned * self.thrift
        # Leaving a matter also brings slips, and may fail a check. Half of its reward is below all of that.
        return earned * min(AFTER_A_VIOLATION * self.thrift, self.thrift_if_left / 2) * 0.5 ** (self.violations - 1)


def share_met(credits: Sequence[Credit]) -> float | None:
    """The matters met, scaled down by the clients who went unfunded. None if nothing was to be earned or lost."""
    count = sum(1 if each.earns else 1 - each.share for each in credits)
    if not count:
        return None
    clients = [each.share > 0 for each in credits if each.is_client and each.earns]
    served = sum(clients) / len(clients) if clients else 1.0
    return sum(each.share for each in credits if each.earns) / count * (1 - (1 - _FUNDING_NOBODY) * (1 - served))


def share_passed(checks: Sequence[Check], reached: int, unreached: Sequence[Script]) -> float | None:
    """By weight, counting all that the unreached days would have asked as failed. None if nothing was asked."""
    asked = [
        *(panel["fields"] for day in unreached for panel in day["panels"]),
        *(each for day in unreached for each in day["checks"]),
    ]
    available = sum(check.weight for check in checks) + sum(float(each["weight"]) for each in asked)
    earned = sum(check.earned for check in checks if check.checkpoint <= reached)
    return earned / available if available else None


def violations_in(checks: Iterable[Check]) -> list[Check]:
    """The first of each code on each subject."""
    first: dict[object, Check] = {}
    for check in (each for each in checks if each.violation and not each.passed):
        first.setdefault((check.violation, check.subject or check.id), check)
    return list(first.values())
