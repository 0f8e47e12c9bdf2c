"""Dialogs that open from the ledger: the receipts behind a balance, and the offer of the working."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from screens.open_run.run import MARKS_ASSISTED, OpenRun
from screens.rows import receipts
from screens.widgets.dialog import Confirm, Dialog, ask
from screens.widgets.rows import LazyRows, Rows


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
