"""Clients whose cheapest routes need approval, one more than the committee answers in a morning.

Those that it fails will want a line, and so will a client who needs no approval.
"""

from scenarios.generator import contests, leads, lending, stage
from scenarios.generator.plans import MatterKind
from scenarios.generator.world import WorldPart


def write(part: WorldPart, wanted: int) -> int:
    dice, answers = part.dice, part.dials.answers_a_day
    clients = contests.rivals(part, min(wanted, answers + 2), days=2, using="committee")
    # The first answers come on the last client's first day or, more often, on the day after.
    asking, arrives = clients[-answers - 1 :], clients[-1].opens + dice.chance(70) - stage.COMMITTEE_DAYS
    routes = []
    for made in asking:
        lag = dice.between(0, made.span - 1)
        route = lending.dedicated(part, made, leads.price(part), form="club_loan", lag=lag, arrives=arrives)
        route.percent = part.world.shared(stage.committee).yes_in_time
        route.fails("within_mandate")
        if route.arrives + stage.COMMITTEE_DAYS <= route.last:
            made.choices.append(route)
        routes.append(route)
    scarce = [contests.Scarce(routes, answers, is_queue=True)]
    if "shared_line" in part.dials.kinds:
        scarce += contests.share_lines(part, clients)
        contests.make_it_close(part, clients, scarce)
    contests.write_memos(part, clients, scarce)
    return len(clients)


KIND = MatterKind(write, weight=22, is_for_clients=True)
