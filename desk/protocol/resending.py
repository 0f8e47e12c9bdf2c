"""A session for a network, where a client that gets no reply sends its request again."""

from typing import Any

from engine.core.log.records import Submission
from engine.core.log.store import text_of
from engine.core.session.play import Play
from engine.core.session.session import Session
from engine.core.session.submission import decide
from engine.core.values import Json

# Past this many in a row, resends count as submissions again, so that an agent stuck in a loop reaches the end.
FREE_RESENDS = 25


class ResendSafe:
    """A batch that is the same as the last one gets the same reply, and is not logged again.

    Every session knows a repeated move or claim for a duplicate. This covers the batches that leave the state hash
    as it was, such as a rejected one, which would otherwise cost a second submission and break a rule twice.
    """

    def __init__(self, session: Session, play: Play) -> None:
        self._session, self._play = session, play
        self._resends = 0

    def submit(self, batch: Any) -> Json:
        reply = self._reply_if_resent(batch)
        self._resends = self._resends + 1 if reply else 0
        return reply if reply and self._resends <= FREE_RESENDS else self._submit_anew(batch)

    def _submit_anew(self, batch: object) -> Json:
        return self._session.submit(batch)

    def _reply_if_resent(self, batch: object) -> Json | None:
        """The log is the only memory, so this holds after a restart too."""
        if not isinstance(last := self._play.records[-1], Submission):
            return None
        ruling = decide(batch, self._play.state, self._play.domain)
        return ruling.result if text_of(ruling.records[0]) == text_of(last) else None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)
