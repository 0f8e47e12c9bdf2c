"""An underwriting is left on the book, and enough of it must be sold before a reporting date."""

from scenarios.generator import memo, names
from scenarios.generator.plans import MatterKind, Planned
from scenarios.generator.world import MERIDIAN, SYNDICATE, Paper, WorldPart, millions

_LOTS = 3
# Bonds rated BB take their whole value at 8%.
_CAPITAL = 0.08


def write(part: WorldPart, wanted: int) -> tuple[int, list[Planned]]:
    dice, world = part.dice, part.world
    # Not the first day: a lot among the opening documents is not paid for.
    day = world.quiet_days(dice, 2, part.dials.days - 2)
    tested = min(part.dials.days, day + dice.between(2, 3))
    bids = [_bid(part, day) for _ in range(_LOTS)]
    faces = sorted(face for _, face, _ in bids)
    # The smallest lot may stay, or the middle one.
    kept = faces[dice.between(0, 1)] + 10
    dates = {"applies_from": f"day {tested}", "applies_until": f"day {tested}"}
    limit = part.add(day, "LIM", "limit", "Capital return", measure="headroom", **dates)
    world.capital.append((day, part.dials.days, sum(loss for _, _, loss in bids)))
    world.unsold += _CAPITAL * sum(faces)

    def set_minimum() -> None:
        """Every bid stays open to the end, so selling all that was ever underwritten always meets it."""
        earned = sum(amount for collected, amount in world.income.items() if collected <= day)
        spare = world.opening_headroom + earned - world.capital_in_use(day, tested)
        limit["minimum"] = millions(round(spare - _CAPITAL * kept, 1))

    world.last_touches.append(set_minimum)
    stays = max((each for each in bids if each[1] <= kept), key=lambda each: each[2])
    sold = [each[0]["id"] for each in bids if each is not stays]
    memo.write(part, day, tested, limit, sold, f"Hitting {' and '.join(sold)} will bring us inside {limit['id']}.")
    part.on(day, "notices", "The syndicate desk could not place three issues, and they are now on our book.")
    return 1, []


def _bid(part: WorldPart, day: int) -> tuple[Paper, int, float]:
    """A lot's bid, with its face value and the loss on selling, in millions."""
    dice = part.dice
    issuer, buyer = part.party(day, names.COMPANIES, "BB"), part.bank(day)
    face, discount = dice.between(90, 220, 10), dice.between(4, 30) / 100
    lot = part.add(
        day,
        "LOT",
        "lot",
        f"{issuer['title']} bonds",
        issuer=issuer["id"],
        asset_class="corporate",
        rating="BB",
        face=millions(face),
        price=100,
        coupon="${ois + 250bp}",
        maturity=f"day {day} + {dice.between(5, 9)} years",
        custodian="Northgate Custody",
        title_holder=MERIDIAN,
        recognised="yes",
    )
    bid = part.add(
        day,
        "Q",
        "sale_quote",
        f"Bid for {issuer['title']} bonds, {buyer['title']}",
        buyer=buyer["id"],
        lot=lot["id"],
        price=f"{100 - discount:.2f}",
        capacity=millions(face),
        settlement="T+1 12:00",
        account=SYNDICATE,
        expires=f"day {part.dials.days} 16:00",
    )
    return bid, face, face * discount / 100


KIND = MatterKind(write, weight=1)
