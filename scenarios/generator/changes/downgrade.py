"""A lender is downgraded, which may break a condition of an approval."""

from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart

_NEWS = ("{lender} has been downgraded.", "The agencies have cut their rating of {lender}.")


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    part.on(day, "notices", part.dice.pick(_NEWS).format(lender=route.lender["title"]))
    part.amend(day, route.lender, rating=terms.lower_rating(part, harmful))
    return route.lender


KIND = ChangeKind(happen, depth=2, fits=terms.rests_on_rating, breaks="within_mandate", fits_any_client=False)
