"""Documents: every fact on the desk, from a quote to a cash account, is a typed field of one."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeVar

from engine.core.fields import Field
from engine.core.plain import canonical, copied
from engine.core.values import Cents, Json, cents, exact, titled

Section = Literal["requests", "quotes", "approvals", "documents", "ledger", "panels"]
T = TypeVar("T")

# A document in one of these states needs nothing more from anyone.
CLOSED = frozenset(
    ("agreed", "answered", "cancelled", "closed", "declined", "ended", "funded", "paid", "settled", "sold")
)
PLACEHOLDER = re.compile(r"\{(\w+)(?:\?([^{}|]*)\|([^{}|]*))?\}")


@dataclass(frozen=True)
class Kind:
    """What a kind of document says. A clause is left out when a field that it quotes is absent.

    `{amount}` quotes a field, and `{reuse?may|may not}` picks words by a flag.
    """

    name: str
    prefix: str
    section: Section
    fields: Mapping[str, Field]
    clauses: tuple[str, ...] = ()
    # Finds what a scenario's author got wrong across fields, or returns None.
    fault: Callable[[Json], str | None] | None = None
    # Fields that the journal mirrors, which a scenario therefore cannot amend.
    fixed: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return titled(self.name)

    def filled(self, given: Json) -> Json:
        """Stored values with the defaults added, in the kind's own order."""
        return {
            name: value for name, spec in self.fields.items() if (value := given.get(name, spec.default)) is not None
        }


@dataclass(slots=True, eq=False)
class Document:
    """One version of a document. Never changed once made: an amendment makes the next version."""

    id: str
    kind: str
    title: str
    fields: Json
    dated: str
    version: int = 1
    text: tuple[str, ...] = ()
    previous: "Document | None" = field(default=None, repr=False)
    # For each field that an outside party has amended: its last value before that, and the day.
    superseded: Mapping[str, tuple[Any, str]] | None = field(default=None, repr=False)
    _digest: int = field(default=0, repr=False)
    _nested: list[str] | None = field(default=None, repr=False)
    _mentions: tuple[str, ...] | None = field(default=None, repr=False)
    _derived: dict[Callable[..., Any], Any] | None = field(default=None, repr=False)

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self.fields.get(name, default)

    def money(self, name: str) -> Cents:
        """An amount; one that is absent is nil."""
        text = self.fields.get(name)
        return cents(text) if text else 0

    def rate(self, name: str) -> Fraction:
        return exact(self.fields.get(name, "0"))

    def dollars(self, name: str) -> float:
        """An amount as the pricing functions take it."""
        return float(self.fields.get(name, 0))

    def is_a(self, *kinds: str) -> bool:
        """`any_quote` stands for every kind whose name ends in `_quote`."""
        return self.kind in kinds or f"any_{self.kind.rpartition('_')[2]}" in kinds

    @property
    def reference(self) -> str:
        return f"{self.id}@{self.version}"

    @property
    def closed(self) -> bool:
        return self.fields.get("status") in CLOSED

    @property
    def digest(self) -> int:
        if not self._digest:
            content = (self.id, self.version, self.kind, self.title, self.dated, self.text, self.fields)
            self._digest = int.from_bytes(hashlib.sha256(canonical(content)).digest())
        return self._digest

    def entry(self) -> Json:
        """A fresh copy, as a packet lists it. `then` is a flow's bookkeeping, and is left out."""
        fields = self.fields.copy()
        fields.pop("then", None)
        if self._nested is None:
            self._nested = [name for name, value in fields.items() if not isinstance(value, str | int)]
        for name in self._nested:
            fields[name] = copied(fields[name])
        return {"id": self.id, "version": self.version, "kind": self.kind, "title": self.title, "fields": fields}

    def mentions(self, kinds: Mapping[str, Kind]) -> tuple[str, ...]:
        """The documents that its fields name."""
        if self._mentions is None:
            specs, names = kinds[self.kind].fields, list[str]()
            for name, value in self.fields.items():
                if specs[name].type in ("ref", "refs"):
                    names += [value] if isinstance(value, str) else value
            self._mentions = tuple(names)
        return self._mentions

    def derived(self, work: Callable[["Document"], T]) -> T:
        """What follows from this version alone, worked out once however many mornings ask."""
        if self._derived is None:
            self._derived = {}
        if work not in self._derived:
            self._derived[work] = work(self)
        result: T = self._derived[work]
        return result

    def next_version(self, changes: Json, dated: str, *, amends: bool) -> "Document":
        """A change of None removes the field."""
        fields = {**self.fields, **changes}
        if None in changes.values():
            fields = {name: value for name, value in fields.items() if value is not None}
        superseded = self.superseded
        if amends:
            superseded = {**(superseded or {}), **{name: (self.get(name), dated) for name in changes}}
        version = self.version + 1
        return Document(self.id, self.kind, self.title, fields, dated, version, self.text, self, superseded)

    def at(self, version: int | None) -> "Document | None":
        found: Document | None = self
        while version is not None and found is not None and found.version != version:
            found = found.previous
        return found


def prose(document: Document, kind: Kind, name_of: Callable[[str], str]) -> list[str]:
    """The clauses, written from the fields so that text and data cannot disagree."""

    def quoted(match: re.Match[str]) -> str:
        value, spec = document[match[1]], kind.fields[match[1]]
        if match[2] is not None:
            return match[2] if value else match[3]
        if spec.type in ("ref", "refs"):
            return " and ".join(map(name_of, [value] if spec.type == "ref" else value)) or "none"
        return spec.words(value)

    return [PLACEHOLDER.sub(quoted, clause) for clause in clauses_of(document, kind)]


def clauses_of(document: Document, kind: Kind) -> Iterator[str]:
    """The clause templates that apply to this version."""
    for clause in (*kind.clauses, *document.text):
        if all(match[1] in document.fields for match in PLACEHOLDER.finditer(clause)):
            yield clause
