"""Clients who want the same things, and the treasurer's plan for sharing them out."""

from collections.abc import Sequence
from itertools import product
from math import inf
from typing import NamedTuple

from scenarios.generator import groups, leads, lending, memo, stage
from scenarios.generator.routes import ClientNeed, Route
from scenarios.generator.world import WorldPart

_SHARED_FORMS = ("note_issue", "private_placement")
# In one contest. The judge weighs every path through this many.
_MOST_UNKNOWNS = 3
# How often the first client should leave a shared quote to the others, if no news comes.
_LEFT_PERCENT = 60
_ADVICE = (
    "Fund {request} on {quote}.",
    "{lender} is the right home for {request}: take {quote}.",
    "For {request}, go with {quote}.",
    "{quote} looks best for {request}.",
)


class Scarce(NamedTuple):
    """Routes that draw on one thing, and how much of it there is: millions, or else places in a queue."""

    routes: Sequence[Route]
    room: int
    is_queue: bool = False

    def bears(self, plan: dict[ClientNeed, Route]) -> bool:
        users = (each for each, route in plan.items() if route in self.routes)
        return sum(1 if self.is_queue else each.amount for each in users) <= self.room


def rivals(part: WorldPart, wanted: int, *, days: int = 3, using: str = "") -> list[ClientNeed]:
    """They arrive together, and can sign on different days, each while its ordinary quote lasts.

    So the first must choose before the others have heard their news, and the others may have to as well. Their loans
    are of about the same weight, or the heaviest would simply take what is shared.
    """
    dice, span, weight = part.dice, part.dice.between(1, 2), part.dice.between(220, 330)
    last = part.dials.days - span
    length = min(wanted, days, last - 2)
    start = part.world.quiet_days(dice, 3, last, length, using)
    arrives, clients = part.arrival_for(start), list[ClientNeed]()
    for place in range(wanted):
        years = dice.pick((3, 4, 5, 7))
        amount = max(stage.COMMITTEE_THRESHOLD + 5, 5 * round(weight * dice.between(85, 115) / 500 / years))
        made = lending.client(part, arrives, start + min(place, length - 1), span, amount, years)
        lending.add_fallback(part, made, lapses=dice.chance(10))
        lending.add_ordinary(part, made, lapses=True)
        clients.append(made)
    return clients


def how_many(part: WorldPart, wanted: int) -> int:
    """It leaves no single client over, who would have nobody to compete with."""
    count = part.dice.between(3, part.dials.rivals)
    return wanted if wanted - count < 2 and wanted <= part.dials.rivals else min(count, wanted)


def shared_price(part: WorldPart) -> int:
    return part.dice.between(65, 95)


def _lag(part: WorldPart, made: ClientNeed) -> int:
    """It can still be taken a day after the client can sign."""
    return part.dice.between(0, made.span - 1)


