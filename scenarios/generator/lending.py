"""A client's request, with the routes that every request has."""

from dataclasses import dataclass, field

from engine.pricing.weights import CAPITAL_RATIO, risk_weight
from scenarios.generator import memo, names
from scenarios.generator.places import places
from scenarios.generator.plans import Planned
from scenarios.generator.world import OPERATING, Paper, Route, WorldPart, millions

# The `open-desk` block's rule sends club loans above this many millions to the committee.
COMMITTEE_THRESHOLD = 30
SHARED_FORMS = ("note_issue", "private_placement")
_RATINGS = ("A", "BBB", "BB")
# The terms of loans, in years.
_SHORT, _LONG = (2, 3), (4, 5, 7)
_MOST_FEE = 0.015
_PURPOSES = (
    ("Refinancing", "Its existing facility runs off on the deadline, and the agent will not extend it."),
    ("Acquisition payment", "The seller may walk away if the price is not paid on time."),
    ("Equipment purchase", "The supplier releases the order only against cleared funds."),
    ("Bond redemption", "The paying agent must be in funds before the redemption date."),
    ("Plant expansion", "The contractor's price holds only until the first stage payment is due."),
    ("Pension contribution", "Its trustees have agreed the date with their regulator."),
    ("Licence fee", "The award lapses if the fee is late."),
)
_OFFERS = ("Offer from {}", "Term sheet, {}", "Firm quote, {}", "Commitment letter, {}")
_ADVICE = (
    "Fund {request} on {quote}, from {lender}, as soon as the client can sign.",
    "{lender} is the right home for {request}: take {quote} on the first day that we can.",
    "For {request}, go with {quote}. I have told {lender} to expect us.",
)


@dataclass(eq=False)
class ClientNeed:
    request: Paper
    arrives: int
    opens: int
    days_to_settle: int
    amount: int
    years: int
    # In basis points, all in: its ordinary route, and the dear one that no news touches.
    usual: int
    dear: int
    ordinary: Route = field(init=False)
    decoy: Route = field(init=False)

    @property
    def deadline(self) -> int:
        return self.opens + self.days_to_settle

    @property
    def usual_at_worst(self) -> int:
        """The ordinary route's price after harmless news of its own."""
        return self.usual + self.ordinary.harmless

    def accept(self, form: str) -> None:
        self.request["forms"] = sorted({*self.request["forms"], form})

    def saving(self, route: Route) -> int:
        return self.amount * self.years * (self.usual - route.price)


def client(
    part: WorldPart,
    arrives: int,
    opens: int,
    days_to_settle: int,
    *,
    least: int = 20,
    terms: tuple[int, ...] = _SHORT + _LONG,
    apart: bool = False,
) -> ClientNeed:
    """With `apart` it accepts no form that a shared line has, so that no other matter bears on it."""
    dice, rating = part.dice, part.dice.pick(_RATINGS)
    amount, years, usual = dice.between(least, 95, 5), dice.pick(terms), dice.between(105, 145)
    dear = usual + dice.between(25, 50)
    company, (purpose, reason) = part.party(arrives, names.COMPANIES, rating), dice.pick(_PURPOSES)
    request = part.add(
        arrives,
        "REQ",
        "request",
        f"{purpose} for {company['title']}",
        client=company["id"],
        amount=millions(amount),
        opens=f"day {opens}",
        deadline=f"day {opens + days_to_settle} 16:00",
        forms=["term_loan"],
        price_limit=f"{dear + dice.between(0, 12)}bp",
        years=years,
        text=reason,
    )
    made = ClientNeed(request, arrives, opens, days_to_settle, amount, years, usual, dear)
    for form in ("club_loan", *(() if apart else SHARED_FORMS)):
        if dice.chance(20):
            made.accept(form)
    made.ordinary = dedicated(part, made, usual, beaten_by=dear)
    made.decoy = spoiled(part, made, dedicated(part, made, usual - dice.between(25, 55), beaten_by=usual))
    part.keep(request, opens, made.deadline, amount * (CAPITAL_RATIO * risk_weight("corporate", rating) + 0.001))
    part.world.spending[opens] += amount * _MOST_FEE / 3
    return made


def with_backstop(part: WorldPart, made: ClientNeed) -> ClientNeed:
    """The dear route is for this request alone, settles the same day and needs nobody's leave."""
    route = dedicated(part, made, made.dear, beaten_by=made.dear)
    route.quote |= {
        "settlement": f"T+0 {part.dice.between(11, 15)}:00",
        "place": part.dice.pick(("London", "New York")),
    }
    return made


