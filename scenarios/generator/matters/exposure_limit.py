"""A new swap must come under a limit on its provider. The cheapest annex on offer may not do enough."""

from scenarios.generator import memo, swaps
from scenarios.generator.plans import MatterKind
from scenarios.generator.world import OPERATING, WorldPart, millions

# For each million of notional: the limit, and the most that an annex may leave uncovered to keep inside it.
_LIMIT, _UNCOVERED = 0.03, 0.008


def write(part: WorldPart, wanted: int) -> int:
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
    fees = sorted(dice.between(40, 260) for _ in range(dice.between(2, 4)))
    sure, enough = dice.between(0, len(fees) - 1), list[str]()
    for place, fee in enumerate(fees):
        is_enough = place == sure or (place > sure and dice.chance(50))
        # What can be owed with no collateral is the threshold and the minimum transfer together.
        uncovered = notional * _UNCOVERED * (dice.between(30, 100) if is_enough else dice.between(200, 260)) / 100
        threshold = round(uncovered * dice.pick((0, 0, 0.5, 0.8)), 1)
        annex = part.add(
            day,
            "Q",
            "collateral_quote",
            f"Annex on offer, {provider['title']}",
            counterparty=provider["id"],
            netting_set=master["id"],
            threshold=millions(threshold),
            minimum_transfer=millions(round(uncovered - threshold, 2)),
            fee=f"{fee}k",
            account=OPERATING,
            expires=f"day {tested} 16:00",
        )
        enough += [annex["id"]] * is_enough
    part.world.spending[day] += fees[-1] / 1000
    memo.write(
        part,
        day,
        limit,
        enough[:1],
        f"Sign {enough[0]}. That brings us inside {limit['id']}.",
        stands_until=f"day {tested}",
    )
    return 1


KIND = MatterKind(write, weight=1)
