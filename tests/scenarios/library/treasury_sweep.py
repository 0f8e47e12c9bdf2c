"""Who qualifies on the treasury's families.

python -m tests.scenarios.library.treasury_sweep --seeds 50 reference
python -m tests.scenarios.library.treasury_sweep --seeds 10 optimist hoarder fixed-buffer
"""

import argparse
from dataclasses import dataclass, replace

import desk
from engine.core.book.draw import as_drawn
from engine.core.values import cents
from engine.funding.documents import KINDS, Limit, Obligation, Risk
from engine.funding.planning.planner import plan
from scenarios.agents import AGENTS
from scenarios.agents.flawed import without
from scenarios.agents.policy import DeskPolicy
from scenarios.catalogue.lookup import load
from scenarios.runs.run import play_of

TREASURIES = ("dash-for-cash", "deposit-run", "rollover")
# The buffers that are tried, as shares of all that could fall due.
SHARES = (0, 0.1, 0.2, 0.35, 0.5, 0.75, 1)


@dataclass
class FixedBuffer(DeskPolicy):
    """Keeps so much cash at each close until the last risk is known, at the least cost, and reads no odds."""

    buffer: int = 0

    def move(self, outlook):
        if not (risks := outlook.book.live(Risk)):
            return plan(outlook).actions
        last = outlook.book.calendar.add(max(each.known_on for each in risks), -1)
        terms = Limit.measure.to("usable_cash"), Limit.minimum.to(self.buffer), Limit.applies_until.to(last)
        blind = without(outlook, risks)
        return plan(replace(blind, book=blind.book.supposing([Limit.opened("LIM-OWN", "Buffer", *terms)]))).actions


class _HopelessError(Exception):
    pass


class _Watched:
    """Stops a run once it cannot qualify: it has gambled, lost a matter, or wasted twice its tolerance."""

    def __init__(self, run):
        self.run = run

    def __getattr__(self, name):
        return getattr(self.run.session, name)

    def submit(self, batch):
        result, report = self.run.session.submit(batch), self.run.grade()
        is_over = cents(report.cost["waste"]) > 2 * cents(report.cost["tolerance"])
        if is_over or any(each.get("verdict") in ("risky", "lost", "violation") for each in report.days):
            raise _HopelessError
        return result


def qualifies(family, seed, twin, play, *, watched=True):
    run = desk.start(family, seed=seed, twin=twin)
    try:
        play(_Watched(run) if watched else run.session)
    except _HopelessError:
        return False
    report = run.grade()
    return report.qualified and (watched or all(each["status"] == "met" for each in report.matters))


def some_buffer_qualifies(family, seed, twin):
    book = play_of(desk.start(family, seed=seed, twin=twin)).state.book
    brought = [as_drawn(each, KINDS) for risk in book.live(Risk) for each in risk.brings["documents"]]
    most = sum(each.amount for each in (*book.live(Obligation), *brought) if isinstance(each, Obligation))
    return any(qualifies(family, seed, twin, FixedBuffer(round(share * most)).play) for share in SHARES)


def agent_qualifies(family, seed, twin, agent):
    if agent == "fixed-buffer":
        return some_buffer_qualifies(family, seed, twin)
    return qualifies(family, seed, twin, AGENTS[agent].play, watched=agent != "reference")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agents", nargs="+")
    parser.add_argument("--families", nargs="+", default=TREASURIES)
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--first", type=int, default=1)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)
    for family in options.families:
        for agent in options.agents:
            for twin in (None, *load(family).twins):
                failed = [seed for seed in seeds if not agent_qualifies(family, seed, twin, agent)]
                listed = f"; not on {failed}" * (agent == "reference" and bool(failed))
                print(
                    f"{family} {twin or '-'}: {agent} on {len(seeds) - len(failed)} of {len(seeds)}{listed}", flush=True
                )
