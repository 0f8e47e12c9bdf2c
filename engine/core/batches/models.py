"""The pydantic base for everything that arrives from outside, and its errors in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from engine.core.documents import Document, Ref
from engine.core.documents.fields import as_list, parse_reference
from engine.core.errors import Problem, malformed
from engine.core.values import (
    currency_mark,
    decimal_text,
    money_text,
    nearest,
    parse_money,
    parse_number,
    parse_word,
    shown,
    tidy,
)

MAX_PROBLEMS = 50
D = TypeVar("D")


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


class Model(BaseModel):
    """Refuses unknown keys, forgives their case, and reads an empty or null field as left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        if raw.keys() <= cls.__pydantic_fields__.keys() and not any(map(_is_blank, raw.values())):
            return raw
        named = {str(key).strip().lower().replace(" ", "_"): value for key, value in raw.items()}
        if len(named) < len(raw):
            raise ValueError("a key is repeated, in another case or spacing")
        return {key: value for key, value in named.items() if not _is_blank(value)}


@dataclass(frozen=True)
class Names:
    """Marks a field as holding ids of these kinds of document, or of any kind. Validation and forms use it."""

    kinds: tuple[str, ...] = ()
    versioned: bool = False

    @classmethod
    def of(cls, *kinds: type[Document], versioned: bool = False) -> "Names":
        return cls(tuple(each.named_as() for each in kinds), versioned)


class MarkedAmount(str):
    """An amount that was typed with a currency. A batch is read without the book, so the mark is checked later."""

    mark: str


def keeping_mark(amount: str, raw: object) -> str:
    """The stored form of `raw`, with the currency that it names."""
    if not (mark := currency_mark(raw)):
        return amount
    marked = MarkedAmount(amount)
    marked.mark = mark
    return marked


def _number(raw: object) -> str:
    return keeping_mark(decimal_text(parse_number(raw, None)), raw)


def _positive_amount(raw: object) -> str:
    amount = parse_money(raw, None)
    if amount <= 0:
        raise ValueError(f"{shown(raw)} is not above zero")
    return keeping_mark(money_text(amount), raw)


def one_of(*options: str) -> Any:
    """Field metadata for a fixed set of names, read forgivingly."""
    return BeforeValidator(lambda raw: parse_word(raw, options))


NUMBER_SCHEMA = WithJsonSchema({"type": ["string", "number"]})
Id = Annotated[str, BeforeValidator(parse_reference)]
Ids = Annotated[tuple[Id, ...], BeforeValidator(as_list)]
# An id that mypy knows to name a document of this class.
IdOf = Annotated[Ref[D], BeforeValidator(parse_reference)]
IdsOf = Annotated[tuple[IdOf[D], ...], BeforeValidator(as_list)]
Amount = Annotated[str, PlainValidator(_positive_amount), NUMBER_SCHEMA]
Number = Annotated[str, PlainValidator(_number), NUMBER_SCHEMA]
Text = Annotated[str, BeforeValidator(lambda raw: tidy(raw, "text"))]

_SHAPES = {
    "model_type": "an object with named fields",
    "dict_type": "an object with named fields",
    "list_type": "a list",
    "tuple_type": "a list",
    "string_type": "text",
}


def problems(error: ValidationError, model: type[BaseModel], prefix: str = "") -> list[Problem]:
    """Each failure with its path and cause, and the nearest right name for a misspelt key."""
    found = []
    for item in error.errors(include_url=False)[:MAX_PROBLEMS]:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in item["loc"])
        path = (prefix + "".join(steps)).lstrip(".")
        name = item["loc"][-1] if item["loc"] else ""
        if item["type"] == "missing":
            found.append(malformed("missing_field", path, f"{name!r} is required."))
        elif item["type"] == "extra_forbidden":
            known = list(_model_at(model, item["loc"][:-1]).model_fields)
            hint = nearest(name, known) or f" The fields are: {', '.join(known)}."
            found.append(malformed("unknown_field", path, f"{shown(name)} is not a field here.{hint}"))
        elif item["type"] in _SHAPES:
            message = f"expected {_SHAPES[item['type']]}, not {shown(item['input'])}"
            found.append(malformed("invalid_value", path, message))
        else:
            found.append(malformed("invalid_value", path, item["msg"].removeprefix("Value error, ")))
    return found


def _model_at(model: type[BaseModel], steps: tuple[int | str, ...]) -> type[BaseModel]:
    for step in steps:
        if isinstance(step, str) and step in model.model_fields:
            model = next(_models_in(model.model_fields[step].annotation), model)
    return model


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)
