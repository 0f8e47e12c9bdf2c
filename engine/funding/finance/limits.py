"""The desk's limits, measured on a book."""

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.values import Cents, rounded
from engine.funding.finance import collateral, market
from engine.funding.finance.capital import exposures, headroom
from engine.funding.finance.flows import usable_cash


def limit_value(book: Book, limit: Document) -> Cents:
    if limit["measure"] == "headroom":
        return headroom(book)
    if limit["measure"] == "usable_cash":
        return usable_cash(book)
    if limit["measure"] == "exposure":
        party = limit.get("party")
        return sum(
            rounded(each.ead * 100) for each in exposures(book) if party in (None, each.netting_set["counterparty"])
        )
    return sum(market.market_value(book, lot) for lot in collateral.wrong_way_lots(book))


def in_force(book: Book, limit: Document) -> bool:
    return bool(limit.get("applies_from", "") <= book.today <= limit.get("applies_until", book.today))


def excess(book: Book, limit: Document) -> Cents:
    """How far a limit is breached; nil if it is kept."""
    value = limit_value(book, limit)
    return max(0, limit.money("minimum") - value if "minimum" in limit.fields else value - limit.money("maximum"))
