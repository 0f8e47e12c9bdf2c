"""Check a log against itself: each recorded hash, the order of its records, and the book's invariants."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from engine.core.book.draw import empty_book, rules_of
from engine.core.book.receipts import Receipt
from engine.core.domain import Domain
from engine.core.log.replay import judged
from engine.core.values import Json, canonical, cents

_STEPS = {"accepted": "deal", "stopped": "deal", "recorded": "answers", "rejected": "attempt", "duplicate": "attempt"}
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


def verify(records: Sequence[Json], domain: Domain, *, afresh: bool = False) -> Verification:
    problems: list[str] = []
    try:
        problems += _order_problems(records)
        problems += _replay_problems(records, domain)
        receipts = [cast(Receipt, record) for record in records if record["record"] == "receipt"]
        problems += domain.broken_invariants(records[0]["draw"], receipts)
        problems += _judgement_problems(records, domain, afresh=afresh and not problems)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        problems.append(f"the log cannot be replayed: a record is malformed ({error!r})")
    return Verification(tuple(problems), len(records))


def _judgement_problems(records: Sequence[Json], domain: Domain, *, afresh: bool) -> Iterator[str]:
    judge = domain.judge(records[0]["draw"]) if rules_of(records[0]["draw"]).judges_moves else None
    claims = (each for each in records if each["record"] == "submission" and each["status"] == "recorded")
    stored = records[-1] if records[-1]["record"] == "judgement" else None
    if bool(stored) != bool(judge and any("claim" in each["batch"] for each in claims)):
        yield "the judgement that goes with the claim is missing, or has no claim before it"
    elif afresh and judge and stored:
        fresh = judged(judge, records, domain, final=True)
        if canonical(fresh) != canonical({key: stored.get(key) for key in fresh}):
            yield "the stored judgement is not the one that the planner gives today"


def _order_problems(records: Sequence[Json]) -> Iterator[str]:
    """Find records that are out of order, and accepted batches whose parent is not the state that came before."""
    state, checkpoint, state_hash, actions, closable = "morning", 0, "", 0, False
    for number, record in enumerate(records[1:], 2):
        step = _step(record)
        if step not in _FOLLOWS[state] or (step == "close" and not closable):
            yield f"record {number}, {_WORDS.get(step, 'of no known kind')}, cannot come where it does"
            return
        state = _FOLLOWS[state][step]
        closable = state == "dealing" or (step == "answers" and "claim" in record["batch"])
        checkpoint += step == "open"
        if step != "finish" and record["checkpoint"] != checkpoint + (state == "morning" and step == "receipt"):
            yield f"record {number} is filed under the wrong day"
        if step in ("deal", "answers"):
            actions = len(record["batch"]["actions"])
            if record["batch"]["parent"] != state_hash or bool(actions) != (step == "deal"):
                yield f"record {number} is a batch that could not have been accepted where it stands"
        elif step == "receipt" and record["action"] not in (None, *range(actions if state == "dealing" else 0)):
            yield f"receipt {record['id']} belongs to no action of the batch before it"
        state_hash = record.get("state_hash", state_hash)
    if state == "morning":
        yield "the log stops between one day and the next: its end is missing"


def _step(record: Json) -> str:
    if record["record"] != "submission":
        return str(record["record"])
    if (record["status"] == "rejected") != bool(record["errors"]):
        return "unknown"
    return _STEPS.get(record["status"], "unknown")


def _replay_problems(records: Sequence[Json], domain: Domain) -> Iterator[str]:
    book = empty_book(records[0]["draw"], domain.kinds)
    # A submission states the hash that its receipts lead to, so it is checked once they end.
    awaited: Json | None = None
    for record in [*records[1:], {"record": "end"}]:
        if record["record"] == "receipt":
            receipt = cast(Receipt, record)
            yield from _receipt_problems(receipt, book.clock, book.documents.keys())
            book.apply(receipt)
            if receipt["id"] != f"R-{book.checkpoint}.{book.receipts_today}":
                yield f"receipt {receipt['id']} is out of sequence: one is repeated or missing"
            continue
        for stated in (awaited, record if record["record"] == "open" else None):
            if stated and stated["state_hash"] != book.state_hash():
                yield f"day {stated['checkpoint']}: the receipts do not lead to the recorded state hash"
        awaited = record if record["record"] == "submission" else None


def _receipt_problems(receipt: Receipt, clock: str, known: Container[str]) -> Iterator[str]:
    if receipt["at"] < clock:
        yield f"receipt {receipt['id']} is dated before the one that it follows"
    for effect in receipt["effects"]:
        if effect["op"] == "post" and sum(cents(amount) for _, amount in effect["lines"]):
            yield f"receipt {receipt['id']} has an entry that does not balance"
        if effect["op"] == "put" and effect["id"] in known:
            yield f"receipt {receipt['id']} opens {effect['id']} a second time"
