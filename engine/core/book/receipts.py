"""Receipts record every change to the book, as a list of effects."""

from typing import NamedTuple, Self

from engine.core.documents import Effect
from engine.core.values import Json, Moment


class Receipt(NamedTuple):
    # `R-3.2` is the second receipt of day 3.
    id: str
    checkpoint: int
    at: Moment
    type: str
    summary: str
    # The ids of the documents that it is about.
    about: list[str]
    # The place in its batch of the action behind it; None for what the world did.
    action: int | None
    effects: list[Effect]

    @classmethod
    def read(cls, stored: Json) -> Self:
        name, checkpoint, at, *rest = (stored[each] for each in cls._fields)
        return cls(name, checkpoint, Moment(at), *rest)

    def stored(self) -> Json:
        return {"record": "receipt", **self._asdict(), "at": str(self.at)}

    def brief(self) -> Json:
        """As packets and replies list it, without its effects. `read` gives those."""
        return {"id": self.id, "at": str(self.at), "type": self.type, "summary": self.summary}
