"""The risks sheet. A risk takes one row for each thing that it would do."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from engine.core.values import Cents, Day, date_words, rounded, shown, spaced
from scenarios.importing.bank import words
from scenarios.importing.bank.balance_sheet import BalanceSheet
from scenarios.importing.bank.flows import check_call
from scenarios.importing.bank.lines import Line, Names, OnCall, Quote, Receipt
from scenarios.importing.bank.settings import Settings
from scenarios.importing.sheets.blocks import Block, read_blocks
from scenarios.importing.sheets.layout import key_of, spellings
from scenarios.importing.sheets.rows import Context, Row
from scenarios.importing.sheets.tables import Table

_CLASSES = {
    "withdrawal": words.DEPOSIT_CLASSES | spellings("retail", "all: all deposits"),
    "drawdown": words.COMMITMENT_CLASSES | spellings("all: all lines"),
    "price": words.ASSET_CLASSES | words.LEVELS | spellings("all: all securities"),
}
# The types of quote that each effect can change.
_ON_QUOTES = {
    "shuts": ("wholesale", "repo", "central_bank", "facility", "bid"),
    "cap": ("wholesale", "repo", "central_bank", "facility", "bid"),
    "reprices": ("wholesale", "repo", "central_bank", "facility"),
    "haircut": ("repo", "central_bank"),
}


class Effect(NamedTuple):
    row: Row
    type: str
    # The lines that it names. With none, it falls on all of `category`, which is found once lines have been grouped.
    on: tuple[Line, ...] = ()
    category: str = ""
    amount: Cents | None = None
    # A share, or a change.
    size: Fraction = Fraction(0)

    def of(self, amount: Cents) -> Cents:
        return rounded(self.size * amount) if self.amount is None else self.amount


@dataclass(eq=False)
class Risk(Line):
    odds: Fraction
    day: int
    announced: int | None
    # None leaves it to the odds.
    happens: bool | None
    stresses: list[str]
    news: list[str]
    effects: list[Effect]
    given: dict["Risk", Fraction] = field(default_factory=dict)


def on_call_in(lines: list[OnCall], category: str, day: Day) -> list[OnCall]:
    """Those of a class that can be called for on a day."""
    chosen = (each for each in lines if category in ("all", each.category) or f"{category}_" == each.category[:7])
    return [each for each in chosen if each.amount and (each.matures or day) <= day]


class RiskReader:
    def __init__(self, books: BalanceSheet, quotes: list[Quote], receipts: list[Receipt]) -> None:
        self._books, self._quotes = books, quotes
        self._on_call = {"withdrawal": books.deposits, "drawdown": books.commitments}
        self._names: dict[str, Names[Line]] = {
            "withdrawal": Names(books.deposits, "deposit"),
            "drawdown": Names(books.commitments, "committed line"),
            "price": Names(books.securities, "security"),
            "fails": Names(receipts, "receipt on the flows sheet"),
        }
        self._quote_names = Names(quotes, "quote")

    def read(self, table: Table | None, context: Context) -> list[Risk]:
        blocks: dict[Risk, Block] = {}

        def read_block(block: Block) -> None:
            blocks[self._risk(block)] = block

        read_blocks(table, context, read_block)
        context.findings.stop_if_wrong()
        names = Names(blocks, "risk")
        for risk, block in blocks.items():
            for row in (each for each in block.rows if "given" in each or "odds if given" in each):
                with context.findings:
                    _read_given(risk, names.find(row, "given"), row)
        context.findings.stop_if_wrong()
        return list(blocks)

    def _risk(self, block: Block) -> Risk:
        settings = self._books.settings
        day = block.one("day", lambda row, column: _day_number(row, column, settings))
        announced = block.maybe("announced", lambda row, column: _day_number(row, column, settings))
        if day <= (announced or 1):
            raise block.rows[0].mistake("day", f"a risk must come after day {announced or 1}, when it is announced")
        happens = block.maybe("happens", lambda row, column: row.word(column, words.YES_OR_NO))
        stresses = (each.strip() for row in block.rows if "stress" in row for each in row.text("stress").split(";"))
        for row in block.rows:  # They are read once every risk is known.
            row.skip("given")
            row.skip("odds if given")
        return Risk(
            *(block.name, block.rows[0], 0, block.one("odds", Row.share), day, announced),
            happens={"yes": True, "no": False}.get(happens or ""),
            stresses=list(filter(None, stresses)),
            news=list(dict.fromkeys(row.text("news") for row in block.rows if "news" in row)),
            effects=[self._effect(row, settings.timeline.day(day)) for row in block.rows if _has_effect(row)],
        )

    def _effect(self, row: Row, day: Day) -> Effect:
        kind = row.word("effect", words.EFFECTS)
        if kind == "payment":
            return Effect(row, kind, amount=row.amount("amount"))
        if kind == "fails":
            return Effect(row, kind, (self._names[kind].find(row, "on"),))
        if kind in _ON_QUOTES:
            return self._on_quotes(row, kind)
        effect = self._on_lines(row, kind)
        if kind == "price":
            if not (change := row.ratio("change")) > -1:
                raise row.mistake("change", "a price cannot fall by 100% or more")
            return effect._replace(size=change)
        effect = _sized(effect)
        for source in (each for each in effect.on if isinstance(each, OnCall)):
            check_call(row, source, effect.of(source.amount), day, self._books)
        if not effect.on:
            there = sum(each.amount for each in on_call_in(self._on_call[kind], effect.category, day))
            if not there or effect.of(there) > there:
                told = f"{self._books.settings.bank.money(there)} of {spaced(effect.category)} can be called for"
                raise row.mistake(
                    "amount" if there else "class", f"{told} on {date_words(day)}, and this asks for more"
                )
        return effect

    def _on_lines(self, row: Row, kind: str) -> Effect:
        """The name of a class may stand under On as well."""
        names, classes = self._names[kind], _CLASSES[kind]
        if "on" in row and (row.text("on") in names or key_of(row.text("on")) not in classes):
            return Effect(row, kind, (names.find(row, "on"),))
        if "on" not in row and "class" not in row:
            raise row.mistake("on", "name what this falls on here, or give its class")
        return Effect(row, kind, category=row.word("on" if "on" in row else "class", classes))

    def _on_quotes(self, row: Row, kind: str) -> Effect:
        """On names a quote, or a type of quote."""
        of_type = [each for each in self._quotes if each.type == words.QUOTE_TYPES.get(key_of(row.text("on")))]
        quotes = of_type if of_type and row.text("on") not in self._quote_names else [self._quote_names.find(row, "on")]
        if quotes[0].type not in _ON_QUOTES[kind]:
            raise row.mistake("on", f"the effect {kind!r} cannot fall on a {spaced(quotes[0].type)} quote")
        effect = Effect(row, kind, tuple(quotes))
        if kind == "haircut":
            category = row.word("class", words.ASSET_CLASSES) if "class" in row else ""
            if category and not any(category in each.haircuts for each in quotes):
                raise row.mistake("class", f"{shown(quotes[0].name)} does not take this class")
            return effect._replace(category=category, size=row.ratio("change"))
        if kind == "reprices":
            return effect._replace(size=row.rate("change"))
        return _sized(effect) if kind == "cap" else effect


def _has_effect(row: Row) -> bool:
    """A row may only add news, a stress or another risk that this one depends on."""
    return any(each in row for each in ("effect", "on", "class", "amount", "share", "change"))


def _sized(effect: Effect) -> Effect:
    row = effect.row
    if ("amount" in row) == ("share" in row):
        raise row.mistake("amount", "give an amount or a share, and only one of them")
    return effect._replace(amount=row.amount("amount")) if "amount" in row else effect._replace(size=row.share("share"))


def _day_number(row: Row, column: str, settings: Settings) -> int:
    if (day := settings.due(row, column)) not in settings.timeline.dates:
        raise row.mistake(column, f"this is after the last day, which is day {settings.days}")
    return settings.timeline.dates.index(day) + 1


def _read_given(risk: Risk, parent: Risk, row: Row) -> None:
    if parent is risk or parent.day > risk.day:
        raise row.mistake("given", "this must be another risk, and one that is known no later")
    if risk.given.setdefault(parent, odds := row.share("odds if given")) != odds:
        raise row.mistake("odds if given", f"another row gives other odds after {shown(parent.name)}")
