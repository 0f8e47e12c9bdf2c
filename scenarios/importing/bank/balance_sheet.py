"""The positions, deposits and funding sheets, which must balance with the equity."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from engine.core.values import Cents, parse_word, rounded
from engine.funding.documents.mandate import LONGEST_HORIZON
from engine.pricing.weights import RATINGS, risk_weight
from scenarios.importing.bank import words
from scenarios.importing.bank.lines import Counterparty, Debt, Line, Names, OnCall, Position, Security
from scenarios.importing.bank.settings import Settings
from scenarios.importing.sheets.findings import SheetError, Spot
from scenarios.importing.sheets.layout import key_of
from scenarios.importing.sheets.rows import Context, Row, read_rows, signs_in
from scenarios.importing.sheets.tables import Table

# How far a stated value may stand from face value times a price that has been rounded.
_ROUNDING = Fraction(1, 1000)
_BORROWINGS_DUE_AT = "15:00"


class Unbalanced(SheetError):
    """The assets are not the liabilities plus the equity."""


def rating_in(row: Row) -> str:
    if "rating" not in row or key_of(text := row.text("rating")) in ("nr", "none", "notrated"):
        return "unrated"
    return row.parsed("rating", lambda _: parse_word(text.replace("\N{EN DASH}", "-"), RATINGS))


def party_in(row: Row, kind: str, rating: str = "unrated") -> Counterparty:
    """A row that names no counterparty lends it its own name."""
    return Counterparty(row.text("counterparty" if "counterparty" in row else "name"), kind, rating)


def _client_type(category: str) -> str:
    return (
        "retail_group" if "retail" in category else "bank" if category.endswith(("financial", "bank")) else "corporate"
    )


class BalanceSheet:
    def __init__(self, settings: Settings, tables: dict[str, Table], context: Context) -> None:
        self.settings = settings
        self.cash: list[Line] = []
        self.securities: list[Security] = []
        self.positions: list[Position] = []
        self.deposits: list[OnCall] = []
        self.commitments: list[OnCall] = []
        self.debts: list[Debt] = []
        self._pledged: dict[Security, Cents] = {}
        read_rows(tables.get("positions"), context, self._read_position)
        self._collateral = Names(self.securities, "security")
        are_positions_read = not context.findings.has_mistakes
        self._read_owed(tables.get("deposits"), "balance", context, self._read_deposit)
        if are_positions_read:  # Otherwise a repo on a row that has a mistake would be blamed too.
            self._read_owed(tables.get("funding"), "amount", context, self._read_funding)
        context.findings.stop_if_wrong()
        self._check_balance(tables)
        self._check_pledges(context)

    @property
    def assets(self) -> list[Line]:
        return [*self.cash, *self.securities, *(each for each in self.positions if each.is_asset)]

    def _read_position(self, row: Row) -> None:
        name, kind = row.text("name"), row.word("type", words.POSITION_TYPES)
        if kind == "cash":
            self.cash.append(Line(name, row, row.amount("amount")))
        elif kind == "security":
            self._read_security(row, name)
        elif kind == "committed_line":
            category = row.word("class", words.COMMITMENT_CLASSES)
            client, run_off = party_in(row, _client_type(category), rating_in(row)), row.maybe(row.share, "run-off")
            self.commitments.append(OnCall(name, row, row.amount("amount"), client, category, run_off))
        else:
            matures = self.settings.not_before_first(row, "matures") if "matures" in row else None
            terms = row.maybe(row.rate, "rate"), matures, row.maybe(row.ratio, "risk weight")
            self.positions.append(Position(name, row, row.amount("amount"), kind, *terms))

    def _read_security(self, row: Row, name: str) -> None:
        asset_class, held_at = row.word("class", words.ASSET_CLASSES), row.word("held at", words.HELD_AT)
        is_banks = key_of(row.text("class")) in ("bank", "covered")
        issuer_type = "sovereign" if asset_class == "sovereign" else "bank" if is_banks else "corporate"
        carried, face, price = self._worth(row, is_at_cost=held_at == "cost")
        if (matures := row.maybe(row.date, "matures")) and matures <= self.settings.first:
            raise row.mistake("matures", "a security must mature after the first day")
        if (lodged := row.maybe(row.amount, "lodged") or 0) > face:
            raise row.mistake("lodged", f"this is more than the face value, {self.settings.bank.money(face)}")
        issuer, level = party_in(row, issuer_type, rating_in(row)), row.word("level", words.LEVELS)
        terms = face, price, lodged, matures, row.maybe(row.rate, "rate")
        self.securities.append(lot := Security(name, row, carried, issuer, asset_class, level, held_at, *terms))
        if "pledged" in row:
            self._pledged[lot] = row.amount("pledged")

    def _worth(self, row: Row, *, is_at_cost: bool) -> tuple[Cents, Cents, Fraction]:
        """What a security is carried at, its face value and its price. Each can follow from the others."""
        carried, face = row.maybe(row.amount, "amount"), row.maybe(row.amount, "face")
        value, price = row.maybe(row.amount, "market value"), row.maybe(row.price, "price")
        value = carried if value is None and not is_at_cost else value
        if face is None:
            face = rounded(100 * value / price) if value is not None and price else row.amount("amount")
        if not face:
            raise row.mistake("face" if "face" in row else "amount", "this security has no face value. Delete its row")
        price = price or (row.price("price") if value is None else round(Fraction(100 * value, face), 8))
        worth = rounded(face * price / 100)
        for column, stated in (("amount", None if is_at_cost else carried), ("market value", value)):
            if stated is not None and abs(stated - worth) > _ROUNDING * worth + 100:
                money = self.settings.bank.money
                raise row.mistake(column, f"this is {money(stated)}, but face value x price comes to {money(worth)}")
        return (face if is_at_cost else worth) if carried is None else carried, face, price

    def _read_owed(
        self, table: Table | None, column: str, context: Context, read: Callable[[Row, Cents], None]
    ) -> None:
        """A ledger may show every liability below nil, as a credit."""
        if table and signs_in(table, column, context) == {-1}:
            context.findings.note(Spot(table.grid.name), "every amount is below nil, so each is read as what is owed")
            read_rows(table, context, lambda row: read(row, -row.signed_amount(column)))
        else:
            read_rows(table, context, lambda row: read(row, row.amount(column)))

    def _read_deposit(self, row: Row, amount: Cents) -> None:
        category = row.word("class", words.DEPOSIT_CLASSES)
        is_on_demand = "matures" not in row or key_of(row.text("matures")) in ("ondemand", "demand", "sight", "call")
        day = self.settings.first if is_on_demand else self.settings.not_before_first(row, "matures")
        matures = day if day > self.settings.first else None
        terms = row.maybe(row.share, "run-off"), row.maybe(row.rate, "rate"), matures
        self.deposits.append(
            OnCall(row.text("name"), row, amount, party_in(row, _client_type(category)), category, *terms)
        )

    def _read_funding(self, row: Row, amount: Cents) -> None:
        name, kind, rate = row.text("name"), row.word("type", words.FUNDING_TYPES), row.maybe(row.rate, "rate")
        settings = self.settings
        if kind in ("bond", "other_liabilities"):
            matures = settings.not_before_first(row, "matures") if "matures" in row else None
            # A bond that a liquidity measure could see falling due has to be a debt, since a position moves no cash.
            if (
                kind != "bond"
                or not matures
                or settings.wait(matures) > settings.wait(settings.horizon) + LONGEST_HORIZON
            ):
                category = "bonds_issued" if kind == "bond" else kind
                self.positions.append(Position(name, row, amount, category, rate, matures))
                return
        usual = "sovereign" if kind == "central_bank" else "bank"
        payee = party_in(row, row.word("counterparty type", words.PARTY_TYPES) if "counterparty type" in row else usual)
        debt = Debt(name, row, amount, "wholesale", payee, settings.due(row, "matures"), _BORROWINGS_DUE_AT, rate)
        if kind in ("repo", "central_bank"):
            debt.type, debt.is_central = "repo", kind == "central_bank"
            debt.lot, debt.face = self._collateral.find(row, "collateral"), row.amount("face")
        self.debts += [debt] * (amount > 0)

    def _check_balance(self, tables: dict[str, Table]) -> None:
        held = self.assets
        funding = [*self.debts, *(each for each in self.positions if not each.is_asset)]
        assets, deposits, borrowed = (sum(each.amount for each in lines) for lines in (held, self.deposits, funding))
        gap, money = assets - deposits - borrowed - self.settings.equity, self.settings.bank.money
        # Each row may have been rounded to a whole unit of the currency.
        if abs(gap) > 50 * (len(held) + len(self.deposits) + len(funding) + 1):
            places = {
                name: f" ({spot._replace(row=None)})"
                if name in tables and (spot := tables[name].columns.get(column))
                else ""
                for name, column in (("positions", "amount"), ("deposits", "balance"), ("funding", "amount"))
            }
            message = (
                f"the balance sheet does not balance. Assets are {money(assets)}{places['positions']}. Deposits of "
                f"{money(deposits)}{places['deposits']}, funding of {money(borrowed)}{places['funding']} and equity of "
                f"{money(self.settings.equity)} come to {money(abs(gap))} {'less' if gap > 0 else 'more'}. "
                f"Mend a row, or add one of other {'liabilities' if gap > 0 else 'assets'}"
            )
            raise Unbalanced(self.settings.row.at("equity").says(message))

    def _check_pledges(self, context: Context) -> None:
        taken, money = Counter[tuple[Security, bool]](), self.settings.bank.money
        for repo in self.debts:
            if lot := repo.lot:
                taken[lot, repo.is_central] += repo.face
                room = lot.lodged if repo.is_central else min(lot.face - lot.lodged, self._pledged.get(lot, lot.face))
                with context.findings:
                    if not repo.face or taken[lot, repo.is_central] > room:
                        state = "lodged" if repo.is_central else "pledged, or free to be"
                        raise repo.row.mistake(
                            "face", f"give a part of the {money(room)} that is {state}, in {lot.row.spot}"
                        )
        for lot, pledged in self._pledged.items():
            with context.findings:
                if pledged + lot.lodged > lot.face:
                    raise lot.row.mistake(
                        "pledged", f"with what is lodged, this is more than the face value, {money(lot.face)}"
                    )
                if (rest := pledged - taken[lot, False]) > 0:
                    self._set_aside(lot, rest)
        context.findings.stop_if_wrong()

    def _set_aside(self, lot: Security, face: Cents) -> None:
        """What is pledged for no repo, as it may be to a clearing house, is out of the desk's reach for the period."""
        carried = rounded(Fraction(lot.amount * face, lot.face))
        weight = Fraction(str(risk_weight(lot.issuer.type, lot.issuer.rating)))
        self.positions.append(Position(f"{lot.name}, pledged", lot.row, carried, "other_assets", risk_weight=weight))
        lot.amount, lot.face = lot.amount - carried, lot.face - face
        if not lot.face:
            self.securities.remove(lot)
        told = f"{self.settings.bank.money(face)} of this is in no repo on the funding sheet"
        lot.row.note("pledged", f"{told}, so it stays pledged, as an other asset that needs full stable funding")
