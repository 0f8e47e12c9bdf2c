"""Dialogs that show results: the receipts behind a balance, the report, and the offer of the working."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from screens.open_run import MARKS_ASSISTED, OpenRun
from screens.play.report_tabs import ReportView
from screens.views import receipts
from screens.widgets.dialog import Confirm, Dialog, ask
from screens.widgets.rows import LazyRows, Rows


async def offer_working(open_run: OpenRun) -> None:
    if await ask(Confirm("Open the working?", f"It gives away a figure that is asked for today. {MARKS_ASSISTED}")):
        open_run.open_working()


class Behind(Dialog[None]):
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


class Marks(Dialog[str]):
    """The report, or the marks so far if the claim is not in yet. It closes with "retry", "home" or None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("R", "choose('retry')", "Retry a day", id="retry", tooltip="Branch from a morning, as an assisted run"),
        Binding("H", "choose('home')", "Home", id="home"),
    ]

    def __init__(self, open_run: OpenRun) -> None:
        super().__init__(f"{open_run.packet['title']}: {'your report' if open_run.claimed else 'so far'}")
        self.open_run = open_run

    def body(self) -> ComposeResult:
        open_run = self.open_run
        yield ReportView(open_run.run.grade(), open_run.book, open_run.domain, ended=open_run.claimed)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return parameters != ("retry",) or self.open_run.practice

    def action_choose(self, choice: str) -> None:
        self.finish(choice)
