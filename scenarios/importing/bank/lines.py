"""The lines of a bank's sheets, typed. A line is equal only to itself, since two may say the same."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from engine.core.values import Cents, Day, nearest, shown
from engine.funding.documents.balance_sheet import TREATMENTS
from scenarios.importing.sheets.rows import Row


class Counterparty(NamedTuple):
    name: str
    type: str
    rating: str = "unrated"


@dataclass(eq=False)
class Line:
    name: str
    # Where it was written. A group has the row of its largest member.
    row: Row
    # What it is carried at or, if it is not on the balance sheet, its size.
    amount: Cents
    remark: str = field(init=False)

    def __post_init__(self) -> None:
        self.remark = self.row.remark


@dataclass(eq=False)
class Security(Line):
    issuer: Counterparty
    asset_class: str
    level: str
    held_at: str
    face: Cents
    price: Fraction
    lodged: Cents
    matures: Day | None
    rate: Fraction | None

    @property
    def value(self) -> Fraction:
        return self.face * self.price / 100


@dataclass(eq=False)
class OnCall(Line):
    """A deposit or a committed line."""

    client: Counterparty
    category: str
    run_off: Fraction | None
    rate: Fraction | None = None
    matures: Day | None = None


@dataclass(eq=False)
class Position(Line):
    category: str
    rate: Fraction | None = None
    matures: Day | None = None
    risk_weight: Fraction | None = None

    @property
    def is_asset(self) -> bool:
        return any(each.is_asset for name, each in TREATMENTS.items() if name == self.category)


@dataclass(eq=False)
class Debt(Line):
    type: str
    payee: Counterparty
    due: Day
    time: str
    rate: Fraction | None = None
    under: OnCall | None = None
    # For a repo.
    lot: Security | None = None
    face: Cents = 0
    is_central: bool = False

    @property
    def is_borrowing(self) -> bool:
        return self.type in ("wholesale", "repo")


@dataclass(eq=False)
class Receipt(Line):
    due: Day
    time: str
    inflow: str
    is_income: bool = False
    repays: Position | None = None


@dataclass(eq=False)
class Quote(Line):
    """Its amount is its capacity."""

    type: str
    party: Counterparty
    settlement: str
    expires: Day
    # Over OIS: by tenor for the wholesale market, and otherwise under no name.
    spreads: dict[str, Fraction] = field(default_factory=dict)
    haircuts: dict[str, Fraction] = field(default_factory=dict)
    term_days: int = 0
    lodging_days: int = 0
    lodging_fee: Fraction | None = None
    # For a bid.
    lot: Security | None = None
    price: Fraction | None = None
    step: Cents | None = None
    falls: Fraction | None = None


L = TypeVar("L", bound=Line)


class Names(Generic[L]):
    """Finds the line that a cell names, in any letter case."""

    def __init__(self, lines: Iterable[L], what: str) -> None:
        self._what, self._lines = what, defaultdict[str, list[L]](list)
        for each in lines:
            self._lines[each.name.casefold()].append(each)

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._lines

    def find(self, row: Row, column: str) -> L:
        found = self._lines.get((name := row.text(column)).casefold(), [])
        if not found:
            hint = nearest(name, (each[0].name for each in self._lines.values()))
            raise row.mistake(column, f"there is no {self._what} called {shown(name)}.{hint}")
        if len(found) > 1:
            both = " and ".join(str(each.row.spot) for each in found[:2])
            raise row.mistake(column, f"{shown(name)} is ambiguous: {both} have that name. Rename one")
        return found[0]
