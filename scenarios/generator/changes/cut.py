"""A lender cuts how much it will lend."""

from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart, millions


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    enough = part.dice.between(min(route.load, route.capacity - 1), route.capacity - 1)
    too_little = max(1, route.least - part.dice.between(1, 6))
    part.amend(day, route.quote, capacity=millions(too_little if harmful else enough))
    return route.quote


KIND = ChangeKind(happen, depth=1, breaks="meets_amount")
