"""Documents: every fact on the desk, from a quote to a cash account, is a typed field of one.

Each kind of document is a subclass of `Document`. Its attributes declare its fields, and its schema comes from them.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar, Literal, Self, TypeAlias, TypeVar, cast

from engine.core.documents.attributes import Attribute, OwnField, Ref, Setting
from engine.core.documents.effects import Change, NewDocument, change, put
from engine.core.documents.fields import Field
from engine.core.values import EARLIEST, Bank, Day, Json, canonical, copied, titled

Section = Literal["requests", "quotes", "approvals", "documents", "ledger", "panels"]
Fact: TypeAlias = tuple[str, str]  # A document's id and one of its fields.
T = TypeVar("T")

# A document in one of these states needs nothing more from anyone.
CLOSED = frozenset(
    (
        *("agreed", "answered", "cancelled", "closed", "declined", "ended", "funded", "paid", "settled", "sold"),
        *("happened", "passed"),
    )
)
PLACEHOLDER = re.compile(r"\{(\w+)(?:\?([^{}|]*)\|([^{}|]*))?\}")


@dataclass(frozen=True)
class Kind:
    """The schema of a kind of document, for code that reads any kind: scenario files, forms and packets."""

    name: str
    prefix: str
    section: Section
    fields: Mapping[str, Field]
    clauses: tuple[str, ...]
    fixed: tuple[str, ...]
    document: type["Document"]

    @property
    def label(self) -> str:
        return titled(self.name)

    @cached_property
    def references(self) -> tuple[str, ...]:
        """The fields that name other documents."""
        return tuple(name for name, spec in self.fields.items() if spec.type in ("ref", "refs"))

    @cached_property
    def nested(self) -> tuple[str, ...]:
        """The fields that hold a list or a mapping."""
        kinds = ("refs", "texts", "choices", "rates", "data")
        return tuple(name for name, spec in self.fields.items() if spec.type in kinds)

    @cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(name for name, spec in self.fields.items() if spec.required)

    @cached_property
    def _defaults(self) -> Json:
        return {name: spec.default for name, spec in self.fields.items()}

    def filled(self, given: Json) -> Json:
        """Stored values with the defaults added, in the kind's own order."""
        return {name: value for name, value in (self._defaults | given).items() if value is not None}

    def fault(self, fields: Json) -> str | None:
        return None if self.document.fault is Document.fault else self.document("", "", fields).fault()


@dataclass(frozen=True)
class Inherited:
    """Marks the place, among a class's own fields, of those that it inherits from `base`. Otherwise they come last."""

    base: type


def _declared(cls: type) -> Iterator[Attribute[Any]]:
    for value in vars(cls).values():
        if isinstance(value, Attribute):
            yield value
        elif isinstance(value, Inherited):
            yield from _declared(value.base)
    for base in cls.__bases__:
        yield from _declared(base)


