"""Where a run stands now. It is worked out from the log alone, so it is the same in live play and after a restart."""

from collections.abc import Mapping, Sequence

from engine.core.book import Book
from engine.core.book.draw import empty_book
from engine.core.book.receipts import Receipt
from engine.core.documents import Kind
from engine.core.log.records import Assist, DayOpened, Finish, Header, Record, Submission
from engine.core.values import Json


class State:
    def __init__(self, header: Header, kinds: Mapping[str, Kind]) -> None:
        self.header = header
        self.draw = header.draw
        self.book = empty_book(self.draw, kinds)
        self.state_hash = ""
        self.absorbed = 1
        self.finished: str | None = None
        self.claimed = False
        self.assisted = False
        self.submissions_today = 0
        self.repeats_today = 0
        self.answers_today: list[Json] = []
        # Since the last batch with actions: what it did, and the morning that followed.
        self.recent: list[Receipt] = []
        self.receipts: dict[str, Receipt] = {}
        # By fingerprint, the receipts of each batch that took effect.
        self.accepted: dict[str, list[Receipt]] = {}

    @property
    def submissions_left(self) -> int | None:
        limit = self.header.submissions_a_day
        return None if limit is None else max(0, limit - self.submissions_today)

    def costs_a_submission(self, status: str) -> bool:
        """A repeat of an accepted batch is free at first. Past the day's limit it counts, so that a loop ends."""
        return status != "duplicate" or self.repeats_today >= (self.header.submissions_a_day or 0)

    def absorb(self, records: Sequence[Record], leading_to: Book | None = None) -> None:
        """Take in whatever part of the log is new. `leading_to` is the book after it, if that is known."""
        self.book = leading_to or self.book
        for record in records[self.absorbed :]:
            if isinstance(record, Receipt):
                if leading_to is None:
                    self.book.apply(record)
                self.recent.append(record)
                self.receipts[record.id] = record
            elif isinstance(record, Submission):
                self._absorb_submission(record)
            elif isinstance(record, DayOpened):
                self.state_hash, self.answers_today = record.state_hash, []
                self.submissions_today = self.repeats_today = 0
            elif isinstance(record, Finish):
                self.finished = record.reason
            elif isinstance(record, Assist):
                self.assisted = True
        self.absorbed = len(records)

    def _absorb_submission(self, sent: Submission) -> None:
        self.submissions_today += self.costs_a_submission(sent.status)
        self.repeats_today += sent.status == "duplicate"
        self.state_hash = sent.state_hash
        self.claimed = self.claimed or sent.is_claim
        if sent.is_move:
            self.recent = []
        elif sent.took_effect:
            self.answers_today.append(sent.batch)
        if sent.fingerprint:
            self.accepted[sent.fingerprint] = self.recent if sent.is_move else []
