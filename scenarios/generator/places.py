"""Where each quote settles. A closure must touch only the quote that it was written for."""

from collections import defaultdict
from dataclasses import dataclass, field

from scenarios.generator import names
from scenarios.generator.routes import Paper
from scenarios.generator.world import WorldPart


@dataclass
class Places:
    # By id, each quote that has yet to be given a place, with the days on which a closure could touch it.
    quotes: dict[str, tuple[Paper, range]] = field(default_factory=dict)
    # By quote, the notices that close its place.
    closures: dict[str, list[Paper]] = field(default_factory=dict)


def places(part: WorldPart) -> Places:
    wanted = Places()
    part.world.last_touches.append(lambda: _assign_places(part, wanted))
    return wanted


def _assign_places(part: WorldPart, wanted: Places) -> None:
    closing: dict[int, set[str]] = defaultdict(set)
    for name in sorted(wanted.quotes, key=lambda each: each not in wanted.closures):
        quote, days = wanted.quotes[name]
        held = set[str]().union(*(closing[day] for day in days))
        place = part.dice.pick([each for each in names.PLACES if each not in held] or names.PLACES)
        quote.setdefault("place", place)
        for notice in wanted.closures.get(name, ()):
            notice |= {"place": place, "title": f"Settlement notice, {place}"}
            for day in days:
                closing[day].add(place)
