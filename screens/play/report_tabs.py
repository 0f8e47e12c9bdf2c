"""A graded report, in tabs. The lesson comes first."""

from collections.abc import Sequence

from scenarios.teaching.lessons.lesson import Lesson
from screens.open_run import OpenRun
from screens.views.lesson import card_rows, clause_rows, cost_rows, every_day_rows, strip_rows
from screens.views.report import qualified_rows, report_pages
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.tabs import Tabbed


class ReportView(Tabbed):
    HELP = "Left and right turn the tabs. Findings works through each wrong answer."
    DEFAULT_CSS = "ReportView { padding: 0 1; }"

    def show_lesson(self, open_run: OpenRun, lesson: Lesson, offers: Sequence[Row]) -> None:
        """`offers` say what the person can do next."""
        book, domain, report = open_run.book, open_run.domain, lesson.report
        verdict, *reasons = qualified_rows(report) if open_run.claimed else [aside("So far")]
        if turning := lesson.turning_point:
            card = card_rows(turning, turning=True)
        else:
            card = [said("Every move was sound." if lesson.cards else "No day has closed yet.")]
        clauses = clause_rows(turning, book, domain) if turning else []
        summary = [*strip_rows(lesson), *cost_rows(lesson)]
        pages = {
            "Lesson": [verdict, *offers, BLANK, *card, BLANK, *summary, BLANK, *section("Why not", reasons), *clauses]
        }
        pages |= report_pages(report, book, domain, ended=open_run.claimed, feedback=lesson.feedback)
        pages["By day"] = [*every_day_rows(lesson.cards), *pages["By day"]]
        self.set_pages({title: rows.copy for title, rows in pages.items()})
