"""Cash: which accounts can pay, and what is on its way to them."""

from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Ref
from engine.core.values import EARLIEST, Cents, Day, Moment
from engine.funding.documents import Account, Flow
from engine.funding.finance import obligations


class CashMove(NamedTuple):
    account: Ref[Account]
    at: Moment
    # Positive if the cash arrives.
    amount: Cents
    # It stands for a payment that no longer has to be made, and so counts when that payment would have.
    undoes_payment: bool = False


def flows_due_by(book: Book, moment: Moment) -> list[Flow]:
    return sorted((flow for flow in book.live(Flow) if flow.settles <= moment), key=lambda flow: flow.settles)


def arriving(book: Book, account: Account, by: Moment) -> list[Flow]:
    return [flow for flow in flows_due_by(book, by) if flow.account == account.id]


def paying_accounts(book: Book, day: Day) -> list[Account]:
    return [account for account in book.live(Account) if account.can_pay_on(day)]


def usable_cash(book: Book, by: Moment = EARLIEST.opening) -> Cents:
    """The cash that can make a payment now. With `by`, it includes the flows that will have settled by then."""
    accounts = paying_accounts(book, book.today)
    coming = sum(flow.amount for account in accounts for flow in arriving(book, account, by))
    return sum(account.balance for account in accounts) + coming


def richest_account(book: Book) -> Account:
    """Of those that can pay, if any can."""
    return max(book.live(Account), key=lambda each: (each.can_pay_on(book.today), each.balance))


def left_after_dues(book: Book) -> Cents:
    """The usable cash less all that is really owed, whenever it is due. It is negative if the desk is short."""
    return usable_cash(book) - sum(each.amount for each in obligations.owed(book))


def collecting_account(book: Book) -> Ref[Account]:
    """Where coupons and redemptions are paid: the first account that can make payments."""
    return max(book.live(Account), key=lambda account: account.payments).id
