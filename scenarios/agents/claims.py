"""The true claim for a funding desk's run, from its receipts. Whoever played the days, they show what was done."""

from collections.abc import Sequence

from engine.core.book import Book
from engine.core.book.receipts import Receipt
from engine.core.values import Json
from engine.funding.documents import Flow, FundingQuote, Limit, Obligation, Request
from engine.funding.finance import board, limits, obligations
from engine.funding.relations.blockers import first_blocker
from engine.funding.relations.client import form_permitted, meets_deadline, within_price_limit


def true_claim(book: Book, receipts: Sequence[Receipt]) -> Json:
    """`book` is the last packet's, and `receipts` are those of the whole run."""
    requests = [each for each in book.every(Request) if each.status == "open" or each.status == "agreed"]
    breached = any(each.in_force_on(book.today) and limits.excess(book, each) for each in book.live(Limit))
    unserved = any(each.deadline.day <= book.today for each in requests)
    if (
        breached
        or unserved
        or obligations.overdue(book)
        or _let_a_client_down(Book(book.kinds, book.calendar, bank=book.bank), receipts)
    ):
        return {"status": "incomplete"}
    promises = (each.id for each in book.live(Obligation) if each.type == "client_payment")
    pending = [*(each.id for each in requests), *promises]
    return {"status": "conditional", "pending": pending} if pending else {"status": "complete"}


def _let_a_client_down(book: Book, receipts: Sequence[Receipt]) -> bool:
    """A packet no longer lists a client that is closed, so the run is rebuilt on an empty book."""
    morning, wronged = book.copy(), set[str]()
    for receipt in receipts:
        if receipt.action is not None and morning.checkpoint < receipt.checkpoint:
            morning = book.copy()
            wronged -= {each.id for each in morning.live(Request)}  # Its lender cancelled, so it starts afresh.
        was_closed = receipt.type == "financing_agreed" and book[receipt.about[0]].closed
        book.apply(receipt)
        if was_closed or _is_against_the_terms(receipt, morning, book) or _is_a_wrong_refusal(receipt, morning):
            wronged.add(receipt.about[0])
    promises = (each for each in book.every(Obligation) if each.type == "client_payment" and each.paid_at)
    late = (each for each in book.every(Request) if each.status == "funded" and not each.was_funded_in_time)
    return bool(wronged) or any(late) or not all(obligations.met_on_time(book, each) for each in promises)


def _is_against_the_terms(receipt: Receipt, morning: Book, after: Book) -> bool:
    if receipt.type != "financing_agreed":
        return False
    request, quote = (morning[each] for each in receipt.about)
    assert isinstance(request, Request)
    assert isinstance(quote, FundingQuote)
    deliveries = [each for each in after.every(Flow) if request.id in each.about]
    is_in_full = not deliveries or deliveries[-1].amount == quote.converted(request.amount)
    terms = (meets_deadline, within_price_limit, form_permitted)
    is_refused = any(term(morning, request, quote).fails for term in terms)
    return is_refused or not is_in_full or quote.currency != request.currency


def _is_a_wrong_refusal(receipt: Receipt, morning: Book) -> bool:
    if receipt.type != "declined" or len(receipt.about) > 1:
        return False
    if not isinstance(request := morning[receipt.about[0]], Request):
        return False
    is_blocked = all(first_blocker(morning, request, each) for each in board.routes(morning, request))
    return request.deadline < morning.clock or not is_blocked
