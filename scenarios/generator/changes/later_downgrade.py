"""A letter says that a lender's rating will fall on a later day."""

from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    return terms.letter(
        part, route, day, max(day, route.first), party=route.lender["id"], rating=terms.lower_rating(part, harmful)
    )


KIND = ChangeKind(happen, depth=3, fits=terms.rests_on_rating, fits_any_client=False)
