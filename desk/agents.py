"""From what `--agent` names to something that plays a session."""

from engine.core.errors import DeskError
from engine.core.values import nearest, shown
from scenarios.agents import AGENTS, Agent


def load_agent(name: str) -> Agent:
    if name not in AGENTS:
        raise DeskError(f"There is no agent {shown(name)}.{nearest(name, AGENTS) or ' `desk agents` lists them.'}")
    return AGENTS[name].play
