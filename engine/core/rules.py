"""The editions of the rules. A run is played, graded, resumed and forked under the one in its header, for ever.

Only differences in grading are here. Differences in finance are fields of a run's own conventions document.
"""

from dataclasses import dataclass

from engine.core.errors import DeskError
from engine.core.values import shown


@dataclass(frozen=True)
class Rules:
    number: int
    # The least `correctness` that qualifies.
    pass_mark: int
    # The planner judges each day's move, and the reward follows from the decisions and their cost.
    judges_moves: bool
    # Marks are for what the desk knew. Thin evidence is a slip, no question is asked twice or presumes a route,
    # and a figure or a premise may be written in short.
    marks_the_substance: bool

    def __reduce__(self) -> tuple[object, tuple[int]]:
        """Editions are compared by identity, so a copy or a pickle gives the same one back."""
        return rules_numbered, (self.number,)


FIRST = Rules(1, pass_mark=80, judges_moves=False, marks_the_substance=False)
LATEST = Rules(2, pass_mark=80, judges_moves=True, marks_the_substance=True)
EDITIONS = {each.number: each for each in (FIRST, LATEST)}


def rules_numbered(number: object) -> Rules:
    if type(number) is not int or number not in EDITIONS:
        known = " and ".join(map(str, EDITIONS))
        raise DeskError(f"There are no rules {shown(number)}. This version of Funding Desk knows rules {known}.")
    return EDITIONS[number]
