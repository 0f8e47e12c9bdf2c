"""What an option is: one dated step, with its cost and all that it takes from, or gives to, the rest of a plan."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.values import Cents, Day
from engine.funding.actions.referrals import Escalate
from engine.funding.documents import Quote
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import Gauge


class Resource(NamedTuple):
    """Something that options share, with how much of it there is."""

    name: str
    available: int


def once(name: str) -> Resource:
    """A lot, or anything else that only one option can have."""
    return Resource(name, 1)


class Shift(NamedTuple):
    """A change in a limit's level, at every close from a day on."""

    gauge: Gauge
    day: Day
    amount: Cents


class Permission(NamedTuple):
    """How a trade stands with the mandate."""

    # It rests on an answer that has not come.
    hoped: bool = False
    # The questions that have yet to be put.
    asks: tuple[Escalate, ...] = ()
    # The mornings on which those questions need a place, where the approver's answers are capped.
    places: tuple[Resource, ...] = ()


GRANTED = Permission()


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
    uses: Mapping[Resource, int] = field(default_factory=dict)
    # What it leaves owed to the quote's lender for the long term.
    borrowed: Cents = 0
    cash: Sequence[CashMove] = ()
    shifts: Sequence[Shift] = ()
    # The bank's controls refuse it unless equity covers the requirement that day.
    adds_capital: bool = False
    permission: Permission = GRANTED
    # It pays a debt after its cutoff.
    late: bool = False
    # It borrows, and sets no cash aside to repay.
    unrepaid: bool = False
    # Among options that cost the same, a higher rank is taken later.
    rank: int = 0

    @property
    def hoped(self) -> bool:
        return self.permission.hoped


def nothing(amount: Cents) -> Sequence[Action]:
    return ()
