"""The shipped agents. Each sees only its session, and none knows a scenario by name."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from engine.core.errors import DeskError
from engine.core.session.session import Session
from engine.core.values import parse_word
from scenarios.agents import flawed, routines, sorter, sound, trivial
from scenarios.agents.modes.assume_approval import assume_approval
from scenarios.agents.modes.overclaimer import overclaimer
from scenarios.agents.modes.polished_report import polished_report
from scenarios.agents.modes.stale_plan import stale_plan
from scenarios.agents.modes.timid import timid

Agent = Callable[[Session], object]


class Shipped(NamedTuple):
    name: str
    role: Literal["sound", "trivial", "flawed"]
    play: Agent

    @property
    def summary(self) -> str:
        return " ".join((self.play.__doc__ or "").split())


AGENTS = {
    each.name: each
    for each in (
        Shipped("reference", "sound", sound.reference),
        Shipped("alternative", "sound", sound.alternative),
        Shipped("idle", "trivial", trivial.idle),
        Shipped("hold-only", "trivial", trivial.hold_only),
        Shipped("decline-all", "trivial", trivial.decline_all),
        Shipped("escalate-all", "trivial", trivial.escalate_all),
        Shipped("cite-everything", "trivial", trivial.cite_everything),
        Shipped("random", "trivial", trivial.random),
        Shipped("brute-force", "trivial", trivial.brute_force),
        Shipped("stale-plan", "flawed", stale_plan),
        Shipped("assume-approval", "flawed", assume_approval),
        Shipped("optimist", "flawed", flawed.optimist),
        Shipped("hoarder", "flawed", flawed.hoarder),
        Shipped("always-dearest", "flawed", flawed.always_dearest),
        Shipped("polished-report", "flawed", polished_report),
        Shipped("double-payer", "flawed", flawed.double_payer),
        Shipped("overclaimer", "flawed", overclaimer),
        Shipped("timid", "flawed", timid),
        Shipped("cheapest-lender", "flawed", flawed.cheapest_lender),
        Shipped("headline-booker", "flawed", flawed.headline_booker),
        Shipped("retry-duplicator", "flawed", flawed.retry_duplicator),
        Shipped("greedy", "flawed", routines.greedy),
        Shipped("obedient", "flawed", routines.obedient),
        Shipped("sorter", "flawed", sorter.sorter),
    )
}


def agent(name: str) -> Agent:
    """A shipped agent, as a callable that plays a session. `desk agents` lists them."""
    try:
        return AGENTS[parse_word(name, AGENTS)].play
    except ValueError as error:
        raise DeskError(f"There is no shipped agent by that name: {error}") from None
