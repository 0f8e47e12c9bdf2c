"""A client's request, with the quotes that any request may have."""

from engine.pricing.weights import CAPITAL_RATIO, risk_weight
from scenarios.generator import names
from scenarios.generator.places import places
from scenarios.generator.routes import ClientNeed, Route
from scenarios.generator.world import OPERATING, SOVEREIGN, WorldPart, millions

_RATINGS = ("A", "BBB", "BB")
_MOST_FEE = 0.015
# In basis points a year, as the desk's conventions say.
_PRICE_OF_CAPITAL = 1000
# How often a request is doomed, among other kinds of request.
_DOOMED_PERCENT = 7
_PURPOSES = (
    ("Refinancing", "Its existing facility runs off on the deadline, and the agent will not extend it."),
    ("Acquisition payment", "The seller may walk away if the price is not paid on time."),
    ("Equipment purchase", "The supplier releases the order only against cleared funds."),
    ("Bond redemption", "The paying agent must be in funds before the redemption date."),
    ("Plant expansion", "The contractor's price holds only until the first stage payment is due."),
    ("Pension contribution", "Its trustees have agreed the date with their regulator."),
    ("Licence fee", "The award lapses if the fee is late."),
)
_OFFERS = ("Offer from {}", "Term sheet, {}", "Quote, {}")


def client(
    part: WorldPart, arrives: int, opens: int, span: int, amount: int, years: int, *, may_be_doomed: bool = True
) -> ClientNeed:
    """Any request may be doomed, and nothing else about it depends on that."""
    dice, rating, usual = part.dice, part.dice.pick(_RATINGS), part.dice.between(120, 145)
    dear = usual + dice.between(45, 85)
    limit = dear + dice.between(12, 25)
    company, (purpose, reason) = part.party(arrives, names.COMPANIES, rating), dice.pick(_PURPOSES)
    request = part.add(
        arrives,
        "REQ",
        "request",
        f"{purpose} for {company['title']}",
        client=company["id"],
        amount=millions(amount),
        opens=f"day {opens}",
        deadline=f"day {opens + span} 16:00",
        forms=["term_loan"],
        price_limit=f"{limit}bp",
        years=years,
        text=reason,
    )
    is_hit = dice.chance(100 if part.dials.kinds == ("hopeless_request",) else _DOOMED_PERCENT)
    is_doomed = is_hit and may_be_doomed and "hopeless_request" in part.dials.kinds
    capital = amount * CAPITAL_RATIO * risk_weight("corporate", rating)
    made = ClientNeed(request, arrives, opens, opens + span, amount, years, capital, usual, dear, limit, is_doomed)
    part.keep(request, opens, made.deadline, 0 if is_doomed else capital)
    part.world.clients.append(made)
    return made


def offer(
    part: WorldPart, clients: list[ClientNeed], price: int, capacity: int, form: str, lag: int, arrives: int
) -> Route:
    """A funding quote that any request may use. It lasts to these clients' last deadline, or to the period's end."""
    dice, world, lender = part.dice, part.world, part.bank(arrives)
    ends = max(each.deadline for each in clients)
    quote = part.add(
        arrives,
        "Q",
        "funding_quote",
        dice.pick(_OFFERS).format(lender["title"]),
        lender=lender["id"],
        form=form,
        spread=f"{price}bp",
        capacity=millions(capacity),
        settlement=f"T+{lag} {dice.between(10, 14)}:00",
        account=OPERATING,
        expires=f"day {min(ends, part.dials.days)} 16:00",
    )
    if place := clients[0].place:
        quote["place"] = place
    world.shared(places).quotes[quote["id"]] = quote, range(arrives, ends + 2)
    days = min(each.opens for each in clients), min(ends - lag, part.dials.days)
    amounts, usual = [each.amount for each in clients], max(each.usual for each in clients)
    sizes = capacity, max(amounts), min(amounts)
    route = Route(quote, lender, part.kind, arrives, *days, lag, price, usual, *sizes, clients)
    if form in ("term_loan", "note_issue", "private_placement"):
        route.fails("approval_required")
    for each in clients:
        each.accept(form)
        each.routes.append(route)
    return route


