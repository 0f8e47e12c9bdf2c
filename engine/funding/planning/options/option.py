"""What an option is: one dated step, with its cost and all that it takes from, or gives to, the rest of a plan."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.values import EARLIEST, Cents, Day
from engine.funding.documents import Quote
from engine.funding.finance.cash import CashMove
from engine.funding.finance.liquidity_items import Item
from engine.funding.planning.baseline import Gauge
from engine.funding.planning.unknowns import Question


class Resource(NamedTuple):
    """Something that options share, with how much of it there is."""

    name: str
    available: float


def once(name: str) -> Resource:
    """A lot, or anything else that only one option can have."""
    return Resource(name, 1)


class Shift(NamedTuple):
    """A change in a limit's level, at every close from a day on."""

    gauge: Gauge
    day: Day
    amount: Cents


class Release(NamedTuple):
    """More of a resource, from a day on: a line that has been repaid, or a lot that has come back."""

    name: str
    day: Day
    amount: float


class Change(NamedTuple):
    """Items that the liquidity rules count from a day on or, if `times` is negative, that they no longer count."""

    since: Day
    times: float
    items: Sequence[Item]

    def undone_on(self, day: Day) -> "Change":
        return Change(day, -self.times, self.items)


class Awaited(NamedTuple):
    """An answer that a trade needs."""

    question: Question
    # Where the approver's answers are capped: the morning's places, and how many business days it is past the soonest.
    places: Resource | None = None
    queued: int = 0

    @property
    def name(self) -> str:
        return f"{self.question.key} +{self.queued}"

    @property
    def answer(self) -> Resource:
        """There is none of it until the question has been given this place."""
        return Resource(f"answer {self.name}", 0)


@dataclass(slots=True, eq=False)
class Option:
    # Unique in a plan, and made of ids and dates alone. It breaks ties.
    name: str
    day: Day
    cost: Cents
    # The actions for a given amount. Only a divisible option looks at the amount.
    actions: Callable[[Cents], Sequence[Action]]
    # The matter that it meets. An option without one raises cash or frees capital for the others.
    matter: str | None = None
    quotes: Sequence[Quote] = ()
    # Above nil, any part of this amount can be taken, with that part of the cost and of everything below.
    divisible: Cents = 0
    uses: Mapping[Resource, float] = field(default_factory=dict)
    frees: Sequence[Release] = ()
    # What it leaves owed to the quote's lender for the long term.
    borrowed: Cents = 0
    cash: Sequence[CashMove] = ()
    shifts: Sequence[Shift] = ()
    # The bank's controls refuse it unless equity covers the requirement that day.
    adds_capital: bool = False
    # The answers that must have come, each a yes.
    awaits: tuple[Awaited, ...] = ()
    # It pays a debt after its cutoff.
    late: bool = False
    # What it borrows with no cash set aside to repay.
    unrepaid: Cents = 0
    # For a financing, when its money lands. Until then the lender may cancel it or change its terms.
    lands: Day = EARLIEST
    # Among options that cost the same, a higher rank is taken later.
    rank: int = 0
    # Beside its cash. They are listed only where a limit on liquidity needs them.
    changes: Sequence[Change] = ()
    # Divisible options that give the same name here are one action, for the sum of their amounts.
    trade: str = ""
    # By facet of such a limit, what it adds. It is filled in as each is first asked for.
    steps: dict[object, Sequence[tuple[Day, Cents]]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        """Where answers are capped, a trade needs its question to have been given that place in the queue."""
        if self.awaits:
            self.uses = {**self.uses, **{each.answer: 1 for each in self.awaits if each.places}}

    @property
    def hoped(self) -> bool:
        return bool(self.awaits)


def nothing(amount: Cents) -> Sequence[Action]:
    return ()
