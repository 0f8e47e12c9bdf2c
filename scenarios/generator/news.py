"""Dealing changes out to routes, so that one that matters looks like those that do not."""

from scenarios.generator.changes import CHANGES
from scenarios.generator.plans import Planned
from scenarios.generator.world import Route, Told, World, WorldPart

# The pairings of matter and change that only `pairings: held_out` draws.
HELD_OUT = {
    "shared_line": "takeover",
    "lender_group": "closure",
    "committee": "letter",
    "maturing_borrowing": "delayed",
}


def candidates(world: World, matter: str, planned: Planned, *, before_booking: bool) -> list[str]:
    dials, held = world.dials, HELD_OUT.get(matter)
    able = [
        name
        for name in dials.changes
        if (kind := CHANGES[name]).depth <= dials.depth
        and kind.fits(planned.route)
        and not (kind.after_booking and before_booking)
    ]
    return [held] if dials.held_out and held in able else [each for each in able if each != held]


def tell(world: World, name: str, matter: str, planned: Planned, kinds: list[str], *, flipped: bool = False) -> None:
    """The prescribed route gets news that may defeat it. Its neighbours get news of the same kinds."""
    for place, route in enumerate((planned.route, *planned.others) if kinds else ()):
        part = WorldPart(world, f"{name}N{place}", world.dice.named(f"{name} news {place}"))
        change, harmful = part.dice.pick(kinds), part.dice.chance(world.dials.harmful_percent)
        if place == 0:
            CHANGES[change].prepare(part, route)
            _write_change(part, matter, change, route, harmful=planned.doomed or harmful != flipped, prescribed=True)
        elif place == 1 or part.dice.chance(40):
            # Harmful news goes only to a decoy, since nobody would have taken that route anyway.
            _write_change(part, matter, change, route, harmful=harmful and route.is_decoy, prescribed=False)


def _write_change(part: WorldPart, matter: str, change: str, route: Route, *, harmful: bool, prescribed: bool) -> None:
    day = part.dice.between(route.arrives + 1, route.first)
    if shown_in := CHANGES[change].happen(part, route, day, harmful):
        part.world.told.append(Told(matter, change, day, shown_in["id"], prescribed, harmful and prescribed))
