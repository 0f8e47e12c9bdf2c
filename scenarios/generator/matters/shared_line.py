"""Several clients, and cheap lines that cannot fund them all."""

from scenarios.generator import contests
from scenarios.generator.plans import MatterKind
from scenarios.generator.world import WorldPart


def write(part: WorldPart, wanted: int) -> int:
    clients = contests.rivals(part, contests.how_many(part, wanted))
    scarce = contests.share_lines(part, clients)
    scarce += contests.maybe_in_one_group(part, [*scarce[0].routes, *contests.add_leads(part, clients)])
    contests.make_it_close(part, clients, scarce)
    contests.write_memos(part, clients, scarce)
    return len(clients)


KIND = MatterKind(write, weight=9, is_for_clients=True)
