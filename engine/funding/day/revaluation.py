"""Posting the marks and the credit reserve."""

from engine.core.book import Blotter
from engine.funding.documents import Lot
from engine.funding.finance import ledger, market, marks, reserves


def revalue(blotter: Blotter) -> None:
    for lot in (each for each in blotter.book.live(Lot) if each.held_at == "fair_value" and each.recognised):
        if market.is_ours(blotter.book, lot) and (gain := market.market_value(blotter.book, lot) - lot.carrying):
            effects = [
                ledger.move(gain, debit=ledger.SECURITIES, credit=ledger.MARKED),
                lot.change(Lot.carrying.to(lot.carrying + gain)),
            ]
            blotter.write(
                "marks",
                f"{lot.id} {'rose' if gain > 0 else 'fell'} by {blotter.book.bank.money(abs(gain))}.",
                effects,
                [lot.id],
            )
    if gain := marks.unposted_gain(blotter.book):
        summary = f"Marks {'rose' if gain > 0 else 'fell'} by {blotter.book.bank.money(abs(gain))}."
        blotter.write("marks", summary, [marks.posting(gain)])
    if top_up := reserves.top_up(blotter.book):
        summary = f"Credit reserve {'raised' if top_up > 0 else 'released'} by {blotter.book.bank.money(abs(top_up))}."
        blotter.write("reserve", summary, [reserves.posting(top_up)])
