"""Dialogs that only show: a balance's receipts, and the report."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from screens.sitting import MARKS_ASSISTED, Sitting
from screens.views import receipts
from screens.widgets.dialog import Confirm, Dialog, ask
from screens.widgets.report import ReportView
from screens.widgets.rows import LazyRows, Rows


async def offer_working(sitting: Sitting) -> None:
    if await ask(Confirm("Open the working?", f"It gives away a figure that is asked for today. {MARKS_ASSISTED}")):
        sitting.open_working()


class Behind(Dialog[None]):
    HELP = "Every receipt that makes up this balance, newest first. Debits are positive."

    def __init__(self, sitting: Sitting, account: str) -> None:
        super().__init__(f"{account}: {receipts.exact_money(sitting.book.balances[account])}")
        posted = receipts.behind(account, sitting.receipts)
        self.list = Rows(LazyRows(posted, lambda each: receipts.posting_row(*each)), classes="main")
        self.side = Rows(wrap=True, classes="side")

    def body(self) -> ComposeResult:
        yield Horizontal(self.list, self.side)

    def on_mount(self) -> None:
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        self.side.show(receipts.receipt_rows(self.list.value.receipt) if self.list.value else ())


class Marks(Dialog[str]):
    """The report, or until the claim the marks so far. Gives what the person wants next."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("R", "choose('retry')", "Retry a day", id="retry", tooltip="Branch from a morning, as an assisted run"),
        Binding("H", "choose('home')", "Home", id="home"),
    ]

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(f"{sitting.packet['title']}: {'your report' if sitting.claimed else 'so far'}")
        self.sitting = sitting

    def body(self) -> ComposeResult:
        sitting = self.sitting
        yield ReportView(sitting.run.grade(), sitting.book, sitting.domain, ended=sitting.claimed)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return parameters != ("retry",) or self.sitting.practice

    def action_choose(self, choice: str) -> None:
        self.finish(choice)
