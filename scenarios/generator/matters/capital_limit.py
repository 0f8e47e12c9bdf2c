"""An underwriting is left on the book, and enough of it must be sold before a reporting date."""

from scenarios.generator import cash, contests, lending, memo, names
from scenarios.generator.matters import bill
from scenarios.generator.plans import MatterKind
from scenarios.generator.routes import Paper
from scenarios.generator.world import MERIDIAN, SYNDICATE, WorldPart, millions

# Bonds rated BB take their whole value at 8%.
_CAPITAL = 0.08
# In millions of face value. Its capital covers what the generator cannot foresee of the headroom.
_LEAST_KEPT = 10


def write(part: WorldPart, wanted: int) -> int:
    dice, world = part.dice, part.world
    has_a_client = wanted > 1 and "guarantee" in part.dials.kinds
    tested = world.quiet_days(dice, 3, part.dials.days - has_a_client, using=cash.RISKS)
    if has_a_client:
        _add_client(part, tested)
    if has_a_client and world.month.start > 1 and "bill" in part.dials.kinds:
        # After a month the bank's earnings cannot be foreseen, so a limit would seldom bind. A bill takes its place.
        return 1 + bill.write(part, 1)
    # Not the first day: a lot among the opening documents is not paid for.
    day = max(2, tested - dice.between(1, 2))
    # The lots are smaller than a loan, so the capital of one loan usually decides how many must be sold.
    bids = [_bid(part, day) for _ in range(dice.pick((3, 4, 4)))]
    faces = sum(face for _, face, _ in bids)
    # The face value that may stay, if every loan is made on its first day.
    kept = dice.between(_LEAST_KEPT, _LEAST_KEPT + 20, 10)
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
    sold = [bid["id"] for bid, _, _ in bids]
    advice = f"Hitting {' and '.join(sold)} will bring us inside {limit['id']}."
    memo.write(part, day, limit, sold, advice, stands_until=f"day {tested}")
    part.on(day, "notices", "The syndicate desk could not place some issues, and they are now on our book.")
    return 1 + has_a_client


def _add_client(part: WorldPart, tested: int) -> None:
    """It can sign on the day of the test, so a loan that waits a day, or is guaranteed, may save a sale."""
    dice = part.dice
    made = lending.client(part, part.arrival_for(tested), tested, 1, dice.between(75, 110, 5), dice.pick((2, 3, 4)))
    lending.add_fallback(part, made, lapses=False)
    lending.add_ordinary(part, made, lapses=dice.chance(70))
    made.choices.append(lending.guaranteed(part, made, made.usual, dice.between(3, 14)))
    contests.write_memos(part, [made])


def _bid(part: WorldPart, day: int) -> tuple[Paper, int, float]:
    """A lot's bid, with its face value and the loss on selling, in millions."""
    dice = part.dice
    issuer, buyer = part.party(day, names.COMPANIES, "BB"), part.bank(day)
    face, discount = dice.between(35, 70, 5), dice.between(80, 170) / 100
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


KIND = MatterKind(write, weight=12)
