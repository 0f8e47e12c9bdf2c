"""A letter says that a lender's rating will fall on a later day."""

from scenarios.generator import lending
from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.world import Paper, Route, WorldPart


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    return terms.letter(
        part, route, day, route.first, party=route.lender["id"], rating=terms.lower_rating(part, harmful)
    )


KIND = ChangeKind(
    happen, depth=3, fits=terms.can_go_to_committee, prepare=lending.put_to_committee, needs_committee=True
)
