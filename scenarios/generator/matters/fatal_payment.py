"""A large payment whose cutoff is an event of default."""

from scenarios.generator import cash
from scenarios.generator.plans import MatterKind, Planned
from scenarios.generator.world import WorldPart, millions

_TITLES = ("Redemption of senior notes", "Commercial paper falling due", "Instalment on a covered bond")


def write(part: WorldPart, wanted: int) -> tuple[int, list[Planned]]:
    dice = part.dice
    due = part.world.quiet_days(dice, 3, part.dials.days)
    arrives, amount = part.arrival_for(due), dice.between(35, 70)
    debt = part.add(
        arrives,
        "OB",
        "obligation",
        dice.pick(_TITLES),
        type="principal",
        payee=part.bank(arrives)["id"],
        amount=millions(amount),
        due=f"day {due} {dice.between(12, 15)}:00",
        fatal="yes",
    )
    return 1, cash.shortage(part, debt, amount, arrives, due)


KIND = MatterKind(write, weight=2)
