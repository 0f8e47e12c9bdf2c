"""Cutting exposure to a provider: collateral, protection, an offset, and netting."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from engine.core.book import Blotter, Book
from engine.core.documents import Document
from engine.core.models import Id, Names
from engine.core.receipts import Effect, change
from engine.core.relations import Function
from engine.funding.actions.controls import ASSET, usable_lot
from engine.funding.day.execution import Blocked, Dealing, DeskAction
from engine.funding.finance import collateral, deals, flows, ledger, market
from engine.funding.relations.risk import netting_enforceable


class _TakeQuote(DeskAction):
    """Signs the one contract that a quote offers, and pays its fee."""

    quote: Id

    function = Function.CREDIT_MARKETS
    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}

    def agree(self, dealing: Dealing) -> None:
        quote = dealing.live_quote(self.quote)
        dealing.authorise(quote)
        dealing.pay_fee(quote, quote.money("fee"))
        contract, *rest = deals.relief(dealing.book, quote, dealing.blotter.new_id)
        summary = f"Took {quote.id}: {contract['id']}, {contract['title']}."
        dealing.blotter.write(
            "contract_signed",
            summary,
            [contract, *rest, change(quote.id, status="taken")],
            [quote.id, contract["id"]],
        )


class ExecuteCollateralAgreement(_TakeQuote):
    """Put a netting set under margin on the quoted terms."""

    type: Literal["execute_collateral_agreement"] = "execute_collateral_agreement"
    quote: Annotated[Id, Names(("collateral_quote",), versioned=True)]

    def agree(self, dealing: Dealing) -> None:
        netting_set = market.surviving_set(dealing.book, dealing.book[self.quote]["netting_set"])
        if standing := collateral.agreement_on(dealing.book, netting_set.id):
            raise Blocked("already_margined", "quote", f"{netting_set.id} is already under {standing.id}.")
        super().agree(dealing)


class ExecuteOffset(_TakeQuote):
    """Trade the offsetting swap. It nets only within its own netting set."""

    type: Literal["execute_offset"] = "execute_offset"
    quote: Annotated[Id, Names(("offset_quote",), versioned=True)]


class BuyProtection(_TakeQuote):
    """Hedge a swap against its own provider's default, saying whether that covers it in full."""

    type: Literal["buy_protection"] = "buy_protection"
    quote: Annotated[Id, Names(("protection_quote",), versioned=True)]
    swap: Annotated[Id, Names(("swap",))]

    comes_with: ClassVar[dict[str, str]] = {"hedge_covers": "quote swap"}


class ConsolidateNetting(DeskAction):
    """Move the trades of one netting set into another."""

    type: Literal["consolidate_netting"] = "consolidate_netting"
    netting_set: Annotated[Id, Names(("netting_set",))]
    into: Annotated[Id, Names(("netting_set",))]

    function = Function.LEGAL_COMPLIANCE
    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"netting_enforceable": "netting_set into"}

    def misfit(self, book: Book) -> str | None:
        return "name two different netting sets" if book[self.netting_set] is book[self.into] else None

    def agree(self, dealing: Dealing) -> None:
        book = dealing.book
        source, target = book[self.netting_set], book[self.into]
        if "merged_into" in source.fields or "merged_into" in target.fields:
            raise Blocked("already_closed", "netting_set", "One of these netting sets has been merged away already.")
        if not netting_enforceable(dealing.morning, source, target).holds:
            raise Blocked(
                "not_enforceable",
                "netting_set",
                f"No opinion in force covers netting {source.id} with {target.id}.",
            )
        if collateral.agreement_on(book, source.id) and collateral.agreement_on(book, target.id):
            raise Blocked(
                "already_margined",
                "netting_set",
                "Both sets have a collateral agreement, and one set can have only one.",
            )
        effects = merger(book, source, target)
        dealing.blotter.write("netted", f"{source.id} is merged into {target.id}.", effects, [source.id, target.id])


