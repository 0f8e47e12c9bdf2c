"""A lender changes its price."""

from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.world import Paper, Route, WorldPart


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    points = terms.rise(part, route, harmful)
    if route.is_for_clients:
        part.amend(day, route.quote, spread=terms.spread_after(route, points))
    else:
        part.amend(day, route.quote, rate=f"${{ois + {route.price + points}bp}}")
    return route.quote


KIND = ChangeKind(happen, depth=1)
