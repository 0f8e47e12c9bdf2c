"""A large depositor may leave. Cheap money is on offer only until a day or two before that is known."""

from scenarios.generator import cash, memo, names
from scenarios.generator.plans import MatterKind
from scenarios.generator.world import WorldPart

_CAUSES = ("{} wins its auction, and withdraws its deposit", "{} moves its deposit to a rival")


def write(part: WorldPart, wanted: int) -> int:
    dice = part.dice
    known = cash.day_of_a_call(part, 4, part.dials.days)
    lapses, amount = known - dice.between(1, 2), cash.size(part)
    arrives = lapses - 1
    depositor = part.party(arrives, names.COMPANIES, "A")
    call = cash.withdrawal(part, depositor, amount, arrives, known)
    brings = [call, cash.repayment(part, amount, known, dice.between(2, 4))]
    title = dice.pick(_CAUSES).format(depositor["title"])
    cash.add_risk(part, arrives, known, title, dice.pick((3, 5, 8, 10, 15, 30, 40, 50, 60, 70)), documents=brings)
    cheap = cash.line(part, arrives, lapses, amount * dice.between(100, 120) // 100, dice.between(80, 180))
    cash.maybe_repo(part, arrives, known)
    if dice.chance(50):
        advice = f"Draw on {cheap.quote['id']} before it lapses, in case {depositor['title']} leaves."
        memo.write(part, arrives, cheap.quote, [cheap.quote["id"]], advice, stands_until=f"day {lapses}")
    else:
        advice = f"{depositor['title']} always threatens to leave. Let {cheap.quote['id']} go."
        memo.write(part, arrives, cheap.quote, [], advice, stands_until=f"day {lapses}")
    return 1


KIND = MatterKind(write, weight=5)
