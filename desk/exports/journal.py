"""A run's journal entries, for the exports that write them out."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.play import Play
from engine.core.receipts import Receipt


class Entry(NamedTuple):
    """One balanced entry. Debits are positive."""

    receipt: Receipt
    currency: str
    lines: list[list[str]]


def entries(play: Play) -> Iterator[Entry]:
    for receipt in play.state.receipts.values():
        for effect in receipt["effects"]:
            if effect["op"] == "post" and effect["lines"]:
                yield Entry(receipt, effect["currency"], effect["lines"])


def one_line(text: str) -> str:
    """Without line breaks or control codes, which would end a record or reach a terminal."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
