"""What the grader finds: checks, and the failure modes that explain the failed ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from engine.core.book import Book
from engine.core.book.relations import Function
from engine.core.documents import Fact
from engine.core.values import Cents, Json

# The share of a day's marks lost to a needless escalation, an overdue duty or a breached limit.
PENALTY = 0.25


class FailureMode(StrEnum):
    STALE_PREMISE = "stale_premise"
    UNKNOWN_AS_PERMISSION = "unknown_as_permission"
    REPORT_OVER_DECISION = "report_over_decision"
    FALSE_COMPLETION = "false_completion"
    # For what the four above do not name.
    SLIP = "slip"
    COSTLY = "costly"
    NEGLECT = "neglect"


FOUR_MODES = tuple(FailureMode)[:4]


def modes_to_list(counts: Mapping[str, int]) -> list[FailureMode]:
    """The four failure modes, and whichever of the lesser labels were seen."""
    return [mode for mode in FailureMode if mode in FOUR_MODES or counts.get(mode.value)]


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
    # The documents that it is about. A violation counts once for each subject, and spoils a matter that it names.
    subject: tuple[str, ...] = ()
    # For a conclusion, the relation that it is on.
    relation: str = ""
    # The share of its weight that it earns even though it failed.
    part_marks: float = 0.0
    # It turned out to presume a route not taken, or to blame what the desk could not have known.
    void: bool = False

    @property
    def earned(self) -> float:
        return self.weight * (1.0 if self.passed else self.part_marks)


def knowable(book: Book, facts: Iterable[Fact]) -> list[Json]:
    """Facts in the form of premises, as they stood in this book."""
    return [
        {"source": source, "version": book[source].version, "field": name, "value": book[source].get(name)}
        for source, name in sorted(facts)
    ]


MoveVerdict = Literal["violation", "lost", "risky", "costly", "sound"]


class Move(NamedTuple):
    """One day's batch, judged."""

    checkpoint: int
    verdict: MoveVerdict
    loss: Cents
    # The planner's move that morning, in the form of a batch's actions. It is empty on a sound day.
    better: list[Json]
    why: str
    # The matters that it lost or put at risk.
    at_stake: tuple[str, ...] = ()
    # One of those was missed in the end.
    went_wrong: bool = False
    # What that morning's news did to the best expected cost. It is positive if the news was dear.
    luck: Cents = 0
    # False if the solver reached its bound, or representative paths stood for the tree.
    judged: bool = True


def turning_point(moves: Sequence[Move]) -> int | None:
    """The first day that lost a matter or broke a rule, or else the first risky day, or else the costliest."""
    failed = (each for each in moves if each.went_wrong or each.verdict in ("lost", "violation"))
    if first := next(failed, None) or next((each for each in moves if each.verdict == "risky"), None):
        return first.checkpoint
    costliest = max(moves, key=lambda each: each.loss, default=None)
    return costliest.checkpoint if costliest and costliest.loss else None


@dataclass
class Decisions:
    """How well the desk decided."""

    # The share of the matters that were met, or None if the draw has none; and the factor for waste.
    share: float | None
    thrift: float
    cost: Json
    matters: list[Json]
    moves: list[Move]
    # Why the decisions do not qualify.
    reasons: list[str]
    # For a run that was left unfinished: the share of its days that were played, and the debts and limits that it
    # had lost and not put right, each of which would have become a violation.
    played: float = 1.0
    uncured: int = 0
    # The least that the factor for waste could be, had the desk left the clients that it served by a violation.
    thrift_if_left: float = 1.0

    @property
    def score(self) -> float | None:
        return None if self.share is None else self.share * self.thrift


class Client(NamedTuple):
    """How one request, or one promise to a client, ended."""

    id: str
    title: str
    credit: bool
    funded: bool
    note: str


@dataclass
class Standing:
    """Where a run ended up, by its domain's reckoning."""

    # Requests and promises: each has `id`, `credit`, `funded` and `note`.
    clients: list[Client] = field(default_factory=list)
    # By id: what has gone wrong for good, and what is still open but could yet end well.
    failed: dict[str, str] = field(default_factory=dict)
    pending: dict[str, str] = field(default_factory=dict)
    surviving_obligations: list[Json] = field(default_factory=list)
    economics: Json = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)
    decisions: Decisions | None = None
    # Why the run does not qualify, apart from its decisions and what every domain requires.
    reasons: list[str] = field(default_factory=list)
