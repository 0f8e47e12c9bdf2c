"""What only a bank's treasury does: borrowing in the wholesale market, and lodging collateral with the central bank."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal

from engine.core.batches.models import Amount, IdOf, Names, one_of
from engine.core.book import Book
from engine.core.values import Cents, cents, date_words
from engine.funding.actions import borrowing
from engine.funding.actions.action import CashLeg, DeskAction
from engine.funding.actions.controls import usable_part
from engine.funding.actions.wording import named
from engine.funding.day.execution import Blocked, Execution
from engine.funding.day.settlement import schedule
from engine.funding.documents import CentralBankQuote, Lot, TenorLine, WholesaleQuote
from engine.funding.documents.quotes import TENORS, Tenor
from engine.funding.finance import board, buffer
from engine.funding.finance.cash import CashMove

_TERMS: dict[Tenor, str] = {"overnight": "overnight", "1w": "for a week", "1m": "for a month", "3m": "for three months"}


class BorrowWholesale(DeskAction):
    """Borrow unsecured for a fixed tenor: overnight, 1w, 1m or 3m. The quote's capacity is for one day."""

    type: Literal["borrow_wholesale"] = "borrow_wholesale"
    quote: Annotated[IdOf[WholesaleQuote], Names.of(WholesaleQuote, versioned=True)]
    tenor: Annotated[Tenor, one_of(*TENORS)]
    amount: Amount

    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}

    def _line(self, book: Book) -> TenorLine | None:
        return next((each for each in board.tenor_lines(book, book[self.quote]) if each.tenor == self.tenor), None)

    def words(self, book: Book) -> str:
        return f"borrow {book.bank.money(cents(self.amount))} {_TERMS[self.tenor]} on {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        return borrowing.unsecured_cost(book, line, cents(self.amount)) if (line := self._line(book)) else 0

    def cash(self, book: Book) -> Iterable[CashLeg]:
        return borrowing.unsecured_cash(book, line, cents(self.amount)) if (line := self._line(book)) else ()

    def agree(self, execution: Execution) -> None:
        quote = execution.live_quote(self.quote)
        if (line := self._line(execution.book)) is None:
            raise Blocked("out_of_scope", "tenor", f"{quote.curve} has no price for money {_TERMS[self.tenor]}.")
        borrowing.borrow(execution, line, cents(self.amount))


class LodgeCollateral(DeskAction):
    """Lodge a lot, or this face value of it, with the central bank for good. After lodging_days, allocate_repo
    borrows against it."""

    type: Literal["lodge_collateral"] = "lodge_collateral"
    quote: Annotated[IdOf[CentralBankQuote], Names.of(CentralBankQuote, versioned=True)]
    lot: Annotated[IdOf[Lot], Names.of(Lot)]
    face: Amount | None = None

    comes_with: ClassVar[dict[str, str]] = {"collateral_eligible": "lot quote"}

    def _face(self, book: Book) -> Cents:
        return cents(self.face) if self.face else book[self.lot].free_face

    def words(self, book: Book) -> str:
        return (
            f"lodge {book.bank.money(self._face(book))} face of {named(book, self.lot)} with {named(book, self.quote)}"
        )

    def cost(self, book: Book) -> Cents:
        return board.lodging_fee(book[self.quote], self._face(book))

    def cash(self, book: Book) -> Iterable[CashLeg]:
        if fee := self.cost(book):
            yield CashLeg(f"Fee to lodge {book[self.lot].id}", CashMove(book[self.quote].account, book.clock, -fee))

    def agree(self, execution: Execution) -> None:
        book, blotter, line = execution.book, execution.blotter, execution.live_quote(self.quote)
        part = usable_part(book, self.lot, self._face(execution.morning), "lot")
        if not board.repo_cash(book, part, line):
            raise Blocked("ineligible", "lot", f"{line.id} lends nothing against {part.id}.")
        execution.pay_fee(line, board.lodging_fee(line, part.face))
        ready, about = book.calendar.add(book.today, line.lodging_days), [line.id, part.id]
        effects = [
            book[part.id].with_parts(lodged=part.face),
            schedule(blotter, f"Lodging of {part.id}", ready.opening, None, part.face, buffer.LODGING, about, []),
        ]
        summary = f"Lodged {book.bank.money(part.face)} face of {part.id}, to be of use from {date_words(ready)}."
        blotter.write("lodged", summary, effects, about)
