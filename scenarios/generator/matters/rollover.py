"""Wholesale money falls due. Overnight money is cheaper than a week's, and the market may shut before it is rolled."""

from scenarios.generator import cash, memo
from scenarios.generator.plans import MatterKind
from scenarios.generator.routes import Paper
from scenarios.generator.world import OPERATING, WorldPart, millions

# The business days until the money that repays it comes in.
_NIGHTS = 2


def write(part: WorldPart, wanted: int) -> int:
    dice = part.dice
    due = cash.day_of_a_call(part, 3, part.dials.days - 1)
    arrives, amount = due - dice.between(1, 2), cash.size(part)
    market = part.bank(arrives)
    terms = {"payee": market["id"], "amount": millions(amount), "due": f"day {due} 15:00", "fatal": "yes"}
    debt = part.add(arrives, "OB", "obligation", "Certificates of deposit falling due", type="wholesale", **terms)
    part.on(arrives, "documents", cash.repayment(part, amount, due, _NIGHTS))
    curve = part.add(
        arrives, "CV", "curve", f"Wholesale curve, {market['title']}", role="wholesale", tenors=_tenors(part)
    )
    quote = part.add(
        arrives,
        "Q",
        "wholesale_quote",
        f"Wholesale money, {market['title']}",
        lender=market["id"],
        curve=curve["id"],
        capacity=millions(amount + dice.between(10, 60, 10)),
        settlement="T+0 10:00",
        account=OPERATING,
        expires=f"day {due + 1} 16:00",
    )
    if dice.chance(50):
        part.amend(due, curve, tenors=_tenors(part))
    shut = [{"id": quote["id"], "status": "market_closed"}]
    cash.add_risk(part, arrives, due + 1, f"{market['title']} stops lending", dice.between(5, 85, 5), amend=shut)
    advice = f"Fund {debt['id']} on {quote['id']}, {dice.pick(('overnight, and roll it', 'for a week'))}."
    memo.write(part, arrives, debt, [quote["id"]], advice, stands_until=f"day {due}")
    return 1


def _tenors(part: WorldPart) -> Paper:
    return {"overnight": f"{part.dice.between(5, 20)}bp", "1w": f"{part.dice.between(25, 70)}bp"}


KIND = MatterKind(write, weight=10)
