"""A graded report, in tabs."""

from engine.core.book import Book
from engine.core.domain import Domain
from engine.core.report import Report
from screens.views.report import report_pages
from screens.widgets.tabs import Tabbed


class ReportView(Tabbed):
    HELP = "Left and right turn the tabs. Findings shows each failed check with the clauses that decided it."
    DEFAULT_CSS = "ReportView { padding: 0 1; }"

    def __init__(self, report: Report, book: Book, domain: Domain, *, ended: bool) -> None:
        super().__init__(wrap=True)
        self.pages = {title: rows.copy for title, rows in report_pages(report, book, domain, ended=ended).items()}

    def on_mount(self) -> None:
        self.set_pages(self.pages)
