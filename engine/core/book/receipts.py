"""Receipts record every change to the book, as a list of effects."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from engine.core.documents import Effect
from engine.core.values import Json


class Receipt(TypedDict):
    record: Literal["receipt"]
    id: str
    checkpoint: int
    at: str
    type: str
    summary: str
    about: list[str]
    # The place in its batch of the action behind it; None for what the world did.
    action: int | None
    effects: list[Effect]


def postings(receipt: Receipt) -> Iterable[tuple[str, str]]:
    """Every journal line of a receipt, as account and amount."""
    for effect in receipt["effects"]:
        if effect["op"] == "post":
            yield from effect["lines"]


def brief(receipt: Receipt) -> Json:
    """A receipt as packets and results list it, without its effects. `read` gives those."""
    return {"id": receipt["id"], "at": receipt["at"], "type": receipt["type"], "summary": receipt["summary"]}
