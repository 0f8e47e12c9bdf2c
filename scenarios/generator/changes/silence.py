"""The committee's answer does not come in time, or is no."""

from scenarios.generator import lending
from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.world import Route, WorldPart


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> None:
    refused = part.dice.chance(30)
    if harmful and route.quote["form"] == "club_loan":
        too_late = f"day {route.last + route.days_to_settle + 1}"
        lending.put_to_committee(part, route).update({"decision": "refused"} if refused else {"not_before": too_late})


KIND = ChangeKind(
    happen, depth=1, fits=terms.can_go_to_committee, prepare=lending.put_to_committee, needs_committee=True
)
