"""A document's fields as typed attributes, so that mypy catches a wrong name, choice or kind.

An attribute reads the stored JSON and converts it: money to cents, and a rate to an exact fraction. Read on the
class, as in `Request.amount`, it names the field, for citing it or for giving it a new value.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from typing import (
    Any,
    Generic,
    Literal,
    NamedTuple,
    Never,
    Protocol,
    Self,
    TypeAlias,
    TypeVar,
    get_args,
    get_origin,
    overload,
)

from pydantic_core import CoreSchema, core_schema

from engine.core.documents.fields import Field
from engine.core.values import Cents, Day, Moment, cents, decimal_text, exact, money_text

T = TypeVar("T")
T_contra = TypeVar("T_contra", contravariant=True)
D = TypeVar("D", bound="Declared")
D_co = TypeVar("D_co", covariant=True)
D_contra = TypeVar("D_contra", contravariant=True)


class Declared(Protocol):
    """What an attribute needs of the document that it reads."""

    fields: dict[str, Any]

    @classmethod
    def named_as(cls) -> str: ...


class Ref(str, Generic[D_co]):
    """The id of a document of a known kind. Only mypy tells it from other text."""

    __slots__ = ()

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        return core_schema.str_schema()


class Setting(NamedTuple, Generic[D_contra]):
    """A field with a new value, in its stored form. None removes the field."""

    name: str
    stored: Any


class FieldOf(Generic[D, T_contra]):
    """A field of one kind of document. This is how mypy sees an attribute that is read on its class."""

    name: str

    def to(self, value: T_contra) -> Setting[D]:
        raise NotImplementedError


class _FieldOfOrAbove(Protocol[D_contra]):
    @property
    def name(self) -> str: ...

    def to(self, value: Any) -> Setting[D_contra]: ...


# A field of this kind of document, or of a class that it inherits from. Nothing matches the second choice. Without
# it, mypy would make another kind's field fit by reading that field as one of `Document`.
OwnField: TypeAlias = _FieldOfOrAbove[D] | FieldOf[Never, Any]


def _same(value: Any) -> Any:
    return value


def _each(convert: Callable[[Any], Any]) -> Callable[[Mapping[str, Any]], dict[str, Any]]:
    return lambda table: {name: convert(value) for name, value in table.items()}


# By type of field: how a stored value is read, and how a typed one is stored. Other types need no conversion.
_CONVERSIONS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    **dict.fromkeys(("money", "balance"), (cents, money_text)),
    **dict.fromkeys(("rate", "odds", "number", "allowance"), (exact, decimal_text)),
    **dict.fromkeys(("refs", "texts", "choices"), (tuple, list)),
    "date": (Day, str),
    "moment": (Moment, str),
    "rates": (_each(exact), _each(decimal_text)),
}


class Attribute(Generic[T]):
    """One declared field. A document never changes, so each value is converted once and then kept."""

    def __init__(self, spec: Field) -> None:
        self.spec = spec
        self.name = ""
        self._default: object = None
        self._if_absent: object = None
        self._read, self._store = _CONVERSIONS.get(spec.type, (_same, _same))

    def __set_name__(self, owner: type, attribute: str) -> None:
        self._attribute, self.name = attribute, self.name or attribute
        if self.spec.type in ("choice", "choices") and not self.spec.options:
            self.spec = replace(self.spec, options=tuple(_literals(owner.__annotations__[attribute])))
        if self._default is not None:
            self.spec = replace(self.spec, default=self.spec.parse(self._default))
            self._if_absent = self._read(self.spec.default)

    @overload
    def __get__(self, document: None, owner: type[D]) -> FieldOf[D, T]: ...
    @overload
    def __get__(self, document: Declared, owner: type) -> T: ...
    def __get__(self, document: Declared | None, owner: type) -> Any:
        if document is None:
            return self
        stored = document.fields.get(self.name)
        value = self._if_absent if stored is None else self._read(stored)
        document.__dict__[self._attribute] = value
        return value

    def to(self, value: T) -> Setting[Any]:
        return Setting(self.name, None if value is None else self._store(value))

    def optional(self) -> "Attribute[T | None]":
        """It may be left out, and then reads as None."""
        return self._with(required=False)

    def default(self, raw: object) -> "Attribute[T]":
        """It may be left out, and this value, as an author would type it, is then stored."""
        changed = self._with(required=False)
        changed._default = raw
        return changed

    def absent_is(self, value: T) -> "Attribute[T]":
        """It may be left out. Nothing is then stored, so adding such a field changes no draw's state hash."""
        changed = self._with(required=False)
        changed._if_absent = value
        return changed

    def derived(self) -> "Attribute[T]":
        """A scenario may leave it out, and the engine then fills it in as the document arrives."""
        return self._with(required=False)

    def by_engine(self) -> "Attribute[T]":
        """The engine writes it as the run goes on, and a scenario cannot set it."""
        return self._with(required=False, kept=True)

    def stored_as(self, name: str) -> Self:
        """For a field whose stored name is already the name of something that every document has."""
        changed = copy(self)
        changed.name = name
        return changed

    def _with(self, *, required: bool, kept: bool = False) -> "Attribute[Any]":
        changed = copy(self)
        changed.spec = replace(self.spec, required=required, kept=kept or self.spec.kept)
        return changed


