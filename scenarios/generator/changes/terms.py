"""Terms that several kinds of change alter in the same way."""

from scenarios.generator import lending
from scenarios.generator.world import Paper, Route, WorldPart

_LETTERS = ("Letter from {}", "Notice from {}", "Advice of change, {}")


def rise(part: WorldPart, route: Route, harmful: bool) -> int:
    """In basis points."""
    mild, harsh = part.dice.between(1, max(1, route.harmless)), route.harmful + part.dice.between(4, 18)
    return harsh if harmful else mild


def spread_after(route: Route, points: int) -> str:
    return f"{int(route.quote['spread'].removesuffix('bp')) + points}bp"


def letter(part: WorldPart, route: Route, day: int, effective: int, **terms: str) -> Paper:
    title = part.dice.pick(_LETTERS).format(route.lender["title"])
    return part.add(day, "LTR", "letter", title, issued=f"day {day}", effective=f"day {effective}", **terms)


def is_for_clients(route: Route) -> bool:
    return route.is_for_clients


def is_independent(route: Route) -> bool:
    return route.is_for_clients and "group" not in route.lender


def can_go_to_committee(route: Route) -> bool:
    return route.is_dedicated and route.load > lending.COMMITTEE_THRESHOLD


def lower_rating(part: WorldPart, harmful: bool) -> str:
    """The committee's condition is A or A-, and every lender starts at A+ or better."""
    below = part.dice.pick(("BBB+", "BBB"))
    return below if harmful else "A"
