"""The book: all that is visible at one moment. It holds no future event, so none can leak from it."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar, overload

from engine.core.book.receipts import Receipt
from engine.core.documents import Document, Effect, Kind, Ref
from engine.core.values import EARLIEST, MERIDIAN, Bank, Calendar, Cents, Moment, canonical, cents

# Raise it, and keep the old projection, if what `state_hash` covers ever changes.
HASH_VERSION = 1
T = TypeVar("T")
D = TypeVar("D", bound=Document)
# Documents, each by its id and the version before it.
Versions: TypeAlias = dict[tuple[str, Document | None], Document]


class Book:
    """Documents and ledger balances. A run's book changes only by `apply`; trials work on a `copy`."""

    def __init__(
        self,
        kinds: Mapping[str, Kind],
        calendar: Calendar,
        clock: Moment = EARLIEST.opening,
        checkpoint: int = 0,
        bank: Bank = MERIDIAN,
    ) -> None:
        self.kinds = kinds
        self.calendar = calendar
        self.bank = bank
        # Only `move_to` and `apply` change these two.
        self.clock, self.today = clock, clock.day
        self.checkpoint = checkpoint
        self.receipts_today = 0
        self.documents: dict[str, Document] = {}
        self.balances: dict[str, Cents] = {}
        # Indexes by kind: the open documents, the kinds whose table no copy shares, and every id.
        self._live: dict[str, dict[str, Document]] = {}
        self._own: set[str] = set()
        self._ids: dict[str, tuple[str, ...]] = {}
        # The sum of the documents' digests when it was last taken, and what has been replaced since.
        self._digests: tuple[int, dict[str, Document | None]] = 0, {}
        # By kind, a token that is replaced whenever a document of that kind is.
        self._tokens: dict[str, object] = {}
        # Results, by the work and the tokens that they rest on. A book shares them with its copies.
        self._results: dict[object, Any] = {}
        self._inherited = self._results

    def copy(self) -> "Book":
        twin = Book(self.kinds, self.calendar, self.clock, self.checkpoint, self.bank)
        twin.receipts_today = self.receipts_today
        twin.documents = self.documents.copy()
        twin.balances = self.balances.copy()
        # Both books share each kind's table until one of them changes it.
        twin._live, self._own = self._live.copy(), set()
        twin._ids = self._ids.copy()
        total, replaced = self._digests
        twin._digests = total, replaced.copy()
        twin._tokens, twin._results, twin._inherited = self._tokens.copy(), self._results, self._inherited
        return twin

    def blank(self) -> "Book":
        """An empty book on which to replay this one's log. What was worked out in play is not worked out again."""
        book = Book(self.kinds, self.calendar, bank=self.bank)
        book._results = book._inherited = self._results
        return book

    def showing(self, documents: Iterable[Document]) -> "Book":
        """A book of only these documents, which must include all that any remembered result rests on.

        It can use this book's results, and its own go when it does.
        """
        part = Book(self.kinds, self.calendar, self.clock, self.checkpoint, self.bank)
        part.balances, part._tokens, part._inherited = self.balances.copy(), self._tokens.copy(), self._results
        for document in documents:
            part.documents[document.id] = document
            part._ids[document.kind] = (*part._ids.get(document.kind, ()), document.id)
            if not document.closed:
                part._live.setdefault(document.kind, {})[document.id] = document
        part._digests = 0, dict.fromkeys(part.documents)
        return part

    def versions(self) -> Versions:
        """Every version of every document that the book has held."""
        found: Versions = {}
        for latest in self.documents.values():
            document: Document | None = latest
            while document is not None:
                found[document.id, document.previous] = document
                document = document.previous
        return found

    def move_to(self, clock: Moment) -> None:
        self.clock, self.today = clock, clock.day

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
        live, names = self._live, kind.kind_names
        if len(names) == 1:
            return [*live[names[0]].values()] if names[0] in live else []  # type: ignore[list-item]
        found: list[Any] = []
        for name in names or live:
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
        found: Any
        for found in self._live[kind.kind].values():
            return found  # type: ignore[no-any-return]
        raise KeyError(kind.kind)

    def remembered(self, work: Callable[["Book"], T], kinds: Iterable[str], *, dated: bool = True) -> T:
        """The result of `work`, kept until a document of one of these kinds changes or, if `dated`, the date moves.

        A test holds that each such result is the uncached one, and that `work` reads no other kind.
        """
        key = work, dated and self.today, *map(self._tokens.get, kinds)
        result: T | None = self._results.get(key)
        if result is None and (result := self._inherited.get(key)) is None:
            self._results[key] = result = work(self)
        return result

    def remembered_of(self, work: Callable[["Book", D], T], document: D, kind: str) -> T:
        """`remembered`, for work that rests on one document and on those of one other kind."""
        key = work, document, self.today, self._tokens.get(kind)
        result: T | None = self._results.get(key)
        if result is None and (result := self._inherited.get(key)) is None:
            self._results[key] = result = work(self, document)
        return result

    def name_of(self, document_id: str) -> str:
        """A party by its name, anything else by its id."""
        document = self.documents.get(document_id)
        return document.title if document and document.kind == "party" else document_id

    def hold(self, document: Document) -> None:
        self._hold(document)
        self._tokens[document.kind] = object()

    def _hold(self, document: Document) -> None:
        """Use this version as the cache key for its kind. That is safe only for a version that an effect has made."""
        name, kind = document.id, document.kind
        if (earlier := self.documents.get(name)) is None:
            self._ids[kind] = (*self._ids.get(kind, ()), name)
        self._digests[1].setdefault(name, earlier)
        self.documents[name] = self._tokens[kind] = document
        if kind not in self._own:
            self._own.add(kind)
            self._live[kind] = dict(self._live.get(kind, ()))
        if document.closed:
            self._live[kind].pop(name, None)
        else:
            self._live[kind][name] = document

    def apply(self, receipt: Receipt, played: Versions | None = None) -> None:
        """Live play, resume, fork and replay all come through here. `played` is what this same log made before."""
        if receipt.checkpoint != self.checkpoint:
            self.checkpoint, self.receipts_today = receipt.checkpoint, 0
        self.receipts_today += 1
        if receipt.at != self.clock:
            self.move_to(receipt.at)
        self._affect(receipt.effects, played)

    def supposing(self, effects: Iterable[Effect]) -> "Book":
        """A what-if copy with these effects applied. No receipt is written, so the run does not change."""
        trial = self.copy()
        trial._affect(effects)
        return trial

    def _affect(self, effects: Iterable[Effect], played: Versions | None = None) -> None:
        for effect in effects:
            if effect["op"] == "post":
                balances = self.balances
                for account, amount in effect["lines"]:
                    balances[account] = balances.get(account, 0) + cents(amount)
                continue
            if effect["op"] == "put":
                made = played.get((effect["id"], None)) if played else None
                if made is None or made.fields is not effect["fields"]:
                    make, text = self.kinds[effect["kind"]].document, tuple(effect.get("text", ()))
                    made = make(effect["id"], effect["title"], effect["fields"], self.today, 1, text)
            elif effect["op"] in ("set", "amend"):
                current = self.documents[effect["id"]]
                made = played.get((current.id, current)) if played else None
                made = made or current.next_version(effect["fields"], self.today, amends=effect["op"] == "amend")
            else:
                raise KeyError(effect["op"])
            if "hashed_only" in effect:
                made.hashed_only = {**made.hashed_only, **effect["hashed_only"]}
            self._hold(made)

    def state_hash(self) -> str:
        """Documents count through the sum of their digests, so order cannot matter and only new ones are hashed."""
        total, replaced = self._digests
        total += sum(self.documents[name].digest - (old.digest if old else 0) for name, old in replaced.items())
        self._digests = total, {}
        balances = {account: amount for account, amount in self.balances.items() if amount}
        content = (HASH_VERSION, self.checkpoint, self.clock, balances, f"{total:x}")
        return hashlib.sha256(canonical(content)).hexdigest()
