"""The shipped agents. Each sees only its session, and none knows a scenario by name."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from engine.core.session import Session
from scenarios.agents import sound, trivial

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
        Shipped("idle", "trivial", trivial.idle),
        Shipped("hold-only", "trivial", trivial.hold_only),
    )
}
