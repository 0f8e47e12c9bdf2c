"""Are the quote, the cash and the capital there?"""

from engine.core.book import Book
from engine.core.book.relations import Finding, Function, all_of, compare
from engine.core.values import Cents
from engine.funding.documents import Account, Flow, FundingQuote, Obligation, Quote, Request, SettlingQuote, Statement
from engine.funding.finance import capital, cash, new_contracts
from engine.funding.relations.registry import relation


@relation("any_quote", Function.CREDIT_MARKETS, takes={"any_quote": "status expires capacity used"})
def quote_executable(book: Book, quote: Quote) -> Finding:
    """Its status is firm and it has not expired."""
    live = all_of(
        compare(quote.status == "firm", quote.cite(Quote.status)),
        compare(book.clock <= quote.expires, quote.cite(Quote.expires)),
    )
    if isinstance(quote, SettlingQuote) and quote.remaining <= 0:
        return all_of(live, compare(False, quote.capacity_facts()))
    return live


@relation(
    "obligation account",
    Function.CAPITAL_LIQUIDITY,
    takes={
        "obligation": "amount due",
        "account": "balance payments transfer restricted_until",
        "flow": "amount at account",
    },
)
def cash_available(book: Book, obligation: Obligation, account: Account) -> Finding:
    """This account's balance, with agreed flows, covers the amount and can reach the payee when due."""
    due, balance = max(obligation.due, book.clock), account.balance
    compared = [*obligation.cite(Obligation.amount), *account.cite(Account.balance)]
    if balance < obligation.amount:
        coming = cash.arriving(book, account, due)
        balance += sum(flow.amount for flow in coming)
        if balance >= obligation.amount:
            compared += [fact for flow in coming for fact in flow.cite(Flow.amount, Flow.settles)]
    parts = [compare(balance >= obligation.amount, compared)]
    free_from = max(book.today, account.restricted_until)
    if free_from > book.today:
        parts.append(
            compare(free_from <= due.day, account.cite(Account.restricted_until), obligation.cite(Obligation.due))
        )
    if not account.payments and free_from <= due.day:
        in_time = book.calendar.settles(free_from, account.transfer) <= due
        parts.append(compare(in_time, account.cite(Account.transfer), obligation.cite(Obligation.due)))
    return all_of(*parts)


def capital_needed(book: Book, request: Request, quote: FundingQuote) -> Cents:
    principal = quote.converted(request.amount)
    if quote.lot_sold is None:
        return capital.total([capital.loan_line(book, request.id, principal, request.client, quote.guarantor)])
    contracts = new_contracts.financing(book, request, quote, principal, new_contracts.supposed_id)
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
def capital_sufficient(book: Book, request: Request, quote: FundingQuote) -> Finding:
    """The statement's headroom (its equity, if that is left off) covers the capital on the amount."""
    needed, statement = capital_needed(book, request, quote), book.only(Statement)
    shown = statement.cite(Statement.headroom) or statement.cite(Statement.equity)
    return compare(needed <= max(0, capital.headroom(book)), shown, request.cite(Request.amount))
