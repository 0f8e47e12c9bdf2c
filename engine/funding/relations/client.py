"""Does a route give the client what it asked for?"""

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.relations import Finding, Function, all_of, cite, compare
from engine.funding.finance import deals
from engine.funding.relations.registry import relation

ROUTE = "request funding_quote"


@relation(
    ROUTE,
    Function.CLIENT_TREASURY,
    takes={"request": "amount currency", "funding_quote": "capacity used currency"},
)
def meets_amount(book: Book, request: Document, quote: Document) -> Finding:
    """Unused capacity covers the amount, in its currency."""
    enough = deals.remaining(quote) >= request.money("amount")
    size = compare(enough, cite(request, "amount"), cite(quote, "capacity", "used"))
    if quote["currency"] == request["currency"]:
        return size
    return all_of(size, compare(False, cite(request, "currency"), cite(quote, "currency")))


@relation(ROUTE, Function.CLIENT_TREASURY, takes={"request": "deadline", "funding_quote": "settlement"})
def meets_deadline(book: Book, request: Document, quote: Document) -> Finding:
    """Traded today, it settles by the deadline."""
    in_time = deals.arrival(book, quote) <= request["deadline"]
    return compare(in_time, cite(request, "deadline"), cite(quote, "settlement"))


@relation(
    ROUTE,
    Function.LEGAL_COMPLIANCE,
    takes={"request": "forms classification", "funding_quote": "form classification"},
)
def form_permitted(book: Book, request: Document, quote: Document) -> Finding:
    """The client accepts the form, and any classification it requires is met."""
    form = compare(quote["form"] in request["forms"], cite(request, "forms"), cite(quote, "form"))
    if "classification" not in request.fields:
        return form
    same = quote.get("classification", "debt") == request["classification"]
    return all_of(form, compare(same, cite(request, "classification"), cite(quote, "classification")))


@relation(ROUTE, Function.CLIENT_TREASURY, takes={"request": "price_limit years", "funding_quote": "spread fee"})
def within_price_limit(book: Book, request: Document, quote: Document) -> Finding:
    """spread + fee / years is at most the limit."""
    limit = request.rate("price_limit")
    # The fee need not be cited when there is none, or when the spread alone is too much.
    fee_matters = quote.rate("fee") != 0 and quote.rate("spread") <= limit
    priced_by = cite(quote, "spread", "fee") if fee_matters else cite(quote, "spread")
    return compare(deals.all_in(request, quote) <= limit, cite(request, "price_limit"), priced_by)


CLIENT_TERMS = (meets_amount, meets_deadline, form_permitted, within_price_limit)
