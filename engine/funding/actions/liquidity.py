"""Raising cash, and moving it to where it is needed."""

from collections import Counter
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from engine.core.book import Blotter, Book
from engine.core.documents import Document
from engine.core.models import Amount, Id, Ids, Names
from engine.core.receipts import Effect, change
from engine.core.relations import Function
from engine.core.values import Cents, cents, date_words, money_text
from engine.funding.actions.controls import ASSET, usable_lot, use_capacity
from engine.funding.day.execution import Blocked, Dealing, DeskAction
from engine.funding.day.fixings import USUAL_CUTOFF
from engine.funding.finance import deals, flows, ledger


def _borrow(dealing: Dealing, quote: Document, amount: Cents, kind: str, lots: list[str] | None = None) -> None:
    """Open the debt now, and have its cash arrive at the quoted time."""
    book, blotter = dealing.book, dealing.blotter
    used = use_capacity(quote, amount)
    dealing.authorise(quote, amount=quote.money("used") + amount)
    at, name, lender = deals.arrival(book, quote), blotter.new_id("OB"), book[quote["lender"]]
    due = f"{book.calendar.add(at, max(1, quote['term_days']))}T{USUAL_CUTOFF}"
    title = f"{'Repo with' if lots else 'Drawing from'} {lender.title}"
    terms = {
        "amount": money_text(amount),
        "due": due,
        "under": quote.id,
        "rate": quote["rate"],
        "drawn": at,
        "lots": lots,
    }
    arrival = ledger.move(amount, debit=ledger.CASH + quote["account"], credit=ledger.SHORT_TERM)
    effects = [
        used,
        ledger.opened(name, "obligation", title, type=kind, payee=lender.id, **terms),
        *(change(lot, state="pledged", pledged_for=name) for lot in lots or ()),
        flows.schedule(blotter, title, at, quote["account"], amount, kind, [quote.id], [arrival]),
    ]
    summary = f"Borrowed {ledger.usd(amount)} on {quote.id} ({name}), to arrive {date_words(at)}."
    blotter.write("borrowed", summary, effects, [quote.id, *(lots or ())])


class DrawFacility(DeskAction):
    """Borrow on a facility. The cash arrives at its settlement time, not before."""

    type: Literal["draw_facility"] = "draw_facility"
    quote: Annotated[Id, Names(("facility_quote",), versioned=True)]
    amount: Amount

    function = Function.CAPITAL_LIQUIDITY
    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}

    def agree(self, dealing: Dealing) -> None:
        _borrow(dealing, dealing.live_quote(self.quote), cents(self.amount), "facility")


class AllocateRepo(DeskAction):
    """Pledge whole lots to one lender for market value less its haircuts."""

    type: Literal["allocate_repo"] = "allocate_repo"
    quote: Annotated[Id, Names(("repo_quote",), versioned=True)]
    lots: Annotated[Ids, Names(ASSET), Field(min_length=1)]

    function = Function.CAPITAL_LIQUIDITY
    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}

    def misfit(self, book: Book) -> str | None:
        return "a lot is listed twice" if len({book[lot].id for lot in self.lots}) < len(self.lots) else None

    def agree(self, dealing: Dealing) -> None:
        book, quote = dealing.book, dealing.live_quote(self.quote)
        lots = [usable_lot(book, lot, "lots", or_reused=True) for lot in sorted(self.lots)]
        by_issuer, raised = pledged_by_issuer(book, quote), 0
        for lot in lots:
            if not (cash := deals.repo_cash(book, lot, quote)):
                raise Blocked("ineligible", "lots", f"{quote.id} lends nothing against {lot.id}.")
            raised += cash
            by_issuer[lot["issuer"]] += cash
            if "issuer_limit" in quote.fields and by_issuer[lot["issuer"]] > quote.money("issuer_limit"):
                limit = ledger.usd(quote.money("issuer_limit"))
                raise Blocked(
                    "concentration",
                    "lots",
                    f"{quote.id} lends at most {limit} on the paper of {book.name_of(lot['issuer'])}.",
                )
        _borrow(dealing, quote, raised, "repo", [lot.id for lot in lots])


