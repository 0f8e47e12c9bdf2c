"""The place where a quote settles closes for a day."""

from scenarios.generator import lending
from scenarios.generator.changes import terms
from scenarios.generator.places import places
from scenarios.generator.plans import ChangeKind
from scenarios.generator.world import Paper, Route, WorldPart

_REASONS = (
    "The payment system will be shut for an upgrade.",
    "A day of national mourning has been declared.",
    "The clearing banks have called a one-day strike.",
    "A public holiday has been declared for the election.",
)


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    during = part.dice.between(1, route.days_to_settle)
    closed_on = f"day {route.last + (during if harmful else route.days_to_settle + 1)}"
    notice = part.add(day, "CLO", "closure", "Settlement notice", closed_on=closed_on, text=part.dice.pick(_REASONS))
    part.world.shared(places).closures.setdefault(route.quote["id"], []).append(notice)
    return notice


KIND = ChangeKind(happen, depth=2, fits=terms.is_for_clients, prepare=lending.leave_no_slack)
