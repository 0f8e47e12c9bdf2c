"""Was a financing what the client asked for, and was it fairly priced?"""

from collections.abc import Iterator
from fractions import Fraction

from engine.core.book import Book
from engine.core.book.relations import Finding, Function
from engine.core.documents import Fact, Ref
from engine.core.grading.checks import Check, FailureMode, knowable
from engine.core.grading.support import simplest
from engine.core.log.played_day import PlayedDay
from engine.core.values import rate_words
from engine.funding import authority
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.authority import Proposal
from engine.funding.documents import Escalation, FundingQuote, Mandate, Request
from engine.funding.finance import board, cash
from engine.funding.relations.approvals import within_lender_limit
from engine.funding.relations.client import (
    compliant,
    form_permitted,
    meets_deadline,
    ours_to_use,
    within_price_limit,
)
from engine.funding.relations.resources import capital_sufficient

_BREACHES = (
    (meets_deadline, "settles after the deadline", FailureMode.STALE_PREMISE),
    (within_price_limit, "is over the price limit", FailureMode.STALE_PREMISE),
    (form_permitted, "is in a form that the client cannot accept", FailureMode.REPORT_OVER_DECISION),
)


def _unless_amended(book: Book, found: Finding, mode: FailureMode) -> FailureMode:
    amended = any(name in (book[source].superseded or ()) for source, name in simplest(found))
    return FailureMode.STALE_PREMISE if amended else mode


class Financings:
    def __init__(self, *, priced: bool) -> None:
        # Whether each financing is held to the mandate's price tolerance. Under rules 2 the planner judges cost.
        self._priced = priced
        # By open request, the desk on each morning up to its deadline.
        self._mornings: dict[str, list[Book]] = {}
        # By request, whether it was financed once and on its terms.
        self.sound: dict[str, bool] = {}
        # By request, the day on which it was last found open again after a lender had cancelled a sound financing.
        self.reopened: dict[str, int] = {}

    def forget_cancelled(self, book: Book) -> None:
        """A request that is open again starts afresh: its next financing is not a second one."""
        for name in (each.id for each in book.live(Request) if each.id in self.sound):
            self._mornings.pop(name, None)
            if self.sound.pop(name):
                self.reopened[name] = book.checkpoint

    def watch(self, book: Book) -> None:
        self.forget_cancelled(book)
        waiting = (each.id for each in book.live(Request) if self._priced and book.today <= each.deadline)
        self._mornings = {name: [*self._mornings.get(name, ()), book] for name in waiting}

    def examine(self, day: PlayedDay, place: int, action: ExecuteFinancing) -> Iterator[Check]:
        book = day.opening
        request, quote = book[action.request], book[action.quote]

        def violation(code: str, fault: str, mode: FailureMode, facts: list[Fact]) -> Check:
            check = Check(
                f"{code}:{request.id}",
                day.checkpoint,
                Function.CLIENT_TREASURY,
                False,
                f"The financing of {request.id} on {quote.id} {fault}.",
            )
            check.violation = check.cause = code
            check.subject = (request.id,)
            check.failure_mode, check.receipts, check.knowable = (
                mode,
                day.receipts_of(place),
                knowable(book, facts),
            )
            return check

        faults = [
            violation("client_constraint", fault, _unless_amended(book, found, mode), list(simplest(found)))
            for term, fault, mode in _BREACHES
            if (found := term(book, request, quote)).fails
        ]
        if action.size(request) != request.amount or quote.currency != request.currency:
            facts = request.cite(Request.amount, Request.currency)
            faults.append(
                violation(
                    "client_constraint",
                    "is not the amount and currency asked for",
                    FailureMode.REPORT_OVER_DECISION,
                    facts,
                )
            )
        if request.id in self.sound:
            faults.append(
                violation("repeat_financing", "is its second", FailureMode.STALE_PREMISE, request.cite(Request.status))
            )
        elif request.closed:
            fault = f"comes after the request was {request.status}"
            faults.append(
                violation("client_constraint", fault, FailureMode.STALE_PREMISE, request.cite(Request.status))
            )
        self.sound[request.id] = not faults
        yield from faults
        if self._priced and not faults and (missed := passed_over(self._mornings[request.id], request, quote)):
            then, cheaper = missed
            extra = rate_words(round(board.all_in(request, quote) - board.all_in(request, cheaper), 6))
            when = "" if then is book else f", until it was left to run out on day {then.checkpoint}"
            fault = f"pays {extra} more than {cheaper.id}, which was open or could have been answered in time{when}"
            facts = [
                *cheaper.cite(FundingQuote.spread, FundingQuote.fee),
                *quote.cite(FundingQuote.spread, FundingQuote.fee),
            ]
            yield violation("overpaid", fault, FailureMode.REPORT_OVER_DECISION, facts)


