"""An underwriting is left on the book, and enough of it must be sold before a reporting date."""

from typing import NamedTuple

from scenarios.generator import cash, contests, leads, lending, memo, names
from scenarios.generator.matters import bill
from scenarios.generator.plans import MatterKind
from scenarios.generator.routes import Paper
from scenarios.generator.world import MERIDIAN, SYNDICATE, WorldPart, millions

# Bonds rated BB take their whole value at 8%.
_CAPITAL = 0.08
# In millions of face value. Its capital covers what the generator cannot foresee of the headroom.
_LEAST_KEPT = 10
_WORSE_TENTHS = (13, 18), (19, 26), (27, 36)
# What a guarantee usually costs, as a share of the early sale that it saves.
_GUARANTEE_OVER_SALE = 0.35


class _Underwritten(NamedTuple):
    lot: Paper
    # In millions.
    face: int
    # In points below par: on the day that it arrives, and after that.
    early: float
    late: float


def write(part: WorldPart, wanted: int) -> int:
    dice, world = part.dice, part.world
    has_a_client = wanted > 1 and "guarantee" in part.dials.kinds
    # A twin's client that could wait until after the test might do so for the capital, whatever the twin had changed.
    for_twins = (each for each in world.clients if each.request["id"] in world.twin_requests.values())
    open_days = {day for each in for_twins for day in range(each.opens, each.deadline)}
    tested = world.quiet_days(dice, 3, part.dials.days - has_a_client, using=cash.RISKS, shun=open_days)
    # For each lot, how many times the first day's discount a later buyer takes. So the lot that is dearest to sell
    # early need not be the best one to keep in reserve.
    worse = dice.shuffled([dice.between(low, high) / 10 for low, high in _WORSE_TENTHS])
    if has_a_client:
        _add_client(part, tested, min(worse))
    if has_a_client and world.month.start > 1 and "bill" in part.dials.kinds:
        # After a month the bank's earnings cannot be foreseen, so a limit would seldom bind. A bill takes its place.
        return 1 + bill.write(part, 1)
    day = tested - 1
    # The lots are smaller than a loan, so the capital of one loan usually decides how many must be sold.
    lots = [_lot(part, day, times) for times in worse]
    bids = _bids(part, day, day, [(each, each.early) for each in lots])
    _bids(part, day, part.dials.days, [(each, each.late) for each in lots])
    # The face value that may stay, if every loan is made on its first day.
    kept = dice.between(_LEAST_KEPT, _LEAST_KEPT + 20, 10)
    dates = {"applies_from": f"day {tested}", "applies_until": f"day {tested}"}
    limit = part.add(day, "LIM", "limit", "Capital return", measure="headroom", **dates)
    world.capital.append((day, part.dials.days, sum(each.late * each.face / 100 for each in lots)))
    world.unsold += _CAPITAL * sum(each.face for each in lots)

    def set_minimum() -> None:
        """The worse bids stay open to the end, so selling all that was ever underwritten always meets it."""
        earned = sum(amount for collected, amount in world.income.items() if collected <= tested)
        spent = sum(amount for paid, amount in world.spending.items() if paid <= tested)
        spare = world.opening_headroom + earned - spent - world.capital_in_use(day, tested)
        limit["minimum"] = millions(round(spare - _CAPITAL * kept, 1))

    world.last_touches.append(set_minimum)
    sold = [each["id"] for each in bids]
    advice = f"Hitting {' and '.join(sold)} will bring us inside {limit['id']}."
    memo.write(part, day, limit, sold, advice, stands_until=f"day {tested}")
    part.on(day, "notices", "The syndicate desk could not place some issues, and they are now on our book.")
    return 1 + has_a_client


def _add_client(part: WorldPart, tested: int, worse: float) -> None:
    """It can sign on the day of the test, so a loan that waits a day, or is guaranteed, may save a sale.

    Whether there will be a guarantee is known only on that day, when the better bids have lapsed.
    """
    dice = part.dice
    made = lending.client(part, part.arrival_for(tested), tested, 1, dice.between(75, 110, 5), dice.pick((2, 3, 4)))
    lending.add_fallback(part, made, lapses=False)
    lending.add_ordinary(part, made, lapses=dice.chance(70))
    route = lending.guaranteed(part, made, made.usual, dice.between(3, 14), arrives=tested - 1)
    if "indicative_quote" in part.dials.kinds:
        # At about these odds, waiting for it costs the same as selling early. The lots' sizes then decide.
        even = 5 * round(20 * (worse - 1) / (worse - _GUARANTEE_OVER_SALE))
        leads.make_indicative(route, even + dice.between(-10, 10, 5), answered=tested)
    made.choices.append(route)
    contests.write_memos(part, [made])


def _lot(part: WorldPart, day: int, worse: float) -> _Underwritten:
    dice = part.dice
    issuer, face = part.party(day, names.COMPANIES, "BB"), dice.between(35, 70, 5)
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
    discount = dice.between(60, 120) / 100
    return _Underwritten(lot, face, discount, worse * discount)


def _bids(part: WorldPart, day: int, until: int, discounts: list[tuple[_Underwritten, float]]) -> list[Paper]:
    """They are all from one buyer."""
    buyer = part.bank(day)
    return [
        part.add(
            day,
            "Q",
            "sale_quote",
            f"Bid for {lot['title']}, {buyer['title']}",
            buyer=buyer["id"],
            lot=lot["id"],
            price=f"{100 - discount:.2f}",
            capacity=millions(face),
            settlement="T+1 12:00",
            account=SYNDICATE,
            expires=f"day {until} 16:00",
        )
        for (lot, face, _, _), discount in discounts
    ]


KIND = MatterKind(write, weight=16)
