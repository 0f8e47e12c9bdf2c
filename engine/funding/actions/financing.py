"""Funding a client's request."""

from typing import Annotated, ClassVar, Literal

from engine.core.book import Blotter
from engine.core.documents import Document
from engine.core.models import Amount, Id, Names
from engine.core.receipts import Effect, change
from engine.core.relations import Function
from engine.core.values import Cents, cents, date_words, money_words, rounded
from engine.funding.actions.controls import usable_lot, use_capacity
from engine.funding.authority import in_usd
from engine.funding.day.execution import Blocked, Dealing, DeskAction
from engine.funding.finance import deals, flows, ledger


class ExecuteFinancing(DeskAction):
    """Take a funding quote and deliver to a request, in full unless an amount is given."""

    type: Literal["execute_financing"] = "execute_financing"
    request: Annotated[Id, Names(("request",))]
    quote: Annotated[Id, Names(("funding_quote",), versioned=True)]
    amount: Amount | None = None

    function = Function.CLIENT_TREASURY
    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = dict.fromkeys(
        ("meets_deadline", "form_permitted", "within_price_limit", "within_mandate"), "request quote"
    )

    def size(self, request: Document) -> Cents:
        return cents(self.amount) if self.amount else request.money("amount")

    def agree(self, dealing: Dealing) -> None:
        book, blotter = dealing.book, dealing.blotter
        quote, request = dealing.live_quote(self.quote), book[self.request]
        if quote.get("request", request.id) != request.id:
            raise Blocked("out_of_scope", "quote", f"{quote.id} is offered for {quote['request']} only.")
        amount = self.size(request)
        principal = in_usd(quote, amount)
        effects = [use_capacity(quote, amount)]
        dealing.authorise(quote, request, amount)
        if quote["form"] == "sale_and_swap":
            effects.append(change(usable_lot(book, quote["lot"], "quote").id, state="in_transit"))
        dealing.pay_fee(quote, rounded(principal * quote.rate("fee")))
        effects += [
            *deals.financing(book, request, quote, principal, blotter.new_id),
            change(request.id, status="agreed"),
        ]
        if quote["form"] == "relending":
            dealing.pay(
                quote["account"],
                principal,
                lambda blotter: _send_own_cash(blotter, request, quote, principal),
            )
        else:
            effects.append(_delivery(blotter, request, quote, principal))
        size, settles = f"{quote['currency']} {money_words(amount)}", date_words(deals.arrival(book, quote))
        summary = f"Took {quote.id} for {request.id}: {size}, to settle {settles}."
        blotter.write("financing_agreed", summary, effects, [request.id, quote.id])


def _send_own_cash(blotter: Blotter, request: Document, quote: Document, principal: Cents) -> None:
    effects = [
        ledger.move(principal, debit=ledger.IN_TRANSIT, credit=ledger.CASH + quote["account"]),
        _delivery(blotter, request, quote, principal),
    ]
    ledger.record(
        blotter,
        "paid",
        f"{ledger.usd(principal)} set aside for {request.id}.",
        effects,
        [request.id, quote.id],
    )


def _delivery(blotter: Blotter, request: Document, quote: Document, principal: Cents) -> Effect:
    """The principal comes in and goes out in one step, so nothing else can spend it on the way."""
    at = max(deals.arrival(blotter.book, quote), blotter.clock)
    source = {"relending": ledger.IN_TRANSIT, "sale_and_swap": ledger.SALE_FINANCING}.get(
        quote["form"], ledger.BORROWINGS
    )
    then = [
        ledger.move(principal, debit=ledger.CASH + quote["account"], credit=source),
        ledger.move(principal, debit=ledger.LOANS, credit=ledger.CASH + quote["account"]),
        change(request.id, status="funded", funded_at=at),
    ]
    if quote["form"] == "sale_and_swap":
        then.append(change(quote["lot"], title_holder=quote["lender"], state="elsewhere"))
    title = f"Delivery to {blotter.book.name_of(request['client'])}"
    return flows.schedule(blotter, title, at, None, principal, "financing", [request.id, quote.id], then)