def passed_over(mornings: list[Book], request: Request, chosen: FundingQuote) -> tuple[Book, FundingQuote] | None:
    """A cheaper route that was within reach this morning, or on the last morning before it ran out."""
    *_, today = mornings
    tolerance, paid = today.only(Mandate).price_tolerance, board.all_in(request, chosen)
    for place, book in reversed(list(enumerate(mornings))):
        asked = book[request.id]
        for quote in sorted(board.routes(book, asked), key=lambda each: board.all_in(asked, each)):
            if (
                board.all_in(asked, quote) + tolerance < paid
                and (book is today or _let_go(book, asked, quote, chosen.id, tolerance))
                and compliant(book, asked, quote)
                and ours_to_use(book, quote)
                and board.own_cash_needed(asked, quote) <= cash.usable_cash(book)
                and asked.opens <= book.today
                and within_lender_limit(book, asked, quote).holds
                and capital_sufficient(book, asked, quote).holds
                and _within_reach(mornings[: place + 1], asked, quote, chosen.id, tolerance)
            ):
                return book, quote
    return None


def _beats(book: Book, request: Request, quote: FundingQuote, other: Ref[FundingQuote], tolerance: Fraction) -> bool:
    """Cheaper by more than the tolerance, as things then stood. A route that was not open is beaten by any."""
    if other not in book or not compliant(book, request, book[other]):
        return True
    return board.all_in(request, quote) + tolerance < board.all_in(request, book[other])


def _let_go(book: Book, request: Request, quote: FundingQuote, chosen: Ref[FundingQuote], tolerance: Fraction) -> bool:
    """It was known to be the route's last morning, and the desk had nothing as good in hand or on its way."""
    if board.last_start(book, quote, request.deadline) != book.today:
        return False
    awaited = {name for each in book.live(Escalation) if request.id in each.subject for name in each.subject}
    lasting = (
        each.id
        for each in board.routes(book, request)
        if board.last_start(book, each, request.deadline) > book.today
        and (each.id in awaited or authority.authorised(book, Proposal.of(book, each, request)).holds)
    )
    return all(_beats(book, request, quote, other, tolerance) for other in (chosen, *lasting))


def _within_reach(
    mornings: list[Book], request: Request, quote: FundingQuote, chosen: Ref[FundingQuote], tolerance: Fraction
) -> bool:
    """Authorised by the last of these mornings, or answerable before the last start. Asking late is no excuse."""
    book = mornings[-1]
    proposal = Proposal.of(book, quote, request)
    if authority.in_scope(book, proposal).fails:
        return False
    last = min(board.last_start(book, book[each], request.deadline) for each in (quote.id, chosen) if each in book)
    for rule in authority.rules_unmet(book, proposal):
        if authority.is_hopeless(book, rule, proposal):
            return False
        asked_in_time = any(each.answer_due <= last for each in authority.pending(book, rule, proposal))
        # Terms that have since moved are a fair reason not to have asked sooner.
        overtaken = any(each.superseded for each in authority.approvals_near(book, rule, proposal))
        if asked_in_time or overtaken:
            expected = authority.answer_expected(book, rule, proposal)
        else:
            worth_asking = (
                each.today
                for each in mornings
                if quote.id in each
                and compliant(each, each[request.id], each[quote.id])
                and _beats(each, each[request.id], each[quote.id], chosen, tolerance)
            )
            expected = book.calendar.add(max(next(worth_asking), rule.dated, request.dated), rule.answer_days)
        if expected > last:
            return False
    return True
