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


def news_between(before: Json, after: Json, result: Json) -> Json:
    """What has changed, less the receipts that the result of the last move has shown already."""
    changes, shown = changes_between(before, after), {each["id"] for each in result.get("receipts", ())}
    return changes | {"receipts": [each for each in changes["receipts"] if each["id"] not in shown]}


class GuideOnce:
    """A session whose packet, unless asked otherwise, is whole the first time and after that only what has changed."""

    def __init__(self, session: Session, *, changes: bool = True) -> None:
        """Without `changes`, each packet is just what the session would give."""
        self._session, self._by_default = session, changes
        self._shown: Json | None = None
        self._result: Json = {}

    def submit(self, batch: Any) -> Json:
        result = self._session.submit(batch)
        self._result = result if result["receipts"] else self._result
        return result

    def packet(self, full: bool = False, changes: bool | None = None) -> Json:
        """The changes are those since the packet was last shown, so skipping a day's packet loses nothing."""
        before, self._shown = self._shown, self._session.packet(full)
        if not self._by_default:
            return self._session.packet(full, changes=True) if changes else self._shown
        return news_between(before, self._shown, self._result) if before and changes is not False else self._shown

    def is_behind(self, packet: Json) -> bool:
        """Whether the desk has moved since a packet was last shown."""
        return not self._shown or any(self._shown[key] != packet[key] for key in ("state_hash", "finished"))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Copying looks for these before there is a session to ask.
            raise AttributeError(name)
        return getattr(self._session, name)
