"""A plan: a policy for each group of matters, and what they come to together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.core.batches.batch import Action
from engine.core.values import Cents, rounded
from engine.funding.planning import batches
from engine.funding.planning.matters import Goal, Matter, Priority
from engine.funding.planning.options.option import Option
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.tree import Course, Policy


@dataclass(frozen=True)
class Plan:
    outlook: Outlook
    matters: Sequence[Matter]
    # Every option that was weighed.
    options: Sequence[Option]
    # No unknown is in two of them, so they are independent.
    policies: Sequence[Policy]
    # The limits that would be breached if the desk did nothing about them.
    pressing: frozenset[str]
    # The matters with those that a risk could bring.
    possible_matters: Sequence[Matter]

    @property
    def courses(self) -> Iterator[Course]:
        return (course for policy in self.policies for course in policy.courses)

    @cached_property
    def hoped(self) -> Mapping[Option, float]:
        """The share of each option that is taken if the unknowns come out well."""
        return {option: share for policy in self.policies for option, share in policy.hoped.taken.items()}

    @cached_property
    def steps(self) -> batches.Steps:
        ever = list(dict.fromkeys(option for course in self.courses if course.path.odds for option in course.taken))
        return batches.todays_actions(self.outlook, self.matters, self.options, self.hoped, ever, self.missed)

    @property
    def actions(self) -> list[Action]:
        """Today's move. It is empty if the best move is to hold."""
        return [action for action, _ in self.steps]

    @cached_property
    def odds_of_missing(self) -> Mapping[Goal, float]:
        """For each goal that is missed on any path. A path that stands for a stress may have odds of nil."""
        found: dict[Goal, float] = defaultdict(float)
        for course in self.courses:
            for goal in course.missed:
                found[goal] += course.path.odds
        return dict(found)

    @property
    def unsafe(self) -> frozenset[Goal]:
        return frozenset(self.odds_of_missing)

    @cached_property
    def missed(self) -> frozenset[Goal]:
        """The goals that are missed however the unknowns come out."""
        return frozenset(goal for goal, odds in self.odds_of_missing.items() if odds > 1 - 1e-9)

    @cached_property
    def cost(self) -> Counter[str]:
        """The expected cost, by request, and under `costs.TREASURY` for the rest."""
        total: dict[str, float] = defaultdict(float)
        for course in self.courses:
            for heading, amount in course.cost.items():
                total[heading] += course.path.odds * amount
        return Counter({heading: rounded(amount) for heading, amount in total.items()})

    @property
    def exact(self) -> bool:
        """False if the solver reached its bound on work, so that a better plan may exist."""
        return all(each.exact for each in self.policies)

    @property
    def is_whole(self) -> bool:
        """False if some tree was too large, and representative paths stood for it."""
        return all(each.is_whole for each in self.policies)

    @property
    def slack(self) -> Cents:
        """How much less the best plan could cost, as far as was proved."""
        slack = sum(each.slack for each in self.policies)
        return rounded(min(slack, max(0, self.cost.total())))

    def dearest(self, matter: str) -> Cents:
        return max((each.cost for each in self.options if each.matter == matter), default=0)


def shortfall_of(odds_of_missing: Mapping[Goal, float]) -> list[float]:
    """How much is left undone, in a form that compares as the priorities do."""
    found = []
    for priority in Priority:
        odds = [chance for goal, chance in odds_of_missing.items() if goal.priority is priority]
        found += [len(odds), round(sum(odds), 6)]
    return found
