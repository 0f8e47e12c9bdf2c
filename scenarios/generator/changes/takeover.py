"""A lender is bought by a group that is barred, is full, or has room."""

from scenarios.generator import groups
from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart

_NEWS = ("{group} has completed its purchase of {lender}.", "{lender} is now part of {group}.")


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    group = groups.buyer_of(part, route, harmful)
    part.on(day, "notices", part.dice.pick(_NEWS).format(group=group, lender=route.lender["title"]))
    part.amend(day, route.lender, group=group)
    return route.lender


KIND = ChangeKind(happen, depth=2, fits=terms.is_independent, breaks="within_lender_limit")
