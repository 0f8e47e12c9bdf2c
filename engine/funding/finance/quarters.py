"""What a quarterly contract pays or receives at the end of its current period."""

from fractions import Fraction

from engine.core.book import Book
from engine.core.values import Cents, Day, rounded
from engine.funding.documents import Contract, Swap
from engine.funding.documents.contracts import USUAL_NOTICE
from engine.funding.finance import market
from engine.funding.finance.accruals import carry_to


def fixing_price(book: Book, swap: Swap) -> Fraction:
    """Today's price, or par if the note is redeemed by the end of the period."""
    lot = book[swap.lot]
    redeemed = lot.price is None and lot.maturity is not None and lot.maturity <= swap.period_end
    return Fraction(100) if redeemed else market.exact_price(book, lot)


def price_payment(book: Book, swap: Swap) -> Cents:
    """The price return that a fixing today would settle. It is positive if the bank receives it."""
    return swap.sign * rounded(swap.face * (fixing_price(book, swap) - swap.reset_price) / 100)


def net_receipt(book: Book, contract: Contract) -> Cents:
    """The period's one payment, on today's prices. It is positive if the bank receives it."""
    carry = carry_to(book, contract, contract.period_end)
    return carry.income - carry.expense + (price_payment(book, contract) if isinstance(contract, Swap) else 0)


def payment_day(book: Book, contract: Contract) -> Day:
    return book.calendar.add(contract.period_end, 0)


def fixed_by(book: Book, day: Day) -> list[Contract]:
    """The contracts whose payment may be fixed by a day. Most periods end later than the longest notice."""
    longest = max([USUAL_NOTICE, *(each.notice for each in book.live(Swap))])
    horizon = book.calendar.add(day, longest)
    return [each for each in book.live(Contract) if each.period_end <= horizon]
