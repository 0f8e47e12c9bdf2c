"""Are the quote, the cash and the capital there?"""

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.relations import Finding, Function, all_of, cite, compare
from engine.core.values import Cents
from engine.funding.authority import in_usd
from engine.funding.finance import capital, deals, flows
from engine.funding.relations.registry import relation


@relation("any_quote", Function.CREDIT_MARKETS, takes={"any_quote": "status expires capacity used"})
def quote_executable(book: Book, quote: Document) -> Finding:
    """Its status is firm and it has not expired."""
    live = all_of(
        compare(quote["status"] == "firm", cite(quote, "status")),
        compare(book.clock <= quote["expires"], cite(quote, "expires")),
    )
    used_up = "capacity" in quote.fields and deals.remaining(quote) <= 0
    return all_of(live, compare(False, cite(quote, "capacity", "used"))) if used_up else live


@relation(
    "obligation account",
    Function.CAPITAL_LIQUIDITY,
    takes={
        "obligation": "amount due",
        "account": "balance payments transfer restricted_until",
        "flow": "amount at account",
    },
)
def cash_available(book: Book, obligation: Document, account: Document) -> Finding:
    """This account's balance, with agreed flows, covers the amount and can reach the payee when due."""
    due, balance = max(obligation["due"], book.clock), account.money("balance")
    compared = [*cite(obligation, "amount"), *cite(account, "balance")]
    if balance < obligation.money("amount"):
        coming = flows.arriving(book, account, due)
        balance += sum(flow.money("amount") for flow in coming)
        if balance >= obligation.money("amount"):
            compared += [fact for flow in coming for fact in cite(flow, "amount", "at")]
    parts = [compare(balance >= obligation.money("amount"), compared)]
    free_from = max(book.today, account.get("restricted_until", ""))
    if free_from > book.today:
        parts.append(compare(free_from <= due[:10], cite(account, "restricted_until"), cite(obligation, "due")))
    if not account["payments"] and free_from <= due[:10]:
        in_time = book.calendar.settles(free_from, account["transfer"]) <= due
        parts.append(compare(in_time, cite(account, "transfer"), cite(obligation, "due")))
    return all_of(*parts)


def capital_needed(book: Book, request: Document, quote: Document) -> Cents:
    contracts = deals.financing(book, request, quote, in_usd(quote, request.money("amount")), deals.supposed_id)
    return capital.requirement(book.supposing(contracts)) - capital.requirement(book)


@relation(
    "request funding_quote",
    Function.CAPITAL_LIQUIDITY,
    takes={
        "statement": "headroom equity requirement",
        "request": "amount client",
        "funding_quote": "guarantor form",
        "party": "rating type",
    },
)
def capital_sufficient(book: Book, request: Document, quote: Document) -> Finding:
    """The statement's headroom (its equity, if that is left off) covers the capital on the amount."""
    needed, statement = capital_needed(book, request, quote), book.only("statement")
    shown = cite(statement, "headroom") or cite(statement, "equity")
    return compare(needed <= max(0, capital.headroom(book)), shown, cite(request, "amount"))
