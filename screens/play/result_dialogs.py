"""Dialogs that show results: the receipts behind a balance, the report, and the offer of the working."""

from contextlib import suppress
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from engine.core.errors import DeskError
from scenarios.catalogue.scenario import every_id
from scenarios.teaching.lessons.lesson import Lesson
from screens import progress
from screens.open_run import MARKS_ASSISTED, OpenRun
from screens.play.report_tabs import ReportView
from screens.play.retry import day_to_retry
from screens.text import HEADING, MUTED
from screens.views import receipts
from screens.widgets.dialog import Confirm, Dialog, ask
from screens.widgets.hints import key_for
from screens.widgets.rows import BLANK, LazyRows, Rows, heading, said


async def offer_working(open_run: OpenRun) -> None:
    if await ask(Confirm("Open the working?", f"It gives away a figure that is asked for today. {MARKS_ASSISTED}")):
        open_run.open_working()


class BalanceReceipts(Dialog[None]):
    HELP = "Every receipt that makes up this balance, newest first. Debits are positive."

    def __init__(self, open_run: OpenRun, account: str) -> None:
        super().__init__(f"{account}: {receipts.exact_money(open_run.book.balances[account])}")
        posted = receipts.behind(account, open_run.receipts)
        self.list = Rows(LazyRows(posted, lambda each: receipts.posting_row(*each)), classes="main")
        self.side = Rows(wrap=True, classes="side")

    def body(self) -> ComposeResult:
        yield Horizontal(self.list, self.side)

    def on_mount(self) -> None:
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        self.side.show(receipts.receipt_rows(self.list.value.receipt) if self.list.value else ())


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
        if self.open_run.claimed and (notes := self.open_run.play.state.draw.get("teaching", {}).get("debrief")):
            rows += [BLANK, heading("From the author"), *(said(each, mark="· ") for each in notes)]
        self.query_one(ReportView).show_lesson(self.open_run, self.lesson, rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if parameters == ("next",):
            return self.next_drill is not None
        return parameters not in (("retry",), ("retry_day",)) or self.open_run.practice

    def action_choose(self, choice: str) -> None:
        self.finish(choice)
