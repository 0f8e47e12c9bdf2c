"""The last step of each morning: post the marks and the credit reserve, and write the statement."""

from collections import Counter
from fractions import Fraction
from math import floor
from typing import Any

from engine.core.book import Blotter
from engine.core.book.panels import Panel
from engine.core.documents import Setting
from engine.core.values import decimal_text, money_text, rounded
from engine.funding.day.revaluation import revalue
from engine.funding.documents import Lot, Statement
from engine.funding.finance import capital, ledger, market, ratios, reconciliation
from engine.funding.finance.exposure import exposures
from engine.funding.questions import MEASURES
from engine.funding.questions.results import RECONCILING


def restate(blotter: Blotter) -> None:
    revalue(blotter)
    _write_statement(blotter)


def _write_statement(blotter: Blotter) -> None:
    book, sets = blotter.book, exposures(blotter.book)
    equity, requirement = ledger.equity(book), capital.requirement(book)
    values = (pair for each in sets for pair in zip(each.swaps, each.values, strict=True))
    unmarked = (lot for lot in book.live(Lot) if lot.price is None)
    at_default: Counter[str] = Counter()
    for each in sets:
        at_default[each.netting_set.id] += rounded(each.ead * 100)
    figures = [
        Statement.equity.to(equity),
        Statement.requirement.to(requirement),
        Statement.headroom.to(equity - requirement),
        Statement.swap_values.to({swap.id: money_text(rounded(value * 100)) for swap, value in values}),
        Statement.exposures.to({name: money_text(amount) for name, amount in at_default.items()}),
        Statement.prices.to({lot.id: decimal_text(market.exact_price(book, lot)) for lot in unmarked}),
    ]
    if ratios.are_reported(book):
        figures += [
            Statement.lcr.to(rounded_down(ratios.coverage(book).lcr)),
            Statement.nsfr.to(rounded_down(ratios.stability(book).nsfr)),
            Statement.survival_days.to(ratios.survival_days(book)),
        ]
    asked = [panel.ask for panel in book.live(Panel) if panel.type == "number"]
    figures += reconciliation.recorded(book, requirement, shown=any(name in RECONCILING for name in asked))
    withheld = {name for each in asked for name in MEASURES[each].withholds}
    shown = (Setting[Any](each.name, None) if each.name in withheld else each for each in figures)
    blotter.write("statement", "Marks and capital restated.", [book.only(Statement).change(*shown)])


def rounded_down(ratio: float | None) -> Fraction | None:
    """So that a ratio which is under its floor never shows as on it."""
    return None if ratio is None else Fraction(floor(round(ratio * 1000, 9)), 1000)
