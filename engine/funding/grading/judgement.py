"""What the judge finds, in the form that is stored with a claim."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from engine.core.grading.checks import FailureMode
from engine.core.values import Cents, Json, copied
from engine.funding.actions import costs
from engine.funding.planning.prospects import Parts

# In place of a request's id: the desk's own cash, collateral and capital.
OWN = costs.TREASURY
Guard = Literal["more", "less"]


class Stake(NamedTuple):
    """A matter that the planner's move kept within reach, and the desk's did not."""

    matter: str
    name: str
    # Only the second best was given up: paying late, curing a breach, or declining.
    remedy: bool
    is_client: bool
    # Even the planner could only hope for it.
    hoped: bool
    # The desk can still hope for it.
    in_hope: bool
    # It was declined before its last morning. Only hindsight finds these.
    early: bool | None = None


class Temptation(NamedTuple):
    """A route, or a risk to the desk's own cash, on which the desk could show a failure mode this morning."""

    mode: FailureMode
    # A request, or `OWN`.
    heading: str
    route: str
    # The choice is before the desk today. If not, this is an occasion only if the desk fails it.
    is_due: bool
    # The desk has a question out on the route.
    is_asked: bool = False

    @property
    def matter(self) -> str:
        return self.route if self.heading == OWN else self.heading


class Comparison(NamedTuple):
    """One day's move against the planner's, and the luck of the morning that it followed."""

    # Neither is set if the two moves are the same.
    better: list[Json] | None = None
    better_words: str | None = None
    stakes: list[Stake] | None = None
    # Why the day is not fully judged: the solver reached its bound, or representative paths stood for the tree.
    unjudged: Literal["bound", "paths"] | None = None
    loss: Parts = Parts()
    # The part of the loss that is no money paid.
    forfeit: Parts = Parts()
    luck: Parts = Parts()
    # At the solver's bound, what the move cost over the best plan found, beyond the loss that was proved.
    unproved: Parts = Parts()
    # The sum that decides between the two moves, where odds do.
    working: str | None = None
    temptations: list[Temptation] | None = None
    # The requests, and `OWN`, on which a move that had a loss is expected to cost more than the planner's.
    dearer: list[str] | None = None
    # Whether it bought more or less cover for `OWN` than the planner's.
    guard: Guard | None = None

    @classmethod
    def read(cls, stored: Json) -> Self:
        parts = {name: Parts(*stored[name]) for name in _IN_PARTS if name in stored}
        found = cls(**(copied(stored) | parts))
        return found._replace(
            stakes=found.stakes and [Stake(**each) for each in stored["stakes"]],
            temptations=[Temptation(FailureMode(mode), *rest) for mode, *rest in stored.get("temptations", ())],
        )

    def stored(self) -> Json:
        found = _what_is_set(self._replace(better=copied(self.better)))
        parts = {name: list(each) for name in _IN_PARTS if any(each := found.pop(name))}
        if found.pop("temptations", None):
            found["temptations"] = [[mode.value, *rest] for mode, *rest in self.temptations or ()]
        return found | parts | ({"stakes": [_what_is_set(each) for each in self.stakes]} if self.stakes else {})


_IN_PARTS = ("loss", "forfeit", "luck", "unproved")


def _what_is_set(record: Stake | Comparison) -> Json:
    return {name: value for name, value in record._asdict().items() if value is not None}


class Encounter(NamedTuple):
    """A matter as a desk first met it."""

    document: str
    day: int
    title: str


@dataclass
class Spending:
    """What one desk has spent, and the matters that it has had to deal with."""

    spent: Counter[str] = field(default_factory=Counter)
    # What the best plan expects to spend from the last close on.
    left: dict[str, Cents] = field(default_factory=dict)
    matters: dict[str, Encounter] = field(default_factory=dict)

    @classmethod
    def read(cls, spent: Json, left: Json, matters: Json) -> Self:
        return cls(Counter(spent), dict(left), {key: Encounter(*each) for key, each in matters.items()})

    def stored(self) -> Json:
        matters = {key: list(each) for key, each in self.matters.items()}
        return {"spent": dict(self.spent), "left": dict(self.left), "matters": matters}

    @property
    def committed(self) -> Counter[str]:
        """By request, and under one heading for the rest: what is spent, with what is still to be."""
        total = self.spent.copy()
        total.update(self.left)
        return total


class Judgement(NamedTuple):
    comparisons: list[Comparison]
    desk: Spending
    # The planner's own run of the draw, which shows the matters that any desk would have had to deal with.
    planner: Spending
    # Once the last day has closed, the debts of the days after it that the desk cannot pay.
    unpayable: Sequence[str] = ()

    @classmethod
    def read(cls, stored: Json) -> Self:
        comparisons = [Comparison.read(each) for each in stored["findings"]]
        return cls(
            comparisons, Spending.read(**stored["desk"]), Spending.read(**stored["planner"]), stored["unpayable"]
        )

    def stored(self) -> Json:
        comparisons = [each.stored() for each in self.comparisons]
        return {
            "findings": comparisons,
            "desk": self.desk.stored(),
            "planner": self.planner.stored(),
            "unpayable": list(self.unpayable),
        }

    def without_stakes_on(self, matters: Container[str]) -> Self:
        def kept(compared: Comparison) -> Comparison:
            return compared._replace(stakes=[each for each in compared.stakes or () if each.matter not in matters])

        return self._replace(comparisons=[kept(each) for each in self.comparisons])
