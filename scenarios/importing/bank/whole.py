"""Reading all the sheets into one bank."""

from collections.abc import Sequence
from typing import NamedTuple

from scenarios.importing.bank.balance_sheet import BalanceSheet, Unbalanced
from scenarios.importing.bank.flows import maturing, read_flows
from scenarios.importing.bank.grouping import Grouper
from scenarios.importing.bank.lines import Line, Quote, Receipt
from scenarios.importing.bank.quotes import read_quotes
from scenarios.importing.bank.risks import Risk, RiskReader
from scenarios.importing.bank.settings import read_settings
from scenarios.importing.sheets.conventions import Conventions
from scenarios.importing.sheets.findings import Findings, Spot
from scenarios.importing.sheets.grid import Grid
from scenarios.importing.sheets.layout import LAYOUTS
from scenarios.importing.sheets.rows import Context, check_totals
from scenarios.importing.sheets.tables import Table, settings_in, table_in

# An amount this many times smaller than the bank's assets was probably meant in thousands or millions.
_DWARFED = 100_000


class WholeBank(NamedTuple):
    books: BalanceSheet
    quotes: list[Quote]
    receipts: list[Receipt]
    risks: list[Risk]
    # Such as "40 deposits into 9".
    grouped: list[str]


def read_bank(grids: dict[str, Grid], source: Spot, findings: Findings) -> WholeBank:
    tables = _tables(grids, source, findings)
    context = Context(Conventions(tables.values()), findings)
    books = _balance_sheet(tables, context)
    quotes = read_quotes(tables.get("quotes"), books, context)
    receipts = read_flows(tables.get("flows"), books, context)
    risks = RiskReader(books, quotes, receipts).read(tables.get("risks"), context)
    for table in tables.values():
        check_totals(table, context)
    _doubt_scale(books, quotes, "capacity")
    _doubt_scale(books, [*receipts, *(each for each in books.debts if not each.is_borrowing)], "amount")
    sized = [Line("", each.row, each.amount) for risk in risks for each in risk.effects if each.amount]
    _doubt_scale(books, sized, "amount")
    grouper = Grouper(books, quotes, receipts, risks)
    grouper.group_balance_sheet()
    receipts = grouper.group_receipts(receipts) + maturing(books, receipts)
    return WholeBank(books, quotes, receipts, risks, grouper.told)


def _tables(grids: dict[str, Grid], source: Spot, findings: Findings) -> dict[str, Table]:
    for name in ("bank", "positions"):
        if name not in grids or not grids[name].rows:
            advice = "`desk import --template DIR` writes an example of each sheet"
            raise source.mistake(f"there is no {name} sheet, or it is empty. {advice}")
    tables: dict[str, Table] = {}
    for name, layout in LAYOUTS.items():
        with findings:
            if name not in grids:
                findings.note(source, f"there is no {name} sheet, so the case has no {name}")
            else:
                table = table_in(grids[name], layout, findings)
                tables[name] = settings_in(table, findings) if name == "bank" else table
    findings.stop_if_wrong()
    return tables


def _balance_sheet(tables: dict[str, Table], context: Context) -> BalanceSheet:
    """A scale in the bank sheet's title is for that sheet alone, unless the books balance only if it is for all."""
    settings = read_settings(bank := tables["bank"], tables.get("holidays"), context)
    context.findings.stop_if_wrong()
    try:
        return BalanceSheet(settings, tables, context)
    except Unbalanced:
        if context.unit.scale or not bank.unit.scale:
            raise
    context.unit = bank.unit
    context.findings.note(
        Spot(bank.grid.name), "the scale in this sheet's title is taken for every sheet that has none"
    )
    return BalanceSheet(settings, tables, context)


def _doubt_scale(books: BalanceSheet, lines: Sequence[Line], column: str) -> None:
    """No sum checks the sheets beside the balance sheet, so a scale that one of them fails to state would go unseen."""
    assets = sum(each.amount for each in books.assets)
    largest = max(lines, key=lambda each: each.amount, default=None)
    if largest and not assets / _DWARFED < largest.amount < 100 * assets:
        money = books.settings.bank.money
        told = f"the largest amount here is read as {money(largest.amount)}, at a bank with assets of {money(assets)}"
        largest.row.note(column, f"{told}. If that is wrong, state the scale in the heading, as in '(millions)'")
