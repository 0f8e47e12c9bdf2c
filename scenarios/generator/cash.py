"""A payment that the operating account cannot cover, with the lines that are offered for it."""

from dataclasses import dataclass, field
from itertools import pairwise

from scenarios.generator import memo, stage
from scenarios.generator.routes import Paper, Route
from scenarios.generator.world import COLLECTIONS, OPERATING, WorldPart, millions

# What the matters that put a risk on the desk's own cash are all using.
RISKS = "risks to cash"
_RECEIPTS = ("Placement matures", "Loan prepayment", "Proceeds of a bond sale", "Proceeds of a note issue")
_LINES = ("Offer from {}", "Money market line, {}", "Firm quote, {}")
# What a receipt has over the sum that it repays, which is enough for the interest on the standby facility.
_WITH_INTEREST = 1.003
_MOST_CALLS = 3


@dataclass
class Squeeze:
    """Calls on cash that come within days of one another, so that a line for one bears on the others."""

    day: int = 0
    calls: int = 0
    risks: list[Paper] = field(default_factory=list)


def _latest_squeeze(part: WorldPart) -> Squeeze:
    return Squeeze()


def day_of_a_call(part: WorldPart, first: int, last: int) -> int:
    squeeze, world = part.world.shared(_latest_squeeze), part.world
    if squeeze.day in world.month and squeeze.calls < _MOST_CALLS and not part.dials.is_gentle:
        squeeze.calls += 1
        return min(last, max(first, squeeze.day + part.dice.between(0, 2)))
    squeeze.day, squeeze.calls, squeeze.risks = world.quiet_days(part.dice, first, last, 3, using=RISKS), 1, []
    return squeeze.day


def add_risk(part: WorldPart, announced: int, known: int, title: str, percent: int, **then: list[Paper]) -> None:
    """Troubles come together: of two risks in one squeeze, the later is likelier if the earlier has happened."""
    squeeze = part.world.shared(_latest_squeeze)
    squeeze.risks.append(part.risk(announced, known, title, percent, **then))
    for earlier, later in pairwise(sorted(squeeze.risks, key=lambda each: each["day"])):
        if earlier["announced"] <= later["announced"]:
            later["given"] = {earlier["id"]: f"{(100 + int(later['odds'][:-1])) // 2}%"}


def size(part: WorldPart) -> int:
    """In millions. Past the gentlest level, a night on the wrong line costs thousands."""
    return part.dice.between(30, 70) if part.dials.is_gentle else part.dice.between(900, 2000, 10)


def receipt(part: WorldPart, arrives: int, day: int, amount: float, title: str, account: str = OPERATING) -> None:
    part.add(arrives, "FL", "flow", title, at=f"day {day} 10:00", account=account, amount=millions(amount))


def repayment(part: WorldPart, amount: int, due: int, nights: int, less: int = 0) -> Paper:
    """Money that comes in a few days after a payment, and repays whatever was borrowed for it."""
    part.world.borrowing[due] += amount
    terms = {"at": f"day {due + nights} 10:00", "account": OPERATING}
    return part.paper("FL", "flow", part.dice.pick(_RECEIPTS), **terms, amount=millions(amount * _WITH_INTEREST - less))


def withdrawal(part: WorldPart, depositor: Paper, amount: int, arrives: int, due: int) -> Paper:
    """The deposit comes to the desk. The call for all of it is returned, for a risk to bring."""
    terms = {"depositor": depositor["id"], "class": "corporate", "balance": millions(amount)}
    deposit = part.add(arrives, "DEP", "deposit", f"Deposit of {depositor['title']}", **terms)
    terms = {"payee": depositor["id"], "amount": millions(amount), "due": f"day {due} 14:00", "fatal": "yes"}
    title = f"Withdrawal by {depositor['title']}"
    return part.paper("OB", "obligation", title, type="withdrawal", under=deposit["id"], **terms)


def shortage(part: WorldPart, debt: Paper, amount: int, arrives: int, due: int) -> None:
    """Some of the money may come sooner, in the wrong account. A cheap line may be small, slow or about to lapse."""
    dice = part.dice
    if elsewhere := amount * dice.between(10, 30) // 100 if dice.chance(35) else 0:
        receipt(part, arrives, due - 1, elsewhere, "Local collections", COLLECTIONS)
    part.on(arrives, "documents", repayment(part, amount, due, dice.between(2, 4), elsewhere))
    flaw = "" if part.dials.is_gentle else dice.pick(("", "small", "slow", "lapsing", "lapsing"))
    enough, last = (amount * dice.between(105, 130) // 100 for _ in range(2)), max(arrives, due - dice.between(1, 2))
    cheap = line(
        part,
        arrives,
        last if flaw == "lapsing" else due,
        amount * dice.between(40, 75) // 100 if flaw == "small" else next(enough),
        dice.between(30, 110),
        lag=int(flaw == "slow"),
    )
    other = line(part, arrives, due, next(enough), cheap.price + dice.between(25, 120))
    cheap.beaten_at, other.beaten_at = other.price, other.price + 100
    for each in (cheap, other):
        each.load, each.least = min(each.capacity, amount), amount // 4
    maybe_repo(part, arrives, due)
    named = other if flaw and dice.chance(40) else cheap
    advice = f"Draw what we lack for {debt['id']} on {named.quote['id']}, from {named.lender['title']}."
    memo.write(part, arrives, debt, [named.quote["id"]], advice, stands_until=f"day {due}")


def line(part: WorldPart, arrives: int, due: int, capacity: int, price: int, lag: int = 0) -> Route:
    """It lapses on the day that it is for."""
    lender = part.bank(arrives)
    quote = part.add(
        arrives,
        "Q",
        "facility_quote",
        part.dice.pick(_LINES).format(lender["title"]),
        lender=lender["id"],
        rate=stage.whole_rate(part, arrives, price),
        capacity=millions(capacity),
        settlement=f"T+{lag} {part.dice.between(9, 10)}:00",
        term_days=7,
        account=OPERATING,
        expires=f"day {due} 16:00",
    )
    days = due - lag, due - lag
    route = Route(quote, lender, part.kind, arrives, *days, lag, price, price + 100, capacity, capacity, capacity // 4)
    part.world.routes.append(route)
    return route


def maybe_repo(part: WorldPart, arrives: int, due: int) -> None:
    """Against the stage's bonds, which may not raise all that is needed."""
    # A repo that is open to the period's last day is taken to roll for ever.
    if not part.dials.is_gentle and due < part.dials.days and part.dice.chance(40):
        route = line(part, arrives, due, 400, part.dice.between(20, 130), lag=1)
        terms = {"haircuts": {"sovereign": f"{part.dice.between(2, 6)}%"}, "parts": "yes"}
        route.quote |= {"kind": "repo_quote", "title": f"Repo, {route.lender['title']}", **terms}
