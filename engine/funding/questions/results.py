"""The questions that reconcile yesterday's result with today's: the whole change, and each of its parts."""

from engine.core.book import Book
from engine.core.book.panels import Figure
from engine.core.book.relations import Function
from engine.funding.documents import Curve, Statement, Swap
from engine.funding.finance import reconciliation
from engine.funding.questions.measures import WORKING, measure

_METHODS = {
    "carry": "carry (Income:Carry and Expenses:Carry)",
    "valuation": "valuation (Income:Realised and Income:Marks, against `realised`, and the swaps' net locked spread "
    "while it is positive, against `unposted`)",
    "reserves": "reserves (Expenses:Reserves)",
    "fees": "fees (Expenses:Fees)",
    "capital_cost": "the cost of capital (this morning's requirement x its price x the nights since/360)",
}
RECONCILING = ("result_change", *(f"{part}_change" for part in _METHODS))


def _define(name: str, *parts: str) -> None:
    def work_out(book: Book) -> Figure:
        changes = reconciliation.changes(book)
        also = [*book.live(Swap), *book.live(Curve)]
        return Figure(sum(changes.get(part, 0) for part in parts) / 100, [book.only(Statement)], also)

    work_out.__name__ = name
    work_out.__doc__ = (
        "By how much has the management result changed since the statement's `yesterday` (nil if it has none), "
        f"through {', '.join(_METHODS[part] for part in parts)}? A gain is positive. Source: the statement."
    )
    measure("", Function.ACCOUNTING_CONTROL, tolerance="5000", withholds=WORKING)(work_out)


_define("result_change", *_METHODS)
for _part in _METHODS:
    _define(f"{_part}_change", _part)
