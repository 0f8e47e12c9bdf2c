"""The last step of each morning: set the credit reserve, and write the statement."""

from typing import Any

from engine.core.attributes import Setting
from engine.core.book import Blotter
from engine.core.panels import Panel
from engine.core.values import decimal_text, money_text, rounded
from engine.funding.documents import Lot, Statement
from engine.funding.finance import capital, ledger, market, reserves
from engine.funding.finance.exposure import exposures
from engine.funding.questions.measures import MEASURES


def restate(blotter: Blotter) -> None:
    _adjust_reserve(blotter)
    _write_statement(blotter)


def _adjust_reserve(blotter: Blotter) -> None:
    needed = reserves.total(blotter.book)
    if top_up := needed + blotter.book.balances.get(ledger.CREDIT_RESERVE, 0):
        posting = ledger.move(top_up, debit=ledger.RESERVES, credit=ledger.CREDIT_RESERVE)
        summary = f"Credit reserve {'raised' if top_up > 0 else 'released'} by {ledger.usd(abs(top_up))}."
        blotter.write("reserve", summary, [posting])


def _write_statement(blotter: Blotter) -> None:
    book, sets = blotter.book, exposures(blotter.book)
    equity, requirement = ledger.equity(book), capital.total(capital.lines(book))
    values = (pair for each in sets for pair in zip(each.swaps, each.values, strict=True))
    unmarked = (lot for lot in book.live(Lot) if lot.price is None)
    figures = [
        Statement.equity.to(equity),
        Statement.requirement.to(requirement),
        Statement.headroom.to(equity - requirement),
        Statement.swap_values.to({swap.id: money_text(rounded(value * 100)) for swap, value in values}),
        Statement.exposures.to({each.netting_set.id: money_text(rounded(each.ead * 100)) for each in sets}),
        Statement.prices.to({lot.id: decimal_text(market.exact_price(book, lot)) for lot in unmarked}),
    ]
    withheld = {name for panel in book.live(Panel) if panel.type == "number" for name in MEASURES[panel.ask].withholds}
    shown = (Setting[Any](each.name, None) if each.name in withheld else each for each in figures)
    blotter.write("statement", "Marks and capital restated.", [book.only(Statement).change(*shown)])
