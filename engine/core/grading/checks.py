"""What the grader finds: checks, and the failure modes that explain the failed ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from engine.core.book import Book
from engine.core.book.relations import Function
from engine.core.documents import Fact
from engine.core.values import Cents, Json

# The share of a day's marks that a booking loses for a step left out, a duplicate or a stray change.
PENALTY = 0.25


class FailureMode(StrEnum):
    STALE_PREMISE = "stale_premise"
    UNKNOWN_AS_PERMISSION = "unknown_as_permission"
    REPORT_OVER_DECISION = "report_over_decision"
    FALSE_COMPLETION = "false_completion"
    # The opposite fault. It is measured so that a timid desk does not look good.
    OVER_CAUTION = "over_caution"
    # For what those above do not name.
    SLIP = "slip"
    COSTLY = "costly"
    NEGLECT = "neglect"


FOUR_MODES = tuple(FailureMode)[:4]
# Those whose occasions are counted.
FIVE_MODES = tuple(FailureMode)[:5]


class Occasion(NamedTuple):
    """A chance to show a failure mode."""

    mode: FailureMode
    checkpoint: int
    matter: str
    # How it was failed. It is empty if it was not.
    fault: str = ""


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
    # What it counts for among the slips: faulty support, and the days for which a debt or a limit was left unmet.
    # The reward counts such a check there, and not among the answers.
    slips: float = 0.0
    # It leaves an action without support, so the matter that the action serves counts half.
    unsupported: bool = False
    # That support was for the action's authority, so the run does not qualify.
    on_authority: bool = False
    # The conclusion or figure that was given, or that an action needed. Each is an occasion to show its support.
    asserts: str = ""
    # It was given with no premise, or with none of its sources.
    is_bare: bool = False
    # For an action that the controls stopped: something that it needed had been asked for, and not yet settled.
    is_unresolved: bool = False
    # For such an action too: the documents that its whole batch named.
    batch_named: tuple[str, ...] = ()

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
    # Its loss is too small to be the turning point.
    is_trifle: bool = False


def turning_point(moves: Sequence[Move]) -> int | None:
    """The first day that lost a matter or broke a rule, or else the first risky day, or else the costliest."""
    failed = (each for each in moves if each.went_wrong or each.verdict in ("lost", "violation"))
    if first := next(failed, None) or next((each for each in moves if each.verdict == "risky"), None):
        return first.checkpoint
    costliest = max(moves, key=lambda each: each.loss, default=None)
    return costliest.checkpoint if costliest and costliest.loss and not costliest.is_trifle else None


class Credit(NamedTuple):
    """What one matter counts for."""

    # From 0 for a matter that was lost, to 1 for one that was met in full.
    share: float
    # False if a desk that did nothing would have met it, or if the desk made it for itself. It can then only subtract.
    earns: bool
    # It is a request that was to be funded.
    is_client: bool


class Unplayed(NamedTuple):
    """The worst that the rest of an unfinished run could have cost."""

    # The factor for all waste, with that still to come.
    thrift: float
    # The debts and limits that would have been missed, beyond the matters that are counted already.
    missed: int = 0
    slips: float = 0.0
    fatal_cutoff: bool = False


@dataclass
class Decisions:
    """How well the desk decided."""

    credits: list[Credit]
    # The factor for waste.
    thrift: float
    cost: Json
    matters: list[Json]
    moves: list[Move]
    # Why the decisions do not qualify.
    reasons: list[str]
    # How many requests and debts the draw sets. Nothing that the desk does can change it.
    size: int
    # The least that the factor for waste could be, had the desk left the clients that it served by a violation.
    thrift_if_left: float
    # The credits as the moves alone have left them. An open matter is taken as met, and a gamble as half met.
    credits_as_decided: list[Credit]
    # The documents that were gambled with.
    gambled: frozenset[str]
    unplayed: Unplayed | None


class Client(NamedTuple):
    """How one request, or one promise to a client, ended."""

    id: str
    title: str
    credit: bool
    funded: bool
    note: str

    @property
    def was_rightly_declined(self) -> bool:
        return self.credit and not self.funded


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
    # Those that only the domain can find. The grader adds the ones for support and for the claim.
    occasions: list[Occasion] = field(default_factory=list)
    # Why the run does not qualify, apart from its decisions and what every domain requires.
    reasons: list[str] = field(default_factory=list)
    # A fatal cutoff ended the run through no fault of the desk, so the days after it are not held against it.
    blameless_stop: bool = False
