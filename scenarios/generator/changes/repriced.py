"""A lender changes its price."""

from scenarios.generator import stage
from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    points = terms.rise(part, route, harmful)
    if route.clients:
        if route.price + points > route.clients[0].limit:
            route.fails("within_price_limit", day)
        part.amend(day, route.quote, spread=terms.spread_after(route, points))
    else:
        part.amend(day, route.quote, rate=stage.whole_rate(part, day, route.price + points))
    return route.quote


KIND = ChangeKind(happen, depth=1)
