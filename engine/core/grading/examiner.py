"""What a line of business adds to the grading: an examiner, and perhaps a judge."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from engine.core.batches.vocabulary import Vocabulary
from engine.core.book import Book
from engine.core.grading.checks import Check, Standing
from engine.core.log.played_day import PlayedDay
from engine.core.log.records import DayClosed, Record
from engine.core.log.replay import replay
from engine.core.values import Json


class Examiner(ABC):
    """A domain's part of the grading. The grader calls it for each closed day in turn, and then for the final book."""

    @abstractmethod
    def day(self, day: PlayedDay, marked: Sequence[Check]) -> Iterable[Check]:
        """`marked` holds what the core has already found on the day."""

    @abstractmethod
    def standing(self, book: Book) -> Standing: ...


class Judge(ABC):
    """Compares each day's move with the planner's. What it finds is plain data, which is stored with the claim."""

    # How many days it has seen. A run keeps its judge, so that no day is planned twice.
    days = 0

    @abstractmethod
    def watch(self, day: PlayedDay) -> None: ...

    @abstractmethod
    def judgement(self, *, final: bool) -> Json:
        """Unless `final`, it rests only on the days that have been played."""

    def catch_up(self, records: Sequence[Record], vocabulary: Vocabulary, latest: Book | None = None) -> None:
        """Watch the closed days that it has not seen. `latest` is as for `replay`."""
        if self.days < sum(isinstance(record, DayClosed) for record in records):
            for day in replay(records, vocabulary, latest):
                if day.closed and day.checkpoint > self.days:
                    self.watch(day)
