"""The desk's limits, measured on a book."""

from engine.core.book import Book
from engine.core.documents import Ref
from engine.core.values import Cents, rounded
from engine.funding.documents import Limit, Party
from engine.funding.documents.mandate import LimitMeasure
from engine.funding.finance import collateral, market, ratios
from engine.funding.finance.capital import headroom
from engine.funding.finance.cash import usable_cash
from engine.funding.finance.exposure import exposures


def limit_value(book: Book, limit: Limit) -> Cents:
    """For a limit on liquidity, it is the money that the bank has to spare."""
    return ratios.spare(book, limit) if limit.is_on_liquidity else measured(book, limit.measure, limit.party)


def measured(book: Book, measure: LimitMeasure, party: Ref[Party] | None) -> Cents:
    match measure:
        case "headroom":
            return headroom(book)
        case "usable_cash":
            return usable_cash(book)
        case "exposure":
            sets = (each for each in exposures(book) if party in (None, each.netting_set.counterparty))
            return sum(rounded(each.ead * 100) for each in sets)
        case "wrong_way_collateral":
            return sum(market.market_value(book, lot) for lot in collateral.wrong_way_lots(book))
        case _:
            raise ValueError(f"{measure} is no amount of money")


def excess(book: Book, limit: Limit) -> Cents:
    """How far a limit is breached. It is nil if the limit is kept."""
    return max(0, -limit.room(limit_value(book, limit)))
