"""What a risk brings, as debts and amendments. Each change is measured from the first morning's terms."""

from collections import defaultdict
from fractions import Fraction

from engine.core.values import rounded, spaced
from scenarios.importing.bank.flows import PAYMENTS_AT
from scenarios.importing.bank.lines import Counterparty, Debt, OnCall, Quote, Security
from scenarios.importing.bank.risks import Effect, Risk, on_call_in
from scenarios.importing.bank.whole import WholeBank
from scenarios.importing.case.page import Fields, Value, money
from scenarios.importing.case.papers import Papers, haircuts, number, over_ois, tenors
from scenarios.importing.sheets.rows import Row

_MARKET = Counterparty("Market counterparties", "bank")


class Consequences:
    def __init__(self, risk: Risk, bank: WholeBank, papers: Papers) -> None:
        self._risk, self._bank, self._papers = risk, bank, papers
        self._day = papers.settings.timeline.day(risk.day)
        self.documents: list[tuple[Fields, Row]] = []
        self._changes = defaultdict[str, dict[str, Value | None]](dict)
        self._rows: dict[str, Row] = {}
        self._haircuts: dict[Quote, dict[str, Fraction]] = {}
        for effect in risk.effects:
            self._add(effect)

    @property
    def amendments(self) -> list[tuple[Fields, Row]]:
        return [({"id": name, **fields}, self._rows[name]) for name, fields in self._changes.items()]

    def _amend(self, name: str, effect: Effect, **fields: Value | None) -> None:
        if twice := (fields.keys() - {"haircuts"}) & self._changes[name].keys():
            raise effect.row.mistake("effect", f"row {self._rows[name].spot.row} changes the same {min(twice)}")
        self._changes[name] |= fields
        self._rows[name] = effect.row

    def _add(self, effect: Effect) -> None:
        if effect.type in ("withdrawal", "drawdown"):
            self._call(effect)
        elif effect.type == "payment":
            name = f"Payment: {self._risk.name}"
            self._bring(Debt(name, effect.row, effect.of(0), "client_payment", _MARKET, self._day, PAYMENTS_AT))
        elif effect.type == "price":
            self._move_prices(effect)
        elif effect.type == "fails":
            self._amend(self._papers.id(effect.on[0]), effect, status="cancelled")
        for quote in (each for each in effect.on if isinstance(each, Quote)):
            self._change_quote(quote, effect)

    def _bring(self, debt: Debt) -> None:
        if debt.amount:
            self.documents.append((self._papers.debt(debt), debt.row))

    def _call(self, effect: Effect) -> None:
        """What is asked of a class is shared among its lines by their size."""
        books = self._bank.books
        lines = books.deposits if effect.type == "withdrawal" else books.commitments
        named = [each for each in effect.on if isinstance(each, OnCall)]
        sources = named or on_call_in(lines, effect.category, self._day)
        there = sum(each.amount for each in sources)
        left = effect.of(there)
        for source in sources:
            part = rounded(Fraction(left * source.amount, there or 1))
            left, there = left - part, there - source.amount
            name = f"{effect.type.capitalize()}: {source.name}"
            self._bring(Debt(name, effect.row, part, effect.type, source.client, self._day, PAYMENTS_AT, under=source))

    def _move_prices(self, effect: Effect) -> None:
        """A bid moves with its lot, or the lot could be sold at yesterday's price."""
        held = self._bank.books.securities
        named = [each for each in effect.on if isinstance(each, Security)]
        if not (lots := named or [each for each in held if effect.category in ("all", each.asset_class, each.level)]):
            raise effect.row.mistake("class", f"no security is in the class {spaced(effect.category)!r}")
        bids = [each for each in self._bank.quotes if each.lot in lots and each.expires >= self._day]
        moved: list[Security | Quote] = [
            *(each for each in lots if not each.matures or each.matures > self._day),
            *bids,
        ]
        for each in moved:
            self._amend(self._papers.id(each), effect, price=number((each.price or 0) * (1 + effect.size)))

    def _change_quote(self, quote: Quote, effect: Effect) -> None:
        name = self._papers.id(quote)
        if effect.type == "shuts":
            self._amend(name, effect, status="market_closed" if quote.type == "wholesale" else "withdrawn")
        elif effect.type == "cap":
            self._amend(name, effect, capacity=money(effect.of(quote.amount)))
        elif effect.type == "haircut":
            shares = self._haircuts.setdefault(quote, dict(quote.haircuts))
            for each in (each for each in shares if effect.category in ("", each)):
                shares[each] += effect.size
                if not 0 <= shares[each] <= 1:
                    raise effect.row.mistake("change", "this would take a haircut outside 0% to 100%")
            self._amend(name, effect, haircuts=haircuts(shares))
        elif quote.type == "wholesale":
            spreads = {tenor: each + effect.size for tenor, each in quote.spreads.items()}
            self._amend(self._papers.curve_id(quote), effect, tenors=tenors(spreads))
        else:
            self._amend(name, effect, rate=over_ois(quote.spreads[""] + effect.size))
