"""The place where a quote settles closes for a day."""

from scenarios.generator import lending
from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.world import Paper, Part, Route

_REASONS = (
    "The payment system will be shut for an upgrade.",
    "A day of national mourning has been declared.",
    "The clearing banks have called a one-day strike.",
    "A public holiday has been declared for the election.",
)


def happen(part: Part, route: Route, day: int, harmful: bool) -> Paper:
    place, during = route.quote["place"], part.dice.between(1, route.days_to_settle)
    closed_on = f"day {route.last + (during if harmful else route.days_to_settle + 1)}"
    reason = part.dice.pick(_REASONS)
    return part.add(day, "CLO", "closure", f"Settlement notice, {place}", place=place, closed_on=closed_on, text=reason)


KIND = ChangeKind(happen, depth=2, fits=terms.is_for_clients, prepare=lending.leave_no_slack)
