"""The place where a quote settles closes for a day."""

from scenarios.generator.places import places
from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart

_REASONS = (
    "The payment system will be shut for an upgrade.",
    "A day of national mourning has been declared.",
    "The clearing banks have called a one-day strike.",
    "A public holiday has been declared for the election.",
)


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    during = part.dice.between(1, route.lag)
    closed_on = f"day {route.last + (during if harmful else route.lag + 1)}"
    notice = part.add(day, "CLO", "closure", "Settlement notice", closed_on=closed_on, text=part.dice.pick(_REASONS))
    part.world.shared(places).closures.setdefault(route.quote["id"], []).append(notice)
    return notice


def has_no_slack(route: Route) -> bool:
    """Taken on its first day, it settles on the day of the deadline."""
    return route.is_dedicated and route.first + route.lag == route.clients[0].deadline


KIND = ChangeKind(happen, depth=2, fits=has_no_slack)
