"""The lesson and the hints for the run on screen. The planner works each out in the background, and only once."""

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from screens.open_run.planner_thread import in_background
from screens.open_run.run import OpenRun

if TYPE_CHECKING:  # Imported late, since the first frame needs neither.
    from scenarios.teaching.lessons.hints import Ladder
    from scenarios.teaching.lessons.lesson import Card, Lesson


class Tutor:
    def __init__(self, open_run: OpenRun) -> None:
        self.open_run, self._play = open_run, open_run.play
        # The latest lesson, with the length of the log that it was drawn from.
        self._lesson: tuple[int, Future[Lesson]] | None = None
        # The day and the verdict of the turning point that was last shown.
        self._shown: tuple[int, str] | None = None
        # By day: its hints, and how many of them have been seen.
        self._ladders: dict[int, Future[Ladder]] = {}
        self._rungs: dict[int, int] = {}

    @property
    def has_hints(self) -> bool:
        return self.open_run.practice and self.open_run.lens.plans and not self.open_run.finished

    def lesson(self) -> "Future[Lesson]":
        """What the days played teach."""
        from scenarios.teaching.lessons.lesson import lesson_of

        length = len(self._play.records)
        if self._lesson is None or self._lesson[0] != length:
            snapshot, earlier = self._play.snapshot(), self._lesson[1] if self._lesson else None
            # The planner's jobs run in order, so the earlier lesson is ready by the time that this one starts.
            self._lesson = length, in_background(lambda: lesson_of(snapshot, earlier.result() if earlier else None))
        return self._lesson[1]

    def is_new_turning_point(self, card: "Card | None") -> bool:
        """A later day can change the verdict on an earlier one, as when a risk goes wrong."""
        before, self._shown = self._shown, (card.day, card.verdict) if card else None
        return self._shown != before

    def ladder(self) -> "Future[Ladder]":
        """Today's hints. The run is marked assisted only when one is seen."""
        from scenarios.teaching.lessons.hints import ladder_of

        if (day := self.open_run.checkpoint) not in self._ladders:
            self._ladders[day] = in_background(partial(ladder_of, self._play.snapshot()))
        return self._ladders[day]

    def stopped_card(self, *, with_better: bool) -> "Future[Card]":
        """On the batch that the controls have just stopped. The day is still open, so the better move is a hint."""
        from scenarios.teaching.lessons.lesson import stopped_card

        if with_better:
            self._play.assist("hint")
        return in_background(partial(stopped_card, self._play.snapshot(), with_better=with_better))

    @property
    def rung(self) -> int:
        return self._rungs.get(self.open_run.checkpoint, 0)

    def climb_to(self, rung: int) -> None:
        if rung > self.rung:
            self._play.assist("hint")
            self._rungs[self.open_run.checkpoint] = rung
