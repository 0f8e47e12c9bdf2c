"""Several clients whose cheap lenders are in one group, with a limit too low for them all."""

from scenarios.generator import contests
from scenarios.generator.plans import MatterKind
from scenarios.generator.world import WorldPart


def write(part: WorldPart, wanted: int) -> int:
    clients = contests.rivals(part, contests.how_many(part, wanted))
    scarce = [contests.share_a_limit(part, clients)]
    contests.add_leads(part, clients)
    contests.make_it_close(part, clients, scarce)
    contests.write_memos(part, clients, scarce)
    return len(clients)


KIND = MatterKind(write, weight=8, is_for_clients=True)
