"""Terms that several kinds of change alter in the same way."""

from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import WorldPart

_LETTERS = ("Letter from {}", "Notice from {}", "Advice of change, {}")


def rise(part: WorldPart, route: Route, harmful: bool) -> int:
    """In basis points."""
    mild, harsh = part.dice.between(1, 4), max(0, route.beaten_at - route.price) + part.dice.between(6, 30)
    return harsh if harmful else mild


def spread_after(route: Route, points: int) -> str:
    return f"{int(route.quote['spread'].removesuffix('bp')) + points}bp"


def letter(part: WorldPart, route: Route, day: int, effective: int, **terms: str) -> Paper:
    title = part.dice.pick(_LETTERS).format(route.lender["title"])
    return part.add(day, "LTR", "letter", title, issued=f"day {day}", effective=f"day {effective}", **terms)


def is_for_clients(route: Route) -> bool:
    return bool(route.clients)


def is_independent(route: Route) -> bool:
    return is_for_clients(route) and "group" not in route.lender


def rests_on_rating(route: Route) -> bool:
    return route.rests_on_rating


def lower_rating(part: WorldPart, harmful: bool) -> str:
    """An approval's condition is A or A-, and its lender starts at A+ or better."""
    below = part.dice.pick(("BBB+", "BBB"))
    return below if harmful else "A"
