"""What a repo costs, and the cheapest way to raise cash from the lots and lenders on the board."""

from collections.abc import Collection, Sequence

from engine.core.book import Book
from engine.core.calendar import days_between
from engine.core.documents import Document
from engine.core.values import Cents
from engine.funding.actions.liquidity import pledged_by_issuer
from engine.funding.finance import capital, deals, market, obligations
from engine.funding.relations.assets import reuse_permitted
from engine.pricing.allocation import Allocation, Infeasible, Lender, Pledge, allocate


def pledgeable(book: Book, used: Collection[str] = ()) -> list[Document]:
    free = (lot for lot in book.live("lot") if lot["state"] in ("free", "held") and lot.id not in used)
    return sorted((lot for lot in free if reuse_permitted(book, lot).holds), key=lambda lot: lot.id)


def due_back(book: Book, quote: Document) -> str:
    return book.calendar.add(deals.arrival(book, quote), max(1, quote["term_days"]))


def pledge(book: Book, lot: Document, quote: Document) -> Pledge | None:
    """One lot with one lender, in cents; None if it raises nothing there.

    Cash earns OIS wherever it sits, so only the interest above OIS is a cost of choosing this repo.
    """
    if not (cash := deals.repo_cash(book, lot, quote)):
        return None
    start, end = deals.arrival(book, quote), due_back(book, quote)
    days = days_between(start, end)
    interest = obligations.simple_interest(cash, quote.rate("rate") - market.rate_of(book, "ois"), days)
    held = 100 * capital.repo_line(book, quote.id, [lot], cash / 100, book[quote["lender"]], start, end).amount
    cost = max(0, interest) + held * float(book.only("conventions")["price_of_capital"]) * days / 360
    return Pledge(lot.id, lot["issuer"], quote.id, cash, cost, held)


def pledges(book: Book, quotes: Sequence[Document], lots: Sequence[Document]) -> list[Pledge]:
    return [found for quote in quotes for lot in lots if (found := pledge(book, lot, quote))]


def lenders(book: Book, quotes: Sequence[Document]) -> list[Lender]:
    return [
        Lender(
            quote.id,
            deals.remaining(quote),
            quote.money("issuer_limit") if "issuer_limit" in quote.fields else None,
            pledged_by_issuer(book, quote),
        )
        for quote in quotes
    ]


def cheapest(book: Book, quotes: Sequence[Document], offered: Sequence[Pledge], need: Cents) -> Allocation | Infeasible:
    """The solver's choice, within the capital that the bank's controls would allow."""
    return allocate(offered, lenders(book, quotes), need, max(0, capital.headroom(book)))
