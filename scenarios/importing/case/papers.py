"""Each of a bank's lines as a document of the scenario."""

from collections import Counter
from fractions import Fraction

from engine.core.values import Day, decimal_text
from scenarios.importing.bank.lines import Counterparty, Debt, Line, OnCall, Position, Quote, Receipt, Security
from scenarios.importing.bank.whole import WholeBank
from scenarios.importing.case.page import Fields, Value, Words, money, percent, points

# These come with the block `small-desk`.
ACCOUNT, OWN_PARTY = "ACC-1", "PTY-1"
_TAKEN = {"PTY": 1, "CV": 2}
_LAPSES_AT = "16:00"
_KINDS = {"bid": "sale_quote"}


class Papers:
    def __init__(self, bank: WholeBank) -> None:
        self.settings = bank.books.settings
        self.central_bank = next((each for each in bank.quotes if each.type == "central_bank"), None)
        self.parties: dict[str, Counterparty] = {}
        self._party_ids: dict[tuple[str, str], str] = {}

        self._counts = Counter(_TAKEN)
        self._day_numbers = {
            self.settings.timeline.day(number): number for number in range(1, self.settings.last_planned + 1)
        }
        books = bank.books
        lists: dict[str, list[Line]] = {
            "LOT": [*books.securities],
            "DEP": [*books.deposits],
            "COM": [*books.commitments],
            "POS": [*books.positions],
            "OB": [*sorted(books.debts, key=lambda each: each.due)],
            "FL": [*sorted(bank.receipts, key=lambda each: each.due)],
            "Q": [*bank.quotes],
            "RISK": [*bank.risks],
        }
        self._ids = {each: self.new_id(prefix) for prefix, lines in lists.items() for each in lines}
        self._curves = {each: self.new_id("CV") for each in bank.quotes if each.type == "wholesale"}

    def new_id(self, prefix: str) -> str:
        self._counts[prefix] += 1
        return f"{prefix}-{self._counts[prefix]}"

    def id(self, line: Line) -> str:
        return self._ids[line]

    def curve_id(self, quote: Quote) -> str:
        return self._curves[quote]

    def party(self, party: Counterparty) -> str:
        """Rows that give one name and type mean one party, whose rating is the first that any of them gives."""
        if (key := (party.name.casefold(), party.type)) not in self._party_ids:
            self._party_ids[key] = self.new_id("PTY")
        if self.parties.setdefault(name := self._party_ids[key], party).rating == "unrated":
            self.parties[name] = self.parties[name]._replace(rating=party.rating)
        return name

    def day(self, day: Day) -> str:
        """A day that is planned for is written by its number, as a trainer thinks of it."""
        return f"day {self._day_numbers[day]}" if day in self._day_numbers else str(day)

    def _head(self, line: Line, kind: str) -> dict[str, Value | None]:
        return {"id": self._ids.get(line) or self.new_id("OB"), "kind": kind, "title": Words(line.name)}

    def lot(self, lot: Security) -> Fields:
        return self._head(lot, "lot") | {
            "issuer": self.party(lot.issuer),
            "asset_class": lot.asset_class,
            "rating": lot.issuer.rating,
            "level": lot.level,
            "face": money(lot.face),
            "price": number(lot.price),
            "held_at": lot.held_at,
            "carrying": money(lot.amount) if lot.held_at == "cost" else None,
            "lodged": money(lot.lodged) if lot.lodged else None,
            "coupon": percent(lot.rate),
            "maturity": lot.matures and self.day(lot.matures),
            "custodian": "The custodian",
            "title_holder": OWN_PARTY,
            "recognised": True,
        }

    def deposit(self, line: OnCall) -> Fields:
        return self._head(line, "deposit") | {
            "depositor": self.party(line.client),
            "class": line.category,
            "balance": money(line.amount),
            "rate": percent(line.rate),
            "run_off": percent(line.run_off),
            "matures": line.matures and self.day(line.matures),
        }

    def commitment(self, line: OnCall) -> Fields:
        terms = {"class": line.category, "undrawn": money(line.amount), "run_off": percent(line.run_off)}
        return {**self._head(line, "commitment"), "client": self.party(line.client), **terms}

    def position(self, line: Position) -> Fields:
        return self._head(line, "position") | {
            "class": line.category,
            "amount": money(line.amount),
            "rate": percent(line.rate),
            "matures": line.matures and self.day(line.matures),
            "risk_weight": percent(line.risk_weight),
        }

    def debt(self, debt: Debt) -> Fields:
        """A debt that a risk brings is given its id here."""
        under = self.central_bank if debt.is_central else debt.under
        return self._head(debt, "obligation") | {
            "type": debt.type,
            "payee": self.party(debt.payee),
            "amount": money(debt.amount),
            "due": f"{self.day(debt.due)} {debt.time}",
            "rate": percent(debt.rate),
            "under": self.id(under) if under else None,
            "lots": [self.id(debt.lot)] if debt.lot else None,
            "face": money(debt.face) if debt.lot else None,
            "fatal": None if debt.type in ("invoice", "interest") else True,
        }

    def receipt(self, line: Receipt) -> Fields:
        return self._head(line, "flow") | {
            "amount": money(line.amount),
            "at": f"{self.day(line.due)} {line.time}",
            "account": ACCOUNT,
            "inflow": line.inflow,
            "income": line.is_income or None,
            "about": [self.id(line.repays)] if line.repays else None,
        }

    def curve(self, quote: Quote) -> Fields:
        head = {"id": self.curve_id(quote), "kind": "curve", "title": Words(f"Curve: {quote.name}")}
        return {**head, "role": "wholesale", "tenors": tenors(quote.spreads)}

    def quote(self, quote: Quote) -> Fields:
        is_bid, spread = quote.type == "bid", quote.spreads.get("")
        return self._head(quote, _KINDS.get(quote.type, f"{quote.type}_quote")) | {
            "buyer" if is_bid else "lender": self.party(quote.party),
            "capacity": money(quote.amount),
            "curve": self._curves.get(quote),
            "rate": None if spread is None else over_ois(spread),
            "haircuts": haircuts(quote.haircuts) or None,
            "lot": self.id(quote.lot) if quote.lot else None,
            "price": number(quote.price),
            "step": money(quote.step) if quote.step else None,
            "falls": number(quote.falls),
            "parts": quote.type in ("bid", "repo") or None,
            "term_days": quote.term_days or None,
            "lodging_days": quote.lodging_days if quote.type == "central_bank" else None,
            "lodging_fee": points(quote.lodging_fee) if quote.lodging_fee else None,
            "settlement": quote.settlement,
            "account": ACCOUNT,
            "expires": f"{self.day(quote.expires)} {_LAPSES_AT}",
        }


def number(value: Fraction | None) -> str | None:
    return None if value is None else decimal_text(round(value, 8))


def over_ois(spread: Fraction) -> str:
    return f"${{ois {'-' if spread < 0 else '+'} {points(abs(spread))}}}"


def tenors(spreads: dict[str, Fraction]) -> Fields:
    return {tenor: points(each) for tenor, each in spreads.items()}


def haircuts(shares: dict[str, Fraction]) -> Fields:
    return {asset_class: percent(each) for asset_class, each in shares.items()}
