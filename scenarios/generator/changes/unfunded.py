"""A lender will not fund a deal that is already booked, and the request reopens."""

from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Route
from scenarios.generator.world import WorldPart

_NEWS = (
    "{lender} has invoked its market disruption clause, and will not fund.",
    "{lender} says that a condition precedent has not been met, and will not fund.",
)


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> None:
    notice = part.dice.pick(_NEWS).format(lender=route.lender["title"])
    if harmful:
        part.on(day, "deals", {"cancel": route.quote["id"], "notice": notice})


def is_in_flight_overnight(route: Route) -> bool:
    """Where a risk gives the odds that a lender will not fund, nothing else may add to them."""
    return route.is_dedicated and not route.is_unsure and 0 < route.lag <= route.clients[0].span


KIND = ChangeKind(happen, depth=1, fits=is_in_flight_overnight, after_booking=True, fits_any_client=False)
