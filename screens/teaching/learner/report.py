"""A graded report, in tabs. The lesson comes first."""

from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from engine.core.errors import DeskError
from scenarios.catalogue.scenario import every_id
from scenarios.teaching.lessons.lesson import Lesson
from screens.open_run.run import OpenRun
from screens.rows.lesson import card_rows, clause_rows, cost_rows, every_day_rows, luck_rows, strip_rows, unjudged_rows
from screens.rows.report import qualified_rows, report_pages
from screens.teaching import progress
from screens.teaching.learner.retry import day_to_retry
from screens.widgets.dialog import Dialog
from screens.widgets.key_bar import key_for
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.tabs import Tabbed
from screens.widgets.text import HEADING, MUTED


class ReportView(Tabbed):
    HELP = "Left and right turn the tabs. Findings works through each wrong answer."
    DEFAULT_CSS = "ReportView { padding: 0 1; }"

    def show_lesson(self, open_run: OpenRun, lesson: Lesson, offers: Sequence[Row], notes: Sequence[Row]) -> None:
        """`offers` say what the person can do next, and `notes` are the author's."""
        book, domain, report = open_run.book, open_run.domain, lesson.report
        verdict, *reasons = qualified_rows(report) if open_run.claimed else [aside("So far")]
        if turning := lesson.turning_point:
            card = card_rows(turning, turning=True)
        else:
            card = [said(f"{lesson.all_clear}." if lesson.cards else "No day has closed yet.")]
        clauses = clause_rows(turning, book, domain) if turning else []
        summary = [*strip_rows(lesson), *cost_rows(lesson), *unjudged_rows(lesson), BLANK, *luck_rows(lesson)]
        pages = {"Lesson": [verdict, *reasons, *offers, BLANK, *card, BLANK, *summary, *notes, *clauses]}
        pages |= report_pages(report, book, domain, ended=open_run.claimed, feedback=lesson.feedback)
        pages["By day"] = [*every_day_rows(lesson.cards), *pages["By day"]]
        self.set_pages({title: rows.copy for title, rows in pages.items()})


class ReportDialog(Dialog[str]):
    """The report, or the marks so far if the claim is not in yet. It closes with the name of what to do next."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("R", "choose('retry')", "Retry", id="retry", tooltip="From the turning point, as an assisted run"),
        Binding("N", "choose('next')", "Next drill", id="next-drill", tooltip="The next step on your path"),
        Binding("D", "choose('retry_day')", "Retry any day", id="retry_day", show=False, tooltip="Choose the morning"),
        Binding("H", "choose('home')", "Home", id="home"),
    ]

    def __init__(self, open_run: OpenRun, lesson: Lesson, *, confined: bool = False) -> None:
        super().__init__(f"{open_run.title}: {'your report' if open_run.claimed else 'so far'}")
        self.open_run, self.lesson = open_run, lesson
        on_path = not confined and open_run.claimed and lesson.report.scenario in every_id()
        self.next_drill: str | None = None
        with suppress(DeskError):  # Recording the result has already given the cause.
            self.next_drill = progress.read().next_step(after=lesson.report.scenario) if on_path else None

    def body(self) -> ComposeResult:
        yield ReportView(wrap=True)

    def on_mount(self) -> None:
        offers = {}
        if self.open_run.practice and (day := day_to_retry(self.lesson)):
            offers["retry"] = f"goes back to day {day}, as an assisted run. This one is kept."
        if self.next_drill:
            offers["next-drill"] = f"plays the next drill: {progress.SKILLS[self.next_drill]}."
        rows = [said((key_for(self, name), HEADING), f" {words}", mark=("▸ ", MUTED)) for name, words in offers.items()]
        debrief = self.open_run.play.header.draw.get("teaching", {}).get("debrief") if self.open_run.claimed else None
        notes = section("From the author", [said(each, mark="· ") for each in debrief or ()])
        for view in self.query(ReportView):  # There is none if the app is closed while the report opens.
            view.show_lesson(self.open_run, self.lesson, rows, notes)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if parameters == ("next",):
            return self.next_drill is not None
        return parameters not in (("retry",), ("retry_day",)) or self.open_run.practice

    def action_choose(self, choice: str) -> None:
        self.finish(choice)
