"""What a kind of matter and a kind of change each have to provide."""

from collections.abc import Callable
from typing import NamedTuple

from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart


class MatterKind(NamedTuple):
    # Given how many matters are still wanted, it writes some, and returns how many.
    write: Callable[[WorldPart, int], int]
    # How many cards it has in the deck that matters are dealt from.
    weight: int
    # Clients and the desk's own matters have a deck each.
    is_for_clients: bool = False


def _any_route(route: Route) -> bool:
    return True


class ChangeKind(NamedTuple):
    # Writes the news, harmful or not, for a day. Returns the document in which it shows, if there is one. It must
    # throw the same dice and make the same ids either way, or a twin would differ before its changed fact.
    happen: Callable[[WorldPart, Route, int, bool], Paper | None]
    # How many documents lead from the news to its consequence.
    depth: int
    fits: Callable[[Route], bool] = _any_route
    # The relation that fails from the day of harmful news, if one surely does.
    breaks: str | None = None
    after_booking: bool = False
    # It can defeat the lead of the twin `flipped`, which is a plain firm quote.
    fits_any_client: bool = True
