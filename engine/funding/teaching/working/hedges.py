"""What each hedge leaves open, whether it is on the book or only on the board."""

from collections.abc import Iterator

from engine.core.book import Book
from engine.funding.documents import Contract, Curve, OffsetQuote, Protection, ProtectionQuote, Swap
from engine.funding.finance import market, new_contracts
from engine.funding.finance.capital import CONVENTION, WorkedLine
from engine.funding.finance.sensitivity import sensitivity, years_unprotected
from engine.funding.relations.resources import quote_executable

_VALUE = "the change in the value of swaps, protection, lots and loans, less that in the expected loss on providers"
_FORMULAS = {
    "provider_cds": _VALUE,
    "own_borrowing": "a year of 1bp on the cash that is short after all dues",
    "issuer": _VALUE,
}

Hedge = Protection | Swap | ProtectionQuote | OffsetQuote


def left_open(book: Book) -> Iterator[WorkedLine]:
    curves = [each for role in _FORMULAS for each in book.live(Curve) if each.role == role]
    today = {each.id: sensitivity(book, each) for each in curves}
    for curve in curves:
        name, inputs = f"1bp on {curve.id} {curve.title}", {"spread": curve.level}
        yield WorkedLine(name, "sensitivity", today[curve.id], _FORMULAS[curve.role], CONVENTION, inputs)
    for hedge, other in _hedges(book):
        held = isinstance(hedge, Contract)
        for curve in curves:
            figures = sensitivity(other, curve), today[curve.id]
            before, after = figures if held else figures[::-1]
            name = f"{'With' if held else 'Taking'} {hedge.id}: 1bp on {curve.id} {curve.title}"
            inputs = {"before": before, "after": after}
            yield WorkedLine(name, "hedged_sensitivity", after, _FORMULAS[curve.role], CONVENTION, inputs)
        if isinstance(hedge, Protection | ProtectionQuote):
            yield from (_unprotected(book, hedge, swap) for swap in book.live(Swap))


def _hedges(book: Book) -> Iterator[tuple[Hedge, Book]]:
    """Each hedge on the book, with the book without it. Then each live quote, with the book that has taken it."""
    held: list[Protection | Swap] = [*book.live(Protection), *(swap for swap in book.live(Swap) if swap.sign < 0)]
    for contract in held:
        yield contract, book.supposing([contract.change(Contract.status.to("ended"))])
    quotes: list[ProtectionQuote | OffsetQuote] = [*book.live(ProtectionQuote), *book.live(OffsetQuote)]
    for quote in quotes:
        if quote_executable(book, quote).holds:
            yield quote, new_contracts.with_relief(book, quote)


def _unprotected(book: Book, cover: Protection | ProtectionQuote, swap: Swap) -> WorkedLine:
    years, whole = years_unprotected(book, cover, swap), market.years_to(book, swap.end)
    formula = "swap years - protected years. Protection on another name or risk, or that is wrong-way, protects none"
    inputs = {"swap_years": whole, "protected_years": whole - years}
    name = f"Years of {swap.id} that {cover.id} does not reach"
    return WorkedLine(name, "unprotected_years", round(years, 2), formula, CONVENTION, inputs, "years")
