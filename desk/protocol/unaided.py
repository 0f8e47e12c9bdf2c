"""A practice run, offered to an agent as if it were protected."""

from engine import calculator
from engine.core.session.packet import PRACTICE_AIDS
from engine.core.session.play import Play
from engine.core.session.session import PlaySession
from engine.core.values import Json


class UnaidedSession(PlaySession):
    """It gives no future, seed, hint, feedback, working or full dry run, and its packets offer none."""

    def __init__(self, play: Play) -> None:
        super().__init__(play, calculator)
        self._protected = True

    def packet(self, full: bool = False, changes: bool = False) -> Json:
        packet = super().packet(full, changes)
        if "mode" in packet:
            packet["mode"] = "protected"
        for name in PRACTICE_AIDS:
            packet.get("guide", {}).pop(name, None)
        return packet
