"""Exchanging collateral that is held or posted."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from engine.core.batches.models import IdOf, Names
from engine.core.book import Blotter, Book
from engine.core.documents import Effect, Ref
from engine.core.values import Cents
from engine.funding.actions.action import CashLeg, DeskAction
from engine.funding.actions.controls import AN_ASSET, require_eligible, usable_lot
from engine.funding.actions.wording import named
from engine.funding.day.execution import Blocked, Execution
from engine.funding.day.settlement import schedule
from engine.funding.documents import CollateralAgreement, Lot
from engine.funding.finance import collateral, ledger
from engine.funding.finance.cash import CashMove
from engine.funding.relations.assets import Asset


class SubstituteCollateral(DeskAction):
    """Swap a lot held or posted for a replacement lot, or for cash of its collateral value."""

    type: Literal["substitute_collateral"] = "substitute_collateral"
    agreement: Annotated[IdOf[CollateralAgreement], Names.of(CollateralAgreement)]
    lot: Annotated[IdOf[Asset], AN_ASSET]
    replacement: Annotated[IdOf[Asset] | None, AN_ASSET] = None

    comes_with: ClassVar[dict[str, str]] = {"collateral_eligible": "lot agreement"}

    @model_validator(mode="after")
    def _two_lots(self) -> Self:
        if self.lot == self.replacement:
            raise ValueError("a lot cannot replace itself")
        return self

    def words(self, book: Book) -> str:
        instead = named(book, self.replacement) if self.replacement else "cash"
        return f"exchange {named(book, self.lot)} for {instead}"

    def cost(self, book: Book) -> Cents:
        return 0

    def cash(self, book: Book) -> Iterable[CashLeg]:
        agreement, lot = book[self.agreement], book[self.lot]
        if self.replacement or not isinstance(lot, Lot):
            return
        value, arrives = (
            collateral.contract_value(book, lot, agreement),
            book.calendar.settles(book.today, agreement.delivery),
        )
        at, amount = (book.clock, -value) if lot.state == "posted" else (arrives, value)
        yield CashLeg(f"Cash in place of {lot.id}", CashMove(agreement.account, at, amount), (lot.id,))

    def agree(self, execution: Execution) -> None:
        book = execution.book
        agreement, lot = book[self.agreement], book[self.lot]
        if not isinstance(lot, Lot) or lot.closed or lot.under != agreement.id or not lot.is_collateral:
            raise Blocked("encumbered", "lot", f"{lot.id} is not collateral that can be moved under {agreement.id}.")
        ours, value = lot.state == "posted", collateral.contract_value(book, lot, agreement)
        now, then = [lot.change(Lot.state.to("in_transit"))], [collateral.returned(lot)]
        account, held = ledger.CASH + agreement.account, ledger.CASH_COLLATERAL + agreement.id
        new = _replacement(book, self.replacement, agreement, lot) if self.replacement else None
        if new:
            now.append(new.change(Lot.state.to("in_transit"), Lot.under.to(None)))
            then.append(new.change(Lot.state.to("posted" if ours else "held"), Lot.under.to(agreement.id)))
        elif not ours:
            then.append(ledger.move(value, debit=account, credit=held))
        summary = f"{lot.id} is to be swapped for {new.id if new else book.bank.money(value)} under {agreement.id}."
        about = (lot.id, agreement.id)

        def exchange(blotter: Blotter, *effects: Effect) -> None:
            at = book.calendar.settles(book.today, agreement.delivery)
            credited = None if ours or new else agreement.account
            flow = schedule(blotter, f"Substitution of {lot.id}", at, credited, value, "substitution", about, then)
            ledger.record(blotter, "substituted", summary, [*effects, flow], about)

        if ours and not new:
            posting = ledger.move(value, debit=held, credit=account)
            execution.pay(agreement.account, value, lambda blotter: exchange(blotter, posting))
            execution.blotter.write("reserved", f"{lot.id} is recalled.", now, about)
        else:
            exchange(execution.blotter, *now)


def _replacement(book: Book, reference: Ref[Asset], agreement: CollateralAgreement, old: Lot) -> Lot:
    """Our own lot replaces one that we posted. One that we hold is replaced by a lot that its poster offers."""
    new = book[reference]
    if old.state == "posted" or not isinstance(new, Lot):
        new = usable_lot(book, reference, "replacement")
    elif new.state != "offered" or new.under != agreement.id:
        raise Blocked("no_title", "replacement", f"{new.id} is not on offer under {agreement.id}.")
    require_eligible(new, agreement, "replacement")
    if collateral.contract_value(book, new, agreement) < collateral.contract_value(book, old, agreement):
        raise Blocked("short_collateral", "replacement", f"{new.id} is worth less than {old.id} after the haircut.")
    return new
