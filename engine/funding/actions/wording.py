"""Moves and matters in plain words, with the documents' titles and the amounts."""

from collections.abc import Iterable, Sequence

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.funding.actions.action import DeskAction

MOST_LISTED = 4


def named(book: Book, reference: str) -> str:
    return f"“{book[reference].title}” ({book[reference].id})"


def listed(items: Iterable[str]) -> str:
    parts = list(items)
    if len(parts) > MOST_LISTED:
        parts[MOST_LISTED - 1 :] = [f"{len(parts) - MOST_LISTED + 1} more"]
    return " and ".join(parts) if len(parts) < 3 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def move_words(book: Book, actions: Sequence[Action]) -> str:
    """What a move does, to follow "to"."""
    return listed(each.words(book) for each in actions if isinstance(each, DeskAction)) or "hold"
