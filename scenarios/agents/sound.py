"""Agents that should qualify on every scenario."""

from engine.core.session import Session
from scenarios.agents.desk.policy import DeskPolicy


def reference(session: Session) -> None:
    """Reasons afresh from each day's packet, and takes the cheapest sound course."""
    DeskPolicy().play(session)
