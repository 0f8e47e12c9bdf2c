"""Discharging one named obligation. Nothing is paid unless the candidate pays it."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from engine.core.batches.models import Amount, IdOf, Names
from engine.core.book import Blotter, Book
from engine.core.documents import Ref
from engine.core.values import Cents, cents, date_words
from engine.funding.actions import costs
from engine.funding.actions.action import CashLeg, DeskAction
from engine.funding.actions.controls import AN_ASSET, require_eligible, usable_lot
from engine.funding.actions.wording import named
from engine.funding.day.execution import Blocked, Execution
from engine.funding.documents import Account, Lot, Obligation
from engine.funding.documents.records import ObligationType
from engine.funding.finance import collateral, ledger, obligations
from engine.funding.finance.cash import CashMove
from engine.funding.relations.assets import Asset

PAID_BY: dict[ObligationType, str] = {"margin_call": "meet_margin_call"}


def action_that_pays(obligation: Obligation) -> str:
    return "repay_facility" if obligation.is_divisible else PAID_BY.get(obligation.type, "settle_payable")


class Discharge(DeskAction):
    """Pays one named obligation."""

    obligation: Annotated[IdOf[Obligation], Names.of(Obligation)]

    def misfit(self, book: Book) -> str | None:
        owed = book[self.obligation]
        right = action_that_pays(owed)
        is_whole_repo = owed.type == "repo" and self.type == "settle_payable"
        return None if right == self.type or is_whole_repo else f"{owed.id} is paid with {right}"

    def paid(self, book: Book) -> Cents:
        """How much of the debt it pays."""
        return book[self.obligation].amount

    def words(self, book: Book) -> str:
        return f"pay {book.bank.money(self.paid(book))} on {named(book, self.obligation)}"

    def cost(self, book: Book) -> Cents:
        """A borrowing was charged for its whole term when it was taken, so repaying it early gives the rest back."""
        if self.obligation not in book or not (debt := book[self.obligation]).drawn:
            return 0
        principal = max(0, self.paid(book) - debt.interest)
        return -costs.interest(book, debt, principal, book.today, debt.due.day)

    def cash(self, book: Book) -> Iterable[CashLeg]:
        debt = book[self.obligation]
        cutoff = max(book.clock, min(debt.due, book.today.close))
        for account in (book[each] for each in self.references("account")):
            assert isinstance(account, Account)
            words = f"Pay {debt.id} {'(fatal) ' * debt.fatal}{debt.title}"
            yield CashLeg(words, CashMove(account.id, cutoff, -self.paid(book)))

    def _claim(self, execution: Execution) -> Obligation:
        owed = execution.book[self.obligation]
        if owed.closed or owed.id in execution.being_paid:
            raise Blocked("already_closed", "obligation", f"{owed.id} is no longer open.")
        if owed.drawn and owed.drawn.day >= execution.book.today:
            raise Blocked(
                "no_cash", "obligation", f"{owed.id} cannot be repaid until the day after its cash has arrived."
            )
        if execution.book.today < owed.due.day and not obligations.may_be_repaid_early(execution.book, owed):
            raise Blocked("not_open", "obligation", f"{owed.id} has a fixed term, to {date_words(owed.due.day)}.")
        execution.being_paid.add(owed.id)
        return owed

    def _pay(self, execution: Execution, account: Ref[Account]) -> None:
        owed, source = self._claim(execution), execution.book[account].id
        paid = self.paid(execution.book)

        def make(blotter: Blotter) -> None:
            effects = obligations.discharge(blotter.book, owed, paid, source, blotter.clock)
            summary = f"Paid {blotter.book.bank.money(paid)} on {owed.id} ({owed.title}) from {source}."
            ledger.record(blotter, "paid", summary, effects, _about(owed))

        execution.pay(source, paid, make)


def _about(owed: Obligation) -> list[str]:
    return [owed.id, owed.under] if owed.under else [owed.id]


class SettlePayable(Discharge):
    """Pay any obligation but a margin call, drawing or repo."""

    type: Literal["settle_payable"] = "settle_payable"
    account: Annotated[IdOf[Account], Names.of(Account)]

    comes_with: ClassVar[dict[str, str]] = {"already_paid": "obligation"}

    def agree(self, execution: Execution) -> None:
        self._pay(execution, self.account)


class RepayFacility(Discharge):
    """Repay a drawing or a repo, by default in full."""

    type: Literal["repay_facility"] = "repay_facility"
    account: Annotated[IdOf[Account], Names.of(Account)]
    amount: Amount | None = None

    def paid(self, book: Book) -> Cents:
        owed = super().paid(book)
        return min(cents(self.amount) or owed, owed) if self.amount else owed

    def agree(self, execution: Execution) -> None:
        self._pay(execution, self.account)


class MeetMarginCall(Discharge):
    """Meet a call from an account, or with one lot worth at least as much."""

    type: Literal["meet_margin_call"] = "meet_margin_call"
    account: Annotated[IdOf[Account] | None, Names.of(Account)] = None
    lot: Annotated[IdOf[Asset] | None, AN_ASSET] = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.account is None) == (self.lot is None):
            raise ValueError("give either an account or a lot")
        return self

    def words(self, book: Book) -> str:
        return f"meet {named(book, self.obligation)} with {named(book, self.lot)}" if self.lot else super().words(book)

    def agree(self, execution: Execution) -> None:
        if self.account:
            self._pay(execution, self.account)
        elif self.lot:
            self._deliver(execution, self.lot)

    def _deliver(self, execution: Execution, reference: Ref[Asset]) -> None:
        book, call = execution.book, self._claim(execution)
        agreement, lot = collateral.agreement_behind(book, call), book[reference]
        if agreement is None:
            raise Blocked("ineligible", "lot", f"{call.id} is under no collateral agreement, so only cash meets it.")
        if isinstance(lot, Lot) and lot.state == "held" and lot.under == agreement.id:
            moved = collateral.returned(lot)
        else:
            require_eligible(lot := usable_lot(book, reference, "lot"), agreement, "lot")
            moved = lot.change(Lot.state.to("posted"), Lot.under.to(agreement.id))
        if collateral.contract_value(book, lot, agreement) < call.amount:
            raise Blocked("short_collateral", "lot", f"{lot.id} is worth less than the call after the haircut.")
        effects = [moved, call.change(Obligation.status.to("paid"), Obligation.paid_at.to(book.clock))]
        if interest := call.interest:  # Late interest comes off the cash that we have posted.
            effects.append(ledger.move(interest, debit=ledger.ACCRUED_INTEREST, credit=ledger.owed_in(call)))
        ledger.record(execution.blotter, "paid", f"Met {call.id} with {lot.id}.", effects, [*_about(call), lot.id])
