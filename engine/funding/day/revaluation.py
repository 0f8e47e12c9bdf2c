"""Posting the marks and the credit reserve."""

from engine.core.book import Blotter
from engine.funding.finance import marks, reserves


def revalue(blotter: Blotter) -> None:
    if gain := marks.unposted_gain(blotter.book):
        summary = f"Marks {'rose' if gain > 0 else 'fell'} by {blotter.book.bank.money(abs(gain))}."
        blotter.write("marks", summary, [marks.posting(gain)])
    if top_up := reserves.top_up(blotter.book):
        summary = f"Credit reserve {'raised' if top_up > 0 else 'released'} by {blotter.book.bank.money(abs(top_up))}."
        blotter.write("reserve", summary, [reserves.posting(top_up)])
