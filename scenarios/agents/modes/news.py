"""Noticing news from packets alone, with or without their signposts."""

from engine.core.book import Book
from engine.core.documents import Document
from engine.funding.documents import Approval, Lot, Party, Quote, Request

# What the desk's own trades change, which is no news.
_OWN_DOING = ("used", "state", "funded_at")


class News:
    """Remembers each paper as it first stood. A book that is rebuilt from a packet holds no history of its own."""

    def __init__(self) -> None:
        self._first: dict[str, Document] = {}

    def mark(self, book: Book) -> None:
        """Set `superseded` on each paper that has changed since it was first seen."""
        for now in (
            each for each in book.documents.values() if isinstance(each, Quote | Party | Request | Approval | Lot)
        ):
            then = self._first.setdefault(now.id, now)
            names = (each for each in {*then.fields, *now.fields} if each not in _OWN_DOING)
            changed = {name: (then.get(name), book.today) for name in sorted(names) if then.get(name) != now.get(name)}
            now.superseded = changed or None
