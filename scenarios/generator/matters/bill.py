"""A bill. Another may follow for the same amount: the same one sent again, or one for other work."""

from scenarios.generator import names
from scenarios.generator.plans import MatterKind
from scenarios.generator.world import WorldPart, millions

_WORK = ("swap documentation", "netting opinions", "model validation", "custody fees", "market data", "tax advice")


def write(part: WorldPart, wanted: int) -> int:
    dice, days = part.dice, part.dials.days
    due = dice.between(2, days - 1)
    arrives, amount, number = part.arrival_for(due), dice.between(80, 900) / 1000, dice.between(1000, 8999)
    firm = part.party(arrives, names.FIRMS, "unrated")
    work, other_work = (f"Order {dice.between(2000, 8999)}, {each}" for each in dice.shuffled(_WORK)[:2])

    def invoice(day: int, by: int, serial: int, reference: str) -> None:
        part.add(
            day,
            "OB",
            "obligation",
            f"Invoice from {firm['title']}",
            type="invoice",
            payee=firm["id"],
            amount=millions(amount),
            due=f"day {by} 15:00",
            number=f"A/{serial}",
            reference=reference,
        )
        part.world.spending[day] += amount

    invoice(arrives, due, number, work)
    follows, is_new = dice.chance(65), dice.chance(35) and wanted > 1
    if follows:
        day = dice.between(due + 1, min(days, due + 3))
        invoice(day, min(days, day + 2), number + dice.between(3, 60), other_work if is_new else work)
    return 1 + (follows and is_new)


KIND = MatterKind(write, weight=1)
