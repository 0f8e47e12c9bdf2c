"""A group's branches: for each path of its risks, the matters, the options and the constraints along it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise

from engine.core.values import Cents, Day
from engine.funding.day.booked_deals import DealNews
from engine.funding.documents import (
    FundingQuote,
    Mandate,
    Request,
)
from engine.funding.planning.constraints import Caution, Constraint, Constraints
from engine.funding.planning.futures import Futures, Stage
from engine.funding.planning.matters import Matter
from engine.funding.planning.options.option import Option
from engine.funding.planning.spending import dearer_by
from engine.funding.planning.tree import Branch

Stages = tuple[Stage, ...]
# By stage, the options that are taken in it.
Staged = Mapping[Stage, list[Option]]
# With more paths of risks than this, each account's balance is carried from cutoff to cutoff.
ROUTES_WITH_FEW_CUTOFFS = 8


class Routes:
    """The distinct runs of stages that a group's paths take."""

    def __init__(self, futures: Futures, every: Iterable[Stages], caution: Caution) -> None:
        self.futures, self.every, self._caution = futures, list(dict.fromkeys(every)), caution
        self._prefixes = dict.fromkeys(route[: count + 1] for route in self.every for count in range(len(route)))
        self.stages = list(dict.fromkeys(each[-1] for each in self._prefixes))
        self.is_large = len(self.every) > ROUTES_WITH_FEW_CUTOFFS

    def on_the_treasury(self, options: Staged, *, every_cutoff: bool = False) -> dict[Stages, list[Constraint]]:
        """By each route up to one of its stages, the constraints in that stage."""
        return {
            each: self.constraints_in(each[-1]).on_the_treasury(along(each, options), every_cutoff=every_cutoff)
            for each in self._prefixes
        }

    def constraints_in(self, stage: Stage) -> Constraints:
        return self.futures.constraints_in(stage, self._caution)

    def branches(
        self, options: Staged, matters_in: Callable[[Stage], list[Matter]], *, with_treasury: bool
    ) -> dict[Stages, Branch]:
        constraints = self.on_the_treasury(options, every_cutoff=self.is_large) if with_treasury else {}
        for each in self._prefixes:
            constraints.setdefault(each, []).extend(self.constraints_in(each[-1]).on_resources(along(each, options)))
        price = float(self.futures.outlook.book.only(Mandate).shortfall_price)
        return {
            route: Branch(
                _matters_on(route, matters_in),
                along(route, options),
                [each for count in range(len(route)) for each in constraints[route[: count + 1]]],
                None if self.futures.must_survive(route[-1]) else price,
                *self._deal_news(route[-1], along(route, options)),
                self.futures.view(route[-1].happened).repriced,
            )
            for route in self.every
        }

    def _deal_news(self, stage: Stage, options: Sequence[Option]) -> tuple[dict[Option, Day], dict[Option, Cents]]:
        undone, dearer, book = (
            dict[Option, Day](),
            dict[Option, Cents](),
            self.futures.view(stage.happened).outlook.book,
        )
        for risk in stage.happened:
            day = self.futures.day_of(risk)
            for event in (DealNews(**each) for each in risk.brings["deals"]):
                for option in (each for each in options if each.day < day <= each.lands and each not in undone):
                    request, quote = book[option.matter or ""], option.quotes[0]
                    assert isinstance(request, Request) and isinstance(quote, FundingQuote)
                    if event.names(request, quote) and event.why_it_falls_away(request, quote):
                        undone[option] = day
                    elif event.names(request, quote):
                        dearer[option] = dearer_by(book, event, request, quote)
        return undone, dearer


def along(route: Stages, options: Staged) -> list[Option]:
    return [each for stage in route for each in options[stage]]


def _matters_on(route: Stages, matters_in: Callable[[Stage], list[Matter]]) -> list[Matter]:
    """Each matter as it stands when it is decided. One that the news has closed by then asks nothing."""
    found = {each.key: each for each in matters_in(route[0])}
    for before, stage in pairwise(route):
        if stage.happened != before.happened:
            now = {each.key: each for each in matters_in(stage)}
            gone = {key: each._replace(goals=()) for key, each in found.items() if each.is_request}
            settled = {key: each for key, each in found.items() if each.decided_on < stage.first}
            found = found | gone | now | settled
    return list(found.values())
