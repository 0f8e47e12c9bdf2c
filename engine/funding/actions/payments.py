"""Discharging one named obligation. Nothing is paid unless the candidate pays it."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from engine.core.book import Blotter, Book
from engine.core.documents import Document
from engine.core.models import Amount, Id, Names
from engine.core.receipts import change
from engine.core.values import Cents, cents
from engine.funding.actions.controls import ASSET, usable_lot
from engine.funding.actions.relief import require_eligible, returned
from engine.funding.day.execution import Blocked, Dealing, DeskAction
from engine.funding.finance import collateral, ledger, obligations

PAID_BY = {"margin_call": "meet_margin_call", "facility": "repay_facility"}


def action_that_pays(obligation: Document) -> str:
    return PAID_BY.get(obligation["type"], "settle_payable")


class _Discharge(DeskAction):
    obligation: Annotated[Id, Names(("obligation",))]

    def misfit(self, book: Book) -> str | None:
        owed = book[self.obligation]
        right = action_that_pays(owed)
        return None if right == self.type else f"{owed.id} is paid with {right}"

    def _claim(self, dealing: Dealing) -> Document:
        owed = dealing.book[self.obligation]
        if owed.closed or owed.id in dealing.being_paid:
            raise Blocked("already_closed", "obligation", f"{owed.id} is no longer open.")
        if owed.get("drawn", "") > dealing.book.clock:
            raise Blocked("no_cash", "obligation", f"{owed.id} cannot be repaid before its cash has arrived.")
        dealing.being_paid.add(owed.id)
        return owed

    def _pay(self, dealing: Dealing, account: str, amount: Cents | None = None) -> None:
        owed, source = self._claim(dealing), dealing.book[account].id
        paid = min(amount or owed.money("amount"), owed.money("amount"))

        def make(blotter: Blotter) -> None:
            effects = obligations.discharge(blotter.book, owed, paid, source, blotter.clock)
            summary = f"Paid {ledger.usd(paid)} on {owed.id} ({owed.title}) from {source}."
            ledger.record(blotter, "paid", summary, effects, _about(owed))

        dealing.pay(source, paid, make)


def _about(owed: Document) -> list[str]:
    return [owed.id, owed["under"]] if "under" in owed.fields else [owed.id]


class SettlePayable(_Discharge):
    """Pay any obligation but a margin call or drawing, as soon as the account can."""

    type: Literal["settle_payable"] = "settle_payable"
    account: Annotated[Id, Names(("account",))]

    comes_with: ClassVar[dict[str, str]] = {"already_paid": "obligation"}

    def agree(self, dealing: Dealing) -> None:
        self._pay(dealing, self.account)


class RepayFacility(_Discharge):
    """Repay a drawing, in full unless an amount is given."""

    type: Literal["repay_facility"] = "repay_facility"
    account: Annotated[Id, Names(("account",))]
    amount: Amount | None = None

    def agree(self, dealing: Dealing) -> None:
        self._pay(dealing, self.account, cents(self.amount) if self.amount else None)


class MeetMarginCall(_Discharge):
    """Meet a call from an account, or with one lot worth at least as much."""

    type: Literal["meet_margin_call"] = "meet_margin_call"
    account: Annotated[Id | None, Names(("account",))] = None
    lot: Annotated[Id | None, Names(ASSET)] = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.account is None) == (self.lot is None):
            raise ValueError("give either an account or a lot")
        return self

    def agree(self, dealing: Dealing) -> None:
        if self.lot is None:
            self._pay(dealing, self.account or "")
            return
        book, call = dealing.book, self._claim(dealing)
        agreement, lot = book[call["under"]], book[self.lot]
        theirs = lot.get("state") == "held" and lot.get("under") == agreement.id
        if not theirs:
            require_eligible(usable_lot(book, lot.id, "lot"), agreement, "lot")
        if collateral.contract_value(book, lot, agreement) < call.money("amount"):
            raise Blocked("short_collateral", "lot", f"{lot.id} is worth less than the call after the haircut.")
        effects = [
            returned(lot) if theirs else change(lot.id, state="posted", under=agreement.id),
            change(call.id, status="paid", paid_at=book.clock),
        ]
        if interest := call.money("interest"):  # Late interest comes off the cash that we have posted.
            effects.append(ledger.move(interest, debit=ledger.ACCRUED_INTEREST, credit=ledger.owed_in(call)))
        ledger.record(dealing.blotter, "paid", f"Met {call.id} with {lot.id}.", effects, [*_about(call), lot.id])
