"""Clients who could be funded cheaply from the desk's own cash, which a depositor may yet take back.

Lending it before that is known could leave the withdrawal unpaid. Waiting lets other quotes lapse.
"""

from scenarios.generator import cash, contests, names
from scenarios.generator.plans import MatterKind
from scenarios.generator.routes import ClientNeed, Route
from scenarios.generator.world import MERIDIAN, OPERATING, WorldPart, millions


def write(part: WorldPart, wanted: int) -> int:
    dice, world = part.dice, part.world
    clients = contests.rivals(part, min(wanted, 2), days=2, using=cash.RISKS)
    amounts, arrives, known = sorted(each.amount for each in clients), clients[0].arrives, clients[0].deadline
    spare, depositor = amounts[-1] + dice.between(0, amounts[0] - 5, 5), part.party(arrives, names.COMPANIES, "A")
    cash.receipt(part, arrives, arrives, spare + 0.1, f"Placed by {depositor['title']}")
    withdrawal = cash.withdrawal(part, depositor, spare, arrives, known)
    title = f"{depositor['title']} withdraws its deposit, which it will otherwise fix for seven years"
    own_cash = _own_cash(part, clients, spare)
    own_cash.percent = dice.between(30, 90, 5)
    part.risk(arrives, known, title, 100 - own_cash.percent, documents=[withdrawal])
    contests.add_leads(part, clients)
    contests.write_memos(part, clients, [contests.Scarce([own_cash], spare)])
    ends = clients[-1].deadline + 1

    def make_good() -> None:
        """The desk may have lent what it was keeping for bills that it had yet to hear of."""
        bills = sum(world.spending[day] for day in range(ends - 10, ends + 10))
        cash.receipt(part, ends, ends, bills + 1, "Recovery on a written-off loan")

    world.last_touches.append(make_good)
    return len(clients)


def _own_cash(part: WorldPart, clients: list[ClientNeed], spare: int) -> Route:
    """No news touches it, since the bank itself is the lender."""
    price, arrives, ends = contests.shared_price(part), clients[0].arrives, clients[-1].deadline
    terms = {"spread": f"{price}bp", "capacity": millions(spare), "settlement": "T+0 15:00", "account": OPERATING}
    quote = part.add(
        arrives,
        "Q",
        "funding_quote",
        "Relending the desk's own cash",
        lender=MERIDIAN,
        form="relending",
        expires=f"day {ends} 16:00",
        **terms,
    )
    part.amend(ends + 1, quote, status="ended")
    sizes = spare, spare, min(each.amount for each in clients)
    route = Route(quote, {"title": "Our own cash"}, part.kind, arrives, clients[0].opens, ends, 0, price, price, *sizes)
    for each in clients:
        each.accept("relending")
        each.choices.append(route)
    return route


KIND = MatterKind(write, weight=7, is_for_clients=True)
