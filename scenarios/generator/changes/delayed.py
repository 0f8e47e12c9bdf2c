"""A lender will take longer to settle."""

from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    days, hour = route.lag, route.quote["settlement"].split()[1]
    if harmful:
        # The desk's own lines could be drawn a day sooner, so these slip until nothing is in time.
        days = max(days, *(each.span for each in route.clients)) + 1 if route.clients else route.last + days - day + 1
        route.fails("meets_deadline", max(day, route.first))
    part.amend(day, route.quote, settlement=f"T+{days} {int(hour[:-3]) + 1}:00")
    return route.quote


KIND = ChangeKind(happen, depth=1)
