"""Rebuild a run day by day from its log. Receipts are applied, never worked out again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from engine.core.batch import Action, Answer, Batch, Claim, Conclusion, Need
from engine.core.book import Book
from engine.core.domain import Domain
from engine.core.draw import empty_book
from engine.core.errors import DeskError
from engine.core.intake import parse_batch
from engine.core.receipts import Receipt
from engine.core.values import Json


@dataclass
class Day:
    """One checkpoint as it was played."""

    checkpoint: int
    # What the candidate saw that morning, and what was left at the close.
    opening: Book
    closing: Book
    morning: list[Receipt]
    receipts: list[Receipt] = field(default_factory=list)
    submissions: list[Json] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    # The last word on each panel and each relation is the one that counts.
    answers: dict[str, Answer] = field(default_factory=dict)
    conclusions: dict[Need, Conclusion] = field(default_factory=dict)
    claim: Claim | None = None
    closed: bool = False

    def receipts_of(self, place: int) -> list[str]:
        return [receipt["id"] for receipt in self.receipts if receipt["action"] == place]

    def take(self, submission: Json, domain: Domain) -> None:
        self.submissions.append(submission)
        if submission["status"] in ("rejected", "duplicate"):
            return
        batch = parse_batch(submission["batch"], domain)
        if not isinstance(batch, Batch):
            raise DeskError(f"day {self.checkpoint} of the log holds a batch that cannot be read: {batch[0].message}")
        self.actions += batch.actions
        self.answers.update({answer.panel.partition("@")[0]: answer for answer in batch.answers})
        self.conclusions.update({conclusion.need: conclusion for conclusion in batch.conclusions})
        self.claim = batch.claim or self.claim


def replay(records: Sequence[Json], domain: Domain) -> Iterator[Day]:
    """Each day that was opened. Only one is held at a time, so a long run costs no more memory a day."""
    book = empty_book(records[0]["draw"])
    day: Day | None = None
    morning: list[Receipt] = []
    for record in records[1:]:
        kind = record["record"]
        if kind == "receipt":
            receipt = cast(Receipt, record)
            if day is not None and receipt["checkpoint"] != day.checkpoint:
                yield day
                day, book, morning = None, book.copy(), []
            book.apply(receipt)
            (morning if day is None else day.receipts).append(receipt)
        elif kind == "open":
            day = Day(book.checkpoint, book.copy(), book, morning)
        elif day is not None and kind == "submission":
            day.take(record, domain)
        elif day is not None and kind == "close":
            day.closed = True
    if day is not None:
        yield day
