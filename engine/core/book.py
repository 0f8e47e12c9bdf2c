"""The book: all that is visible at one moment. It holds no future event, so none can leak from it."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast, overload

from engine.core.attributes import Ref
from engine.core.calendar import Calendar
from engine.core.canonical_json import canonical
from engine.core.documents import Document, Kind
from engine.core.receipts import Effect, Receipt
from engine.core.values import Cents, cents

# Raise it, and keep the old projection, if what `state_hash` covers ever changes.
HASH_VERSION = 1
T = TypeVar("T")
D = TypeVar("D", bound=Document)


class Book:
    """Documents and ledger balances. Only `apply` changes one; trials work on a `copy`."""

    def __init__(self, kinds: Mapping[str, Kind], calendar: Calendar, clock: str = "", checkpoint: int = 0) -> None:
        self.kinds = kinds
        self.calendar = calendar
        self.clock = clock
        self.checkpoint = checkpoint
        self.receipts_today = 0
        self.documents: dict[str, Document] = {}
        self.balances: dict[str, Cents] = {}
        self._live: dict[str, dict[str, Document]] = {}
        self._own: set[str] = set()
        self._ids: dict[str, tuple[str, ...]] = {}
        # The sum of the documents' digests when it was last taken, and what has been replaced since.
        self._digests: tuple[int, dict[str, Document | None]] = 0, {}
        # By kind, a token that is replaced whenever a document of that kind is. `remembered` compares them.
        self._tokens: dict[str, object] = {}
        self._remembered: dict[object, tuple[object, Any]] = {}

    def copy(self) -> "Book":
        twin = Book(self.kinds, self.calendar, self.clock, self.checkpoint)
        twin.receipts_today = self.receipts_today
        twin.documents = self.documents.copy()
        twin.balances = self.balances.copy()
        # Both books share each kind's table until one of them changes it.
        twin._live, self._own = self._live.copy(), set()
        twin._ids = self._ids.copy()
        total, replaced = self._digests
        twin._digests = total, replaced.copy()
        twin._tokens, twin._remembered = self._tokens.copy(), self._remembered.copy()
        return twin

    @property
    def today(self) -> str:
        return self.clock[:10]

    @overload
    def __getitem__(self, reference: Ref[D]) -> D: ...
    @overload
    def __getitem__(self, reference: str) -> Document: ...
    def __getitem__(self, reference: str) -> Document:
        """The current version, whichever version the reference names."""
        try:
            return self.documents[reference]
        except KeyError:
            return self.documents[reference.partition("@")[0]]

    def __contains__(self, document_id: str) -> bool:
        return document_id in self.documents

    def live(self, kind: type[D]) -> list[D]:
        """The documents of this class that are not closed: kind by kind, in the order that they arrived."""
        found: list[Any] = []
        live = self._live
        for name in kind.kind_names or live:
            if name in live:
                found += live[name].values()
        return found

    def live_named(self, *kinds: str) -> list[Document]:
        """`live`, for code that serves any domain and knows kinds only by name."""
        return [each for name in kinds if name in self._live for each in self._live[name].values()]

    def every(self, kind: type[D]) -> list[D]:
        """Closed ones too, in the order that they arrived."""
        found: list[Any] = [self.documents[name] for name in self._ids.get(kind.kind, ())]
        return found

    def only(self, kind: type[D]) -> D:
        return cast(D, next(iter(self._live[kind.kind].values())))

    def remembered(self, work: Callable[["Book"], T], kinds: Iterable[str]) -> T:
        """The result of `work`, kept until the date moves or a document of one of these kinds changes."""
        state = self.today, *map(self._tokens.get, kinds)
        known = self._remembered.get(work)
        if known is None or known[0] != state:
            self._remembered[work] = known = state, work(self)
        return cast(T, known[1])

    def name_of(self, document_id: str) -> str:
        """A party by its name, anything else by its id."""
        document = self.documents.get(document_id)
        return document.title if document and document.kind == "party" else document_id

    def hold(self, document: Document) -> None:
        if (earlier := self.documents.get(document.id)) is None:
            self._ids[document.kind] = (*self._ids.get(document.kind, ()), document.id)
        self._digests[1].setdefault(document.id, earlier)
        self.documents[document.id] = document
        self._tokens[document.kind] = object()
        if document.kind not in self._own:
            self._own.add(document.kind)
            self._live[document.kind] = dict(self._live.get(document.kind, ()))
        live = self._live[document.kind]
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
        """A what-if copy with these effects applied. No receipt is written, so the run does not change."""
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
                make, text = self.kinds[effect["kind"]].document, tuple(effect.get("text", ()))
                self.hold(make(effect["id"], effect["title"], effect["fields"], self.today, 1, text))
            elif op in ("set", "amend"):
                current = self.documents[effect["id"]]
                self.hold(current.next_version(effect["fields"], self.today, amends=op == "amend"))
            else:
                raise KeyError(op)

    def state_hash(self) -> str:
        """Documents count through the sum of their digests, so order cannot matter and only new ones are hashed."""
        total, replaced = self._digests
        total += sum(self.documents[name].digest - (old.digest if old else 0) for name, old in replaced.items())
        self._digests = total, {}
        balances = {account: amount for account, amount in self.balances.items() if amount}
        content = (HASH_VERSION, self.checkpoint, self.clock, balances, f"{total:x}")
        return hashlib.sha256(canonical(content)).hexdigest()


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

    def new_id(self, kind: type[D]) -> Ref[D]:
        """An id such as `OB-12.1`. Authored ids have no point, so the two can never clash."""
        prefix = kind.schema.prefix
        while True:
            self._serials[prefix] = serial = self._serials.get(prefix, 0) + 1
            if (candidate := f"{prefix}-{self.checkpoint}.{serial}") not in self.book:
                return cast("Ref[D]", candidate)
