"""A run's journal entries, for the exports that write them out."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.book.receipts import Receipt
from engine.core.session.play import Play
from engine.core.text.harmless import harmless


class JournalEntry(NamedTuple):
    """One balanced entry. Debits are positive."""

    receipt: Receipt
    currency: str
    lines: list[list[str]]


def entries(play: Play) -> Iterator[JournalEntry]:
    for receipt in play.state.receipts.values():
        for effect in receipt.effects:
            if effect["op"] == "post" and effect["lines"]:
                yield JournalEntry(receipt, effect["currency"], effect["lines"])


def one_line(text: str) -> str:
    """Text for a cell or a quoted string, with a single space wherever it had line breaks or control codes."""
    return " ".join(harmless(text, stand_in=" ").split())
