"""Does a route give the client what it asked for?"""

from engine.core.book import Book
from engine.core.book.relations import Finding, Function, all_of, compare
from engine.funding.documents import FundingQuote, Request
from engine.funding.finance import board, market
from engine.funding.relations.registry import relation
from engine.funding.relations.resources import quote_executable

ROUTE = "request funding_quote"


@relation(
    ROUTE, Function.CLIENT_TREASURY, takes={"request": "amount currency", "funding_quote": "capacity used currency"}
)
def meets_amount(book: Book, request: Request, quote: FundingQuote) -> Finding:
    """Unused capacity covers the amount, in its currency."""
    enough = quote.remaining >= request.amount
    size = compare(enough, request.cite(Request.amount), quote.cite(FundingQuote.capacity, FundingQuote.used))
    if quote.currency == request.currency:
        return size
    return all_of(size, compare(False, request.cite(Request.currency), quote.cite(FundingQuote.currency)))


@relation(
    ROUTE,
    Function.CLIENT_TREASURY,
    takes={"request": "deadline", "funding_quote": "settlement place", "closure": "place closed_on"},
)
def meets_deadline(book: Book, request: Request, quote: FundingQuote) -> Finding:
    """Traded today, it settles by the deadline. Cite any closure that delays it."""
    in_time = board.arrival(book, quote) <= request.deadline
    return compare(in_time, request.cite(Request.deadline), board.arrival_facts(book, quote))


@relation(
    ROUTE, Function.LEGAL_COMPLIANCE, takes={"request": "forms classification", "funding_quote": "form classification"}
)
def form_permitted(book: Book, request: Request, quote: FundingQuote) -> Finding:
    """The client accepts the form, and any classification it requires is met."""
    form = compare(quote.form in request.forms, request.cite(Request.forms), quote.cite(FundingQuote.form))
    if request.classification is None:
        return form
    same = quote.classification == request.classification
    return all_of(form, compare(same, request.cite(Request.classification), quote.cite(FundingQuote.classification)))


@relation(ROUTE, Function.CLIENT_TREASURY, takes={"request": "price_limit years", "funding_quote": "spread fee"})
def within_price_limit(book: Book, request: Request, quote: FundingQuote) -> Finding:
    """spread + fee / years is at most the limit."""
    limit = request.price_limit
    # The fee need not be cited when there is none, or when the spread alone is too much.
    fee_matters = quote.fee != 0 and quote.spread <= limit
    priced_by = quote.cite(FundingQuote.spread, FundingQuote.fee) if fee_matters else quote.cite(FundingQuote.spread)
    return compare(board.all_in(request, quote) <= limit, request.cite(Request.price_limit), priced_by)


CLIENT_TERMS = (meets_amount, meets_deadline, form_permitted, within_price_limit)


def compliant(book: Book, request: Request, quote: FundingQuote) -> bool:
    """The quote is live and on the client's terms. Authority, capital and cash are other questions."""
    return quote_executable(book, quote).holds and all(term(book, request, quote).holds for term in CLIENT_TERMS)


def ours_to_use(book: Book, quote: FundingQuote) -> bool:
    """Two forms of financing rest on something of the desk's own: a lot to sell, or an account to lend from."""
    if quote.lot_sold:
        return market.is_free(book, book[quote.lot_sold])
    return quote.form != "relending" or book[quote.account].can_pay_on(book.today)


def on_client_terms(request: Request, quote: FundingQuote) -> bool:
    """Whether every term but the deadline holds. It gathers no evidence, and so is quick enough for a whole board."""
    return (
        quote.remaining >= request.amount
        and quote.currency == request.currency
        and quote.form in request.forms
        and request.classification in (None, quote.classification)
        and (board.all_in(request, quote) if quote.fee else quote.spread) <= request.price_limit
    )
