"""Cutting exposure to a provider: collateral, protection, an offset, and netting."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal

from engine.core.batches.models import IdOf, Names
from engine.core.book import Book
from engine.core.values import Cents
from engine.funding.actions import costs
from engine.funding.actions.action import CashLeg, DeskAction
from engine.funding.actions.wording import named
from engine.funding.day.execution import Blocked, Execution
from engine.funding.documents import CollateralQuote, NettingSet, OffsetQuote, ProtectionQuote, Quote, ReliefQuote, Swap
from engine.funding.finance import collateral, market, new_contracts
from engine.funding.finance.cash import CashMove
from engine.funding.relations.risk import netting_enforceable


class TakeQuote(DeskAction):
    """Signs the one contract that a quote offers, and pays its fee."""

    quote: IdOf[ReliefQuote]

    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}

    def words(self, book: Book) -> str:
        return f"take {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        return costs.relief(book, book[self.quote])

    def cash(self, book: Book) -> Iterable[CashLeg]:
        if (quote := book[self.quote]).fee:
            yield CashLeg(f"Fee on {quote.id}", CashMove(quote.account, book.clock, -quote.fee))

    def agree(self, execution: Execution) -> None:
        quote = execution.live_quote(self.quote)
        execution.authorise(quote)
        execution.pay_fee(quote, quote.fee)
        effects = new_contracts.relief(execution.book, quote, execution.blotter.new_id)
        contract = next(each for each in effects if each["op"] == "put")
        summary = f"Took {quote.id}: {contract['id']}, {contract['title']}."
        effects.append(quote.change(Quote.status.to("taken")))
        execution.blotter.write("contract_signed", summary, effects, [quote.id, contract["id"]])


class ExecuteCollateralAgreement(TakeQuote):
    """Margin a netting set on the quoted terms."""

    type: Literal["execute_collateral_agreement"] = "execute_collateral_agreement"
    quote: Annotated[IdOf[CollateralQuote], Names.of(CollateralQuote, versioned=True)]

    def agree(self, execution: Execution) -> None:
        netting_set = market.surviving_set(execution.book, execution.book[self.quote].netting_set)
        if standing := collateral.agreement_on(execution.book, netting_set.id):
            raise Blocked("already_margined", "quote", f"{netting_set.id} is already under {standing.id}.")
        super().agree(execution)


class ExecuteOffset(TakeQuote):
    """Trade the offsetting swap. It nets only within its own netting set."""

    type: Literal["execute_offset"] = "execute_offset"
    quote: Annotated[IdOf[OffsetQuote], Names.of(OffsetQuote, versioned=True)]


class BuyProtection(TakeQuote):
    """Hedge a swap against its own provider's default, saying whether that covers it in full."""

    type: Literal["buy_protection"] = "buy_protection"
    quote: Annotated[IdOf[ProtectionQuote], Names.of(ProtectionQuote, versioned=True)]
    swap: Annotated[IdOf[Swap], Names.of(Swap)]

    comes_with: ClassVar[dict[str, str]] = {"hedge_covers": "quote swap"}


class ConsolidateNetting(DeskAction):
    """Merge one netting set into another."""

    type: Literal["consolidate_netting"] = "consolidate_netting"
    netting_set: Annotated[IdOf[NettingSet], Names.of(NettingSet)]
    into: Annotated[IdOf[NettingSet], Names.of(NettingSet)]

    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"netting_enforceable": "netting_set into"}

    def misfit(self, book: Book) -> str | None:
        return "name two different netting sets" if book[self.netting_set] is book[self.into] else None

    def words(self, book: Book) -> str:
        return f"merge {named(book, self.netting_set)} into {named(book, self.into)}"

    def cost(self, book: Book) -> Cents:
        return 0

    def cash(self, book: Book) -> Iterable[CashLeg]:
        return ()

    def agree(self, execution: Execution) -> None:
        book = execution.book
        source, target = book[self.netting_set], book[self.into]
        if source.merged_into or target.merged_into:
            raise Blocked("already_closed", "netting_set", "One of these netting sets has been merged away already.")
        if not netting_enforceable(execution.morning, source, target).holds:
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
        effects = new_contracts.merger(book, source, target)
        execution.blotter.write("netted", f"{source.id} is merged into {target.id}.", effects, [source.id, target.id])
