"""The standing limits on groups of lenders, which a takeover can put a lender under."""

from dataclasses import dataclass

from scenarios.generator import names
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import OPERATING, WorldPart, millions

# A little more than a standing borrowing costs on each business day, so that income covers its quarterly payments.
_INTEREST_A_DAY = 0.00021


@dataclass
class Groups:
    # Barred, or too full for any request.
    shut: Paper
    # The limit that has room for all that may join it, and its maximum in millions.
    roomy: Paper
    maximum: int


def limit(part: WorldPart, day: int, maximum: int, **fields: str) -> Paper:
    group = part.world.names.fresh(part.dice, names.GROUPS)
    return part.add(
        day, "LIM", "lender_limit", f"Lender limit, {group}", group=group, maximum=millions(maximum), **fields
    )


def _with_borrowing(part: WorldPart, room: int) -> tuple[Paper, int]:
    owed = part.dice.between(60, 140, 10)
    made, lender = limit(part, 1, owed + room), part.bank(1)
    lender["group"] = made["group"]
    terms = {"start": "day 0 - 1 year", "end": "day 0 + 9 years", "spread": "95bp", "account": OPERATING}
    part.add(1, "DBT", "debt", f"Funding from {lender['title']}", lender=lender["id"], notional=millions(owed), **terms)
    for day in range(1, part.dials.days + 1):
        part.world.spending[day] += owed * _INTEREST_A_DAY
    return made, owed + room


def standing_groups(part: WorldPart) -> Groups:
    shut = limit(part, 1, 0) if part.dice.chance(40) else _with_borrowing(part, part.dice.between(5, 15, 5))[0]
    return Groups(shut, *_with_borrowing(part, 0))


def buyer_of(part: WorldPart, route: Route, harmful: bool) -> str:
    """The limit gets room whether or not the news is harmful, so that its size gives nothing away."""
    groups = part.world.shared(standing_groups)
    groups.maximum += route.load if route.is_dedicated else route.capacity
    groups.roomy["maximum"] = millions(groups.maximum)
    return str((groups.shut if harmful else groups.roomy)["group"])
