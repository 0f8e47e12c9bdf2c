"""Check a log against itself: each recorded hash, the order of its records, and the book's invariants."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from engine.core.book.draw import empty_book
from engine.core.book.receipts import Receipt
from engine.core.documents.effects import journal_lines
from engine.core.domain import Domain
from engine.core.log.records import (
    Assist,
    DayClosed,
    DayOpened,
    Finish,
    Header,
    Record,
    StoredJudgement,
    Submission,
    header_of,
)
from engine.core.revisions import GRADER
from engine.core.values import Json, Moment, canonical

_STEP_OF_KIND: dict[type, str] = {Receipt: "receipt", DayOpened: "open", DayClosed: "close", Finish: "finish"}
_STEP_OF_KIND |= {Assist: "assist", StoredJudgement: "judgement"}
_STEP_OF_STATUS = {
    "accepted": "deal",
    "stopped": "deal",
    "recorded": "answers",
    "rejected": "attempt",
    "duplicate": "attempt",
}
_WORDS = {
    "deal": "an accepted batch",
    "answers": "a batch of answers",
    "attempt": "a refused batch",
    "receipt": "a receipt",
    "open": "the opening of a day",
    "close": "the close of a day",
    "finish": "the finish",
    "assist": "a note of assistance",
    "judgement": "the judgement",
}
# From where a log stands, the steps that may come next and where each leads.
_WHILE_OPEN = {"deal": "dealing", "answers": "open", "attempt": "open", "assist": "open"}
_WHILE_OPEN |= {"close": "morning", "finish": "over"}
_FOLLOWS = {
    "morning": {"receipt": "morning", "open": "open", "finish": "over"},
    "open": _WHILE_OPEN,
    "dealing": _WHILE_OPEN | {"receipt": "dealing"},
    "over": dict.fromkeys(("answers", "attempt", "assist"), "over") | {"judgement": "sealed"},
    "sealed": {},
}


@dataclass(frozen=True)
class Verification:
    """True when the log is sound; otherwise `problems` says what is wrong."""

    problems: tuple[str, ...]
    records: int = 0

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> Json:
        return {"ok": self.ok, "records": self.records, "problems": list(self.problems)}


def verify(records: Sequence[Record], domain: Domain, *, afresh: bool = False) -> Verification:
    problems: list[str] = []
    try:
        problems += _order_problems(records)
        problems += _replay_problems(records, domain)
        receipts = [record for record in records if isinstance(record, Receipt)]
        problems += domain.broken_invariants(header_of(records).draw, receipts)
        problems += _judgement_problems(records, domain, afresh=afresh and not problems)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        problems.append(f"the log cannot be replayed: a record is malformed ({error!r})")
    return Verification(tuple(problems), len(records))


def _judgement_problems(records: Sequence[Record], domain: Domain, *, afresh: bool) -> Iterator[str]:
    header = header_of(records)
    judge = domain.judge(header.draw)
    is_due = judge is not None and any(isinstance(each, Submission) and each.is_claim for each in records)
    stored = records[-1] if isinstance(records[-1], StoredJudgement) else None
    if (stored and not is_due) or (is_due and not stored and header.stores_judgement):
        yield "the judgement that goes with the claim is missing, or has no claim before it"
    elif afresh and judge and stored and stored.grader == GRADER:  # No grade rests on another grader's judgement.
        judge.catch_up(records, domain)
        if canonical(judge.judgement(final=True)) != canonical(stored.found):
            yield "the stored judgement is not the one that the planner gives today"


def _order_problems(records: Sequence[Record]) -> Iterator[str]:
    """Find records that are out of order, and accepted batches whose parent is not the state that came before."""
    state, checkpoint, state_hash, actions, closable = "morning", 0, "", 0, False
    for number, record in enumerate(records[1:], 2):
        step = _step(record)
        if step not in _FOLLOWS[state] or (step == "close" and not closable):
            yield f"record {number}, {_WORDS.get(step, 'of no known kind')}, is out of order"
            return
        state = _FOLLOWS[state][step]
        closable = state == "dealing" or (isinstance(record, Submission) and record.is_claim)
        checkpoint += step == "open"
        # A morning's receipts come before the record that opens their day.
        expected = checkpoint + 1 if state == "morning" and step == "receipt" else checkpoint
        if not isinstance(record, Header | Finish) and record.checkpoint != expected:
            yield f"record {number} is filed under the wrong day"
        if isinstance(record, Submission) and record.took_effect:
            actions = len(record.batch["actions"])
            if record.batch["parent"] != state_hash or bool(actions) != (step == "deal"):
                yield f"record {number} is a batch that could not have been accepted where it stands"
        elif isinstance(record, Receipt) and record.action not in (None, *range(actions if state == "dealing" else 0)):
            yield f"receipt {record.id} belongs to no action of the batch before it"
        if isinstance(record, Submission | DayOpened):
            state_hash = record.state_hash
    if state == "morning":
        yield "the log stops between one day and the next: its end is missing"


def _step(record: Record) -> str:
    if not isinstance(record, Submission):
        return _STEP_OF_KIND.get(type(record), "unknown")
    if (record.status == "rejected") != bool(record.errors):
        return "unknown"
    return _STEP_OF_STATUS.get(record.status, "unknown")


def _replay_problems(records: Sequence[Record], domain: Domain) -> Iterator[str]:
    book = empty_book(header_of(records).draw, domain.kinds)
    # A submission states the hash that its receipts lead to, so it is checked once they end.
    awaited: Submission | None = None
    for record in [*records[1:], None]:
        if isinstance(record, Receipt):
            yield from _receipt_problems(record, book.clock, book.documents.keys())
            book.apply(record)
            if record.id != f"R-{book.checkpoint}.{book.receipts_today}":
                yield f"receipt {record.id} is out of sequence: one is repeated or missing"
            continue
        for stated in (awaited, record if isinstance(record, DayOpened) else None):
            if stated and stated.state_hash != book.state_hash():
                yield f"day {stated.checkpoint}: the receipts do not lead to the recorded state hash"
        awaited = record if isinstance(record, Submission) else None


def _receipt_problems(receipt: Receipt, clock: Moment, known: Container[str]) -> Iterator[str]:
    if receipt.at < clock:
        yield f"receipt {receipt.id} is dated before the one that it follows"
    for effect in receipt.effects:
        if sum(amount for _, amount in journal_lines([effect])) != 0:
            yield f"receipt {receipt.id} has an entry that does not balance"
        if effect["op"] == "put" and effect["id"] in known:
            yield f"receipt {receipt.id} opens {effect['id']} a second time"
