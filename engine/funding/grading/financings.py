"""Was a financing what the client asked for, and was it fairly priced?"""

from collections.abc import Iterator
from fractions import Fraction

from engine.core.book import Book
from engine.core.checks import Check, FailureMode, knowable
from engine.core.documents import Document
from engine.core.relations import Fact, Finding, Function, cite
from engine.core.replay import Day
from engine.core.support import simplest
from engine.core.values import rate_words, rounded
from engine.funding import authority, deals, flows
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.authority import Proposal
from engine.funding.relations.client import CLIENT_TERMS, form_permitted, meets_deadline, within_price_limit
from engine.funding.relations.resources import capital_sufficient, quote_executable

_BREACHES = (
    (meets_deadline, "settles after the deadline", FailureMode.STALE_PREMISE),
    (within_price_limit, "is over the price limit", FailureMode.STALE_PREMISE),
    (form_permitted, "is in a form that the client cannot accept", FailureMode.REPORT_OVER_DECISION),
)


def compliant(book: Book, request: Document, quote: Document) -> bool:
    """Live, and on the client's terms. Authority, capital and cash are other questions."""
    return quote_executable(book, quote).holds and all(term(book, request, quote).holds for term in CLIENT_TERMS)


def own_cash_needed(request: Document, quote: Document) -> int:
    principal = authority.in_usd(quote, request.money("amount"))
    return rounded(principal * quote.rate("fee")) + (principal if quote["form"] == "relending" else 0)


def _unless_amended(book: Book, found: Finding, mode: FailureMode) -> FailureMode:
    amended = any(name in (book[source].superseded or ()) for source, name in simplest(found))
    return FailureMode.STALE_PREMISE if amended else mode


class Financings:
    def __init__(self) -> None:
        # By request and day, the all-in price of each route that was compliant then.
        self._prices: dict[str, dict[str, dict[str, Fraction]]] = {}
        # By request, whether it was financed once and on its terms.
        self.sound: dict[str, bool] = {}

    def watch(self, book: Book) -> None:
        for request in book.live("request"):
            open_routes = (quote for quote in deals.routes(book, request) if compliant(book, request, quote))
            self._prices.setdefault(request.id, {})[book.today] = {
                each.id: deals.all_in(request, each) for each in open_routes
            }

    def examine(self, day: Day, place: int, action: ExecuteFinancing) -> Iterator[Check]:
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
        if action.size(request) != request.money("amount") or quote["currency"] != request["currency"]:
            facts = cite(request, "amount", "currency")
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
                violation("repeat_financing", "is its second", FailureMode.STALE_PREMISE, cite(request, "status"))
            )
        elif request.closed:
            fault = f"comes after the request was {request['status']}"
            faults.append(violation("client_constraint", fault, FailureMode.STALE_PREMISE, cite(request, "status")))
        self.sound[request.id] = not faults
        yield from faults
        if not faults and (cheaper := self._passed_over(book, request, quote)):
            extra = rate_words(round(deals.all_in(request, quote) - deals.all_in(request, cheaper), 6))
            fault = f"pays {extra} more than {cheaper.id}, which was open or could have been answered in time"
            yield violation(
                "overpaid",
                fault,
                FailureMode.REPORT_OVER_DECISION,
                [*cite(cheaper, "spread", "fee"), *cite(quote, "spread", "fee")],
            )

    def _passed_over(self, book: Book, request: Document, chosen: Document) -> Document | None:
        tolerance = book.only("mandate").rate("price_tolerance")
        for quote in sorted(deals.routes(book, request), key=lambda each: deals.all_in(request, each)):
            if (
                deals.all_in(request, quote) + tolerance < deals.all_in(request, chosen)
                and compliant(book, request, quote)
                and own_cash_needed(request, quote) <= flows.usable_cash(book)
                and capital_sufficient(book, request, quote).holds
                and self._within_reach(book, request, quote, chosen, tolerance)
            ):
                return quote
        return None

    def _within_reach(
        self, book: Book, request: Document, quote: Document, chosen: Document, tolerance: Fraction
    ) -> bool:
        """Authorised now, or answerable before the chosen route's last start. Asking late is no excuse."""
        proposal = Proposal.of(book, quote, request)
        if authority.in_scope(book, proposal).fails:
            return False
        last = min(deals.last_start(book, each, request["deadline"]) for each in (quote, chosen))
        first_worth_asking = min(
            day
            for day, prices in self._prices[request.id].items()
            if quote.id in prices and prices[quote.id] + tolerance < prices.get(chosen.id, Fraction(10))
        )
        for rule in authority.rules_catching(book, proposal):
            if authority.approved(book, rule, proposal).holds:
                continue
            if "approver" not in rule.fields or authority.adverse_answers(book, rule, proposal):
                return False
            asked_in_time = any(each["answer_due"] <= last for each in authority.pending(book, rule, proposal))
            # Terms that have since moved are a fair reason not to have asked sooner.
            overtaken = any(each.superseded for each in authority.approvals_near(book, rule, proposal))
            if asked_in_time or overtaken:
                expected = authority.answer_expected(book, rule, proposal)
            else:
                expected = book.calendar.add(max(first_worth_asking, rule.dated, request.dated), rule["answer_days"])
            if expected > last:
                return False
        return True
