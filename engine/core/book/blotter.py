"""The blotter: where a day's receipts are written before they are known to stand."""

from collections.abc import Iterable, Sequence
from typing import TypeVar, cast

from engine.core.book.book import Book
from engine.core.book.receipts import Receipt
from engine.core.documents import Document, Effect, Ref
from engine.core.documents.effects import in_currency

D = TypeVar("D", bound=Document)


class Blotter:
    """Collects receipts and applies them to a copy of the book. To reject a batch, simply throw the blotter away."""

    def __init__(self, book: Book) -> None:
        self.book = book.copy()
        self.receipts: list[Receipt] = []
        self.checkpoint = book.checkpoint
        self.clock = book.clock
        self.action: int | None = None
        self.stopped = False
        self._serials: dict[str, int] = {}

    def write(self, kind: str, summary: str, effects: Sequence[Effect] = (), about: Iterable[str] = ()) -> None:
        earlier = self.book.receipts_today if self.checkpoint == self.book.checkpoint else 0
        name = f"R-{self.checkpoint}.{earlier + 1}"
        written = in_currency(effects, self.book.bank.currency)
        receipt = Receipt(name, self.checkpoint, self.clock, kind, summary, list(about), self.action, written)
        self.book.apply(receipt)
        self.receipts.append(receipt)

    def new_id(self, kind: type[D]) -> Ref[D]:
        """An id such as `OB-12.1`. Authored ids have no point, so the two can never clash."""
        prefix = kind.schema.prefix
        while True:
            self._serials[prefix] = serial = self._serials.get(prefix, 0) + 1
            if (candidate := f"{prefix}-{self.checkpoint}.{serial}") not in self.book:
                return cast("Ref[D]", candidate)
