"""A borrowing that its lender will not roll over."""

from scenarios.generator import cash
from scenarios.generator.plans import MatterKind
from scenarios.generator.world import WorldPart, millions


def write(part: WorldPart, wanted: int) -> int:
    dice = part.dice
    due = cash.day_of_a_call(part, 3, part.dials.days)
    arrives, amount = part.arrival_for(due), cash.size(part)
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
    cash.shortage(part, debt, amount, arrives, due)
    return 1


KIND = MatterKind(write, weight=2)
