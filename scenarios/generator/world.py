"""A world as it is being written, in the terms of a scenario file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container
from typing import Any, NamedTuple, TypeVar, cast

from scenarios.generator import names
from scenarios.generator.dials import Dials
from scenarios.generator.dice import Dice
from scenarios.generator.routes import ClientNeed, Paper, Route

T = TypeVar("T")
# These are in the `open-desk` block.
MERIDIAN, SOVEREIGN, OPERATING, COLLECTIONS, SYNDICATE = "PTY-1", "PTY-6", "ACC-1", "ACC-2", "ACC-3"
_SPARE_CAPITAL = 25
# A long period is a run of months, so that it has the same load as a short one. Each month gets its share of the
# matters. The desk keeps what it has booked for half a month, as it does on average in a single one.
MONTH = 20


def millions(amount: float) -> str:
    return f"{amount:.3f}m"


class Told(NamedTuple):
    """One piece of news, and whether it was written to defeat its subject."""

    matter: str
    change: str
    day: int
    # The quote or the request that it bears on, and the document in which it shows, if it shows in one.
    subject: str
    document: str | None
    harmful: bool


class World:
    def __init__(self, dials: Dials, dice: Dice, twin: str | None) -> None:
        self.dials, self.dice, self.twin, self.names = dials, dice, twin, names.NameMaker()
        self.days: dict[int, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        self.risks: list[Paper] = []
        # Changes to the stage's own documents.
        self.staging: list[Paper] = []
        self.clients: list[ClientNeed] = []
        self.routes: list[Route] = []
        self.told: list[Told] = []
        # By twin, the id of the request that it is about.
        self.twin_requests: dict[str, str] = {}
        # In millions, by day: what bills and fees may take, what may have to be borrowed, and the fees collected.
        self.spending: dict[int, float] = defaultdict(float)
        self.borrowing = Counter[int]()
        self.income: dict[int, float] = {}
        # In millions, the most capital in use from one day to another.
        self.capital: list[tuple[int, int, float]] = []
        # The capital, in millions, of all the lots that the desk could sell.
        self.unsold = 0.0
        # What has to wait until every matter is written.
        self.last_touches: list[Callable[[], None]] = []
        # The days that the matter being written may fall on.
        self.month = range(1, dials.days + 1)
        self._busy, self._claimed, self._counts = Counter[int](), Counter[tuple[str, int]](), Counter[str]()
        self._shared: dict[object, object] = {}

    @property
    def twins_owed(self) -> list[str]:
        """Those that have yet to be given a request."""
        return [each for each in self.dials.twins if each not in self.twin_requests]

    def part(self, name: str, kind: str = "") -> "WorldPart":
        return WorldPart(self, name, self.dice.named(f"{name} {kind}"), kind)

    def shared(self, make: Callable[["WorldPart"], T]) -> T:
        """A part of the stage that several matters use. The first of them to need it makes it."""
        if make not in self._shared:
            name = make.__name__.replace("_", "").upper()[:12]
            self._shared[make] = make(self.part(name))
        return cast("T", self._shared[make])

    def turn(self, name: str) -> int:
        """0, then 1, and so on, for things that neighbours should not have in common."""
        self._counts[name] += 1
        return self._counts[name] - 1

    def turn_to_the_month_at(self, written: int, wanted: int) -> None:
        days, months = self.dials.days, max(1, self.dials.days // MONTH)
        month = written * months // wanted
        self.month = range(1 + month * days // months, 1 + (month + 1) * days // months)

    def quiet_days(
        self, dice: Dice, first: int, last: int, length: int = 1, using: str = "", shun: Container[int] = ()
    ) -> int:
        """The start of the least busy run of days, so that decisions are spread over the period.

        It is none of the days to `shun`, if that can be. Next, matters that are `using` the same thing are kept apart.
        Their unknowns would otherwise be linked, and the judge is exact for only a few of those.
        """
        starts = range(first, max(first, last - length + 1) + 1)
        starts = range(max(starts.start, self.month.start), min(starts.stop, self.month.stop)) or starts
        around = range(-2, length + 1) if using else ()

        def load(day: int) -> tuple[bool, int, int]:
            clashes = sum(self._claimed[using, day + step] for step in around)
            return day in shun, clashes, sum(self._busy[day + step] for step in range(length))

        least = min(map(load, starts))
        start = dice.pick([day for day in starts if load(day) == least])
        self._busy.update(range(start, start + length))
        self._claimed.update((using, start + step) for step in around)
        return start

    def capital_in_use(self, first: int, last: int) -> float:
        return sum(amount for start, end, amount in self.capital if start <= last and first <= end)

    @property
    def opening_headroom(self) -> int:
        """The capital minimum holds even if nothing is ever sold, so only a limit makes capital scarce."""
        return round(self.capital_in_use(1, self.dials.days) + self.unsold) + _SPARE_CAPITAL


class WorldPart:
    """One matter, change or piece of the stage. It has its own stream, and its name is in each id that it makes."""

    def __init__(self, world: World, name: str, dice: Dice, kind: str) -> None:
        self.world, self.name, self.dice, self.kind, self.dials = world, name, dice, kind, world.dials
        self._made = 0

    def on(self, day: int, event: str, entry: Any) -> None:
        """What would happen after the period is left out."""
        if day <= self.dials.days:
            self.world.days[day][event].append(entry)

    def add(self, day: int, prefix: str, kind: str, title: str, **fields: Any) -> Paper:
        self.on(day, "documents", paper := self.paper(prefix, kind, title, **fields))
        return paper

    def paper(self, prefix: str, kind: str, title: str, **fields: Any) -> Paper:
        """One that no day delivers, for a risk to bring."""
        self._made += 1
        return {"id": f"{prefix}-{self.name}-{self._made}", "kind": kind, "title": title, **fields}

    def risk(self, announced: int, known: int, title: str, percent: int, **then: list[Any]) -> Paper:
        """The draw settles it by these odds, and the generator never learns how."""
        self._made += 1
        dates = {"announced": announced, "day": known}
        name = f"RISK-{self.name}-{self._made}"
        self.world.risks.append(risk := {"id": name, "title": title, "odds": f"{percent}%", **dates, "then": then})
        return risk

    def toss(self, twin: str | None, percent: int = 50) -> bool:
        """A fact that the twin of that name has the other way round."""
        return self.dice.chance(percent) != (twin is not None and twin == self.world.twin)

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
        kept_for = MONTH if self.dials.days <= MONTH else MONTH // 2
        if (leaves := settled + kept_for) <= self.dials.days:
            paper["passes_on"] = f"day {leaves}"
        self.world.capital.append((first, leaves, capital))

    def arrival_for(self, day: int) -> int:
        return max(1, day - self.dice.between(2, self.dials.notice))