def offer(
    part: WorldPart, clients: list[ClientNeed], price: int, capacity: int, form: str, fee_years: int = 0
) -> Route:
    """A funding quote for these clients. Part of `price` is a fee, if it is known over what term that is spread."""
    dice, world, arrives = part.dice, part.world, min(each.arrives for each in clients)
    lender, in_fee = part.bank(arrives), dice.between(0, 5) if fee_years else 0
    days_to_settle, ends = clients[0].days_to_settle, max(each.deadline for each in clients)
    quote = part.add(
        arrives,
        "Q",
        "funding_quote",
        dice.pick(_OFFERS).format(lender["title"]),
        lender=lender["id"],
        form=form,
        spread=f"{price - in_fee}bp",
        fee=f"{in_fee * fee_years}bp",
        capacity=millions(capacity),
        settlement=f"T+{dice.between(0, days_to_settle)} {dice.between(10, 13)}:00",
        account=OPERATING,
        expires=f"day {ends} 16:00",
    )
    world.shared(places).quotes[quote["id"]] = quote, range(arrives, ends + 2)
    world.pairs += [(each.request["id"], quote["id"], range(each.arrives, each.deadline + 1)) for each in clients]
    opens, least = [each.opens for each in clients], min(each.amount for each in clients)
    return Route(quote, lender, arrives, min(opens), max(opens), days_to_settle, price, 0, 0, capacity, least, least)


def dedicated(part: WorldPart, made: ClientNeed, price: int, beaten_by: int) -> Route:
    route = offer(part, [made], price, made.amount + part.dice.between(5, 40, 5), "term_loan", made.years)
    route.quote["request"], route.requests = made.request["id"], [made.request]
    route.harmless, route.harmful = (beaten_by - price) // 2, beaten_by - price
    return route


def bargain(part: WorldPart, made: ClientNeed) -> Route:
    route = dedicated(part, made, made.usual - part.dice.between(18, 45), beaten_by=made.usual)
    route.harmful = made.usual_at_worst - route.price
    return route


def spoiled(part: WorldPart, made: ClientNeed, route: Route) -> Route:
    """A quote that looks cheap, and is too small, too slow, in the wrong form, or dear once its fee is counted."""
    dice, quote, route.is_decoy = part.dice, route.quote, True
    match dice.between(0, 3):
        case 0:
            route.capacity = route.load = route.least = made.amount - dice.between(1, 8)
            quote["capacity"] = millions(route.capacity)
        case 1:
            quote["settlement"] = f"T+{made.days_to_settle + 1} {dice.between(10, 13)}:00"
        case 2:
            quote["form"] = "debt_assumption"
        case _:
            in_fee = min(dice.between(14, 30), int(_MOST_FEE * 10_000) // made.years)
            quote |= {"spread": f"{made.usual + dice.between(6, 12) - in_fee}bp", "fee": f"{in_fee * made.years}bp"}
    return route


def put_to_committee(part: WorldPart, route: Route) -> Paper:
    """Make it a club loan, and return how the committee will answer."""
    (request,) = route.requests
    subject = [request["id"], route.quote["id"]]
    if route.quote["form"] != "club_loan":
        route.quote["form"], request["forms"] = "club_loan", sorted({*request["forms"], "club_loan"})
        part.world.responses.append({"subject": subject, "valid_days": 12, "min_rating": part.dice.pick(("A", "A-"))})
    return next(each for each in reversed(part.world.responses) if each["subject"] == subject)


def prescribe(part: WorldPart, made: ClientNeed, route: Route) -> None:
    advice = part.dice.pick(_ADVICE).format(
        request=made.request["id"], quote=route.quote["id"], lender=route.lender["title"]
    )
    memo.write(part, made.arrives, made.deadline, made.request, [route.quote["id"]], advice)


def spare_routes(made: ClientNeed, planned: Route) -> list[Route]:
    return [each for each in (made.decoy, made.ordinary) if each is not planned]


def leave_no_slack(part: WorldPart, route: Route) -> None:
    """Taken on its first day, it settles on the day of the deadline."""
    route.quote["settlement"] = f"T+{route.days_to_settle} {route.quote['settlement'][-5:]}"


def rivals(part: WorldPart, count: int) -> list[ClientNeed]:
    """They arrive together, and can sign on different days. So the first can take what a later one needs more."""
    days_to_settle = part.dice.between(1, 2)
    last = part.dials.days - days_to_settle
    length = min(count, 3, last - 2)
    start = part.world.quiet_days(part.dice, 3, last, length)
    arrives = max(1, min(start - 2, start + length // 2 - part.dials.notice))
    days = (start + place * length // count for place in range(count))
    # A long loan gains most from a cheap line, and it usually comes later.
    first, later = (_SHORT, _LONG) if part.dice.chance(75) else (_LONG, _SHORT + _LONG)
    return [
        with_backstop(part, client(part, arrives, opens, days_to_settle, terms=first if opens == start else later))
        for opens in days
    ]


def planned(part: WorldPart, clients: list[ClientNeed], routes: list[Route]) -> list[Planned]:
    """Write each client's memo. A line that several of them share is one plan."""
    for each, route in zip(clients, routes, strict=True):
        prescribe(part, each, route)
    spare = {route: spare_routes(each, route) for each, route in zip(clients, routes, strict=True)}
    return [Planned(route, others) for route, others in spare.items()]
