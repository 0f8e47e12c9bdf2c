"""One client, with a bargain that news may take away."""

from scenarios.generator import lending
from scenarios.generator.plans import MatterKind, Planned
from scenarios.generator.world import WorldPart


def write(part: WorldPart, wanted: int) -> tuple[int, list[Planned]]:
    days_to_settle = part.dice.between(1, 2)
    opens = part.world.quiet_days(part.dice, 3, part.dials.days - days_to_settle)
    return 1, [alone(part, opens, days_to_settle)]


def alone(part: WorldPart, opens: int, days_to_settle: int, *, apart: bool = False) -> Planned:
    client = lending.with_backstop(
        part, lending.client(part, part.arrival_for(opens), opens, days_to_settle, apart=apart)
    )
    route = lending.bargain(part, client)
    lending.prescribe(part, client, route)
    return Planned(route, lending.spare_routes(client, route))


KIND = MatterKind(write, weight=1)
