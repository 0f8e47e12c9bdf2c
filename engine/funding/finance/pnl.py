"""Where the result came from. The statutory view is the journal's; the management view adds what is never posted."""

from engine.core.book import Book
from engine.core.values import Cents, Day, Json, days_between, money_text, rounded
from engine.funding.documents import Conventions, Statement
from engine.funding.finance import capital, ledger, marks

STATUTORY = {
    "carry": (ledger.CARRY_INCOME, ledger.CARRY_EXPENSE),
    "realised": (ledger.REALISED, ledger.MARKED),
    "reserves": (ledger.RESERVES,),
    "fees": (ledger.FEES, ledger.FEE_INCOME),
}
MANAGEMENT = ("equity_change", "valuation", "capital_cost", "management_result")


def statutory(book: Book) -> dict[str, Cents]:
    """Gains are positive. Between them they are the whole change in equity since the books opened."""
    return {name: -sum(book.balances.get(each, 0) for each in accounts) for name, accounts in STATUTORY.items()}


def managed_value(book: Book) -> Cents:
    """The value that equity leaves out."""
    return max(0, marks.locked_spread(book))


def capital_cost(book: Book, required: Cents, nights: int) -> float:
    """In cents."""
    return required * float(book.only(Conventions).price_of_capital) * nights / 360


class Attribution:
    """Follows a run morning by morning, for the two figures that no single book holds."""

    def __init__(self) -> None:
        self._today: Day | None = None
        self._opening_value = 0
        self._capital_cost = 0

    def watch(self, book: Book) -> None:
        """Each night is charged on the requirement that the morning after it finds."""
        if not self._today:
            self._opening_value = managed_value(book)
        elif nights := days_between(self._today, book.today):
            stated = book.only(Statement).requirement
            required = capital.requirement(book) if stated is None else stated
            cost = capital_cost(book, required, nights)
            # A result that is reconciled day by day must be in whole cents each day.
            self._capital_cost += rounded(cost)
        self._today = book.today

    def economics(self, book: Book) -> Json:
        self.watch(book)  # A run still in play has a morning that no closed day has shown.
        posted = statutory(book)
        unposted = {"valuation": managed_value(book) - self._opening_value, "capital_cost": -self._capital_cost}
        change = sum(posted.values())
        totals = {"equity_change": change, "management_result": change + sum(unposted.values())}
        return {name: money_text(amount) for name, amount in (posted | unposted | totals).items()}
