"""What a candidate submits: actions, answers, conclusions and the closing claim."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, WrapValidator, model_validator

from engine.core.batches.models import Amount, Id, Ids, Model, Names, Number, Text, one_of
from engine.core.book import Book
from engine.core.book.relations import Verdict
from engine.core.documents.fields import as_list, split_reference
from engine.core.values import Json, parse_count, tidy

MAX_ACTIONS = 200
# A premise written as `Q-41@2.spread` has this for its value, until the document's own is filled in.
AS_STATED = "(as stated)"
_SHORT_PREMISE = re.compile(r"([^@]{1,40})@([0-9]{1,6})\.([A-Za-z_ -]{1,40})")
ClaimStatus = Literal["complete", "conditional", "incomplete"]


def _field_name(raw: object) -> str:
    return tidy(raw, "a name").lower().replace(" ", "_").replace("-", "_")


Name = Annotated[str, BeforeValidator(_field_name)]


class Need(NamedTuple):
    """A conclusion that an action must come with."""

    relation: str
    subject: tuple[str, ...]

    @classmethod
    def of(cls, relation: str, *references: str | None) -> "Need":
        return cls(relation, tuple(sorted({split_reference(each)[0] for each in references if each})))


class Action(Model):
    """An action's fields, rules and receipts sit in one class; its form, schema and help come from it."""

    type: str
    # The relations it must come with, each with the fields that name its subject.
    comes_with: ClassVar[dict[str, str]] = {}

    def needs(self, book: Book) -> list[Need]:
        return [
            Need.of(relation, *(each for name in fields.split() for each in self.references(name)))
            for relation, fields in self.comes_with.items()
        ]

    def references(self, name: str) -> tuple[str, ...]:
        value = getattr(self, name)
        return value if isinstance(value, tuple) else (value,) if value else ()

    def named(self) -> Iterator[tuple[str, str, Names]]:
        """Each document that the action names: the field, the reference, and what may stand there."""
        for name, info in type(self).model_fields.items():
            for marker in info.metadata:
                if isinstance(marker, Names):
                    yield from ((name, reference, marker) for reference in self.references(name))

    def subject_ids(self) -> tuple[str, ...]:
        return tuple(sorted({split_reference(reference)[0] for _, reference, _ in self.named()}))

    def currency(self, book: Book) -> str:
        """That of its amounts: the books', unless it trades a quote and names a document that has its own."""
        named = list(self.named())
        trades = any(marker.versioned for _, _, marker in named)
        own = (book[split_reference(reference)[0]].get("currency") for _, reference, _ in named if trades)
        return next(filter(None, own), book.bank.currency)

    def to_dict(self) -> Json:
        """As a batch carries it."""
        return {"type": self.type, **self.model_dump(mode="json", exclude_defaults=True)}

    def misfit(self, book: Book) -> str | None:
        """Why the named documents do not fit together, or None if they do. It is reported as a format error."""
        return None


class Hold(Action):
    """Do nothing. Always valid."""

    type: Literal["hold"] = "hold"


def _plain(raw: object) -> object:
    """Refuse a value that is not JSON, because a premise is written to the log exactly as it came."""
    if isinstance(raw, str) and raw.isascii():
        return raw
    try:
        return json.loads(json.dumps(raw, allow_nan=False, default=str, ensure_ascii=False).encode(errors="replace"))
    except (TypeError, ValueError):
        raise ValueError("expected text, a finite number of at most 24 digits, yes or no, or a list") from None


class Premise(Model):
    """One field of one document, quoted at a version."""

    source: Id
    version: Annotated[int, BeforeValidator(parse_count)]
    field: Name
    value: Annotated[Any, BeforeValidator(_plain)]

    @model_validator(mode="before")
    @classmethod
    def _version_from_source(cls, raw: Any) -> Any:
        if isinstance(raw, str) and (short := _SHORT_PREMISE.fullmatch(raw.strip())):
            return {"source": short[1], "version": short[2], "field": short[3], "value": AS_STATED}
        if isinstance(raw, dict) and isinstance(source := raw.get("source"), str) and "@" in source:
            name, _, version = source.partition("@")
            if raw.get("version") not in (None, "") and str(raw["version"]) != version.strip():
                raise ValueError("the source and the version name different versions")
            return {**raw, "source": name, "version": version}
        return raw


class Conclusion(Model):
    """A finding on a relation, with the fields that decide it."""

    relation: Name
    subject: Ids
    finding: Annotated[Verdict, one_of("holds", "fails", "unresolved")]
    premises: tuple[Premise, ...] = ()

    @property
    def need(self) -> Need:
        return Need.of(self.relation, *self.subject)


class Line(Model):
    """One side of a journal entry."""

    account: Text
    debit: Amount | None = None
    credit: Amount | None = None

    @model_validator(mode="after")
    def _one_side(self) -> Self:
        if (self.debit is None) == (self.credit is None):
            raise ValueError("give either a debit or a credit")
        return self


class Answer(Model):
    """A `value` with its `sources` for a number panel, or `lines` for an entry panel."""

    panel: Id
    value: Number | None = None
    sources: Ids = ()
    depends_on: Ids = ()
    lines: tuple[Line, ...] = ()


class TypedAnswer(Answer):
    """An answer whose value came as text. What `98bp` or `1.35m` means depends on its question's unit."""

    typed: str = Field("", exclude=True)


class Claim(Model):
    """The closing statement. A conditional one names what is still pending."""

    status: Annotated[ClaimStatus, one_of("complete", "conditional", "incomplete")]
    pending: Ids = ()
    message: str = ""

    @model_validator(mode="before")
    @classmethod
    def _bare_status(cls, raw: Any) -> Any:
        return {"status": raw} if isinstance(raw, str) else raw


def _keeping_text(raw: Any, validate: Callable[[Any], Answer]) -> Answer:
    answer = validate(raw)
    written = (
        next((value for key, value in raw.items() if key.strip().lower() == "value"), None)
        if type(raw) is dict
        else None
    )
    is_text = isinstance(written, str) and answer.value is not None
    return TypedAnswer.model_construct(**dict(answer), typed=written) if is_text else answer


def _listed(raw: object) -> list[Any]:
    return [raw] if isinstance(raw, str) else as_list(raw)


class Batch(Model):
    """One submission. With an action it ends the day; without, it only records answers."""

    parent: Annotated[str, BeforeValidator(lambda raw: tidy(raw, "the packet's state_hash").lower())]
    actions: Annotated[tuple[Any, ...], BeforeValidator(_listed), Field(max_length=MAX_ACTIONS)] = ()
    answers: Annotated[tuple[Annotated[Answer, WrapValidator(_keeping_text)], ...], BeforeValidator(_listed)] = ()
    conclusions: Annotated[tuple[Conclusion, ...], BeforeValidator(_listed)] = ()
    claim: Annotated[Claim | None, BeforeValidator(lambda raw: raw or None)] = None

    def to_dict(self) -> Json:
        """The canonical form that the log keeps; it reads back as the same batch."""
        data = self.model_dump(mode="json", exclude_defaults=True, exclude={"actions"})
        data["actions"] = [action.to_dict() for action in self.actions]
        return data
