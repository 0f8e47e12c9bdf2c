"""How much is owed to each group of lenders, against its limit."""

from engine.core.book import Book
from engine.core.values import Cents
from engine.funding.documents import Debt, FundingQuote, LenderLimit


def limits_on(book: Book, quote: FundingQuote) -> list[LenderLimit]:
    """The limits that taking this quote today would count toward."""
    group = book[quote.lender].group
    if group is None or not quote.is_borrowing:
        return []
    found = (each for each in book.live(LenderLimit) if each.in_force_on(book.today) and is_named(each, group))
    return sorted(found, key=lambda each: each.id)


def is_named(limit: LenderLimit, group: str | None) -> bool:
    return group is not None and limit.group.casefold() == group.casefold()


def passed_on(book: Book) -> list[Debt]:
    """The debts that have left the desk for the banking book, and that the bank still owes."""
    return [each for each in book.every(Debt) if each.status == "ended" and each.passes_on <= book.today < each.end]


def borrowings(book: Book, limit: LenderLimit) -> list[Debt]:
    return [each for each in (*book.live(Debt), *passed_on(book)) if is_named(limit, book[each.lender].group)]


def room(book: Book, limit: LenderLimit) -> Cents:
    """It is negative if a takeover has lifted the total past the limit."""
    return limit.maximum - sum(each.notional for each in borrowings(book, limit))
