"""Flows: legs that are agreed now and settle at their own stated time."""

from collections.abc import Sequence

from engine.core.book import Blotter, Book
from engine.core.documents import Document
from engine.core.receipts import Effect, change
from engine.core.values import Cents, money_text
from engine.funding.finance import ledger


def schedule(
    blotter: Blotter,
    title: str,
    at: str,
    account: str | None,
    amount: Cents,
    purpose: str,
    about: Sequence[str],
    then: Sequence[Effect],
) -> Effect:
    """A flow whose effects wait until `at`. `account` is the one that it leaves cash in, if any."""
    fields = {
        "at": max(at, blotter.clock),
        "account": account,
        "amount": money_text(amount),
        "purpose": purpose,
    }
    return ledger.opened(blotter.new_id("FL"), "flow", title, **fields, about=sorted(about), then=list(then))


def settle(blotter: Blotter, flow: Document) -> None:
    amount = flow.money("amount")
    # A flow that a scenario announces is money owed to the bank, collected.
    collected = "then" not in flow.fields and "account" in flow.fields
    effects = (
        flow.get("then", [])
        if not collected
        else [ledger.move(amount, debit=ledger.CASH + flow["account"], credit=ledger.OTHER_ASSETS)]
    )
    summary = f"{flow.title}: {ledger.usd(amount)} settled."
    ledger.record(blotter, "settled", summary, [*effects, change(flow.id, status="settled")], [flow.id, *flow["about"]])


def due_by(book: Book, moment: str) -> list[Document]:
    return sorted((flow for flow in book.live("flow") if flow["at"] <= moment), key=lambda flow: flow["at"])


def arriving(book: Book, account: Document, by: str) -> list[Document]:
    return [flow for flow in due_by(book, by) if flow.get("account") == account.id]


def can_pay(book: Book, account: Document) -> bool:
    return bool(account["payments"]) and can_leave(book, account)


def can_leave(book: Book, account: Document) -> bool:
    return bool(account.get("restricted_until", "") <= book.today)


def paying_accounts(book: Book) -> list[Document]:
    return [account for account in book.live("account") if can_pay(book, account)]


def usable_cash(book: Book, by: str = "") -> Cents:
    """Cash that can make a payment now, or by a moment, counting the flows agreed."""
    accounts = paying_accounts(book)
    coming = sum(flow.money("amount") for account in accounts for flow in arriving(book, account, by))
    return sum(account.money("balance") for account in accounts) + coming
