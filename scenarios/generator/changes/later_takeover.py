"""A letter says that a lender will join a group on a later day."""

from scenarios.generator import groups
from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    by_date = part.dice.chance(50)
    group = groups.buyer_of(part, route, harmful or by_date)
    effective = route.last + 1 if by_date and not harmful else max(day, route.first)
    return terms.letter(part, route, day, effective, party=route.lender["id"], group=group)


KIND = ChangeKind(happen, depth=3, fits=terms.is_independent)
