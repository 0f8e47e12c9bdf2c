"""One run, day by day. If its file grows, so does the replay."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.content import Content

from engine.core.documents import Document
from engine.core.errors import DeskError
from engine.core.values import Json
from scenarios.runs.transcript import Turn
from scenarios.teaching.demos.exhibits import distinct, exhibit
from scenarios.teaching.demos.story import Chapter, unrepeated
from scenarios.teaching.demos.watching import Follower, Recording
from scenarios.teaching.lessons.lesson import Card, Lesson, lesson_of
from screens.open_run.planner_thread import in_background
from screens.rows.documents import document_rows, grouped
from screens.rows.lesson import card_rows, cost_rows, strip_rows, unjudged_rows
from screens.rows.report import report_pages
from screens.teaching.trainer import day_rows
from screens.teaching.trainer.stepper import Stepper, Stop, StopPane, StopPanes
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import Page
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.text import BAD, HEADING, MUTED, WARNING, TextPart, counted, text
from screens.widgets.waiting import ended

POLL_SECONDS = 0.3
WITHHELD = (
    "This run is protected. Its marks, its seed and its twin "
    "stay off this screen until its claim is in and, in an exam, released."
)


class ReplayScreen(Stepper):
    HELP = (
        "A run as it was played: each morning's news, what the player opened and decided, and what the grader found. "
        "✗ marks a day with a violation and ! one with a lesser finding. A run that is still in play grows as you "
        "watch, and the screen keeps up while you are on its latest day. Nothing here changes the run."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        *Stepper.BINDINGS,
        Binding("o", "occasion", "Occasion", id="next-occasion", tooltip="The next day with a failed occasion"),
        Binding("d", "desk", "Desk", id="desk-that-day", tooltip="The documents as they stood that morning"),
    ]

    def __init__(
        self,
        recording: Recording | None,
        follower: Follower | None = None,
        *,
        latest: bool = False,
        alias: str | None = None,
        turns: Mapping[int, Sequence[Turn]] | None = None,
    ) -> None:
        """With no recording yet, it waits for the follower's file to appear. An `alias` hides whose run it is.

        `turns` are those of a model, by day.
        """
        super().__init__()
        self.recording, self.follower, self.trouble = recording, follower, ""
        self.alias, self.turns = alias, turns or {}
        self.lesson: Lesson | None = None
        self.stops = _stops(recording) if recording else []
        self.place = _latest(recording) if recording and latest else 0

    def on_mount(self) -> None:
        self._judge()
        if self.follower:
            self.run_worker(self._follow(self.follower))

    @work(exclusive=True, group="lesson")
    async def _judge(self) -> None:
        """The verdicts on the moves are added when the planner has them."""
        if self.recording and (play := self.recording.play) and self.recording.report and self.recording.report.cost:
            await ended(judging := in_background(partial(lesson_of, play, self.lesson)))
            self.lesson = judging.result()
            self.show(keep_place=True)

    async def _follow(self, follower: Follower) -> None:
        while not (self.recording and self.recording.over):
            await asyncio.sleep(POLL_SECONDS)
            try:
                news, trouble = await asyncio.to_thread(follower.news), ""
            except DeskError as error:
                news, trouble = None, str(error).replace(str(follower.path), self._file_words)
            if news or trouble != self.trouble:
                before, self.trouble = self.place, trouble
                if news:
                    self._take(news)
                self.show(keep_place=self.place == before)

    @property
    def _file_words(self) -> str:
        return f"{self.alias}'s file" if self.alias or not self.follower else str(self.follower.path)

    def _take(self, news: Recording) -> None:
        keeping_up = self.recording is None or self.place >= _latest(self.recording)
        if not (self.recording and _continues(news, self.recording)):
            self.lesson = None
        self.recording, self.stops = news, _stops(news)
        self._judge()
        self.place = min(max(self.place, _latest(news) * keeping_up), len(self.stops) - 1)

    @property
    def chapter(self) -> Chapter | None:
        chapters = self.recording.chapters if self.recording else []
        return chapters[self.place] if self.place < len(chapters) else None

    def headline(self) -> tuple[Content, Content]:
        recording, chapter = self.recording, self.chapter
        if recording is None:
            return text(("Watching", HEADING)), text()
        state: TextPart = ("  ● in play", WARNING) if not recording.over else ""
        day = f"Day {chapter.checkpoint}/{recording.checkpoints}  {chapter.date}" if chapter else ""
        return text((recording.title, HEADING), "  ", self.alias or " ".join(recording.player.split())), text(
            day, state
        )

    def panes(self) -> StopPanes:
        recording, chapter = self.recording, self.chapter
        if self.trouble and not recording:
            return StopPanes(comment=StopPane("Cannot follow the run", [said((self.trouble, BAD))]))
        if recording is None:
            return StopPanes(
                comment=StopPane("Waiting", [said(f"The run will show here as soon as {self._file_words} exists.")])
            )
        panes = self._day(recording, chapter) if chapter else _report(recording, self.lesson, wide=self.roomy)
        return (
            panes._replace(comment=StopPane("Cannot follow the run", [said((self.trouble, BAD))]))
            if self.trouble
            else panes
        )

    def _day(self, recording: Recording, chapter: Chapter) -> StopPanes:
        deeds = [
            *(day_rows.earlier_rows(recording.chapters, chapter.checkpoint) if self.roomy else ()),
            *day_rows.decision_rows(chapter),
            *day_rows.listed((f"Rejected: {each}", WARNING) for each in dict.fromkeys(chapter.rejections)),
            *day_rows.listed(chapter.outcomes),
        ]
        findings = unrepeated(chapter.findings)
        found = day_rows.finding_rows(findings) if recording.report else [aside(WITHHELD)]
        broken = sum(bool(each.violation) for each in findings)  # These lead, and the verdict follows them.
        cards = self.lesson.cards[chapter.checkpoint - 1 : chapter.checkpoint] if self.lesson else []
        turning = self.lesson.turning_point if self.lesson else None
        # On a small screen the better move needs the room. What was done is in another pane.
        judged = [
            row
            for each in cards
            for row in card_rows(each if self.roomy else replace(each, did=""), turning=each is turning)
        ]
        has_better = any(each.better for each in cards)
        told = " ".join([*(each.message for each in chapter.findings), *(each.why for each in cards)])
        failed = (each for each in self._failed_occasions if each["checkpoint"] == chapter.checkpoint)
        found = [*found[:broken], *judged, *found[broken:], *day_rows.occasion_rows(failed, told)]
        words = day_rows.turn_rows(self.turns.get(chapter.checkpoint, ()))
        panes = StopPanes(
            StopPane("That morning", [*day_rows.news_rows(chapter), *_looked_at(chapter)]),
            StopPane("What was done", deeds, day_rows.result_of(chapter)),
            StopPane("Verdict and findings" if cards else "Findings", found) if found else None,
            self._papers(recording, chapter, cards),
            StopPane("What the model said", words) if words else None,
        )
        return panes._replace(left=None, right=None) if words and has_better and not self.roomy else panes

    def _papers(self, recording: Recording, chapter: Chapter, cards: Sequence[Card]) -> StopPane | None:
        deciding: dict[str, list[str]] = {}
        for fact in (fact for each in cards if each.better for fact in each.facts if fact["source"] in chapter.desk):
            deciding.setdefault(fact["source"], []).extend([fact["field"]] if "field" in fact else [])
        of_the_move = [exhibit(chapter.desk[name], chapter.desk, recording.domain, deciding[name]) for name in deciding]
        behind = distinct([*(each for finding in chapter.findings for each in finding.exhibits), *of_the_move])
        # The findings may be about another matter's paperwork, so what decides the move comes first.
        first = {(each.id, each.version) for each in of_the_move}
        behind.sort(key=lambda each: (each.id, each.version) not in first)
        papers = day_rows.exhibit_rows(behind or chapter.arrivals, whole=self.roomy)
        # On a small screen the deciding sum and a model's words need the room more than papers that decide nothing.
        if not (behind or self.roomy) and (self.turns or any(each.working for each in cards)):
            return None
        return StopPane(day_rows.MISSED if behind else "New or changed on the desk", papers or [aside("Nothing.")])

    @property
    def _failed_occasions(self) -> list[Json]:
        """Of the days that have closed, unless the run is over."""
        if not (self.recording and (report := self.recording.report)):
            return []
        return [each for each in report.failed_occasions if self.recording.over or each["checkpoint"] <= report.reached]

    def action_occasion(self) -> None:
        if failed := self._failed_occasions:
            self.go_to_the_next_of([each["checkpoint"] - 1 for each in failed])
        else:
            self.notify("No occasion is marked as failed.")

    def action_desk(self) -> None:
        if self.recording is None:
            return
        book, domain = self.chapter.desk if self.chapter else self.recording.book, self.recording.domain
        written = partial(document_rows, book=book, domain=domain)

        def read(document: Document | None) -> None:
            if document:
                self.app.push_screen(Page(document.id, written(document)))

        rows = grouped(domain.on_desk(book), book, domain)
        self.app.push_screen(Chooser(f"The desk on day {book.checkpoint}", rows, written), read)


def _stops(recording: Recording) -> list[Stop]:
    last = Stop("Verdict", "The report") if recording.over else Stop("So far", "The days that have closed")
    return [*map(day_rows.stop_of, recording.chapters), last]


def _continues(news: Recording, before: Recording) -> bool:
    """False if the file now holds another run."""
    old, new = ([each.opening_hash for each in recording.chapters] for recording in (before, news))
    return new[: len(old)] == old


def _latest(recording: Recording) -> int:
    """The day in play, or the verdict once there is one."""
    return len(recording.chapters) - (not recording.over)


def _looked_at(chapter: Chapter) -> list[Row]:
    opened = f"Opened {', '.join(chapter.opened)}. " * bool(chapter.opened)
    worked = f"Made {counted(chapter.calculations, 'calculation')}." * bool(chapter.calculations)
    return [said((opened + worked, f"italic {MUTED}"))] if opened or worked else []


def _report(recording: Recording, lesson: Lesson | None, *, wide: bool) -> StopPanes:
    if recording.report is None:
        return StopPanes(comment=StopPane("So far", [aside(WITHHELD)]))
    pages = report_pages(recording.report, recording.book, recording.domain, ended=recording.over)
    summary = pages.pop("Summary")
    if lesson:
        pages = {"Decisions": [*strip_rows(lesson), *cost_rows(lesson), *unjudged_rows(lesson)], **pages}
    del pages["Findings"]  # Each day has shown its own.
    rest = [row for title, rows in pages.items() for row in section(title, rows)]
    title = "Verdict" if recording.over else "So far"
    if wide:
        return StopPanes(StopPane(title, summary), StopPane("In detail", rest))
    return StopPanes(comment=StopPane(title, [*summary, BLANK, *rest]))
