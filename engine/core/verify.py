"""Check a log against itself: each recorded hash, the order of its records, and the book's invariants."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from engine.core.domain import Domain
from engine.core.draw import empty_book
from engine.core.receipts import Receipt
from engine.core.values import Json, cents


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


def verify(records: Sequence[Json], domain: Domain) -> Verification:
    problems: list[str] = []
    try:
        problems += _replay_problems(records)
        receipts = [cast(Receipt, record) for record in records if record["record"] == "receipt"]
        problems += domain.broken_invariants(records[0]["draw"], receipts)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        problems.append(f"the log cannot be replayed: a record is malformed ({error!r})")
    return Verification(tuple(problems), len(records))


def _replay_problems(records: Sequence[Json]) -> Iterator[str]:
    book = empty_book(records[0]["draw"])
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
