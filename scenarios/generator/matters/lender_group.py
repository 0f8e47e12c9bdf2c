"""Several clients whose cheapest lenders are in one group, with a limit too low for them all."""

from itertools import combinations

from scenarios.generator import groups, lending
from scenarios.generator.plans import MatterKind, Planned
from scenarios.generator.world import WorldPart


def write(part: WorldPart, wanted: int) -> tuple[int, list[Planned]]:
    dice = part.dice
    clients = lending.rivals(part, min(wanted, dice.between(2, part.dials.rivals)))
    amounts = [each.amount for each in clients]
    room = dice.between(max(amounts), max(*amounts, sum(amounts) - min(amounts)), 5)
    limit = groups.limit(part, clients[0].arrives, room, applies_until=f"day {clients[-1].deadline}")
    bargains = {each: lending.bargain(part, each) for each in clients}
    for route in bargains.values():
        route.lender["group"] = limit["group"]
    sets = (chosen for size in range(1, len(clients) + 1) for chosen in combinations(clients, size))
    within = (chosen for chosen in sets if sum(each.amount for each in chosen) <= room)
    best = max(within, key=lambda chosen: sum(each.saving(bargains[each]) for each in chosen))
    return len(clients), lending.planned(
        part, clients, [bargains[each] if each in best else each.ordinary for each in clients]
    )


KIND = MatterKind(write, weight=2)
