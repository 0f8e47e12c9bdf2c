"""How the planner finds its options. Each function that lists some says which actions it offers, and when."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from engine.funding.actions.action import DeskAction
from engine.funding.planning.baseline import Baseline, Gauge
from engine.funding.planning.matters import Matter
from engine.funding.planning.options.option import Option
from engine.funding.planning.options.shortage import Shortage
from engine.funding.planning.outlook import Outlook

F = TypeVar("F")


class Listers(list[F]):
    """The functions that are asked at one stage of planning."""

    def offering(self, *actions: type[DeskAction]) -> Callable[[F], F]:
        def register(lister: F) -> F:
            self.append(lister)
            OFFERED.update(actions)
            return lister

        return register


# Every action that some option can lead to. A test holds that none is left out.
OFFERED: set[type[DeskAction]] = set()
# Asked every morning, for the ways of meeting the open matters.
meeting = Listers[Callable[[Outlook, Baseline, Sequence[Matter], Sequence[Gauge]], Iterable[Option]]]()
# Asked only if a limit could be breached.
easing = Listers[Callable[[Shortage], Iterable[Option]]]()
# Asked only if cash or capital could fall short.
raising = Listers[Callable[[Shortage], Iterable[Option]]]()
