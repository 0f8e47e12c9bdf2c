"""What rules a route out, which a refusal must show for every route."""

from collections.abc import Iterable, Iterator

from engine.core.batches.batch import Need
from engine.core.book import Book
from engine.funding.documents import FundingQuote, Request
from engine.funding.finance import board
from engine.funding.relations import RELATIONS

ROUTE_BLOCKERS = (
    "quote_executable",
    "meets_amount",
    "meets_deadline",
    "form_permitted",
    "within_price_limit",
    "approval_in_time",
    "within_lender_limit",
    "capital_sufficient",
)
# These show only that authority is lacking today. They block a route once it cannot be had in time.
LACK_OF_AUTHORITY = ("within_mandate", "approval_effective")


def route_need(relation: str, request: Request, quote: FundingQuote) -> Need:
    return Need.of(relation, quote.id, None if relation == "quote_executable" else request.id)


def route_needs(relations: Iterable[str], request: Request, quote: FundingQuote) -> Iterator[Need]:
    yield from (route_need(relation, request, quote) for relation in relations)
    if quote.lot_sold:
        yield Need.of("has_title", quote.lot_sold)


def first_blocker(book: Book, request: Request, quote: FundingQuote) -> Need | None:
    """The first relation that rules a route out for good, as things stand."""
    needs = route_needs(ROUTE_BLOCKERS, request, quote)
    return next((need for need in needs if RELATIONS[need.relation].find(book, need.subject).fails), None)


def reason_to_decline(book: Book, request: Request) -> str:
    """What rules out the first of its routes that anything does. With no route at all, no quote can be executed."""
    found = (first_blocker(book, request, quote) for quote in board.routes(book, request))
    return next((each.relation for each in found if each), "quote_executable")


def is_a_reason(book: Book, request: Request, relation: str) -> bool:
    """Whether this relation stands in the way of any of a request's routes. With no route, none can be faulted."""
    routes = board.routes(book, request)
    needs = (need for quote in routes for need in route_needs((*ROUTE_BLOCKERS, *LACK_OF_AUTHORITY), request, quote))
    return not routes or any(
        not RELATIONS[relation].find(book, need.subject).holds for need in needs if need.relation == relation
    )
