"""The result of a submission. In practice it leads with the verdict on the move, once the planner has one."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from engine.core.values import Json
from scenarios.teaching.lessons.lesson import VERDICTS, Card, Lesson
from screens.open_run.today_rows import morning_rows
from screens.rows.lesson import card_rows, clause_rows, cost_rows, strip_rows, verdict_row
from screens.rows.outcome import outcome_rows
from screens.rows.report import check_rows, closed_checks, so_far_rows
from screens.teaching.learner.tutor import Tutor
from screens.widgets.dialog import Page
from screens.widgets.key_bar import key_for
from screens.widgets.rows import BLANK, Row, aside, heading, said, section
from screens.widgets.text import GOOD, HEADING, MUTED
from screens.widgets.waiting import ended


class DayResult(Page):
    """It closes with False if the person asks to retry."""

    HELP = "How your move was judged, then your marks, what happened, and the next morning's news."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "Go on"),
        Binding("R", "retry", "Retry", id="retry", tooltip="Go back to that morning, in a new and assisted run"),
        Binding("S", "show", "Show me", id="show", tooltip="Show the better move"),
    ]

    def __init__(self, tutor: Tutor, day: int, result: Json) -> None:
        self.tutor, open_run = tutor, tutor.open_run
        self.open_run, self.day, self.result = open_run, day, result
        self.closed = not open_run.domain.claim_closes and result["status"] in ("accepted", "stopped")
        self.judging = tutor.lesson() if self.closed and open_run.practice else None
        self.lesson: Lesson | None = None
        # On a day that is being retried, the better move is shown only on request.
        self.on_request = open_run.retried_day == day
        self.turning_point_is_new = False
        # The card on a batch that the controls stopped. Outside the guide, its better move waits to be asked for.
        self.stopped: Card | None = None
        self.teaches_stop = tutor.has_hints and self._stopped_by_control
        self.on_request |= self.teaches_stop and not open_run.draft.guided
        super().__init__(f"Day {day} is closed" if self.closed else "Your batch", [])

    def on_mount(self) -> None:
        self._draw()
        self.run_worker(self._take_lesson())

    async def _take_lesson(self) -> None:
        if self.judging:
            await ended(self.judging)
            self.lesson = self.judging.result()
            self.turning_point_is_new = self.tutor.is_new_turning_point(self.lesson.turning_point)
            self._draw()
        elif self.teaches_stop:
            await ended(card := self.tutor.stopped_card(with_better=not self.on_request))
            self.stopped = card.result()
            self._draw()

    def _draw(self) -> None:
        rows = outcome_rows(self.result)
        if self.stopped:
            rows = self._stop(self.stopped)
        elif self.lesson:
            rows = [*self._verdict(self.lesson), *self._marks(self.lesson), *rows]
        elif self.judging:
            rows = [aside("The planner is judging your move. You need not wait for it."), BLANK, *rows]
        elif self._stopped_by_control and self.open_run.practice:
            rows[1:1] = [self._offer("takes it back: this morning starts again, as an assisted run.")]
        if self.closed and not self.open_run.finished and (news := morning_rows(self.open_run)):
            rows += [heading(f"── Day {self.open_run.checkpoint} ──"), *news]
        self.page.show(rows)
        self.refresh_bindings()

    def _offer(self, words: str, key: str = "retry") -> Row:
        return said((key_for(self, key), HEADING), f" {words}", mark=("▸ ", MUTED))

    def _stop(self, card: Card) -> list[Row]:
        verdict, *told = card_rows(card)
        offers = [
            self._offer(f"takes it back: day {self.day} starts again, as an assisted run."),
            *[self._offer("shows the better move, and marks this run assisted.", "show")] * self.on_request,
        ]
        still_open = aside("Nothing was traded or paid. The day is still open, and your batch is kept.")
        clauses = clause_rows(card, self.open_run.book, self.open_run.domain)
        return [verdict, *offers, *told, BLANK, still_open, BLANK, *clauses]

    def _verdict(self, lesson: Lesson) -> list[Row]:
        book, domain = self.open_run.book, self.open_run.domain
        today, turning = lesson.cards[self.day - 1], lesson.turning_point
        if self.on_request and today.verdict != "sound":
            again = [self._offer("tries again."), self._offer("shows the better move.", "show")]
            return [verdict_row(today), *again, BLANK, *strip_rows(lesson), BLANK]
        rows = [said(("That is a sound move. Play on to qualify.", GOOD))] if self.on_request else []
        told = today
        if turning and (turning is today or self.turning_point_is_new):
            told = turning
            rows += card_rows(turning, turning=True)
            rows.insert(1 + self.on_request, self._offer(f"goes back to day {turning.day}, as an assisted run."))
            rows += [] if turning is today else [BLANK, *card_rows(today)]
        else:
            if turning:
                words = f"goes back to the turning point: day {turning.day}, {VERDICTS[turning.verdict][1]}."
                rows.append(self._offer(words))
            rows += card_rows(today)
        return [*rows, BLANK, *strip_rows(lesson), *cost_rows(lesson), BLANK, *clause_rows(told, book, domain)]

    def _marks(self, lesson: Lesson) -> list[Row]:
        report, open_run = lesson.report, self.open_run
        # Checks on a matter that was lost, put at risk or overpaid are left out: the verdict has covered them.
        checks = [
            each
            for each in closed_checks(report)
            if each["checkpoint"] == self.day and not each["id"].startswith(("lost:", "risky:", "overpaid"))
        ]
        marks = check_rows(checks, report.findings, open_run.book, open_run.domain, lesson.feedback)
        return [*section("Answers and evidence", marks), *so_far_rows(report), BLANK]

    @property
    def _stopped_by_control(self) -> bool:
        return any(each["kind"] == "control" for each in self.result["errors"])

    @property
    def day_to_retry(self) -> int:
        turning = self.lesson.turning_point if self.lesson else None
        return turning.day if turning and not self._hides_better_move else self.day

    @property
    def _hides_better_move(self) -> bool:
        is_faulted = self.teaches_stop or (self.lesson and self.lesson.cards[self.day - 1].verdict != "sound")
        return bool(self.on_request and is_faulted)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "retry":
            return self.open_run.practice and (self.closed or self._stopped_by_control)
        return self._hides_better_move if action == "show" else super().check_action(action, parameters)

    def action_show(self) -> None:
        self.on_request = False
        self.run_worker(self._take_lesson()) if self.teaches_stop else self._draw()

    def action_retry(self) -> None:
        self.finish(False)
