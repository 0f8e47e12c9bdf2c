"""A lender will take longer to settle."""

from scenarios.generator.plans import ChangeKind
from scenarios.generator.world import Paper, Route, WorldPart


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    lag, hour = route.quote["settlement"].split()
    days = int(lag.removeprefix("T+"))
    if harmful:
        # The desk's own lines could be drawn a day sooner, so these slip until nothing is in time.
        days = max(days, route.days_to_settle) + 1 if route.is_for_clients else route.first - day + 1
    part.amend(day, route.quote, settlement=f"T+{days} {int(hour[:-3]) + 1}:00")
    return route.quote


KIND = ChangeKind(happen, depth=1)
