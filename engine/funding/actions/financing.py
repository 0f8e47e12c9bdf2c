"""Funding a client's request."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, ClassVar, Literal

from engine.core.batches.models import Amount, IdOf, Names
from engine.core.book import Blotter, Book
from engine.core.documents import Effect
from engine.core.values import Cents, cents, date_words, money_words, rounded
from engine.funding.actions import costs
from engine.funding.actions.action import CashLeg, DeskAction
from engine.funding.actions.controls import require_room_with_lender, usable_lot, use_capacity
from engine.funding.actions.wording import named
from engine.funding.day.execution import Blocked, Execution
from engine.funding.day.settlement import schedule
from engine.funding.documents import FundingQuote, Lot, Request
from engine.funding.finance import board, ledger, new_contracts
from engine.funding.finance.cash import CashMove
from engine.funding.relations.resources import capital_needed


class ExecuteFinancing(DeskAction):
    """Fund a request on a quote, by default in full."""

    type: Literal["execute_financing"] = "execute_financing"
    request: Annotated[IdOf[Request], Names.of(Request)]
    quote: Annotated[IdOf[FundingQuote], Names.of(FundingQuote, versioned=True)]
    amount: Amount | None = None

    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = dict.fromkeys(
        ("meets_deadline", "form_permitted", "within_price_limit", "within_mandate"), "request quote"
    )

    def size(self, request: Request) -> Cents:
        return cents(self.amount) if self.amount else request.amount

    def words(self, book: Book) -> str:
        size = money_words(self.size(request := book[self.request]))
        return f"fund {named(book, request.id)} with {request.currency} {size} from {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        request, quote = book[self.request], book[self.quote]
        whole = costs.financing(book, request, quote, capital_needed(book, request, quote))
        return rounded(whole * Fraction(self.size(request), request.amount or 1))

    def cash(self, book: Book) -> Iterable[CashLeg]:
        quote = book[self.quote]
        if paid := sum(board.own_cash(quote, self.size(book[self.request]))):
            yield CashLeg(f"Paid out on {quote.id}", CashMove(quote.account, book.clock, -paid))

    def cost_heading(self, book: Book) -> str:
        return book[self.request].id

    def agree(self, execution: Execution) -> None:
        book, blotter = execution.book, execution.blotter
        quote, request = execution.live_quote(self.quote), book[self.request]
        if not quote.is_open_to(request):
            raise Blocked("out_of_scope", "quote", f"{quote.id} is offered for {quote.request} only.")
        if book.today < request.opens:
            raise Blocked("not_open", "request", f"{request.id} cannot be agreed before {date_words(request.opens)}.")
        amount = self.size(request)
        principal = quote.converted(amount)
        effects = [use_capacity(book, quote, amount)]
        execution.authorise(quote, request, amount)
        require_room_with_lender(book, quote, principal)
        if quote.lot_sold:
            effects.append(usable_lot(book, quote.lot_sold, "quote").change(Lot.state.to("in_transit")))
        execution.pay_fee(quote, board.own_cash(quote, amount).fee)
        effects += [
            *new_contracts.financing(book, request, quote, principal, blotter.new_id),
            request.change(Request.status.to("agreed")),
        ]
        if quote.form == "relending":
            execution.pay(
                quote.account,
                principal,
                lambda blotter: _send_own_cash(blotter, request, quote, principal),
            )
        else:
            effects.append(_delivery(blotter, request, quote, principal))
        size, settles = f"{quote.currency} {money_words(amount)}", date_words(board.arrival(book, quote))
        summary = f"Took {quote.id} for {request.id}: {size}, to settle {settles}."
        blotter.write("financing_agreed", summary, effects, [request.id, quote.id])


def _send_own_cash(blotter: Blotter, request: Request, quote: FundingQuote, principal: Cents) -> None:
    effects = [
        ledger.move(principal, debit=ledger.IN_TRANSIT, credit=ledger.CASH + quote.account),
        _delivery(blotter, request, quote, principal),
    ]
    ledger.record(
        blotter,
        "paid",
        f"{blotter.book.bank.money(principal)} set aside for {request.id}.",
        effects,
        [request.id, quote.id],
    )


def _delivery(blotter: Blotter, request: Request, quote: FundingQuote, principal: Cents) -> Effect:
    """The principal comes in and goes out in one step, so nothing else can spend it on the way."""
    at = max(board.arrival(blotter.book, quote), blotter.clock)
    source = (
        ledger.IN_TRANSIT
        if quote.form == "relending"
        else ledger.SALE_FINANCING
        if quote.lot_sold
        else ledger.BORROWINGS
    )
    then = [
        ledger.move(principal, debit=ledger.CASH + quote.account, credit=source),
        ledger.move(principal, debit=ledger.LOANS, credit=ledger.CASH + quote.account),
        request.change(Request.status.to("funded"), Request.funded_at.to(at)),
    ]
    if quote.lot_sold:
        then.append(blotter.book[quote.lot_sold].change(Lot.title_holder.to(quote.lender), Lot.state.to("elsewhere")))
    title = f"Delivery to {blotter.book[request.client].title}"
    return schedule(blotter, title, at, None, principal, "financing", [request.id, quote.id], then)