def _literals(annotation: object) -> Iterator[str]:
    if get_origin(annotation) is Literal:
        yield from get_args(annotation)
    else:
        for inner in get_args(annotation):
            yield from _literals(inner)


def _declare(type_name: str, meaning: str, options: Sequence[str] = ()) -> Attribute[Any]:
    return Attribute(Field(type_name, tuple(options), meaning=meaning))


def text(meaning: str) -> Attribute[str]:
    return _declare("text", meaning)


def texts(meaning: str) -> Attribute[Sequence[str]]:
    return _declare("texts", meaning)


def flag(meaning: str) -> Attribute[bool]:
    return _declare("flag", meaning)


def count(meaning: str) -> Attribute[int]:
    return _declare("count", meaning)


def number(meaning: str) -> Attribute[Fraction]:
    return _declare("number", meaning)


def points(meaning: str) -> Attribute[Fraction]:
    """A price, or a change in one, per 100 of face value."""
    return Attribute(Field("number", meaning=meaning, is_points=True))


def money(meaning: str) -> Attribute[Cents]:
    return _declare("money", meaning)


def balance(meaning: str) -> Attribute[Cents]:
    """Money that may be negative."""
    return _declare("balance", meaning)


def rate(meaning: str) -> Attribute[Fraction]:
    """A rate that is paid: interest, a spread or a fee."""
    return Attribute(Field("rate", meaning=meaning, is_price=True))


def share(meaning: str) -> Attribute[Fraction]:
    """A rate that is often large, such as a haircut."""
    return _declare("rate", meaning)


def odds(meaning: str) -> Attribute[Fraction]:
    """A share from 0% to 100%."""
    return _declare("odds", meaning)


def allowance(meaning: str) -> Attribute[Fraction]:
    """A share if it is at most 1, and otherwise an amount."""
    return _declare("allowance", meaning)


def rates(meaning: str, names: Sequence[str]) -> Attribute[Mapping[str, Fraction]]:
    return _declare("rates", meaning, names)


def currency(meaning: str) -> Attribute[str]:
    return _declare("currency", meaning)


def date(meaning: str) -> Attribute[Day]:
    return _declare("date", meaning)


def moment(meaning: str) -> Attribute[Moment]:
    """A date with a time of day."""
    return _declare("moment", meaning)


def time(meaning: str) -> Attribute[str]:
    return _declare("time", meaning)


def lag(meaning: str) -> Attribute[str]:
    """Business days after a trade, with a time of day: `T+1 15:00`."""
    return _declare("lag", meaning)


def data(meaning: str) -> Attribute[Any]:
    return _declare("data", meaning)


def choice(meaning: str, options: Sequence[str] = ()) -> Attribute[Any]:
    """One of the names in the attribute's `Literal` annotation, unless `options` lists them."""
    return _declare("choice", meaning, options)


def choices(meaning: str, options: Sequence[str] = ()) -> Attribute[Any]:
    return _declare("choices", meaning, options)


def ref(kind: type[D], meaning: str) -> Attribute[Ref[D]]:
    return _declare("ref", meaning, [kind.named_as()])


def refs(kind: type[D], meaning: str) -> Attribute[Sequence[Ref[D]]]:
    return _declare("refs", meaning, [kind.named_as()])


def ref_to(meaning: str, *kinds: str) -> Attribute[Any]:
    """For several kinds, any kind, or one whose class comes later. The annotation gives the type."""
    return _declare("ref", meaning, kinds)


def refs_to(meaning: str, *kinds: str) -> Attribute[Any]:
    return _declare("refs", meaning, kinds)
