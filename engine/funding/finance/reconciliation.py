"""From yesterday's management result to today's, part by part."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from engine.core.book import Book
from engine.core.documents import Setting
from engine.core.values import Cents, Day, cents, days_between, money_text, rounded
from engine.funding.documents import Statement
from engine.funding.finance import capital, pnl


class Result(NamedTuple):
    """The management result on one morning, since the books opened. Gains are positive."""

    date: Day
    carry: Cents
    realised: Cents
    reserves: Cents
    fees: Cents
    capital_cost: Cents
    # The value that equity leaves out, on this morning and on the first.
    unposted: Cents
    unposted_at_opening: Cents

    @classmethod
    def read(cls, stored: Mapping[str, str]) -> Self:
        return cls(Day(stored["date"]), *(cents(stored[name]) for name in cls._fields[1:]))

    def stored(self) -> dict[str, str]:
        return {"date": str(self.date)} | dict(zip(self._fields[1:], map(money_text, self[1:]), strict=True))

    def parts(self) -> dict[str, Cents]:
        """A price return is valuation whether it is marked, fixed or paid, so it never changes part."""
        valuation = self.realised + self.unposted - self.unposted_at_opening
        return {
            "carry": self.carry,
            "valuation": valuation,
            "reserves": self.reserves,
            "fees": self.fees,
            "capital_cost": self.capital_cost,
        }


def result(book: Book, requirement: Cents, before: Result | None) -> Result:
    unposted, posted = pnl.managed_value(book), pnl.statutory(book)
    cost, opening = 0, unposted
    if before:
        cost = before.capital_cost - rounded(pnl.capital_cost(book, requirement, days_between(before.date, book.today)))
        opening = before.unposted_at_opening
    return Result(book.today, **posted, capital_cost=cost, unposted=unposted, unposted_at_opening=opening)


def recorded(book: Book, requirement: Cents, *, shown: bool) -> list[Setting[Statement]]:
    """What this morning's statement keeps of the result. If `shown`, a packet gives yesterday's."""
    earlier = [each for each in book.only(Statement).results or () if each["date"] < book.today][-1:]
    today = result(book, requirement, Result.read(earlier[0]) if earlier else None)
    return [
        Statement.results.to([*earlier, today.stored()]),
        Statement.yesterday.to(earlier[0] if earlier and shown else None),
    ]


def mornings(book: Book) -> tuple[Result, Result] | None:
    """Yesterday's result and today's. There are none on the first morning."""
    statement = book.only(Statement)
    kept = statement.results or ()
    if (stored := kept[0] if len(kept) > 1 else statement.yesterday) is None:
        return None
    before = Result.read(stored)
    return before, result(book, capital.requirement(book), before)


def changes(book: Book) -> dict[str, Cents]:
    if (found := mornings(book)) is None:
        return {}
    before, now = (each.parts() for each in found)
    return {name: now[name] - before[name] for name in now}
