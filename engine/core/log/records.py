"""The records that a log is made of. This is the one place that knows how each is written as JSON."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from engine.core.batches.batch import Batch
from engine.core.book.book import HASH_VERSION
from engine.core.book.draw import Draw
from engine.core.book.receipts import Receipt
from engine.core.errors import Problem
from engine.core.revisions import GRADER, RULES
from engine.core.values import Json

FORMAT_VERSION = 2

Status: TypeAlias = Literal["accepted", "stopped", "recorded", "rejected", "duplicate"]
Ending: TypeAlias = Literal["horizon", "fatal_cutoff", "submission_limit"]


class MalformedRecord(ValueError):
    """A stored record lacks something, or is of no known kind."""


class Retry(NamedTuple):
    """Where a learner's second attempt came from: a file and a day, and the file of the first attempt."""

    run: str | None
    day: int
    first: str | None


class Header(NamedTuple):
    """The first record: the drawn scenario, and the terms on which it is played."""

    draw: Draw
    protected: bool
    label: str
    # Who could have known the draw, in words.
    exposure: str
    submissions_a_day: int | None
    forked_from: Retry | None = None
    # The rules under which the run began. The report gives them, and nothing is decided by them.
    rules: int = RULES
    # Whether the claim must have a judgement after it, in a line of business that has a judge.
    stores_judgement: bool = True
    # Whether packets list the `failed_premises`.
    signposts: bool = True

    @property
    def checkpoints(self) -> int:
        return len(self.draw["days"])

    @classmethod
    def read(cls, stored: Json) -> Self:
        return cls(
            draw=stored["draw"],
            protected=stored["protected"],
            label=stored["label"],
            exposure=stored["exposure"],
            submissions_a_day=stored["limits"]["submissions_a_day"],
            forked_from=Retry(**stored["forked_from"]) if "forked_from" in stored else None,
            rules=stored["rules_version"],
            stores_judgement=stored.get("stores_judgement", True),
            signposts=stored.get("signposts", True),
        )

    def stored(self) -> Json:
        return {
            "record": "header",
            "format": FORMAT_VERSION,
            "rules_version": self.rules,
            "hash_version": HASH_VERSION,
            "protected": self.protected,
            "label": self.label,
            "exposure": self.exposure,
            "limits": {"checkpoints": self.checkpoints, "submissions_a_day": self.submissions_a_day},
            "draw": self.draw,
            **({"forked_from": self.forked_from._asdict()} if self.forked_from else {}),
            **({} if self.stores_judgement else {"stores_judgement": False}),
            **({} if self.signposts else {"signposts": False}),
        }


@dataclass(frozen=True)
class Submission:
    """One attempt at a batch, whatever came of it."""

    checkpoint: int
    # The batch in its canonical form or, if it could not be read, the start of the message as it came.
    batch: Any
    status: Status
    errors: Sequence[Problem]
    # The state that its receipts lead to.
    state_hash: str
    # Set on a move or a claim that took effect, so that sending it again is known for a repeat.
    fingerprint: str | None = None
    # The batch as this process read it, which saves a replay from reading it again. It is not stored.
    parsed: Batch | None = field(default=None, compare=False)

    @property
    def took_effect(self) -> bool:
        return self.status not in ("rejected", "duplicate")

    @property
    def is_move(self) -> bool:
        """It took effect and had actions, so it ended its day."""
        return self.took_effect and bool(self.batch["actions"])

    @property
    def is_claim(self) -> bool:
        return self.took_effect and "claim" in self.batch

    @classmethod
    def read(cls, stored: Json) -> Self:
        errors = [Problem(**each) for each in stored["errors"]]
        sent = stored["checkpoint"], stored["batch"], stored["status"]
        return cls(*sent, errors, stored["state_hash"], stored.get("fingerprint"))

    def stored(self) -> Json:
        return {
            "record": "submission",
            "checkpoint": self.checkpoint,
            "batch": self.batch,
            "status": self.status,
            "errors": [error.to_dict() for error in self.errors],
            "state_hash": self.state_hash,
            **({"fingerprint": self.fingerprint} if self.fingerprint else {}),
        }


class DayOpened(NamedTuple):
    """The morning's receipts are written, and the day is ready to play."""

    checkpoint: int
    state_hash: str


class DayClosed(NamedTuple):
    checkpoint: int


class Finish(NamedTuple):
    """No more days follow. Only the claim can."""

    reason: Ending


# The assist that marks the morning on which a candidate takes over a run.
LATE_START = "late_start"


class Assist(NamedTuple):
    """The player took help, such as a hint."""

    checkpoint: int
    what: str


class StoredJudgement(NamedTuple):
    """What the judge found, kept with the claim so that grading again solves nothing."""

    checkpoint: int
    # In the form that the domain's judge writes and its examiner reads.
    found: Json
    grader: int = GRADER

    @classmethod
    def read(cls, stored: Json) -> Self:
        found = {key: value for key, value in stored.items() if key not in ("record", "checkpoint", "grader")}
        return cls(stored["checkpoint"], found, stored["grader"])

    def stored(self) -> Json:
        return {"record": "judgement", "checkpoint": self.checkpoint, "grader": self.grader, **self.found}


Record: TypeAlias = Header | Receipt | Submission | DayOpened | DayClosed | Finish | Assist | StoredJudgement

# These are stored as their fields, under the name of their kind.
_PLAIN: dict[str, type[DayOpened | DayClosed | Finish | Assist]] = {
    "open": DayOpened,
    "close": DayClosed,
    "finish": Finish,
    "assist": Assist,
}
_PLAIN_NAMES = {kind: name for name, kind in _PLAIN.items()}
_READERS: dict[str, Callable[[Json], Record]] = {
    "header": Header.read,
    "receipt": Receipt.read,
    "submission": Submission.read,
    "judgement": StoredJudgement.read,
}


def read_record(stored: Json) -> Record:
    if (name := stored["record"]) in _READERS:
        return _READERS[name](stored)
    if name not in _PLAIN:
        raise MalformedRecord("a record is of no known kind")
    return _PLAIN[name]._make(stored[each] for each in _PLAIN[name]._fields)


def as_json(record: Record) -> Json:
    if isinstance(record, DayOpened | DayClosed | Finish | Assist):
        return {"record": _PLAIN_NAMES[type(record)], **record._asdict()}
    return record.stored()


def header_of(records: Sequence[Record]) -> Header:
    if not records or not isinstance(header := records[0], Header):
        raise MalformedRecord("its log has no header")
    return header
