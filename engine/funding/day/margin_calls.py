"""The morning's calls under each collateral agreement, in both directions."""

from engine.core.book import Blotter
from engine.core.values import Cents
from engine.funding.day.settlement import schedule
from engine.funding.documents import CollateralAgreement, Lot, Obligation
from engine.funding.finance import collateral, ledger


def call_margin(blotter: Blotter) -> None:
    book = blotter.book
    for agreement in book.live(CollateralAgreement):
        for lot in list(collateral.spare_lots(book, agreement)):
            _recall(blotter, agreement, lot)
        if (amount := collateral.call_due(book, agreement)) > 0:
            _call(blotter, agreement, amount)
        elif amount < 0:
            _be_called(blotter, agreement, -amount)


def _recall(blotter: Blotter, agreement: CollateralAgreement, lot: Lot) -> None:
    book, about = blotter.book, (agreement.id, lot.id)
    at, value = book.calendar.settles(book.today, agreement.delivery), collateral.contract_value(book, lot, agreement)
    flow = schedule(
        blotter, f"Return of {lot.id}", at, None, value, "return", about, [lot.change(Lot.state.to("free"))]
    )
    effects = [lot.change(Lot.state.to("in_transit"), Lot.under.to(None)), flow]
    blotter.write("margin_called", f"{book.bank.name} calls back {lot.id} under {agreement.id}.", effects, about)


def _call(blotter: Blotter, agreement: CollateralAgreement, amount: Cents) -> None:
    book, account = blotter.book, agreement.account
    title = f"Margin from {book[agreement.counterparty].title}"
    at = book.calendar.settles(book.today, agreement.delivery)
    arrival = ledger.move(amount, debit=ledger.CASH + account, credit=ledger.CASH_COLLATERAL + agreement.id)
    flow = schedule(blotter, title, at, account, amount, "margin", [agreement.id], [arrival])
    blotter.write(
        "margin_called",
        f"{book.bank.name} calls {book.bank.money(amount)} under {agreement.id}.",
        [flow],
        [agreement.id],
    )


def _be_called(blotter: Blotter, agreement: CollateralAgreement, amount: Cents) -> None:
    book, party = blotter.book, blotter.book[agreement.counterparty]
    call = Obligation.opened(
        name := blotter.new_id(Obligation),
        f"Margin call from {party.title}",
        Obligation.type.to("margin_call"),
        Obligation.payee.to(party.id),
        Obligation.amount.to(amount),
        Obligation.due.to(book.calendar.settles(book.today, agreement.calls_due)),
        Obligation.fatal.to(agreement.fatal),
        Obligation.under.to(agreement.id),
    )
    summary = f"{party.title} calls {book.bank.money(amount)} under {agreement.id} ({name})."
    blotter.write("margin_called", summary, [call], [agreement.id, name])
