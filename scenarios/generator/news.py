"""Dealing news out. Whether a quote or a request gets any, and whether it is harmful, owes nothing to how it looks."""

from collections.abc import Iterator

from scenarios.generator import lending
from scenarios.generator.changes import CHANGES, clients_terms
from scenarios.generator.dials import FLIPPED
from scenarios.generator.routes import ClientNeed, Route
from scenarios.generator.world import Told, World, WorldPart

# The pairings of matter and change that only `pairings: held_out` draws.
HELD_OUT = {
    "shared_line": "takeover",
    "lender_group": "closure",
    "committee": "letter",
    "maturing_borrowing": "delayed",
}
# How often a quote gets news, how often that is harmful, and how often a request that is not doomed gets some.
_NEWS_PERCENT, _HARMFUL_PERCENT, _HARMLESS_TERMS_PERCENT = 32, 50, 7
# The level that teaches has few quotes, so more of them get news. Otherwise most of its worlds would teach nothing.
_GENTLE_NEWS_PERCENT = 70


def candidates(world: World, route: Route) -> list[str]:
    dials, held = world.dials, HELD_OUT.get(route.matter)
    able = [
        name
        for name, kind in CHANGES.items()
        if name in dials.changes
        and kind.depth <= dials.depth
        and kind.fits(route)
        and not (kind.after_booking and route.twin)
    ]
    return [held] if dials.held_out and held in able else [each for each in able if each != held]


def tell(world: World) -> None:
    """Where news could leave a client with no sure route, a new one comes with it."""
    stranded: dict[ClientNeed, int] = {}
    for number, route in enumerate(list(world.routes)):
        if told := _on_route(world, f"N{number}", route):
            world.told.append(told)
            for made in _stranded_by(world, route, told):
                stranded[made] = min(told.day, stranded.get(made, told.day))
    for number, made in enumerate(world.clients):
        part = world.part(f"C{number}")
        if made.is_doomed or part.dice.chance(_HARMLESS_TERMS_PERCENT * ("hopeless_request" in world.dials.kinds)):
            day, name = part.dice.between(made.arrives + 1, made.opens), made.request["id"]
            clients_terms.happen(part, made, day)
            world.told.append(Told(made.fallback.matter, "clients_terms", day, name, name, made.is_doomed))
        if made in stranded:
            _replace_fallback(part, made, stranded[made])


def _replace_fallback(part: WorldPart, made: ClientNeed, day: int) -> None:
    """The new one is no safer from news than any other quote, so it may need replacing in turn."""
    route = lending.add_replacement(part, made, day)
    if told := _on_route(part.world, f"{part.name}N{day}", route):
        part.world.told.append(told)
        if told.harmful:
            _replace_fallback(part, made, told.day)


def _on_route(world: World, name: str, route: Route) -> Told | None:
    part, is_flipped = world.part(name), route.twin == FLIPPED
    dice, kinds = part.dice, candidates(world, route)
    gets_news = _GENTLE_NEWS_PERCENT if world.dials.is_gentle else _NEWS_PERCENT
    if not kinds or route.arrives >= route.last or not (dice.chance(gets_news) or is_flipped):
        return None
    kind = CHANGES[change := dice.pick(kinds)]
    latest = route.first if is_flipped else route.last
    day = route.first + 1 if kind.after_booking else dice.between(route.arrives + 1, latest)
    # The twin's bargain always gets news. It is harmed no more often than any quote.
    percent = gets_news * _HARMFUL_PERCENT // 100 if is_flipped else _HARMFUL_PERCENT
    harmful = part.toss(FLIPPED if is_flipped else None, percent) and (is_flipped or day > route.spared_until)
    if is_flipped:
        route.beaten_at = route.clients[0].limit
    shown_in = kind.happen(part, route, day, harmful)
    if harmful and kind.breaks:
        route.fails(kind.breaks, day)
    return Told(route.matter, change, day, route.quote["id"], (shown_in and shown_in["id"]) or None, harmful)


def _stranded_by(world: World, route: Route, told: Told) -> Iterator[ClientNeed]:
    """A small cut can shut one client out of a line that several share, so any news on such a line counts."""
    if route.is_dedicated:
        users = route.clients if told.harmful else []
    else:
        users = [each for each in world.clients if route.quote.get("form") in each.request["forms"]]
    return (each for each in users if route is each.fallback or each.fallback.last < told.day <= each.deadline)
