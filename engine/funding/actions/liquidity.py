"""Raising cash, and moving it to where it is needed."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from engine.core.batches.models import Amount, IdOf, IdsOf, Names
from engine.core.book import Blotter, Book
from engine.core.documents import Effect, Ref
from engine.core.values import Cents, cents, date_words, rounded
from engine.funding.actions import borrowing, costs
from engine.funding.actions.action import CashLeg, DeskAction
from engine.funding.actions.controls import AN_ASSET, usable_lot, usable_part, use_capacity
from engine.funding.actions.wording import listed, named
from engine.funding.day.execution import Blocked, Execution
from engine.funding.day.settlement import schedule
from engine.funding.documents import Account, CentralBankQuote, FacilityQuote, Lot, Quote, RepoQuote, SaleQuote
from engine.funding.finance import board, buffer, ledger, new_contracts, repos
from engine.funding.finance.cash import CashMove
from engine.funding.relations.assets import Asset


class DrawFacility(DeskAction):
    """Borrow on a facility. The cash arrives at its settlement time."""

    type: Literal["draw_facility"] = "draw_facility"
    quote: Annotated[IdOf[FacilityQuote], Names.of(FacilityQuote, versioned=True)]
    amount: Amount

    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}

    def words(self, book: Book) -> str:
        return f"draw {book.bank.money(cents(self.amount))} on {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        return borrowing.unsecured_cost(book, book[self.quote], cents(self.amount))

    def cash(self, book: Book) -> Iterable[CashLeg]:
        return borrowing.unsecured_cash(book, book[self.quote], cents(self.amount))

    def agree(self, execution: Execution) -> None:
        borrowing.borrow(execution, execution.live_quote(self.quote), cents(self.amount))


class AllocateRepo(DeskAction):
    """Pledge lots for market value less haircuts; if the quote takes parts, all that is free or this face."""

    type: Literal["allocate_repo"] = "allocate_repo"
    quote: Annotated[IdOf[RepoQuote], Names.of(RepoQuote, versioned=True)]
    lots: Annotated[IdsOf[Asset], AN_ASSET, Field(min_length=1)]
    face: Amount | None = None

    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}

    def misfit(self, book: Book) -> str | None:
        if self.face and len(self.lots) > 1:
            return "with a face value, name one lot"
        return "a lot is listed twice" if len({book[lot].id for lot in self.lots}) < len(self.lots) else None

    def _face(self, book: Book, lot: Lot) -> Cents:
        line = book[self.quote]
        if self.face:
            return cents(self.face)
        return buffer.available_to(book, line, lot, book.today) if buffer.takes_part(book, line, lot) else lot.face

    def pledges(self, book: Book) -> list[repos.Pledge]:
        lots = [lot.part(self._face(book, lot)) for name in self.lots if isinstance(lot := book[name], Lot)]
        return [each for lot in lots if (each := repos.pledge(book, lot, book[self.quote]))]

    def words(self, book: Book) -> str:
        lots = listed(named(book, each) for each in self.lots)
        return f"pledge {_so_much_of(book, self.face)}{lots} to {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        return rounded(sum(each.cost for each in self.pledges(book)))

    def cash(self, book: Book) -> Iterable[CashLeg]:
        line, raised = book[self.quote], sum(each.cash for each in self.pledges(book))
        yield CashLeg(f"Repo on {line.id}", CashMove(line.account, board.arrival(book, line), raised), self.lots)

    def agree(self, execution: Execution) -> None:
        book, quote = execution.book, execution.live_quote(self.quote)
        given = [self._given(execution, quote, each) for each in sorted(self.lots)]
        by_issuer, raised = repos.pledged_by_issuer(book, quote), dict[str, Cents]()
        for lot in given:
            if not (cash := board.repo_cash(book, lot, quote)):
                raise Blocked("ineligible", "lots", f"{quote.id} lends nothing against {lot.id}.")
            raised[lot.id] = cash
            by_issuer[lot.issuer] += cash
            if quote.issuer_limit is not None and by_issuer[lot.issuer] > quote.issuer_limit:
                limit = book.bank.money(quote.issuer_limit)
                raise Blocked(
                    "concentration",
                    "lots",
                    f"{quote.id} lends at most {limit} on the paper of {book[lot.issuer].title}.",
                )
        use_capacity(book, quote, sum(raised.values()))
        parts = [each for each in given if buffer.takes_part(book, quote, each)]
        if whole := [each for each in given if each not in parts]:
            borrowing.borrow(execution, quote, sum(raised[each.id] for each in whole), whole)
        for part in parts:  # Each is a repo of its own, so that it can be repaid a part at a time.
            borrowing.borrow(execution, book[quote.id], raised[part.id], [book[part.id]], part.face)

    def _given(self, execution: Execution, quote: RepoQuote, reference: Ref[Asset]) -> Lot:
        """The lot, or the part of it, that the lender gets."""
        book, lot = execution.book, execution.morning[reference]
        if isinstance(lot, Lot) and isinstance(quote, CentralBankQuote):
            face, ready = self._face(execution.morning, lot), buffer.ready(book, book[lot.id], book.today)
            if not 0 < face <= ready:
                message = f"Only {book.bank.money(ready)} face of {lot.id} is lodged, ready and not borrowed against."
                raise Blocked("not_lodged", "lots", message)
            return book[lot.id].part(face)
        if isinstance(lot, Lot) and buffer.takes_part(book, quote, lot):
            return usable_part(book, reference, self._face(execution.morning, lot), "lots")
        return _whole(book, usable_lot(book, reference, "lots", or_reused=True), quote, self.face)


def _so_much_of(book: Book, face: str | None) -> str:
    return f"{book.bank.money(cents(face))} face of " if face else ""


def _whole(book: Book, lot: Lot, quote: Quote, face: str | None) -> Lot:
    if face and cents(face) != lot.face:
        raise Blocked(
            "out_of_scope", "face", f"{quote.id} takes {lot.id} only whole: {book.bank.money(lot.face)} face."
        )
    return lot


class SellAsset(DeskAction):
    """Hit a bid with its lot, or this face of it."""

    type: Literal["sell_asset"] = "sell_asset"
    quote: Annotated[IdOf[SaleQuote], Names.of(SaleQuote, versioned=True)]
    lot: Annotated[IdOf[Asset], AN_ASSET]
    face: Amount | None = None

    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"has_title": "lot"}

    def _face(self, book: Book) -> Cents:
        bid = book[self.quote]
        return cents(self.face) if self.face else book[bid.lot].free_face if bid.parts else book[bid.lot].face

    def words(self, book: Book) -> str:
        return f"sell {_so_much_of(book, self.face)}{named(book, self.lot)} to {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        return costs.sale(book, book[self.quote], self._face(book))

    def cash(self, book: Book) -> Iterable[CashLeg]:
        if isinstance(lot := book[self.lot], Lot):
            bid = book[self.quote]
            raised = board.sale_cash(lot.part(self._face(book)) if bid.lot == lot.id else lot, bid)
            yield CashLeg(f"Sell {lot.id}", CashMove(bid.account, board.arrival(book, bid), raised), (lot.id,))

    def agree(self, execution: Execution) -> None:
        book, blotter = execution.book, execution.blotter
        quote, sold = self._checked(execution)
        lot, cash, at = book[sold.id], board.sale_cash(sold, quote), board.arrival(book, quote)
        then = [ledger.move(cash, debit=ledger.CASH + quote.account, credit=ledger.RECEIVABLES)]
        if is_whole := sold.face == lot.face:
            then.append(lot.change(Lot.title_holder.to(quote.buyer), Lot.state.to("elsewhere"), Lot.status.to("sold")))
        effects = [
            *new_contracts.sale(lot, sold.face, quote),
            quote.change(Quote.status.to("taken") if is_whole else SaleQuote.used.to(quote.used + sold.face)),
            schedule(blotter, f"Sale of {lot.id}", at, quote.account, cash, "sale", [quote.id, lot.id], then),
        ]
        what = lot.id if is_whole else f"{book.bank.money(sold.face)} face of {lot.id}"
        summary = f"Sold {what} for {book.bank.money(cash)}, to settle {date_words(at)}."
        blotter.write("sold", summary, effects, [quote.id, lot.id])

    def _checked(self, execution: Execution) -> tuple[SaleQuote, Lot]:
        """The bid, and the lot or the part of it that is sold."""
        book, morning = execution.book, execution.morning
        if (bid := book[self.quote]).parts and bid.lot == book[self.lot].id:
            sold = usable_part(book, self.lot, self._face(morning), "lot")
        else:
            sold = _whole(book, usable_lot(book, self.lot, "lot"), bid, self.face)
        quote = execution.live_quote(self.quote)
        if quote.lot != sold.id:
            raise Blocked("out_of_scope", "lot", f"{quote.id} is a bid for {quote.lot} only.")
        if quote.used != morning[self.quote].used:
            raise Blocked("no_capacity", "quote", f"{quote.id} takes one sale a day. Give the whole face value in one.")
        if sold.face > quote.remaining:
            left = book.bank.money(quote.remaining)
            raise Blocked("no_capacity", "quote", f"{quote.id} takes {left} face, less than is offered.")
        execution.authorise(quote, amount=quote.used + sold.face)
        return quote, sold


class TransferCash(DeskAction):
    """Move cash. It arrives at the sender's next transfer time."""

    type: Literal["transfer_cash"] = "transfer_cash"
    account: Annotated[IdOf[Account], Names.of(Account)]
    to: Annotated[IdOf[Account], Names.of(Account)]
    amount: Amount

    def misfit(self, book: Book) -> str | None:
        return "name two different accounts" if book[self.account] is book[self.to] else None

    def words(self, book: Book) -> str:
        return f"move {book.bank.money(cents(self.amount))} from {named(book, self.account)} to {named(book, self.to)}"

    def cost(self, book: Book) -> Cents:
        return 0

    def cash(self, book: Book) -> Iterable[CashLeg]:
        source, target, amount = book[self.account], book[self.to], cents(self.amount)
        arrives = book.calendar.settles(book.today, source.transfer)
        yield CashLeg(f"Transfer to {target.id}", CashMove(source.id, book.clock, -amount))
        yield CashLeg(f"Transfer from {source.id}", CashMove(target.id, arrives, amount))

    def agree(self, execution: Execution) -> None:
        book, amount = execution.book, cents(self.amount)
        source, target = book[self.account], book[self.to]
        about = [source.id, target.id]

        def send(blotter: Blotter) -> None:
            at = book.calendar.settles(book.today, source.transfer)
            if at < blotter.clock:  # Funded after today's window had shut.
                at = book.calendar.settles(book.calendar.add(book.today, 1), source.transfer)
            arrival = ledger.move(amount, debit=ledger.CASH + target.id, credit=ledger.IN_TRANSIT)
            effects: list[Effect] = [
                ledger.move(amount, debit=ledger.IN_TRANSIT, credit=ledger.CASH + source.id),
                schedule(blotter, f"Transfer from {source.id}", at, target.id, amount, "transfer", about, [arrival]),
            ]
            ledger.record(
                blotter,
                "transferred",
                f"Sent {book.bank.money(amount)} from {source.id} to {target.id}.",
                effects,
                about,
            )

        execution.pay(source.id, amount, send, transfer=True)
