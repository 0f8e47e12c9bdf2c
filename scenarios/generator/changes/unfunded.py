"""A lender will not fund a deal that is already booked, and the request reopens."""

from scenarios.generator import lending
from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.world import Route, WorldPart

_NEWS = (
    "{lender} has invoked its market disruption clause, and will not fund.",
    "{lender} says that a condition precedent has not been met, and will not fund.",
)


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> None:
    notice = part.dice.pick(_NEWS).format(lender=route.lender["title"])
    if harmful:
        part.on(route.last + 1, "deals", {"cancel": route.quote["id"], "notice": notice})


KIND = ChangeKind(happen, depth=1, fits=terms.is_for_clients, prepare=lending.leave_no_slack, after_booking=True)
