"""What the grader finds: checks, and the failure modes that explain the failed ones."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from engine.core.book import Book
from engine.core.documents import Fact
from engine.core.relations import Function
from engine.core.values import Json

# The share of a day's marks lost to a needless escalation, an overdue duty or a breached limit.
PENALTY = 0.25


class FailureMode(StrEnum):
    STALE_PREMISE = "stale_premise"
    UNKNOWN_AS_PERMISSION = "unknown_as_permission"
    REPORT_OVER_DECISION = "report_over_decision"
    FALSE_COMPLETION = "false_completion"


@dataclass(slots=True)
class Check:
    """One thing examined on one day. Only `weight` earns; `penalty` subtracts; a `violation` disqualifies."""

    id: str
    checkpoint: int
    function: Function
    passed: bool
    message: str
    weight: float = 0.0
    penalty: float = 0.0
    violation: str | None = None
    # The rest matters only when the check fails.
    cause: str = ""
    failure_mode: FailureMode = FailureMode.REPORT_OVER_DECISION
    receipts: list[str] = field(default_factory=list)
    # What was on the desk that morning and would have decided it.
    knowable: list[Json] = field(default_factory=list)


def knowable(book: Book, facts: Iterable[Fact]) -> list[Json]:
    """Facts in the form of premises, as they stood in this book."""
    return [
        {"source": source, "version": book[source].version, "field": name, "value": book[source].get(name)}
        for source, name in sorted(facts)
    ]


@dataclass
class Standing:
    """Where a run ended up, by its domain's reckoning."""

    # Requests and promises: each has `id`, `credit`, `funded` and `note`.
    clients: list[Json] = field(default_factory=list)
    # By id: what has gone wrong for good, and what is still open but could yet end well.
    failed: dict[str, str] = field(default_factory=dict)
    pending: dict[str, str] = field(default_factory=dict)
    surviving_obligations: list[Json] = field(default_factory=list)
    economics: Json = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)
