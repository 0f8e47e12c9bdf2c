"""The working from yesterday's management result to today's."""

from collections.abc import Iterator

from engine.core.book import Book
from engine.core.values import date_words, days_between, titled
from engine.funding.documents import Conventions
from engine.funding.finance import capital, reconciliation
from engine.funding.finance.capital import CONVENTION, WorkedLine

_SOURCES = {
    "carry": "Interest, coupons and premiums, as they accrue",
    "valuation": "Posted marks, realised results, and the locked spread that is not posted",
    "reserves": "Releases of the credit reserve, less additions",
    "fees": "Fees and invoices",
    "capital_cost": "The change is the requirement x the price of capital x nights / 360",
}


def reconciled(book: Book) -> Iterator[WorkedLine]:
    if (found := reconciliation.mornings(book)) is None:
        return
    yesterday, today = found
    before, now = yesterday.parts(), today.parts()
    start, inputs = sum(before.values()) / 100, {name: amount / 100 for name, amount in before.items()}
    yield WorkedLine(
        f"Result on {date_words(yesterday.date)}", "result", start, "the sum of its parts", CONVENTION, inputs
    )
    for name, source in _SOURCES.items():
        inputs = {"today": now[name] / 100, "yesterday": before[name] / 100}
        if name == "capital_cost":
            inputs["requirement"] = capital.requirement(book) / 100
            inputs["capital_price"] = float(book.only(Conventions).price_of_capital)
            inputs["nights"] = days_between(yesterday.date, today.date)
        change = (now[name] - before[name]) / 100
        yield WorkedLine(titled(name), name, change, f"today - yesterday. {source}", CONVENTION, inputs)
    end = sum(now.values()) / 100
    inputs = {"yesterday": start, "change": end - start}
    yield WorkedLine(f"Result on {date_words(today.date)}", "result", end, "yesterday + change", CONVENTION, inputs)
