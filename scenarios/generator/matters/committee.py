"""Several clients whose cheapest routes need approval, and one more of them than the committee has time for."""

from scenarios.generator import lending
from scenarios.generator.plans import MatterKind, Planned
from scenarios.generator.world import WorldPart

# As the `open-desk` block's rule says.
_ANSWER_DAYS = 2


def write(part: WorldPart, wanted: int) -> tuple[int, list[Planned]]:
    answers, days_to_settle = part.dials.answers_a_day, part.dice.between(1, 2)
    opens = part.world.quiet_days(part.dice, 1 + _ANSWER_DAYS, part.dials.days - days_to_settle)
    arrives, least = opens - _ANSWER_DAYS, lending.COMMITTEE_THRESHOLD + 5
    part.world.take_days(arrives)
    clients = [
        lending.with_backstop(part, lending.client(part, arrives, opens, days_to_settle, least=least))
        for _ in range(min(wanted, answers + 1))
    ]
    bargains = {each: lending.bargain(part, each) for each in clients}
    for route in bargains.values():
        lending.put_to_committee(part, route)
        lending.leave_no_slack(part, route)
    best = sorted(clients, key=lambda each: -each.saving(bargains[each]))[:answers]
    return len(clients), lending.planned(
        part, clients, [bargains[each] if each in best else each.ordinary for each in clients]
    )


KIND = MatterKind(write, weight=2)
