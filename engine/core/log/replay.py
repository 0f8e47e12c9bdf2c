"""Rebuild a run day by day from its log. Receipts are applied, never worked out again."""

from collections.abc import Iterator, Sequence

from engine.core.batches.batch import Batch
from engine.core.batches.intake import parse_batch
from engine.core.batches.vocabulary import Vocabulary
from engine.core.book import Book
from engine.core.book.draw import empty_book
from engine.core.book.receipts import Receipt
from engine.core.errors import DeskError
from engine.core.log.played_day import PlayedDay
from engine.core.log.records import LATE_START, Assist, DayClosed, DayOpened, Record, Submission, header_of


def replay(records: Sequence[Record], vocabulary: Vocabulary, latest: Book | None = None) -> Iterator[PlayedDay]:
    """Yield each day that was opened. Only one is held at a time, so memory does not grow with the run.

    `latest` is the book that these same records have led to, if it is at hand. Its documents are then used again.
    """
    book = latest.blank() if latest else empty_book(header_of(records).draw, vocabulary.kinds)
    played = latest.versions() if latest else None
    day: PlayedDay | None = None
    morning: list[Receipt] = []
    for record in records[1:]:
        if isinstance(record, Receipt):
            if day is not None and record.checkpoint != day.checkpoint:
                yield day
                day, book, morning = None, book.copy(), []
            book.apply(record, played)
            (morning if day is None else day.receipts).append(record)
        elif isinstance(record, DayOpened):
            day = PlayedDay(book.checkpoint, book.copy(), book, morning)
        elif day is not None and isinstance(record, Submission):
            _take(day, record, vocabulary)
        elif day is not None and isinstance(record, DayClosed):
            day.closed = True
        elif day is not None and isinstance(record, Assist) and record.what == LATE_START:
            day.is_handover = True
    if day is not None:
        yield day


def _take(day: PlayedDay, submission: Submission, vocabulary: Vocabulary) -> None:
    day.submissions.append(submission)
    if not submission.took_effect:
        return
    batch = submission.parsed or parse_batch(submission.batch, vocabulary)
    if not isinstance(batch, Batch):
        raise DeskError(f"day {day.checkpoint} of the log holds a batch that cannot be read: {batch[0].message}")
    day.actions += batch.actions
    day.answers.update({answer.panel.partition("@")[0]: answer for answer in batch.answers})
    day.conclusions.update({conclusion.need: conclusion for conclusion in batch.conclusions})
    day.claim = batch.claim or day.claim
