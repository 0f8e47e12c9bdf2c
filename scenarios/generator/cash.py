"""A payment that the operating account cannot cover, with the lines that are offered for it."""

from scenarios.generator import memo
from scenarios.generator.plans import Planned
from scenarios.generator.world import COLLECTIONS, OPERATING, Paper, Route, WorldPart, millions

_RECEIPTS = ("Term deposit matures", "Loan prepayment", "Proceeds of a bond sale", "Customer placement")
# In basis points over OIS. The `open-desk` block's standby facility costs more than this, and no news touches it.
_DEAREST_OFFER = 150


def shortage(part: WorldPart, debt: Paper, amount: int, arrives: int, due: int) -> list[Planned]:
    """Money to repay whatever is borrowed comes in a few days later. Some may come sooner, in the wrong account."""
    dice = part.dice
    elsewhere = dice.between(5, 12) if dice.chance(40) else 0
    if elsewhere:
        at = f"day {due - 1} 10:00"
        part.add(arrives, "FL", "flow", "Local collections", at=at, account=COLLECTIONS, amount=millions(elsewhere))
    at = f"day {due + dice.between(2, 4)} 10:00"
    back = millions(amount - elsewhere + 0.2)
    part.add(arrives, "FL", "flow", dice.pick(_RECEIPTS), at=at, account=OPERATING, amount=back)
    cheap = _line(part, arrives, due, amount, dice.between(8, 20))
    other = _line(part, arrives, due, amount, dice.between(60, _DEAREST_OFFER))
    advice = f"Draw what we lack for {debt['id']} on {cheap.quote['id']}, from {cheap.lender['title']}, on the day."
    memo.write(part, arrives, due, debt, [cheap.quote["id"]], advice)
    return [Planned(cheap, [other])]


def _line(part: WorldPart, arrives: int, due: int, amount: int, price: int) -> Route:
    lender, capacity = part.bank(arrives), amount + part.dice.between(4, 12)
    quote = part.add(
        arrives,
        "Q",
        "facility_quote",
        part.dice.pick(("Offer from {}", "Money market line, {}", "Firm quote, {}")).format(lender["title"]),
        lender=lender["id"],
        rate=f"${{ois + {price}bp}}",
        capacity=millions(capacity),
        settlement=f"T+0 {part.dice.between(9, 10)}:00",
        term_days=5,
        account=OPERATING,
        expires=f"day {due} 16:00",
    )
    return Route(quote, lender, arrives, due, due, 0, price, 12, _DEAREST_OFFER, capacity, amount, amount // 4)