def merger(book: Book, source: Document, target: Document) -> list[Effect]:
    agreement = collateral.agreement_on(book, source.id)
    moved = [*market.swaps_in(book, source.id), *([agreement] if agreement else [])]
    return [*(change(each.id, netting_set=target.id) for each in moved), change(source.id, merged_into=target.id)]


class SubstituteCollateral(DeskAction):
    """Swap a lot held or posted for a replacement lot, or for cash of its collateral value."""

    type: Literal["substitute_collateral"] = "substitute_collateral"
    agreement: Annotated[Id, Names(("collateral_agreement",))]
    lot: Annotated[Id, Names(ASSET)]
    replacement: Annotated[Id | None, Names(ASSET)] = None

    function = Function.OPERATIONS
    comes_with: ClassVar[dict[str, str]] = {"collateral_eligible": "lot agreement"}

    @model_validator(mode="after")
    def _two_lots(self) -> Self:
        if self.lot == self.replacement:
            raise ValueError("a lot cannot replace itself")
        return self

    def agree(self, dealing: Dealing) -> None:
        book = dealing.book
        agreement, lot = book[self.agreement], book[self.lot]
        if (
            lot.kind != "lot"
            or lot.closed
            or lot.get("under") != agreement.id
            or lot["state"] not in ("held", "posted")
        ):
            raise Blocked("encumbered", "lot", f"{lot.id} is not collateral that can be moved under {agreement.id}.")
        ours, value = lot["state"] == "posted", collateral.contract_value(book, lot, agreement)
        then = [returned(lot)]
        now = [change(lot.id, state="in_transit")]
        account, held = ledger.CASH + agreement["account"], ledger.CASH_COLLATERAL + agreement.id
        if self.replacement:
            new = self._replacement(book, agreement, lot)
            now.append(change(new.id, state="in_transit", under=None))
            then.append(change(new.id, state="posted" if ours else "held", under=agreement.id))
        elif not ours:
            then.append(ledger.move(value, debit=account, credit=held))
        instead = book[self.replacement].id if self.replacement else ledger.usd(value)
        summary = f"{lot.id} is to be swapped for {instead} under {agreement.id}."
        about = [lot.id, agreement.id]

        def exchange(blotter: Blotter, *effects: Effect) -> None:
            at = book.calendar.settles(book.today, agreement["delivery"])
            credited = None if ours or self.replacement else agreement["account"]
            flow = flows.schedule(
                blotter, f"Substitution of {lot.id}", at, credited, value, "substitution", about, then
            )
            ledger.record(blotter, "substituted", summary, [*effects, flow], about)

        if ours and not self.replacement:
            dealing.pay(
                agreement["account"],
                value,
                lambda blotter: exchange(blotter, ledger.move(value, debit=held, credit=account)),
            )
            dealing.blotter.write("reserved", f"{lot.id} is recalled.", now, about)
        else:
            exchange(dealing.blotter, *now)

    def _replacement(self, book: Book, agreement: Document, lot: Document) -> Document:
        assert self.replacement
        new = book[self.replacement]
        if lot["state"] == "posted" or new.kind != "lot":
            usable_lot(book, new.id, "replacement")
        elif (new["state"], new.get("under")) != ("offered", agreement.id):
            raise Blocked("no_title", "replacement", f"{new.id} is not on offer under {agreement.id}.")
        require_eligible(new, agreement, "replacement")
        if collateral.contract_value(book, new, agreement) < collateral.contract_value(book, lot, agreement):
            raise Blocked("short_collateral", "replacement", f"{new.id} is worth less than {lot.id} after the haircut.")
        return new


def require_eligible(lot: Document, agreement: Document, field: str) -> None:
    if lot["asset_class"] not in agreement["eligible"]:
        raise Blocked(
            "ineligible", field, f"{agreement.id} does not take {lot['asset_class'].replace('_', ' ')} paper."
        )


def returned(lot: Document) -> Effect:
    """Collateral goes back to its owner: ours comes free, and theirs leaves the desk."""
    if lot["state"] == "posted":
        return change(lot.id, state="free", under=None)
    return change(lot.id, state="elsewhere", under=None, status="closed")
