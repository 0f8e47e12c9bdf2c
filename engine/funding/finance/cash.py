"""Cash: which accounts can pay, and what is on its way to them."""

from engine.core.book import Book
from engine.core.values import EARLIEST, Cents, Moment
from engine.funding.documents import Account, Flow


def flows_due_by(book: Book, moment: Moment) -> list[Flow]:
    return sorted((flow for flow in book.live(Flow) if flow.settles <= moment), key=lambda flow: flow.settles)


def arriving(book: Book, account: Account, by: Moment) -> list[Flow]:
    return [flow for flow in flows_due_by(book, by) if flow.account == account.id]


def can_leave(book: Book, account: Account) -> bool:
    return account.restricted_until <= book.today


def can_pay(book: Book, account: Account) -> bool:
    return account.payments and can_leave(book, account)


def paying_accounts(book: Book) -> list[Account]:
    return [account for account in book.live(Account) if can_pay(book, account)]


def usable_cash(book: Book, by: Moment = EARLIEST.opening) -> Cents:
    """The cash that can make a payment now. With `by`, it includes the flows that will have settled by then."""
    accounts = paying_accounts(book)
    coming = sum(flow.amount for account in accounts for flow in arriving(book, account, by))
    return sum(account.balance for account in accounts) + coming


def richest_account(book: Book) -> Account:
    """Of those that can pay, if any can."""
    return max(book.live(Account), key=lambda each: (can_pay(book, each), each.balance))
