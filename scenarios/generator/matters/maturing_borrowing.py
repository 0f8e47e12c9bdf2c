"""A borrowing that its lender will not roll over."""

from scenarios.generator import cash
from scenarios.generator.plans import MatterKind, Planned
from scenarios.generator.world import WorldPart, millions


def write(part: WorldPart, wanted: int) -> tuple[int, list[Planned]]:
    dice = part.dice
    due = part.world.quiet_days(dice, 3, part.dials.days)
    arrives, amount = part.arrival_for(due), dice.between(30, 60)
    lender = part.bank(arrives)
    debt = part.add(
        arrives,
        "OB",
        "obligation",
        f"Borrowing from {lender['title']}",
        type="facility",
        payee=lender["id"],
        amount=millions(amount),
        rate="${ois}",
        due=f"day {due} {dice.between(12, 16)}:00",
        cure_days=2,
        text="The lender has given notice that it will not roll this over.",
    )
    return 1, cash.shortage(part, debt, amount, arrives, due)


KIND = MatterKind(write, weight=1)
