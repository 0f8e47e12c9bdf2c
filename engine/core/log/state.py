"""Where a run stands now. It is worked out from the log alone, so it is the same in live play and after a restart."""

from collections.abc import Mapping, Sequence
from typing import cast

from engine.core.book import Book
from engine.core.book.draw import Draw, empty_book
from engine.core.book.receipts import Receipt
from engine.core.documents import Kind
from engine.core.values import Json


class State:
    def __init__(self, header: Json, kinds: Mapping[str, Kind]) -> None:
        self.header = header
        self.draw: Draw = header["draw"]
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
        limit: int | None = self.header["limits"]["submissions_a_day"]
        return None if limit is None else max(0, limit - self.submissions_today)

    def costs_a_submission(self, status: str) -> bool:
        """A repeat of an accepted batch is free at first. Past the day's limit it counts, so that a loop ends."""
        return status != "duplicate" or self.repeats_today >= (self.header["limits"]["submissions_a_day"] or 0)

    def absorb(self, records: Sequence[Json], leading_to: Book | None = None) -> None:
        """Take in whatever part of the log is new. `leading_to` is the book after it, if that is known."""
        self.book = leading_to or self.book
        for record in records[self.absorbed :]:
            kind = record["record"]
            if kind == "receipt":
                receipt = cast(Receipt, record)
                if leading_to is None:
                    self.book.apply(receipt)
                self.recent.append(receipt)
                self.receipts[receipt["id"]] = receipt
            elif kind == "submission":
                self._absorb_submission(record)
            elif kind == "open":
                self.state_hash, self.submissions_today, self.answers_today = record["state_hash"], 0, []
                self.repeats_today = 0
            elif kind == "finish":
                self.finished = record["reason"]
            elif kind == "assist":
                self.assisted = True
        self.absorbed = len(records)

    def _absorb_submission(self, record: Json) -> None:
        self.submissions_today += self.costs_a_submission(record["status"])
        self.repeats_today += record["status"] == "duplicate"
        self.state_hash = record["state_hash"]
        if record["status"] in ("rejected", "duplicate"):
            return
        batch = record["batch"]
        self.claimed = self.claimed or "claim" in batch
        if batch["actions"]:
            self.recent = []
        else:
            self.answers_today.append(batch)
        if "fingerprint" in record:
            self.accepted[record["fingerprint"]] = self.recent if batch["actions"] else []
