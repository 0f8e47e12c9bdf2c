"""The chart of accounts, and writing receipts that keep documents in step with the journal."""

from collections.abc import Iterable, Sequence

from engine.core.book import Blotter, Book
from engine.core.documents import Effect
from engine.core.documents.effects import journal_lines, post
from engine.core.values import Cents
from engine.funding.documents import Account, CollateralAgreement, Obligation
from engine.funding.documents.records import ObligationType

CASH = "Assets:Cash:"  # Followed by the account's id.
IN_TRANSIT = "Assets:InTransit"
RECEIVABLES = "Assets:Receivables"
ACCRUED_INCOME = "Assets:AccruedIncome"
ACCRUED_COUPON = "Assets:AccruedCoupon:"  # Followed by the lot's id.
SECURITIES = "Assets:Securities"
LOANS = "Assets:Loans"
MARKS = "Assets:Marks"  # It is negative when they stand at a loss.
POSITIONS_HELD = "Assets:Positions"
OTHER_ASSETS = "Assets:Other"
CASH_COLLATERAL = "Liabilities:CashCollateral:"  # Followed by the agreement's id.
PAYABLES = "Liabilities:Payables"
SWAP_PAYABLE = "Liabilities:SwapPayable"
ACCRUED_INTEREST = "Liabilities:AccruedInterest"
SHORT_TERM = "Liabilities:ShortTerm"
DEPOSITS = "Liabilities:Deposits"
POSITIONS_OWED = "Liabilities:Positions"
BORROWINGS = "Liabilities:Borrowings"
SALE_FINANCING = "Liabilities:SaleFinancing"
CREDIT_RESERVE = "Liabilities:CreditReserve"
# What the rest of the bank has paid on the desk's behalf. It bears OIS, whichever way it stands.
BANKING_BOOK = "Liabilities:BankingBook"
OTHER_LIABILITIES = "Liabilities:Other"
OPENING_EQUITY = "Equity:Opening"
CARRY_INCOME = "Income:Carry"
FEE_INCOME = "Income:Fees"
REALISED = "Income:Realised"
MARKED = "Income:Marks"
CARRY_EXPENSE = "Expenses:Carry"
FEES = "Expenses:Fees"
RESERVES = "Expenses:Reserves"

# What an action can post to before anything else has, so that `balances` may not list it yet.
PAID_THROUGH = (
    LOANS,
    IN_TRANSIT,
    RECEIVABLES,
    PAYABLES,
    SWAP_PAYABLE,
    SHORT_TERM,
    BORROWINGS,
    SALE_FINANCING,
    FEES,
    REALISED,
)
_OWED_IN: dict[ObligationType, str] = {
    "swap_payment": SWAP_PAYABLE,
    "principal": BORROWINGS,
    "facility": SHORT_TERM,
    "repo": SHORT_TERM,
    "wholesale": SHORT_TERM,
    "withdrawal": DEPOSITS,
    "drawdown": LOANS,
}


def entry(*lines: tuple[str, Cents]) -> Effect:
    return post(lines)


def move(amount: Cents, *, debit: str, credit: str) -> Effect:
    return entry((debit, amount), (credit, -amount))


def owed_in(obligation: Obligation) -> str:
    """The account that paying an obligation's principal debits."""
    if obligation.type == "margin_call":
        return CASH_COLLATERAL + str(obligation.under)
    return _OWED_IN.get(obligation.type, PAYABLES)


def equity(book: Book) -> Cents:
    return -sum(amount for name, amount in book.balances.items() if name.startswith(("Equity", "Income", "Expenses")))


def record(blotter: Blotter, kind: str, summary: str, effects: Sequence[Effect], about: Iterable[str] = ()) -> None:
    """Write a receipt. Where it moves cash or cash collateral, the document that shows it moves too."""
    moved: dict[str, Cents] = {}
    for account, amount in journal_lines(effects):
        if account.startswith((CASH, CASH_COLLATERAL)):
            moved[account] = moved.get(account, 0) + amount
    blotter.write(kind, summary, [*effects, *(_shown(blotter.book, *each) for each in moved.items())], about)


def _shown(book: Book, account: str, moved: Cents) -> Effect:
    balance = book.balances.get(account, 0) + moved
    shown = book[account.rpartition(":")[2]]
    if isinstance(shown, Account):
        return shown.change(Account.balance.to(balance))
    assert isinstance(shown, CollateralAgreement)
    return shown.change(CollateralAgreement.cash_held.to(-balance))
