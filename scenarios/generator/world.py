"""A world as it is being written, in the terms of a scenario file."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from scenarios.generator import names
from scenarios.generator.dials import Dials
from scenarios.generator.dice import Dice

Paper = dict[str, Any]
T = TypeVar("T")
# These are in the `open-desk` block.
MERIDIAN, SOVEREIGN, OPERATING, COLLECTIONS, SYNDICATE = "PTY-1", "PTY-6", "ACC-1", "ACC-2", "ACC-3"
_SPARE_CAPITAL = 25
# A long period is a run of months, so that it has the same load as a short one. Each month gets its share of the
# matters, and the desk keeps what it has booked for a month.
_MONTH = 20


def millions(amount: float) -> str:
    return f"{amount:.3f}m"


@dataclass(eq=False)
class Route:
    """A quote that news can touch, with what the news needs to know to be harmful or harmless."""

    quote: Paper
    lender: Paper
    arrives: int
    # The first and the last day on which the known solution takes it, and the days from then to the deadline.
    first: int
    last: int
    days_to_settle: int
    # Its price in basis points. It stays the best if that rises by `harmless`, and is beaten past `harmful`.
    price: int
    harmless: int
    harmful: int
    # In millions: what it offers, what the known solution takes of it, and the least that anyone needs.
    capacity: int
    load: int
    least: int
    # The requests that it is planned for. A line for the desk's own cash has none.
    requests: list[Paper] = field(default_factory=list)
    is_decoy: bool = False

    @property
    def is_for_clients(self) -> bool:
        return bool(self.quote["kind"] == "funding_quote")

    @property
    def is_dedicated(self) -> bool:
        return "request" in self.quote


class Told(NamedTuple):
    """One piece of news as a desk first sees it, and whether it was written to defeat the memo."""

    matter: str
    change: str
    day: int
    document: str
    prescribed: bool
    decisive: bool


class World:
    def __init__(self, dials: Dials, dice: Dice) -> None:
        self.dials, self.dice, self.names = dials, dice, names.NameMaker()
        self.days: dict[int, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        self.responses: list[Paper] = []
        self.told: list[Told] = []
        # Each request with one of its routes, and the days on which both are on the desk.
        self.pairs: list[tuple[str, str, range]] = []
        # In millions: what bills and fees may take on each day, and the most capital in use from one day to another.
        self.spending: dict[int, float] = defaultdict(float)
        self.capital: list[tuple[int, int, float]] = []
        # In millions, the fees that are collected on each day.
        self.income: dict[int, float] = {}
        # The capital, in millions, of all the lots that the desk could sell.
        self.unsold = 0.0
        # What has to wait until every matter is written.
        self.last_touches: list[Callable[[], None]] = []
        # The days that the matter being written may fall on.
        self.month = range(1, dials.days + 1)
        self._busy, self._counts = Counter[int](), Counter[str]()
        self._shared: dict[object, object] = {}

    def shared(self, make: Callable[["WorldPart"], T]) -> T:
        """A part of the stage that several matters use. The first of them to need it makes it."""
        if make not in self._shared:
            name = make.__name__.replace("_", "").upper()[:12]
            self._shared[make] = make(WorldPart(self, name, self.dice.named(name)))
        return cast("T", self._shared[make])

    def turn(self, name: str) -> int:
        """0, then 1, and so on, for things that neighbours should not have in common."""
        self._counts[name] += 1
        return self._counts[name] - 1

    def turn_to_the_month_of(self, matter: int) -> None:
        days, months = self.dials.days, max(1, self.dials.days // _MONTH)
        month = matter * months // self.dials.matters
        self.month = range(1 + month * days // months, 1 + (month + 1) * days // months)

    def quiet_days(self, dice: Dice, first: int, last: int, length: int = 1) -> int:
        """The start of the least busy run of days, so that decisions are spread over the period."""
        starts = range(first, max(first, last - length + 1) + 1)
        starts = range(max(starts.start, self.month.start), min(starts.stop, self.month.stop)) or starts
        load = [sum(self._busy[day + step] for step in range(length)) for day in starts]
        least = min(load)
        start = dice.pick([day for day, each in zip(starts, load, strict=True) if each == least])
        self.take_days(start, length)
        return start

    def take_days(self, start: int, length: int = 1) -> None:
        self._busy.update(range(start, start + length))

    def capital_in_use(self, first: int, last: int) -> float:
        return sum(amount for start, end, amount in self.capital if start <= last and first <= end)

    @property
    def opening_headroom(self) -> int:
        """The capital minimum holds even if nothing is ever sold, so only a limit makes capital scarce."""
        return round(self.capital_in_use(1, self.dials.days) + self.unsold) + _SPARE_CAPITAL


class WorldPart:
    """One matter, change or piece of the stage. It has its own stream, and its name is in each id that it makes."""

    def __init__(self, world: World, name: str, dice: Dice) -> None:
        self.world, self.name, self.dice, self.dials = world, name, dice, world.dials
        self._made = 0

    def on(self, day: int, event: str, entry: Any) -> None:
        """What would happen after the period is left out."""
        if day <= self.dials.days:
            self.world.days[day][event].append(entry)

    def add(self, day: int, prefix: str, kind: str, title: str, **fields: Any) -> Paper:
        self._made += 1
        paper = {"id": f"{prefix}-{self.name}-{self._made}", "kind": kind, "title": title, **fields}
        self.on(day, "documents", paper)
        return paper

    def amend(self, day: int, paper: Paper, **fields: Any) -> None:
        self.on(day, "amend", {"id": paper["id"], **fields})

    def party(self, day: int, trades: tuple[str, ...], rating: str) -> Paper:
        title = self.world.names.fresh(self.dice.named(f"name {self._made}"), trades)
        return self.add(
            day, "PTY", "party", title, type="bank" if trades is names.BANKS else "corporate", rating=rating
        )

    def bank(self, day: int) -> Paper:
        return self.party(day, names.BANKS, self.dice.pick(("AA", "AA-", "A+")))

    def keep(self, paper: Paper, first: int, settled: int, capital: float) -> None:
        """A contract uses this many millions of capital from `first`, until it passes to the banking book."""
        if (leaves := settled + _MONTH) <= self.dials.days:
            paper["passes_on"] = f"day {leaves}"
        self.world.capital.append((first, leaves, capital))

    def arrival_for(self, day: int) -> int:
        return max(1, day - self.dials.notice)