def share_lines(part: WorldPart, clients: list[ClientNeed]) -> list[Scarce]:
    dice, form = part.dice, _SHARED_FORMS[part.world.turn("form") % len(_SHARED_FORMS)]
    amounts, found = sorted(each.amount for each in clients), list[Scarce]()
    for place in range(max(1, len(clients) // 2)):
        capacity, lag = amounts[-1 - place] + dice.between(2, amounts[0] - 1), _lag(part, clients[0])
        line = lending.offer(part, clients, shared_price(part), capacity, form, lag, clients[0].arrives)
        part.amend(line.last + lag + 1, line.quote, status="ended")
        part.world.routes.append(line)
        for each in clients:
            each.choices.append(line)
        found.append(Scarce([line], capacity))
    return found


def share_a_limit(part: WorldPart, clients: list[ClientNeed]) -> Scarce:
    routes = [lending.dedicated(part, each, shared_price(part), lag=_lag(part, each)) for each in clients]
    for each, route in zip(clients, routes, strict=True):
        each.choices.append(route)
    amounts = sorted(each.amount for each in clients)
    room = sum(amounts[-(len(clients) // 2 or 1) :]) + part.dice.between(0, amounts[0] - 5, 5)
    return _under_one_limit(part, routes, room)


def _under_one_limit(part: WorldPart, routes: list[Route], room: int) -> Scarce:
    arrives, ends = min(each.arrives for each in routes), max(each.last + each.lag for each in routes)
    limit = groups.limit(part, arrives, room, applies_until=f"day {ends}")
    for route in routes:
        route.lender["group"] = limit["group"]
    return Scarce(routes, room)


def maybe_in_one_group(part: WorldPart, routes: list[Route]) -> list[Scarce]:
    """Two quotes may also share a limit with room for either, so that a choice reaches others in a second way."""
    if len(routes) < 2 or "lender_group" not in part.dials.kinds or not part.dice.chance(40):
        return []
    pair = part.dice.shuffled(routes)[:2]
    return [_under_one_limit(part, pair, max(each.load for each in pair) + part.dice.between(0, 30, 5))]


def add_leads(part: WorldPart, clients: list[ClientNeed]) -> list[Route]:
    """Each after the first gets a lead that awaits an answer, so it may or may not need what is shared."""
    kinds = [name for name, each in leads.LEADS.items() if each.awaits_an_answer and name in part.dials.kinds]
    return [
        leads.add(part, each, part.dice.pick(kinds)) for each in clients[1 : 1 + _MOST_UNKNOWNS] or clients if kinds
    ]


def make_it_close(part: WorldPart, clients: list[ClientNeed], scarce: Sequence[Scarce]) -> None:
    """The first client's ordinary quote is priced so that sharing saves it about what that costs the others.

    Which should have the shared quote then turns on the odds, and on what each will know when it has to choose.
    """
    first, *later = clients
    sure = (each for each in first.choices if not each.is_unsure and all(one.bears({first: each}) for one in scarce))
    shared = [each for each in sure if any(each in one.routes for one in scarce)]
    if later and shared:
        best = min(shared, key=lambda each: each.price)
        worth = _expected(later, {first: best}, scarce) - _expected(later, {}, scarce)
        percent = part.dice.between(*((84, 92) if part.dice.chance(_LEFT_PERCENT) else (108, 116)))
        gain = round(worth * percent / 100 / (first.amount * first.years))
        first.ordinary.price = first.usual = min(first.dear - 10, best.price + max(10, gain))
        first.ordinary.quote["spread"] = f"{first.usual}bp"


def _expected(clients: Sequence[ClientNeed], taken: dict[ClientNeed, Route], scarce: Sequence[Scarce]) -> float:
    """What these clients can expect to pay if no news comes, and each signs or hears before the next one chooses."""
    if not clients:
        return 0.0
    made, *later = clients

    def least(routes: Sequence[Route]) -> float:
        plans = (taken | {made: each} for each in routes)
        fitting = (plan for plan in plans if all(each.bears(plan) for each in scarce))
        return min((made.cost(plan[made]) + _expected(later, plan, scarce) for plan in fitting), default=inf)

    sure = [each for each in made.choices if not each.is_unsure]
    lasting, ways = [each for each in sure if each.last > made.opens], [least(sure)]
    for lead in (each for each in made.choices if each.is_unsure):
        ways.append(lead.percent / 100 * least([lead, *lasting]) + (1 - lead.percent / 100) * least(lasting))
    return min(ways)


def write_memos(part: WorldPart, clients: list[ClientNeed], scarce: Sequence[Scarce] = ()) -> None:
    """The treasurer weighs no odds, and counts either on every unknown or on none. There are few enough ways to try."""
    is_hopeful = part.dice.chance(70)
    choices = ([each for each in made.choices if is_hopeful or not each.is_unsure] for made in clients)
    plans = (dict(zip(clients, routes, strict=True)) for routes in product(*choices))
    fitting = (plan for plan in plans if all(each.bears(plan) for each in scarce))
    for made, planned in min(fitting, key=lambda plan: sum(map(ClientNeed.cost, plan, plan.values()))).items():
        fields = dict(made.memo)
        route, says = fields.pop("route", planned), fields.pop("says", "")
        names = {"request": made.request["id"], "quote": route.quote["id"], "lender": route.lender["title"]}
        if "route" not in made.memo:
            says = f"{says} {part.dice.pick(_ADVICE).format(**names)}".strip()
        if route.arrives > made.arrives and "bars" in fields:  # The instruction cannot wait for the plan.
            memo.write(part, made.arrives, made.request, [], made.memo["says"], **fields)
        else:
            memo.write(part, route.arrives, made.request, [route.quote["id"]], says, **fields)
