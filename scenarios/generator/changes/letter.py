"""A letter reprices a quote from a later day, and a second letter may overrule it."""

from scenarios.generator.changes import terms
from scenarios.generator.plans import ChangeKind
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart


def happen(part: WorldPart, route: Route, day: int, harmful: bool) -> Paper:
    rises = [terms.rise(part, route, each) for each in (False, True)]
    mild, harsh = (terms.spread_after(route, each) for each in rises)
    quote, by_date, twice = route.quote["id"], part.dice.chance(50), part.dice.chance(50)
    soonest = max(day, route.first)
    if by_date:
        return terms.letter(part, route, day, soonest if harmful else route.last + 1, quote=quote, spread=harsh)
    if twice and day - 1 > route.spared_until:  # The first letter stands for a day, and may be harsh.
        overruled = terms.spread_after(route, part.dice.pick(rises) + part.dice.between(1, 3))
        terms.letter(part, route, day - 1, soonest, quote=quote, spread=overruled)
    return terms.letter(part, route, day, soonest, quote=quote, spread=harsh if harmful else mild)


KIND = ChangeKind(happen, depth=2, fits=terms.is_for_clients)
