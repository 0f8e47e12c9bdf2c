"""The book: all that is visible at one moment. It holds no future event, so none can leak from it."""

import hashlib
from collections.abc import Iterable, Sequence

from engine.core.calendar import Calendar
from engine.core.documents import Document
from engine.core.plain import canonical
from engine.core.receipts import Effect, Receipt
from engine.core.values import Cents, cents

# Raise it, and keep the old projection, if what `state_hash` covers ever changes.
HASH_VERSION = 1


class Book:
    """Documents and ledger balances. Only `apply` changes one; trials work on a `copy`."""

    def __init__(self, calendar: Calendar, clock: str = "", checkpoint: int = 0) -> None:
        self.calendar = calendar
        self.clock = clock
        self.checkpoint = checkpoint
        self.receipts_today = 0
        self.documents: dict[str, Document] = {}
        self.balances: dict[str, Cents] = {}
        self._live: dict[str, dict[str, Document]] = {}
        self._ids: dict[str, tuple[str, ...]] = {}
        # The sum of the documents' digests when it was last taken, and what has been replaced since.
        self._digests: tuple[int, dict[str, Document | None]] = 0, {}

    def copy(self) -> "Book":
        twin = Book(self.calendar, self.clock, self.checkpoint)
        twin.receipts_today = self.receipts_today
        twin.documents = self.documents.copy()
        twin.balances = self.balances.copy()
        twin._live = {kind: documents.copy() for kind, documents in self._live.items()}
        twin._ids = self._ids.copy()
        total, replaced = self._digests
        twin._digests = total, replaced.copy()
        return twin

    @property
    def today(self) -> str:
        return self.clock[:10]

    def __getitem__(self, reference: str) -> Document:
        """The current version, whichever version the reference names."""
        return self.documents.get(reference) or self.documents[reference.partition("@")[0]]

    def __contains__(self, document_id: str) -> bool:
        return document_id in self.documents

    def live(self, *kinds: str) -> list[Document]:
        """The documents of these kinds (of any kind, if none is given) that are not closed."""
        found: list[Document] = []
        for kind in kinds or self._live:
            if kind in self._live:
                found += self._live[kind].values()
        return found

    def every(self, kind: str) -> list[Document]:
        """Closed ones too, in the order that they arrived."""
        return [self.documents[name] for name in self._ids.get(kind, ())]

    def only(self, kind: str) -> Document:
        return next(iter(self._live[kind].values()))

    def name_of(self, document_id: str) -> str:
        """A party by its name, anything else by its id."""
        document = self.documents.get(document_id)
        return document.title if document and document.kind == "party" else document_id

    def hold(self, document: Document) -> None:
        if (earlier := self.documents.get(document.id)) is None:
            self._ids[document.kind] = (*self._ids.get(document.kind, ()), document.id)
        self._digests[1].setdefault(document.id, earlier)
        self.documents[document.id] = document
        live = self._live.setdefault(document.kind, {})
        if document.closed:
            live.pop(document.id, None)
        else:
            live[document.id] = document

    def apply(self, receipt: Receipt) -> None:
        """Live play, resume, fork and replay all come through here."""
        if receipt["checkpoint"] != self.checkpoint:
            self.checkpoint, self.receipts_today = receipt["checkpoint"], 0
        self.receipts_today += 1
        self.clock = receipt["at"]
        self._affect(receipt["effects"])

    def supposing(self, effects: Iterable[Effect]) -> "Book":
        """A what-if copy. Nothing in it can be spent, because no receipt stands behind it."""
        trial = self.copy()
        trial._affect(effects)
        return trial

    def _affect(self, effects: Iterable[Effect]) -> None:
        for effect in effects:
            op = effect["op"]
            if op == "post":
                for account, amount in effect["lines"]:
                    self.balances[account] = self.balances.get(account, 0) + cents(amount)
            elif op == "put":
                identity = effect["id"], effect["kind"], effect["title"]
                self.hold(Document(*identity, effect["fields"], self.today, text=tuple(effect.get("text", ()))))
            elif op in ("set", "amend"):
                current = self.documents[effect["id"]]
                self.hold(current.next_version(effect["fields"], self.today, amends=op == "amend"))
            else:
                raise KeyError(op)

    def state_hash(self) -> str:
        """Documents count through the sum of their digests: order cannot matter, and a long run costs no more."""
        total, replaced = self._digests
        total += sum(self.documents[name].digest - (old.digest if old else 0) for name, old in replaced.items())
        self._digests = total, {}
        balances = {account: amount for account, amount in self.balances.items() if amount}
        content = (HASH_VERSION, self.checkpoint, self.clock, balances, f"{total:x}")
        return hashlib.sha256(canonical(content)).hexdigest()


class Blotter:
    """Writes receipts against a copy of the book. Throwing it away leaves no trace: rejection is atomic."""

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
        receipt: Receipt = {
            "record": "receipt",
            "id": f"R-{self.checkpoint}.{earlier + 1}",
            "checkpoint": self.checkpoint,
            "at": self.clock,
            "type": kind,
            "summary": summary,
            "about": list(about),
            "action": self.action,
            "effects": list(effects),
        }
        self.book.apply(receipt)
        self.receipts.append(receipt)

    def new_id(self, prefix: str) -> str:
        """An id such as `OB-12.1`. Authored ids have no point, so the two can never clash."""
        while True:
            self._serials[prefix] = serial = self._serials.get(prefix, 0) + 1
            if (candidate := f"{prefix}-{self.checkpoint}.{serial}") not in self.book:
                return candidate
