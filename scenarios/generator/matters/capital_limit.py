"""An underwriting is left on the book, and enough of it must be sold before a reporting date."""

from itertools import combinations

from scenarios.generator import cash, lending, memo, names
from scenarios.generator.plans import MatterKind
from scenarios.generator.routes import ClientNeed, Paper
from scenarios.generator.world import MERIDIAN, SYNDICATE, WorldPart, millions

# Bonds rated BB take their whole value at 8%.
_CAPITAL = 0.08
# In millions of face value. Its capital covers what the generator cannot foresee of the headroom.
_LEAST_KEPT = 10
# The headroom is worked out at its worst, and about this much more face value can usually stay.
_USUALLY_SPARE = 45
# In millions of capital.
_LARGE_LOAN = 2.5
# How often the limit is set so that one loan decides whether a lot can stay.
_SAVES_A_SALE_PERCENT = 80


def write(part: WorldPart, wanted: int) -> int:
    dice, world = part.dice, part.world
    # It is tested on a day when a client would sign, so a loan that waits or is guaranteed may save a sale.
    large = [each for each in world.clients if _would_sign_a_large_loan(each)]
    tested = world.quiet_days(dice, 3, part.dials.days, using=cash.RISKS, among=[each.opens for each in large])
    # Not the first day: a lot among the opening documents is not paid for.
    day = max(2, tested - dice.between(1, 2))
    bids = [_bid(part, day) for _ in range(dice.pick((2, 3, 3, 3)))]
    faces = sum(face for _, face, _ in bids)
    # The face value that may stay, if every loan is made on its first day.
    kept = dice.between(_LEAST_KEPT, max(_LEAST_KEPT, faces - 240), 10)
    if signing := [each for each in large if each.opens == tested]:
        made = dice.pick(signing)
        lending.guaranteed(part, made, made.usual, dice.between(4, 10), arrives=day)
        if dice.chance(_SAVES_A_SALE_PERCENT):
            smallest = min(face for _, face, _ in bids)
            kept = max(_LEAST_KEPT, smallest - _USUALLY_SPARE - round(made.capital / _CAPITAL / 2))
    dates = {"applies_from": f"day {tested}", "applies_until": f"day {tested}"}
    limit = part.add(day, "LIM", "limit", "Capital return", measure="headroom", **dates)
    world.capital.append((day, part.dials.days, sum(loss for _, _, loss in bids)))
    world.unsold += _CAPITAL * faces

    def set_minimum() -> None:
        """Every bid stays open to the end, so selling all that was ever underwritten always meets it."""
        earned = sum(amount for collected, amount in world.income.items() if collected <= tested)
        spent = sum(amount for paid, amount in world.spending.items() if paid <= tested)
        spare = world.opening_headroom + earned - spent - world.capital_in_use(day, tested)
        limit["minimum"] = millions(round(spare - _CAPITAL * kept, 1))

    world.last_touches.append(set_minimum)
    ways = (each for count in range(len(bids)) for each in combinations(bids, count))
    stay = max(
        (way for way in ways if sum(each[1] for each in way) <= kept), key=lambda way: sum(each[2] for each in way)
    )
    sold = [each[0]["id"] for each in bids if each not in stay]
    memo.write(
        part,
        day,
        limit,
        sold,
        f"Hitting {' and '.join(sold)} will bring us inside {limit['id']}.",
        stands_until=f"day {tested}",
    )
    part.on(day, "notices", "The syndicate desk could not place some issues, and they are now on our book.")
    return 1


def _would_sign_a_large_loan(made: ClientNeed) -> bool:
    """It has no answer to wait for, and no twin's decision rests on it."""
    return made.capital >= _LARGE_LOAN and not any(way.twin or way.is_unsure for way in made.routes)


def _bid(part: WorldPart, day: int) -> tuple[Paper, int, float]:
    """A lot's bid, with its face value and the loss on selling, in millions."""
    dice = part.dice
    issuer, buyer = part.party(day, names.COMPANIES, "BB"), part.bank(day)
    face, discount = dice.between(80, 130, 10), dice.between(50, 130) / 100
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


KIND = MatterKind(write, weight=9)
