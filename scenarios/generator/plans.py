"""What a kind of matter and a kind of change each have to provide."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from scenarios.generator.world import Paper, Route, WorldPart


class Planned(NamedTuple):
    """A route that the memo prescribes, and its neighbours, which get news that looks the same."""

    route: Route
    others: Sequence[Route]
    # The news must defeat it before it can be taken.
    doomed: bool = False


class MatterKind(NamedTuple):
    # Given how many matters are still wanted, it writes some, and returns how many with the routes that it planned.
    write: Callable[[WorldPart, int], tuple[int, list[Planned]]]
    # How many cards it has in the deck that matters are dealt from.
    weight: int


def _any_route(route: Route) -> bool:
    return True


def _prepare_nothing(part: WorldPart, route: Route) -> None:
    pass


class ChangeKind(NamedTuple):
    # Writes the news, harmful or not, for a day. Returns the document in which it shows, if there is one. It must
    # throw the same dice and make the same ids either way, or a twin would differ before its changed fact.
    happen: Callable[[WorldPart, Route, int, bool], Paper | None]
    # How many documents lead from the news to its consequence.
    depth: int
    fits: Callable[[Route], bool] = _any_route
    # Gives a prescribed route the terms on which the news can bite.
    prepare: Callable[[WorldPart, Route], object] = _prepare_nothing
    after_booking: bool = False
    needs_committee: bool = False
