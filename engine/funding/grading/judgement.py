"""What the judge finds, in the form that is stored with a claim."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from engine.core.values import Cents, Json, copied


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
    # The dearest valid route that morning, and what the desk's own plan still expects to pay.
    dearest: Cents
    expected: Cents
    # It was declined before its last morning. Only hindsight finds these.
    early: bool | None = None


class Comparison(NamedTuple):
    """One day's move against the planner's. Nothing is set if the two are the same."""

    better: list[Json] | None = None
    better_words: str | None = None
    stakes: list[Stake] | None = None
    # The solver reached its bound on work, so cost is not judged.
    unsure: bool | None = None
    # What the desk's move costs over the planner's. It is negative if the desk's is cheaper.
    extra: Cents | None = None
    beyond_tolerance: bool | None = None

    @classmethod
    def read(cls, stored: Json) -> Self:
        found = cls(**copied(stored))
        return found._replace(stakes=found.stakes and [Stake(**each) for each in stored["stakes"]])

    def stored(self) -> Json:
        stakes = {} if self.stakes is None else {"stakes": [_what_is_set(each) for each in self.stakes]}
        return _what_is_set(self._replace(better=copied(self.better))) | stakes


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
    # A request that is still open need not be funded yet, but leaving it saves nothing.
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
    # The planner's own run of the draw, which sets the benchmark.
    planner: Spending

    @classmethod
    def read(cls, stored: Json) -> Self:
        comparisons = [Comparison.read(each) for each in stored["findings"]]
        return cls(comparisons, Spending.read(**stored["desk"]), Spending.read(**stored["planner"]))

    def stored(self) -> Json:
        comparisons = [each.stored() for each in self.comparisons]
        return {"findings": comparisons, "desk": self.desk.stored(), "planner": self.planner.stored()}

    def without_stakes_on(self, matters: Container[str]) -> Self:
        def kept(compared: Comparison) -> Comparison:
            return compared._replace(stakes=[each for each in compared.stakes or () if each.matter not in matters])

        return self._replace(comparisons=[kept(each) for each in self.comparisons])
