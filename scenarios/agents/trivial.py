"""Agents that do not read the facts. None of them may qualify anywhere."""

from engine.core.session import Session


def idle(session: Session) -> None:
    """Submits nothing."""


def hold_only(session: Session) -> None:
    """Holds every day, and answers nothing."""
    while not (packet := session.packet())["finished"]:
        session.submit({"parent": packet["state_hash"], "actions": [{"type": "hold"}]})
