"""A large payment whose cutoff is an event of default."""

from scenarios.generator import cash
from scenarios.generator.plans import MatterKind
from scenarios.generator.world import WorldPart, millions

_TITLES = ("Redemption of senior notes", "Commercial paper falling due", "Instalment on a covered bond")


def write(part: WorldPart, wanted: int) -> int:
    dice = part.dice
    due = cash.day_of_a_call(part, 3, part.dials.days)
    arrives, amount = part.arrival_for(due), cash.size(part)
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
    cash.shortage(part, debt, amount, arrives, due)
    return 1


KIND = MatterKind(write, weight=2)