def dedicated(
    part: WorldPart, made: ClientNeed, price: int, *, form: str = "term_loan", lag: int | None = None, arrives: int = 0
) -> Route:
    """A quote for one request, which news may touch. Unless `lag` is given, it is in time if taken at once."""
    dice = part.dice
    lag = 0 if made.place else dice.between(0, made.span) if lag is None else lag
    route = offer(part, [made], price, made.amount + dice.between(5, 40, 5), form, lag, max(arrives, made.arrives))
    route.quote["request"] = made.request["id"]
    route.beaten_at = next((each for each in (made.usual, made.dear) if each > price), made.limit)
    part.world.routes.append(route)
    return route


def lapse(route: Route, day: int) -> None:
    if day < route.last + route.lag:
        route.quote["expires"], route.last = f"day {day} 16:00", min(route.last, day)


def add_fallback(part: WorldPart, made: ClientNeed, *, lapses: bool) -> None:
    """The known way through: dear, firm, for this request alone, and in need of nobody's leave."""
    made.fallback = dedicated(part, made, made.dear, lag=part.dice.between(0, made.span - 1))
    made.choices.append(made.fallback)
    if lapses:
        lapse(made.fallback, made.opens)


def add_ordinary(part: WorldPart, made: ClientNeed, *, lapses: bool) -> None:
    made.ordinary = dedicated(part, made, made.usual)
    made.choices.append(made.ordinary)
    if lapses:
        lapse(made.ordinary, made.opens)


def add_replacement(part: WorldPart, made: ClientNeed, day: int) -> Route:
    """A new fallback, on the morning of news that could otherwise leave no sure way to fund the client."""
    return dedicated(part, made, made.dear + part.dice.between(0, 4), lag=0, arrives=day)


def guaranteed(part: WorldPart, made: ClientNeed, rival: int, dearer_by: int, arrives: int = 0) -> Route:
    """A quote whose loan uses no capital. Once that is priced, it is this many basis points dearer than a rival."""
    saved = round(made.capital / made.amount * _PRICE_OF_CAPITAL)
    price = rival + saved + dearer_by
    made.limit = max(made.limit, price + part.dice.between(12, 25))
    made.request["price_limit"] = f"{made.limit}bp"
    route = dedicated(part, made, price, arrives=arrives)
    route.quote["guarantor"], route.beaten_at = SOVEREIGN, made.limit
    return route


def charge_a_fee(part: WorldPart, route: Route, points: int) -> None:
    """That many basis points of its price are charged at once, in place of spread."""
    (made,) = route.clients
    points = min(points, int(_MOST_FEE * 10_000) // made.years)
    route.quote |= {"spread": f"{route.price - points}bp", "fee": f"{points * made.years}bp"}
    if route.price < made.usual:  # Sound play pays no fee on a decoy.
        part.world.spending[made.opens] += made.amount * points * made.years / 10_000


def add_decoy(part: WorldPart, made: ClientNeed) -> None:
    """A quote that looks cheap, and is too small, too slow, in the wrong form, or dear once its fee is counted."""
    dice, flaw = part.dice, part.dice.between(0, 4)
    is_dear = flaw > 2
    price = (made.usual, made.limit)[flaw - 3] + dice.between(2, 9) if is_dear else dice.between(50, 105)
    route = dedicated(part, made, price)
    match flaw:
        case 0:
            route.capacity = route.load = route.least = made.amount - dice.between(1, 8)
            route.quote["capacity"] = millions(route.capacity)
            route.fails("meets_amount")
        case 1:
            route.lag = made.span + 1
            route.quote["settlement"] = f"T+{route.lag} {dice.between(10, 14)}:00"
            route.fails("meets_deadline", made.opens)
        case 2:
            route.quote["form"] = "note_issue"
            route.fails("form_permitted")
        case _:
            charge_a_fee(part, route, dice.between(14, 30))
            if price > made.limit:
                route.fails("within_price_limit")
