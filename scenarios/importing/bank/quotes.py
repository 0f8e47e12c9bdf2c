"""The quotes sheet. A quote takes one row for each tenor or each class of collateral."""

import re
from fractions import Fraction

from engine.core.values import parse_lag, shown
from engine.funding.documents.quotes import MOST_STEPS
from engine.funding.planning.outlook import DAYS_PAST_THE_END
from scenarios.importing.bank import words
from scenarios.importing.bank.balance_sheet import BalanceSheet, rating_in
from scenarios.importing.bank.lines import Counterparty, Names, Quote, Security
from scenarios.importing.bank.settings import Settings
from scenarios.importing.sheets.blocks import Block, read_blocks
from scenarios.importing.sheets.rows import Context, Row
from scenarios.importing.sheets.tables import Table

_SETTLEMENTS = {"wholesale": "T+0 11:00", "repo": "T+0 11:00", "bid": "T+1 11:00"}
_LATE_SETTLEMENT = "T+0 12:00"


def read_quotes(table: Table | None, books: BalanceSheet, context: Context) -> list[Quote]:
    quotes, lots = list[Quote](), Names(books.securities, "security")

    def read(block: Block) -> None:
        quotes.append(quote := _quote(block, books.settings))
        if quote.type == "bid":
            _read_bid(block, quote, lots)
        else:
            _read_line(block, quote, books.settings)

    read_blocks(table, context, read)
    context.findings.stop_if_wrong()
    central = [each for each in quotes if each.type == "central_bank"]
    if central[1:]:
        raise central[1].row.mistake(
            "name", f"a desk has one central bank line, and row {central[0].row.spot.row} is it"
        )
    if not central and (loan := next((each for each in books.debts if each.is_central), None)):
        raise loan.row.mistake("type", "a loan from the central bank needs its line on the quotes sheet")
    return quotes


def _quote(block: Block, settings: Settings) -> Quote:
    kind = block.one("type", lambda row, column: row.word(column, words.QUOTE_TYPES))
    rating = block.maybe("rating", lambda row, _: rating_in(row)) or "unrated"
    name = block.maybe("counterparty", Row.text) or block.name
    party = Counterparty(name, "sovereign" if kind == "central_bank" else "bank", rating)
    usual = _SETTLEMENTS.get(kind, _LATE_SETTLEMENT)
    settlement = block.maybe("settlement", lambda row, _: _settlement(row, usual)) or usual
    expires = block.maybe("expires", settings.due) or settings.horizon
    return Quote(block.name, block.rows[0], block.one("capacity", Row.amount), kind, party, settlement, expires)


def _settlement(row: Row, usual: str) -> str:
    """`T+1` alone settles at the usual time of day."""
    days = re.fullmatch(r"(?i)(?:t ?\+ ?)?([0-9]{1,2})", text := row.text("settlement"))
    return row.parsed("settlement", lambda _: parse_lag(f"T+{days[1]} {usual[-5:]}" if days else text))


def _read_bid(block: Block, quote: Quote, lots: Names[Security]) -> None:
    quote.lot, quote.price = block.one("security", lots.find), block.one("price", Row.price)
    if "step" in block or "falls" in block:
        quote.step, quote.falls = block.one("step", Row.amount), block.one("falls", Row.points)
        if quote.amount > MOST_STEPS * quote.step:
            raise quote.row.mistake(
                "step", f"a bid falls in at most {MOST_STEPS} steps, so this is too small for its capacity"
            )


def _read_line(block: Block, quote: Quote, settings: Settings) -> None:
    def spread(row: Row, column: str) -> Fraction:
        if "rate" in row and "spread" in row:
            raise row.mistake("rate", "give a spread over OIS or a whole rate, and not both")
        return row.rate("rate") - settings.ois if column == "rate" else row.rate("spread")

    if quote.type == "wholesale":
        for row in block.rows:
            _add(quote.spreads, row, "tenor", words.TENORS, spread(row, "rate" if "rate" in row else "spread"))
        return
    quote.spreads[""] = block.one("rate" if "rate" in block and "spread" not in block else "spread", spread)
    # By default what is borrowed outlasts all that the planner looks at.
    term = block.maybe("term days", Row.count)
    quote.term_days = settings.days + 2 * DAYS_PAST_THE_END if term is None else term
    if not quote.term_days:
        raise quote.row.mistake("term days", "a term is at least 1 business day")
    for row in block.rows if quote.type != "facility" else ():
        _add(quote.haircuts, row, "class", words.ASSET_CLASSES, row.share("haircut"))
    if quote.type == "central_bank":
        quote.lodging_days, quote.lodging_fee = (
            block.one("lodging days", Row.count),
            block.maybe("lodging fee", Row.rate),
        )


def _add(rates: dict[str, Fraction], row: Row, column: str, known: dict[str, str], rate: Fraction) -> None:
    if rates.setdefault(key := row.word(column, known), rate) != rate:
        raise row.mistake(column, f"this quote has another row for {shown(key)}, with another figure")