class Document:
    """One version of a document. It never changes: an amendment makes the next version."""

    kind: ClassVar[str] = ""
    schema: ClassVar[Kind]
    # The kinds that this class stands for: its own, or for a base class those of its subclasses.
    kind_names: ClassVar[tuple[str, ...]] = ()
    # The document in prose. `{amount}` quotes a field, and `{reuse?may|may not}` picks words by a flag.
    # `<bank>` and `<currency>` stand for the bank's own. A clause is left out when a field that it quotes is absent.
    clauses: ClassVar[tuple[str, ...]] = ()
    # Fields that the journal mirrors, which a scenario therefore cannot amend.
    fixed: ClassVar[tuple[str, ...]] = ()

    id: Ref[Self]
    # Stored values that count in the state hash and are no field of the kind. Nothing else reads them.
    hashed_only: Mapping[str, Any] = MappingProxyType({})
    _digest = 0
    _mentions: tuple[str, ...] | None = None
    _derived: dict[Callable[..., Any], Any] | None = None

    def __init_subclass__(cls, kind: str = "", prefix: str = "", section: Section = "documents") -> None:
        cls.kind_names = ()
        if not kind:
            return
        specs: dict[str, Field] = {}
        for attribute in _declared(cls):
            specs.setdefault(attribute.name, attribute.spec)
        quoted = {match[1] for clause in cls.clauses for match in PLACEHOLDER.finditer(clause)}
        if unknown := (quoted | set(cls.fixed)) - specs.keys():
            raise TypeError(f"a {kind} has no field {min(unknown)!r}")
        cls.kind, cls.schema = kind, Kind(kind, prefix, section, specs, cls.clauses, cls.fixed, cls)
        for base in cls.__mro__:
            if issubclass(base, Document) and base is not Document:
                base.kind_names += (kind,)

    def __init__(
        self,
        id: Any,
        title: str,
        fields: Json,
        dated: Day = EARLIEST,
        version: int = 1,
        text: tuple[str, ...] = (),
        previous: "Document | None" = None,
        superseded: Mapping[str, tuple[Any, Day]] | None = None,
    ) -> None:
        self.id, self.title, self.fields, self.dated, self.version = id, title, fields, dated, version
        self.text, self.previous = text, previous
        # For each field that an outside party has amended: its last value before that, and the day.
        self.superseded = superseded
        self.closed = fields.get("status") in CLOSED

    def __repr__(self) -> str:
        return f"<{self.kind} {self.reference}>"

    @classmethod
    def named_as(cls) -> str:
        """How a reference to this class is written in a schema."""
        return cls.kind

    @classmethod
    def opened(cls, id: str, title: str, *settings: Setting[Self]) -> NewDocument:
        """The effect that puts a new document of this kind on the book."""
        return put(id, cls.kind, title, cls.schema.filled(dict(settings)))

    @classmethod
    def copied_from(cls, source: Self) -> list[Setting[Self]]:
        """The fields that this class declares, with the values that `source` gives them."""
        return [Setting(each.name, source.get(each.name)) for each in _declared(cls)]

    def as_effect(self) -> NewDocument:
        """The effect that puts this document on a book, as its first version."""
        return put(self.id, self.kind, self.title, self.fields, self.text)

    def change(self, *settings: Setting[Self]) -> Change:
        """The effect that keeps this record up to date."""
        return change(self.id, **dict(settings))

    def cite(self, *fields: OwnField[Self]) -> list[Fact]:
        """These fields as facts. An optional one that the document leaves out is no fact, and is skipped."""
        return [(self.id, each.name) for each in fields if each.name in self.fields]

    def has(self, field: OwnField[Self]) -> bool:
        return field.name in self.fields

    def in_force_on(self, day: Day) -> bool:
        """A kind that has dates of its own, such as a rule, supports nothing outside them."""
        return True

    @classmethod
    def completed(cls, fields: Json) -> Json:
        """The fields that an author gave, with any whose default depends on another."""
        return fields

    def further_clauses(self) -> Iterable[str]:
        """What a template cannot say, such as the odds that apply where none are stated."""
        return ()

    def fault(self) -> str | None:
        """What a scenario's author got wrong across the fields, if anything."""
        return None

    def __getitem__(self, name: str) -> Any:
        """A stored value, for code that handles any kind of document."""
        return self.fields[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self.fields.get(name, default)

    def is_a(self, *kinds: str) -> bool:
        return is_kind(self.kind, *kinds)

    @property
    def reference(self) -> Ref[Self]:
        """The id with the version, as in `Q-41@2`."""
        return cast("Ref[Self]", f"{self.id}@{self.version}")

    @property
    def digest(self) -> int:
        if not self._digest:
            fields = {**self.fields, **self.hashed_only} if self.hashed_only else self.fields
            content = (self.id, self.version, self.kind, self.title, self.dated, self.text, fields)
            self._digest = int.from_bytes(hashlib.sha256(canonical(content)).digest())
        return self._digest

    def entry(self) -> Json:
        """A fresh copy, as a packet lists it. A flow's `then` is listed apart, under `on_settlement`."""
        fields = self.fields.copy()
        for name in self.schema.nested:
            if name == "then":
                fields.pop(name, None)
            elif name in fields:
                fields[name] = copied(fields[name])
        return {"id": self.id, "version": self.version, "kind": self.kind, "title": self.title, "fields": fields}

    def brief(self) -> Json:
        """The entry in a packet that is not read in full. A kind may leave out fields that decide nothing."""
        return self.entry()

    def mentions(self) -> tuple[str, ...]:
        """The documents that its fields name."""
        if self._mentions is None:
            names: list[str] = []
            for value in map(self.fields.get, self.schema.references):
                if value:
                    names += [value] if type(value) is str else value
            self._mentions = tuple(names)
        return self._mentions

    def derived(self, work: Callable[[Self], T]) -> T:
        """The result of `work` on this version, which is worked out once and kept."""
        if self._derived is None:
            self._derived = {}
        if work not in self._derived:
            self._derived[work] = work(self)
        result: T = self._derived[work]
        return result

    def next_version(self, changes: Json, dated: Day, *, amends: bool) -> Self:
        """A change of None removes the field."""
        fields = {**self.fields, **changes}
        if None in changes.values():
            fields = {name: value for name, value in fields.items() if value is not None}
        superseded = self.superseded
        if amends:
            superseded = {**(superseded or {}), **{name: (self.get(name), dated) for name in changes}}
        version = self.version + 1
        later = type(self)(self.id, self.title, fields, dated, version, self.text, self, superseded)
        if self.hashed_only:
            later.hashed_only = self.hashed_only
        return later

    def at(self, version: int | None) -> "Document | None":
        found: Document | None = self
        while version is not None and found is not None and found.version != version:
            found = found.previous
        return found


def is_kind(kind: str, *wanted: str) -> bool:
    """`any_quote` stands for every kind whose name ends in `_quote`."""
    return kind in wanted or f"any_{kind.rpartition('_')[2]}" in wanted


def kinds_of(*classes: type[Document]) -> dict[str, Kind]:
    return {each.kind: each.schema for each in classes}


def require_fields(kinds: Iterable[Kind], names: Sequence[str]) -> None:
    """Refuses, as the program starts, a field name that none of these kinds has."""
    known = {name for kind in kinds for name in kind.fields}
    if unknown := [name for name in names if name not in known]:
        raise TypeError(f"no such field: {', '.join(unknown)}")


def prose(document: Document, bank: Bank, name_of: Callable[[str], str]) -> list[str]:
    """The clauses, written from the fields so that text and data cannot disagree."""
    return [filled_in(clause, document, name_of) for clause in clauses_of(document, bank)]


def filled_in(clause: str, document: Document, name_of: Callable[[str], str]) -> str:
    """One clause, with the document's own values in its placeholders."""

    def quoted(match: re.Match[str]) -> str:
        value, spec = document[match[1]], document.schema.fields[match[1]]
        if match[2] is not None:
            return match[2] if value else match[3]
        if spec.type in ("ref", "refs"):
            return " and ".join(map(name_of, [value] if spec.type == "ref" else value)) or "none"
        return spec.words(value)

    return PLACEHOLDER.sub(quoted, clause)


def clauses_of(document: Document, bank: Bank) -> Iterator[str]:
    """The clause templates that apply to this version."""
    for clause in (*document.schema.clauses, *document.further_clauses(), *document.text):
        if all(match[1] in document.fields for match in PLACEHOLDER.finditer(clause)):
            yield bank.filled(clause)