def pledged_by_issuer(book: Book, quote: Document) -> Counter[str]:
    """The cash already raised from this lender on each issuer's paper."""
    raised: Counter[str] = Counter()
    for repo in book.live("obligation"):
        for name in repo.get("lots", ()) if repo.get("under") == quote.id else ():
            raised[book[name]["issuer"]] += deals.repo_cash(book, book[name], quote) or 0
    return raised


class SellAsset(DeskAction):
    """Hit a bid with the whole lot that it names."""

    type: Literal["sell_asset"] = "sell_asset"
    quote: Annotated[Id, Names(("sale_quote",), versioned=True)]
    lot: Annotated[Id, Names(ASSET)]

    function = Function.CAPITAL_LIQUIDITY
    moves_capital = True
    comes_with: ClassVar[dict[str, str]] = {"has_title": "lot"}

    def agree(self, dealing: Dealing) -> None:
        book, blotter = dealing.book, dealing.blotter
        lot, quote = usable_lot(book, self.lot, "lot"), dealing.live_quote(self.quote)
        if quote["lot"] != lot.id:
            raise Blocked("out_of_scope", "lot", f"{quote.id} is a bid for {quote['lot']} only.")
        if lot.money("face") > quote.money("capacity"):
            raise Blocked(
                "no_capacity",
                "quote",
                f"{quote.id} takes {ledger.usd(quote.money('capacity'))} face, less than the lot.",
            )
        dealing.authorise(quote, amount=lot.money("face"))
        cash, at = deals.sale_cash(lot, quote), deals.arrival(book, quote)
        then = [
            ledger.move(cash, debit=ledger.CASH + quote["account"], credit=ledger.RECEIVABLES),
            change(lot.id, title_holder=quote["buyer"], state="elsewhere", status="sold"),
        ]
        effects = [
            *deals.sale(lot, quote),
            change(quote.id, status="taken"),
            flows.schedule(blotter, f"Sale of {lot.id}", at, quote["account"], cash, "sale", [quote.id, lot.id], then),
        ]
        blotter.write(
            "sold",
            f"Sold {lot.id} for {ledger.usd(cash)}, to settle {date_words(at)}.",
            effects,
            [quote.id, lot.id],
        )


class TransferCash(DeskAction):
    """Move cash to another account. It arrives at the sending account's next transfer time."""

    type: Literal["transfer_cash"] = "transfer_cash"
    account: Annotated[Id, Names(("account",))]
    to: Annotated[Id, Names(("account",))]
    amount: Amount

    function = Function.OPERATIONS

    def misfit(self, book: Book) -> str | None:
        return "name two different accounts" if book[self.account] is book[self.to] else None

    def agree(self, dealing: Dealing) -> None:
        book, amount = dealing.book, cents(self.amount)
        source, target = book[self.account], book[self.to]
        about = [source.id, target.id]

        def send(blotter: Blotter) -> None:
            at = book.calendar.settles(book.today, source["transfer"])
            if at < blotter.clock:  # Funded after today's window had shut.
                at = book.calendar.settles(book.calendar.add(book.today, 1), source["transfer"])
            arrival = ledger.move(amount, debit=ledger.CASH + target.id, credit=ledger.IN_TRANSIT)
            effects: list[Effect] = [
                ledger.move(amount, debit=ledger.IN_TRANSIT, credit=ledger.CASH + source.id),
                flows.schedule(
                    blotter, f"Transfer from {source.id}", at, target.id, amount, "transfer", about, [arrival]
                ),
            ]
            ledger.record(
                blotter,
                "transferred",
                f"Sent {ledger.usd(amount)} from {source.id} to {target.id}.",
                effects,
                about,
            )

        dealing.pay(source.id, amount, send, transfer=True)
