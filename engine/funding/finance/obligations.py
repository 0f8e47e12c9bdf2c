"""Obligations: which are really owed, the interest on them, and what paying one does."""

from fractions import Fraction

from engine.core.book import Book
from engine.core.calendar import days_between
from engine.core.documents import Document
from engine.core.receipts import Effect, change
from engine.core.values import Cents, money_text, rounded
from engine.funding.finance import ledger, market


def same_debt(book: Book, obligation: Document) -> list[Document]:
    """Other bills from the same payee for the same thing, whatever their numbers."""
    if "reference" not in obligation.fields:
        return []
    reference = obligation["reference"].casefold()
    alike = [each for each in book.every("obligation") if each.fields.get("reference", "").casefold() == reference]
    return [each for each in alike if each["payee"] == obligation["payee"] and each.id != obligation.id]


def is_repeat(book: Book, obligation: Document) -> bool:
    return any(each["status"] == "paid" for each in same_debt(book, obligation))


def owed(book: Book) -> list[Document]:
    """Open obligations, soonest first, without bills for what has been paid already."""
    real = (each for each in book.live("obligation") if not is_repeat(book, each))
    return sorted(real, key=lambda each: (each["due"], each.id))


def simple_interest(amount: Cents, rate: Fraction, days: int) -> Cents:
    return rounded(Fraction(amount * days * rate.numerator, 360 * rate.denominator))


def interest_since(book: Book, obligation: Document, since: str) -> Cents:
    """Borrowings accrue at their own rate. Anything else accrues only once late, at the bank's."""
    borrowed = "rate" in obligation.fields
    rate = obligation.rate("rate") if borrowed else market.own_borrowing_rate(book)
    start = max(since, obligation.get("drawn", since) if borrowed else obligation["due"])
    principal = obligation.money("amount") - obligation.money("interest")
    return max(0, simple_interest(principal, rate, max(0, days_between(start, book.today))))


def booking(obligation: Document, *, opening: bool) -> list[Effect]:
    """Bring an announced obligation on to the books. Only a new invoice is a new cost."""
    if obligation["type"] == "margin_call":
        return []
    cost = obligation["type"] == "invoice" and not opening
    source = ledger.FEES if cost else ledger.OTHER_LIABILITIES
    return [ledger.move(obligation.money("amount"), debit=source, credit=ledger.owed_in(obligation))]


def discharge(book: Book, obligation: Document, amount: Cents, account: str, at: str) -> list[Effect]:
    """Pay some or all of an obligation from an account: interest first, then principal."""
    interest = min(amount, obligation.money("interest"))
    principal, left = amount - interest, obligation.money("amount") - amount
    posting = ledger.entry(
        (ledger.owed_in(obligation), principal),
        (ledger.ACCRUED_INTEREST, interest),
        (ledger.CASH + account, -amount),
    )
    effects = [posting]
    if left:
        effects.append(
            change(
                obligation.id,
                amount=money_text(left),
                interest=money_text(obligation.money("interest") - interest),
            )
        )
    else:
        effects.append(change(obligation.id, status="paid", paid_at=at))
        effects += (
            change(lot, state="held" if "under" in book[lot].fields else "free", pledged_for=None)
            for lot in obligation.get("lots", ())
        )
    if "drawn" in obligation.fields:
        line = book[obligation["under"]]
        effects.append(change(line.id, used=money_text(line.money("used") - principal)))
    return effects
