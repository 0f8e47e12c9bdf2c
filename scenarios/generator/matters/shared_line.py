"""Several clients, and cheap lines that cannot fund them all."""

from itertools import product

from scenarios.generator import lending
from scenarios.generator.lending import ClientNeed
from scenarios.generator.plans import MatterKind, Planned
from scenarios.generator.world import Route, WorldPart


def write(part: WorldPart, wanted: int) -> tuple[int, list[Planned]]:
    dice = part.dice
    clients = lending.rivals(part, min(wanted, dice.between(max(2, part.dials.rivals - 1), part.dials.rivals)))
    form = lending.SHARED_FORMS[part.world.turn("form") % len(lending.SHARED_FORMS)]
    amounts, floor = sorted(each.amount for each in clients), min(each.usual for each in clients)
    lines = []
    for place in range(max(1, (len(clients) + 1) // 2)):
        capacity = amounts[-1 - place] + dice.between(2, amounts[0] - 1)
        line = lending.offer(part, clients, floor - dice.between(15, 50), capacity, form)
        part.amend(line.last + line.days_to_settle + 1, line.quote, status="ended")
        lines.append(line)
    for client in clients:
        client.accept(form)
    return len(clients), lending.planned(part, clients, _best(clients, lines))


def _best(clients: list[ClientNeed], lines: list[Route]) -> list[Route]:
    """Each client's route. There are few enough ways of sharing the lines out to try them all."""

    def fits(routes: tuple[Route, ...]) -> bool:
        taken = list(zip(clients, routes, strict=True))
        return all(sum(each.amount for each, route in taken if route is line) <= line.capacity for line in lines)

    ways = filter(fits, product(*([each.ordinary, *lines] for each in clients)))
    best = max(ways, key=lambda routes: sum(map(ClientNeed.saving, clients, routes)))
    for line in lines:
        if users := [each for each, route in zip(clients, best, strict=True) if route is line]:
            line.first, line.last = min(each.opens for each in users), max(each.opens for each in users)
            line.load, line.least = sum(each.amount for each in users), min(each.amount for each in users)
            line.harmless, line.harmful = 3, max(each.usual_at_worst for each in users) - line.price
    return list(best)


KIND = MatterKind(write, weight=3)
