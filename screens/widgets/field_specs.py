"""What a form asks for, read from a model's JSON Schema."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from engine.core.values import Json
from screens.widgets.chooser import Preview
from screens.widgets.rows import Row
from screens.widgets.text import prose, text, titled

# What separates the items of a list that is typed. A comma would be mistaken for part of a number.
BETWEEN = ";"
_EXAMPLE = re.compile(r"like [0-9].*?(?=\.?$|\. )|YYYY-MM-DD")


class FormFault(ValueError):
    """Why a form cannot be saved, and the field to put right if there is one."""

    def __init__(self, message: str, path: str = "") -> None:
        super().__init__(message)
        self.field = path.replace("[", ".").partition(".")[0]


@dataclass(frozen=True)
class FieldSpec:
    """One field. It is typed, unless it has `options` to pick from or `parts` to fill in."""

    name: str
    help: str = ""
    required: bool = False
    # The placeholder that an empty field shows.
    hint: str = ""
    numeric: bool = False
    is_date: bool = False
    many: bool = False
    # Lists the choices, given the values of the form's other fields.
    options: Callable[[Json], Sequence[Row]] | None = None
    preview: Preview | None = None
    parts: tuple["FieldSpec", ...] = ()

    @property
    def label(self) -> str:
        return titled(self.name)


def fitting(specs: Sequence[FieldSpec], saved: Json, ids: Container[str]) -> Json:
    """The saved values that still fit a form's fields. A picked field may also hold any of `ids`."""
    values: Json = {}

    def fits(spec: FieldSpec, item: object) -> bool:
        if spec.parts:
            return isinstance(item, dict) and fitting(spec.parts, item, ids) == item
        if spec.options is None:
            return isinstance(item, str)
        offered = [row.value for row in spec.options(values)]
        picks_ids = all(each in ids for each in offered if each)
        return item in offered or (picks_ids and isinstance(item, str) and item in ids)

    for spec in specs:
        value = saved.get(spec.name)
        items = value if spec.many and (spec.options or spec.parts) else [value]
        if value and isinstance(items, list) and all(fits(spec, item) for item in items):
            values[spec.name] = value
    return values


def named_rows(names: Iterable[str]) -> list[Row]:
    return [Row(text(titled(str(name))), name) for name in names]


def specs_of(schema: Json, definitions: Json | None = None) -> Iterator[FieldSpec]:
    definitions = schema.get("$defs", {}) if definitions is None else definitions
    for name, given in schema["properties"].items():
        if "const" not in given:
            yield _spec(name, given, name in schema.get("required", ()), definitions)


def _spec(name: str, given: Json, required: bool, definitions: Json) -> FieldSpec:
    shape = _resolved(given, definitions)
    many = shape.get("type") == "array"
    item = _resolved(shape.get("items", {}), definitions) if many else shape
    names = ("yes", "no") if item.get("type") == "boolean" else item.get("enum")
    about = prose(given.get("description") or shape.get("description", ""))
    example = _EXAMPLE.search("YYYY-MM-DD" if item.get("format") == "date" else about)
    typed_list = many and not names and "properties" not in item
    return FieldSpec(
        name,
        about,
        required,
        _default_words(given.get("default")) or (example[0] if example else f"like a{BETWEEN} b" * typed_list),
        numeric=item.get("type") in (["string", "number"], "number", "integer"),
        is_date=item.get("format") == "date",
        many=many,
        options=(lambda _: named_rows(names)) if names else None,
        parts=tuple(specs_of(item, definitions)) if "properties" in item else (),
    )


def _resolved(shape: Json, definitions: Json) -> Json:
    shape = next((each for each in shape.get("anyOf", ()) if each.get("type") != "null"), shape)
    found: Json = definitions[shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape
    return found


def _default_words(default: Any) -> str:
    if isinstance(default, bool):
        return "yes" if default else "no"
    return f"{default:g}" if isinstance(default, int | float) else default if isinstance(default, str) else ""
