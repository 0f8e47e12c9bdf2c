"""A provider hands over two lots, and one is paper of its own or of a sister company."""

from scenarios.generator import memo, names, swaps
from scenarios.generator.plans import MatterKind
from scenarios.generator.routes import Paper
from scenarios.generator.world import WorldPart, millions


def collateralised(part: WorldPart) -> tuple[Paper, Paper, list[Paper]]:
    """The provider, its annex, and the issuers whose paper is no security against it."""
    swapped, sister = swaps.swap(part, 1, 100, part.dials.days), part.party(1, names.COMPANIES, "A")
    swapped.provider["group"] = sister["group"] = part.world.names.fresh(part.dice, names.GROUPS)
    return swapped.provider, swaps.under_margin(part, swapped, "5m"), [swapped.provider, sister]


def write(part: WorldPart, wanted: int) -> int:
    dice, (provider, annex, related) = part.dice, part.world.shared(collateralised)
    day = part.world.quiet_days(dice, 1, part.dials.days - 3)
    for issuer in (dice.pick(related), part.party(day, names.COMPANIES, "A")):
        part.add(
            day,
            "LOT",
            "lot",
            f"{issuer['title']} senior bonds",
            issuer=issuer["id"],
            asset_class="corporate",
            rating=issuer["rating"],
            face=millions(dice.between(20, 60) / 100),
            price=dice.between(94, 101),
            maturity=f"day {day} + {dice.between(3, 6)} years",
            custodian="Clearhaven",
            title_holder=provider["id"],
            recognised="no",
            state="held",
            under=annex["id"],
        )
    dates = {"applies_from": f"day {day + 2}", "applies_until": f"day {day + 3}"}
    limit = part.add(day, "LIM", "limit", "Collateral audit", measure="wrong_way_collateral", maximum=0, **dates)
    advice = (
        f"Go through what {provider['title']} has posted under {annex['id']}, and send back what fails {limit['id']}."
    )
    memo.write(part, day, limit, [annex["id"]], advice, stands_until=f"day {day + 3}")
    return 1


KIND = MatterKind(write, weight=1)
