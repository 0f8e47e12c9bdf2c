"""Rebuild a run day by day from its log. Receipts are applied, never worked out again."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from engine.core.batches.batch import Batch
from engine.core.batches.intake import parse_batch
from engine.core.book import Book
from engine.core.book.draw import empty_book
from engine.core.book.receipts import Receipt
from engine.core.domain import Domain, Judge
from engine.core.errors import DeskError
from engine.core.log.played_day import PlayedDay
from engine.core.values import Json


class FreshSubmission(dict[str, Any]):
    """A record that this process wrote. It keeps the batch as it was read, so that a replay need not read it again."""

    def __init__(self, record: Json, batch: Batch) -> None:
        super().__init__(record)
        self.batch = batch


def replay(records: Sequence[Json], domain: Domain, latest: Book | None = None) -> Iterator[PlayedDay]:
    """Yield each day that was opened. Only one is held at a time, so memory does not grow with the run.

    `latest` is the book that these same records have led to, if it is at hand. Its documents are then used again.
    """
    book = latest.blank() if latest else empty_book(records[0]["draw"], domain.kinds)
    played = latest.versions() if latest else None
    day: PlayedDay | None = None
    morning: list[Receipt] = []
    for record in records[1:]:
        kind = record["record"]
        if kind == "receipt":
            receipt = cast(Receipt, record)
            if day is not None and receipt["checkpoint"] != day.checkpoint:
                yield day
                day, book, morning = None, book.copy(), []
            book.apply(receipt, played)
            (morning if day is None else day.receipts).append(receipt)
        elif kind == "open":
            day = PlayedDay(book.checkpoint, book.copy(), book, morning)
        elif day is not None and kind == "submission":
            _take(day, record, domain)
        elif day is not None and kind == "close":
            day.closed = True
    if day is not None:
        yield day


def _take(day: PlayedDay, submission: Json, domain: Domain) -> None:
    day.submissions.append(submission)
    if submission["status"] in ("rejected", "duplicate"):
        return
    batch = submission.batch if isinstance(submission, FreshSubmission) else parse_batch(submission["batch"], domain)
    if not isinstance(batch, Batch):
        raise DeskError(f"day {day.checkpoint} of the log holds a batch that cannot be read: {batch[0].message}")
    day.actions += batch.actions
    day.answers.update({answer.panel.partition("@")[0]: answer for answer in batch.answers})
    day.conclusions.update({conclusion.need: conclusion for conclusion in batch.conclusions})
    day.claim = batch.claim or day.claim


def judged(judge: Judge, records: Sequence[Json], domain: Domain, latest: Book | None = None, *, final: bool) -> Json:
    """Show a judge the closed days that it has not seen, and take its judgement."""
    if judge.days < sum(record["record"] == "close" for record in records):
        for day in replay(records, domain, latest):
            if day.closed and day.checkpoint > judge.days:
                judge.watch(day)
    return judge.judgement(final=final)
