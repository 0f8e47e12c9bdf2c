"""A new swap must come under a limit on its provider. The cheapest annex on offer may not do enough."""

from scenarios.generator import memo, swaps
from scenarios.generator.plans import MatterKind, Planned
from scenarios.generator.world import OPERATING, WorldPart, millions

# For each million of notional: the limit, and the highest threshold with which an annex keeps the swap inside it.
_LIMIT, _THRESHOLD = 0.03, 0.008


def write(part: WorldPart, wanted: int) -> tuple[int, list[Planned]]:
    dice = part.dice
    day, notional = part.world.quiet_days(dice, 1, part.dials.days - 2), dice.between(150, 250, 10)
    tested = min(part.dials.days, day + dice.between(2, 3))
    provider, _, master = swaps.swap(part, day, notional, tested)
    limit = part.add(
        day,
        "LIM",
        "limit",
        f"Large exposures return, {provider['title']}",
        measure="exposure",
        party=provider["id"],
        maximum=millions(notional * _LIMIT),
        applies_from=f"day {tested}",
        applies_until=f"day {tested}",
    )
    failing, enough, fee = dice.between(0, 2), list[str](), 0
    for place in range(3):
        share = (2.4, 1.9)[place] if place < failing else (0.9, 0.5, 0)[place]
        fee += dice.between(40, 90)
        annex = part.add(
            day,
            "Q",
            "collateral_quote",
            f"Annex on offer, {provider['title']}",
            counterparty=provider["id"],
            netting_set=master["id"],
            threshold=millions(round(notional * _THRESHOLD * share, 1)),
            minimum_transfer="250k",
            fee=f"{fee}k",
            account=OPERATING,
            expires=f"day {tested} 16:00",
        )
        enough += [annex["id"]] * (place >= failing)
    part.world.spending[day] += fee / 1000
    part.world.capital.append((day, part.dials.days, fee / 1000))
    memo.write(part, day, tested, limit, enough[:1], f"Sign {enough[0]}. That brings us inside {limit['id']}.")
    return 1, []


KIND = MatterKind(write, weight=1)
