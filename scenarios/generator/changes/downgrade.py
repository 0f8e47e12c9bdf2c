"""A lender is downgraded, which may break a condition of the committee's approval."""

from scenarios.generator import lending
from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.world import Paper, Route, WorldPart

_NEWS = ("{lender} has been downgraded.", "The agencies have cut their rating of {lender}.")


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    part.on(day, "notices", part.dice.pick(_NEWS).format(lender=route.lender["title"]))
    part.amend(day, route.lender, rating=terms.lower_rating(part, harmful))
    return route.lender


KIND = ChangeKind(
    happen, depth=2, fits=terms.can_go_to_committee, prepare=lending.put_to_committee, needs_committee=True
)
