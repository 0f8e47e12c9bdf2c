"""Client requests: escalate, wait, execute or decline, by what the facts support today."""

from engine.core.book import Book
from engine.core.calendar import CLOSES
from engine.funding import authority
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.referrals import Decline
from engine.funding.authority import Proposal
from engine.funding.documents import FundingQuote, Loan, Mandate, Request
from engine.funding.finance import board, capital
from engine.funding.finance.board import own_cash_needed
from engine.funding.finance.cash import usable_cash
from engine.funding.grading.refusals import blockers
from engine.funding.relations.approvals import approval_in_time, within_mandate
from engine.funding.relations.client import compliant, ours_to_use
from engine.funding.relations.resources import capital_needed, capital_sufficient
from scenarios.agents.desk.limits import Limits
from scenarios.agents.desk.plan import Plan
from scenarios.agents.desk.treasury import main_account


class Clients:
    def serve(self, plan: Plan, limits: Limits, *, last_day: bool) -> None:
        for request in sorted(plan.book.live(Request), key=lambda each: (each["deadline"], each.id)):
            self.serve_request(plan, request, limits, last_day=last_day)

    def candidates(self, book: Book, request: Request) -> list[FundingQuote]:
        """Routes on the client's terms whose authority is there or can still be had, best first."""
        routes = (quote for quote in board.routes(book, request) if compliant(book, request, quote))
        viable = (
            each for each in routes if ours_to_use(book, each) and not approval_in_time(book, request, each).fails
        )
        ranked = sorted(viable, key=lambda quote: board.all_in(request, quote))
        # Borrowing in order to relend is left for when there is no other way.
        return [quote for quote in ranked if _cash_in_hand(book, request, quote)] or ranked

    def is_authorised(self, book: Book, request: Request, quote: FundingQuote) -> bool:
        return within_mandate(book, quote, request).holds

    def serve_request(self, plan: Plan, request: Request, limits: Limits, *, last_day: bool) -> None:
        book = plan.book
        routes = self.candidates(book, request)
        affordable = [quote for quote in routes if capital_sufficient(book, request, quote).holds]
        if routes and routes[0] not in affordable and self._make_room(plan, request, routes, affordable, limits):
            return
        ready = next((quote for quote in affordable if self.is_authorised(book, request, quote)), None)
        awaited = [quote for quote in affordable if self.worth_waiting_for(book, request, quote, ready)]
        for quote in awaited:
            plan.secure_authority(quote, request)
        if ready and not awaited:
            self.execute(plan, request, ready)
        elif not affordable and self.time_to_decline(book, request, last_day=last_day):
            self.decline(plan, request)

    def _make_room(
        self, plan: Plan, request: Request, routes: list[FundingQuote], affordable: list[FundingQuote], limits: Limits
    ) -> bool:
        """Free capital for the best route, if that can be done without letting a fallback lapse."""
        book, best = plan.book, routes[0]
        last = min(board.last_start(book, quote, request.deadline) for quote in (best, *affordable[:1]))
        needed = capital_needed(book, request, best)
        if not (affordable and last <= book.today) and limits.cure(
            plan, lambda trial: max(0, needed - capital.headroom(trial))
        ):
            if plan.secure_authority(best, request) and last <= book.today:
                self.execute(plan, request, best)
            return True
        return False

    def worth_waiting_for(self, book: Book, request: Request, quote: FundingQuote, ready: FundingQuote | None) -> bool:
        """Cheaper by more than the mandate tolerates, and answerable while the fallback can still start."""
        if self.is_authorised(book, request, quote):
            return False
        if ready is None:
            return True
        saving = board.all_in(request, ready) - board.all_in(request, quote)
        proposal = Proposal.of(book, quote, request)
        unmet = (
            rule
            for rule in authority.rules_catching(book, proposal)
            if not authority.approved(book, rule, proposal).holds
        )
        answered = max(authority.answer_expected(book, rule, proposal) for rule in unmet)
        in_time = answered <= board.last_start(book, ready, request.deadline)
        return saving > book.only(Mandate).price_tolerance and in_time

    def execute(self, plan: Plan, request: Request, quote: FundingQuote) -> None:
        action = ExecuteFinancing(request=request.id, quote=quote.reference)
        # Another of today's financings may have taken the capacity or the capital.
        if not any(isinstance(each, ExecuteFinancing) for each in plan.actions) or plan.rehearse([action]):
            plan.add(action)
            if quote.account == main_account(plan.book).id:
                plan.spending += own_cash_needed(request, quote)

    def time_to_decline(self, book: Book, request: Request, *, last_day: bool) -> bool:
        """A new quote can arrive on any morning, so a refusal waits for the last one before the deadline."""
        due = request.deadline
        return bool(
            book.clock <= due < book.calendar.settles(book.today, "T+1 09:00") or (last_day and due[:10] <= book.today)
        )

    def decline(self, plan: Plan, request: Request) -> None:
        book = plan.book
        reasons = [next(blockers(book, request, quote), None) for quote in board.routes(book, request)]
        if None not in reasons:
            needs = [each for each in reasons if each]
            plan.add(Decline(subject=(request.id,), because=needs[0].relation if needs else "quote_executable"), *needs)


def _cash_in_hand(book: Book, request: Request, quote: FundingQuote) -> bool:
    if quote.form != "relending":
        return True
    # Waiting for an approval leaves time for cash that is on its way.
    by = f"{book.today}T{CLOSES}" if within_mandate(book, quote, request).holds else request.deadline
    repaid = sum(loan.notional for loan in book.live(Loan) if loan.end <= by)
    return own_cash_needed(request, quote) <= usable_cash(book, by) + repaid
