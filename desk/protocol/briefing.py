"""What a model is told. Evaluations, training and the chat export share it, so a model is tested as it was taught."""

from typing import Any

from engine.core.session.changes import changes_between
from engine.core.session.session import Session
from engine.core.values import Json

MEMORIES = ("all", "notes")
FORGETTING = (
    "Each day starts a new conversation, with only your notes and that day's packet. "
    "Write in notes whatever you will need, before you submit."
)


class Shown:
    """What a model has seen: the last packet, and the receipts of the last move that made any."""

    def __init__(self) -> None:
        self._packet: Json | None = None
        self._receipts: set[str] = set()

    def note(self, result: Json) -> Json:
        self._receipts = {each["id"] for each in result["receipts"]} or self._receipts
        return result

    def news_in(self, packet: Json) -> Json:
        """The first packet is all news. After that, only what has changed is, less the receipts already seen."""
        before, self._packet = self._packet, packet
        if before is None:
            return packet
        changes = changes_between(before, packet)
        return changes | {"receipts": [each for each in changes["receipts"] if each["id"] not in self._receipts]}

    def is_behind(self, state_hash: str, *, finished: bool) -> bool:
        return not self._packet or (self._packet["state_hash"], self._packet["finished"]) != (state_hash, finished)


class GuideOnce:
    """A session whose packet, unless asked otherwise, is whole the first time and after that only what has changed."""

    def __init__(self, session: Session, *, changes: bool = True) -> None:
        """Without `changes`, each packet is just what the session would give."""
        self._session, self._by_default = session, changes
        self._shown = Shown()

    def submit(self, batch: Any) -> Json:
        return self._shown.note(self._session.submit(batch))

    def packet(self, full: bool = False, changes: bool | None = None) -> Json:
        """The changes are those since the packet was last shown, so skipping a day's packet loses nothing."""
        news = self._shown.news_in(whole := self._session.packet(full))
        if not self._by_default:
            return self._session.packet(full, changes=True) if changes else whole
        return whole if changes is False else news

    def is_behind(self, packet: Json) -> bool:
        """Whether the desk has moved since a packet was last shown."""
        return self._shown.is_behind(packet["state_hash"], finished=packet["finished"])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Copying looks for these before there is a session to ask.
            raise AttributeError(name)
        return getattr(self._session, name)
