"""A note under a margined swap falls, and the engine calls for margin. Some days later it recovers."""

from scenarios.generator import memo, names, swaps
from scenarios.generator.plans import MatterKind
from scenarios.generator.routes import Paper
from scenarios.generator.world import MERIDIAN, OPERATING, WorldPart, millions

_NOTIONAL = 300
# Paper rated AA takes a fifth of its value at 8%.
_CAPITAL = 0.016
_NEWS = ("Averne's notes have sold off after a weak auction.", "Averne's budget has unsettled its bond market.")


def margined(part: WorldPart) -> tuple[Paper, dict[int, int]]:
    """The annex, and by day the move in the note's price, in quarter points."""
    swapped, moves = swaps.swap(part, 1, _NOTIONAL, part.dials.days), dict[int, int]()

    def write_prices() -> None:
        quarters = 400
        for day in sorted(moves):
            quarters += moves[day]
            part.amend(day, swapped.note, price=quarters / 4)

    part.world.last_touches.append(write_prices)
    issuer = part.party(1, names.COMPANIES, "AA")
    for _ in range(2):  # They can meet a call, and no repo lender takes them.
        face = part.dice.between(18, 32)
        terms = {
            "asset_class": "corporate",
            "rating": "AA",
            "price": 99,
            "maturity": f"day {part.dials.days} + 2 years",
        }
        held = {"custodian": "Clearhaven", "title_holder": MERIDIAN, "recognised": "yes"}
        part.add(1, "LOT", "lot", f"{issuer['title']} notes", issuer=issuer["id"], face=millions(face), **terms, **held)
        part.world.capital.append((1, part.dials.days, face * _CAPITAL))
    return swaps.under_margin(part, swapped, "2m"), moves


def write(part: WorldPart, wanted: int) -> int:
    dice, (annex, moves) = part.dice, part.world.shared(margined)
    day, quarters = part.world.quiet_days(dice, 3, part.dials.days - 1) - 1, dice.between(12, 24)
    recovers = day + dice.between(3, 5)
    moves[day], moves[recovers] = moves.get(day, 0) - quarters, moves.get(recovers, 0) + quarters
    part.on(day, "notices", dice.pick(_NEWS))
    memo.write(
        part,
        day,
        annex,
        [OPERATING],
        f"Meet the call under {annex['id']} in cash, from {OPERATING}.",
        stands_until=f"day {day + 1}",
    )
    part.world.capital.append((day, recovers + 2, 1.1 * _NOTIONAL * quarters / 400))
    return 1


KIND = MatterKind(write, weight=1)
