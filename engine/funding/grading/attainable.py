"""Could a request ever have been met? That depends on the draw alone, and nothing that the candidate did counts."""

from collections.abc import Iterable
from itertools import takewhile

from engine.core.book import Blotter, Book
from engine.core.book.draw import Draw, amendments_in, empty_book
from engine.core.documents import Ref
from engine.core.values import Day
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.day import approvers, statement
from engine.funding.day.booked_deals import DealNews
from engine.funding.day.morning import News
from engine.funding.day.projection import project
from engine.funding.documents import (
    KINDS,
    Approval,
    CollateralAgreement,
    FundingQuote,
    Lot,
    NettingOpinion,
    Quote,
    ReliefQuote,
    Request,
    SaleQuote,
)
from engine.funding.finance import board, capital, market
from engine.funding.relations.approvals import within_lender_limit
from engine.funding.relations.client import compliant, ours_to_use
from engine.funding.relations.resources import capital_needed, quote_executable

Chance = tuple[int, str]


def first_chances(
    draw: Draw, request_ids: Iterable[str], since: int = 1, until: int | None = None, opened: Book | None = None
) -> dict[str, Chance]:
    """By request, the first day and quote on which a desk that asks for every approval at once could have traded.

    Only the days from `since` to `until` count. `opened` is the book on the first morning, if it is at hand.
    """
    # Most refusals turn on terms and authority alone, so the books are kept only for requests that pass on those.
    on_paper = _watch(draw, request_ids, 1, until, opened, keeps_books=False)
    return _watch(draw, on_paper, since, until, opened, keeps_books=True) if on_paper else {}


def _watch(
    draw: Draw, request_ids: Iterable[str], since: int, until: int | None, opened: Book | None, *, keeps_books: bool
) -> dict[str, Chance]:
    awaited, chances = set(request_ids), dict[str, Chance]()
    bystander, days = _Bystander(draw, keeps_books=keeps_books), draw["days"]
    book = opened.showing(opened.documents.values()) if opened else empty_book(draw, KINDS)
    last_amended = {each.id: day for day, script in enumerate(days, 1) for each in amendments_in(script)}
    for day in takewhile(lambda _: awaited, range(1, (until or len(days)) + 1)):
        if book.checkpoint < day:
            book = project(book, (), News.of(draw, day), restated=False, accrued=keeps_books).tomorrow
        blotter = Blotter(book)
        book = blotter.book
        if keeps_books:
            bystander.note_offers(book)
        for request in [each for name in sorted(awaited) if isinstance(each := book.documents.get(name), Request)]:
            if request.closed or (request.deadline < book.clock and last_amended.get(request.id, 0) <= day):
                awaited.remove(request.id)
            elif (quote := bystander.open_route(blotter, request)) and day >= since:
                awaited.remove(request.id)
                chances[request.id] = day, quote.id
    return chances


class _Bystander:
    """A desk that asks for every approval, takes no quote, and remembers each offer that would free capital."""

    def __init__(self, draw: Draw, *, keeps_books: bool) -> None:
        self._keeps_books = keeps_books
        self._deal_events = [(Day(script["date"]), each) for script in draw["days"] for each in DealNews.of(script)]
        self._asked: set[tuple[str, ...]] = set()
        self._bid_for: set[Ref[Lot]] = set()
        self._relief_offered = False

    def note_offers(self, book: Book) -> None:
        self._bid_for |= {each.lot for each in book.live(SaleQuote) if quote_executable(book, each).holds}
        self._relief_offered = (
            self._relief_offered
            or any(quote_executable(book, each).holds for each in book.live(ReliefQuote))
            or bool(book.live(NettingOpinion) or book.live(CollateralAgreement))
        )

    def open_route(self, blotter: Blotter, request: Request) -> FundingQuote | None:
        """A route that could be traded today. It asks for approval of each one that it passes over."""
        book = blotter.book
        for quote in board.routes(book, request):
            proposal = Proposal.of(book, quote, request)
            if (
                request.opens <= book.today
                and compliant(book, request, quote)
                and within_lender_limit(book, request, quote).holds
                and ours_to_use(book, quote)
                and not self._would_be_cancelled(book, request, quote)
                and authority.authorised(book, proposal).holds
                and (not self._keeps_books or self._can_afford(blotter, request, quote))
            ):
                return quote
            unsure: list[Quote | Approval] = [each for each in book.live(Approval) if each.confirmation == "awaited"]
            for subject in [*unsure, quote] if quote.may_firm else unsure:
                if not authority.enquiry_on(book, subject):
                    approvers.enquire(blotter, subject)
            for rule in authority.rules_catching(book, proposal):
                if rule.approver and (question := (rule.id, quote.id, request.id)) not in self._asked:
                    self._asked.add(question)
                    approvers.ask(blotter, rule, proposal)
        return None

    def _would_be_cancelled(self, book: Book, request: Request, quote: FundingQuote) -> bool:
        return any(
            book.today < date <= board.arrival(book, quote).day
            and event.names(request, quote)
            and event.why_it_falls_away(request, quote)
            for date, event in self._deal_events
        )

    def _can_afford(self, blotter: Blotter, request: Request, quote: FundingQuote) -> bool:
        """Counts all the capital that the desk could have freed, so declining is right only if even that is short."""
        statement.restate(blotter)
        book = blotter.book
        lots = (book[name] for name in sorted(self._bid_for))
        freeable = [capital.lot_line(book, lot) for lot in lots if lot.recognised and market.is_ours(book, lot)]
        if self._relief_offered:
            freeable += [line for line in capital.lines(book) if line.kind in ("default", "cva")]
        return capital_needed(book, request, quote) <= max(0, capital.headroom(book) + capital.total(freeable))
