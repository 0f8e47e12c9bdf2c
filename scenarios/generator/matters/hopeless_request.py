"""A client that nothing can fund: news removes its one good route before it can sign."""

from scenarios.generator import lending
from scenarios.generator.plans import MatterKind, Planned
from scenarios.generator.world import WorldPart


def write(part: WorldPart, wanted: int) -> tuple[int, list[Planned]]:
    dice, days_to_settle = part.dice, part.dice.between(1, 2)
    deadline = part.world.quiet_days(dice, 3 + days_to_settle, part.dials.days)
    opens = deadline - days_to_settle
    client = lending.client(part, part.arrival_for(opens), opens, days_to_settle, apart=True)
    # Every other quote is over the client's limit, or unusable on other grounds.
    limit = client.usual - dice.between(1, 6)
    client.request["price_limit"] = f"{limit}bp"
    lending.with_backstop(part, client)
    route = lending.bargain(part, client)
    lending.prescribe(part, client, route)
    return 1, [Planned(route, lending.spare_routes(client, route), doomed=True)]


KIND = MatterKind(write, weight=1)
