"""Raising cash, and moving it to where it is needed."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from engine.core.batches.models import Amount, IdOf, IdsOf, Names
from engine.core.book import Blotter, Book
from engine.core.documents import Effect
from engine.core.values import Cents, cents, date_words, rounded
from engine.funding.actions import costs
from engine.funding.actions.action import CashLeg, DeskAction
from engine.funding.actions.controls import AN_ASSET, usable_lot, use_capacity
from engine.funding.actions.wording import listed, named
from engine.funding.day.execution import Blocked, Execution
from engine.funding.day.settlement import schedule
from engine.funding.documents import Account, FacilityQuote, Lot, Obligation, Quote, RepoQuote, SaleQuote, ShortTermLine
from engine.funding.documents.contracts import USUAL_CUTOFF
from engine.funding.documents.records import ObligationType
from engine.funding.finance import board, ledger, new_contracts, repos
from engine.funding.finance.cash import CashMove
from engine.funding.relations.assets import Asset


def _borrow(execution: Execution, quote: ShortTermLine, amount: Cents, lots: Sequence[Lot] = ()) -> None:
    """Open the debt now, and have its cash arrive at the quoted time."""
    book, blotter = execution.book, execution.blotter
    used = use_capacity(book, quote, amount)
    execution.authorise(quote, amount=quote.used + amount)
    at, name, pledged = board.arrival(book, quote), blotter.new_id(Obligation), [lot.id for lot in lots]
    kind: ObligationType = "repo" if lots else "facility"
    title = f"{'Repo with' if lots else 'Drawing from'} {book[quote.lender].title}"
    debt = Obligation.opened(
        name,
        title,
        Obligation.type.to(kind),
        Obligation.payee.to(quote.lender),
        Obligation.amount.to(amount),
        Obligation.due.to(board.due_back(book, quote).at(USUAL_CUTOFF)),
        Obligation.under.to(quote.id),
        Obligation.rate.to(quote.rate),
        Obligation.drawn.to(at),
        *([Obligation.lots.to(pledged)] if lots else []),
        *([Obligation.fixed_term.to(True)] if isinstance(quote, RepoQuote) and quote.fixed_term else []),
    )
    arrival = ledger.move(amount, debit=ledger.CASH + quote.account, credit=ledger.SHORT_TERM)
    effects = [
        used,
        debt,
        *(lot.change(Lot.state.to("pledged"), Lot.pledged_for.to(name)) for lot in lots),
        schedule(blotter, title, at, quote.account, amount, kind, [quote.id], [arrival]),
    ]
    summary = f"Borrowed {book.bank.money(amount)} on {quote.id} ({name}), to arrive {date_words(at)}."
    blotter.write("borrowed", summary, effects, [quote.id, *pledged])


class DrawFacility(DeskAction):
    """Borrow on a facility. The cash arrives at its settlement time, not before."""

    type: Literal["draw_facility"] = "draw_facility"
    quote: Annotated[IdOf[FacilityQuote], Names.of(FacilityQuote, versioned=True)]
    amount: Amount

    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}

    def words(self, book: Book) -> str:
        return f"draw {book.bank.money(cents(self.amount))} on {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        line = book[self.quote]
        arrives, back = board.arrival(book, line).day, board.due_back(book, line)
        return costs.over_ois(book, cents(self.amount), line.rate, arrives, back)

    def cash(self, book: Book) -> Iterable[CashLeg]:
        line = book[self.quote]
        yield CashLeg(f"Draw on {line.id}", CashMove(line.account, board.arrival(book, line), cents(self.amount)))

    def agree(self, execution: Execution) -> None:
        _borrow(execution, execution.live_quote(self.quote), cents(self.amount))


class AllocateRepo(DeskAction):
    """Pledge whole lots to one lender for market value less its haircuts."""

    type: Literal["allocate_repo"] = "allocate_repo"
    quote: Annotated[IdOf[RepoQuote], Names.of(RepoQuote, versioned=True)]
    lots: Annotated[IdsOf[Asset], AN_ASSET, Field(min_length=1)]

    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}

    def misfit(self, book: Book) -> str | None:
        return "a lot is listed twice" if len({book[lot].id for lot in self.lots}) < len(self.lots) else None

    def _pledges(self, book: Book) -> list[repos.Pledge]:
        lots = [lot for name in self.lots if isinstance(lot := book[name], Lot)]
        return [each for lot in lots if (each := repos.pledge(book, lot, book[self.quote]))]

    def words(self, book: Book) -> str:
        return f"pledge {listed(named(book, each) for each in self.lots)} to {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        return rounded(sum(each.cost for each in self._pledges(book)))

    def cash(self, book: Book) -> Iterable[CashLeg]:
        line, raised = book[self.quote], sum(each.cash for each in self._pledges(book))
        yield CashLeg(f"Repo on {line.id}", CashMove(line.account, board.arrival(book, line), raised), self.lots)

    def agree(self, execution: Execution) -> None:
        book, quote = execution.book, execution.live_quote(self.quote)
        lots = [usable_lot(book, lot, "lots", or_reused=True) for lot in sorted(self.lots)]
        by_issuer, raised = repos.pledged_by_issuer(book, quote), 0
        for lot in lots:
            if not (cash := board.repo_cash(book, lot, quote)):
                raise Blocked("ineligible", "lots", f"{quote.id} lends nothing against {lot.id}.")
            raised += cash
            by_issuer[lot.issuer] += cash
            if quote.issuer_limit is not None and by_issuer[lot.issuer] > quote.issuer_limit:
                limit = book.bank.money(quote.issuer_limit)
                raise Blocked(
                    "concentration",
                    "lots",
                    f"{quote.id} lends at most {limit} on the paper of {book[lot.issuer].title}.",
                )
        _borrow(execution, quote, raised, lots)


class SellAsset(DeskAction):
    """Hit a bid with the whole lot that it names."""

    type: Literal["sell_asset"] = "sell_asset"
    quote: Annotated[IdOf[SaleQuote], Names.of(SaleQuote, versioned=True)]
    lot: Annotated[IdOf[Asset], AN_ASSET]

    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"has_title": "lot"}

    def words(self, book: Book) -> str:
        return f"sell {named(book, self.lot)} to {named(book, self.quote)}"

    def cost(self, book: Book) -> Cents:
        return costs.sale(book, book[self.quote])

    def cash(self, book: Book) -> Iterable[CashLeg]:
        if isinstance(lot := book[self.lot], Lot):
            bid = book[self.quote]
            proceeds = CashMove(bid.account, board.arrival(book, bid), board.sale_cash(lot, bid))
            yield CashLeg(f"Sell {lot.id}", proceeds, (lot.id,))

    def agree(self, execution: Execution) -> None:
        book, blotter = execution.book, execution.blotter
        lot, quote = usable_lot(book, self.lot, "lot"), execution.live_quote(self.quote)
        if quote.lot != lot.id:
            raise Blocked("out_of_scope", "lot", f"{quote.id} is a bid for {quote.lot} only.")
        if lot.face > quote.capacity:
            raise Blocked(
                "no_capacity",
                "quote",
                f"{quote.id} takes {book.bank.money(quote.capacity)} face, less than the lot.",
            )
        execution.authorise(quote, amount=lot.face)
        cash, at = board.sale_cash(lot, quote), board.arrival(book, quote)
        then = [
            ledger.move(cash, debit=ledger.CASH + quote.account, credit=ledger.RECEIVABLES),
            lot.change(Lot.title_holder.to(quote.buyer), Lot.state.to("elsewhere"), Lot.status.to("sold")),
        ]
        effects = [
            *new_contracts.sale(lot, quote),
            quote.change(Quote.status.to("taken")),
            schedule(blotter, f"Sale of {lot.id}", at, quote.account, cash, "sale", [quote.id, lot.id], then),
        ]
        blotter.write(
            "sold",
            f"Sold {lot.id} for {book.bank.money(cash)}, to settle {date_words(at)}.",
            effects,
            [quote.id, lot.id],
        )


class TransferCash(DeskAction):
    """Move cash to another account. It arrives at the sending account's next transfer time."""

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
