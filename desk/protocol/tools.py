"""The six operations as JSON Schemas for tools, in the two forms that model providers take."""

from typing import Any

from desk.protocol.operations import OPERATIONS, Argument
from engine.calculator.kinds import KINDS
from engine.core.values import Json

_NULL = {"type": "null"}
_KEPT = ("type", "description", "enum", "required", "minItems", "maxItems", "minimum", "maximum")
# What a field with no type of its own holds: a document's value.
_SCALARS: list[Json] = [{"type": "string"}, {"type": "number"}, {"type": "boolean"}]
_ANY_VALUE = [*_SCALARS, {"type": "array", "items": {"anyOf": _SCALARS}}]


def strict_parameters(name: str) -> Json:
    """By OpenAI's strict rules: the object is closed, and every argument is required, though it may be null."""
    arguments = OPERATIONS[name].arguments
    properties = {key: _flat(key, argument) for key, argument in arguments.items()}
    return {"type": "object", "properties": properties, "required": list(arguments), "additionalProperties": False}


def hosted_parameters(name: str, batch: Json) -> Json:
    """For MCP, where the host converts it for its model. `batch` is the schema of a batch.

    OpenAI's converter closes each object by itself, and Google's fails on `additionalProperties: false`.
    """
    operation = OPERATIONS[name]
    properties = {key: _flat(key, argument) for key, argument in operation.arguments.items()}
    if "batch" in properties:
        properties["batch"] = _portable(batch, batch["$defs"]) | {"description": operation.arguments["batch"].help}
    return {"type": "object", "properties": properties, "required": operation.required}


def _flat(key: str, argument: Argument) -> Json:
    """An open object cannot be declared under strict rules, so it goes as JSON text."""
    if argument.type == "object":
        kinds = f" The kinds are {', '.join(KINDS)}." if key == "request" else ""
        return {"type": "string", "description": f"{argument.help} Write it as JSON text.{kinds}"}
    form = {"type": argument.type}
    return (form if argument.required else {"anyOf": [form, _NULL]}) | {"description": argument.help}


def _portable(schema: Json, definitions: Json) -> Json:
    """The same schema in the few keywords that every converter knows."""
    if "$ref" in schema:
        return _portable(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    plain: dict[str, Any] = {key: schema[key] for key in _KEPT if key in schema}
    if "const" in schema:
        plain["enum"] = [schema["const"]]
    if "items" in schema:
        plain["items"] = _portable(schema["items"], definitions)
    if "properties" in schema:
        fields = {name: _portable(each, definitions) for name, each in schema["properties"].items()}
        # A strict host makes every field required, and null is then the way to leave one out.
        plain["properties"] = {
            name: each if name in schema.get("required", ()) else _any_of([each, _NULL])
            for name, each in fields.items()
        }
    if "anyOf" in schema:
        return plain | _any_of([_portable(each, definitions) for each in schema["anyOf"]])
    if isinstance(kinds := plain.pop("type", None), str):
        return {"type": kinds, **plain}
    return plain | _any_of([{"type": each} for each in kinds] if kinds else _ANY_VALUE)


def _any_of(forms: list[Json]) -> Json:
    flat = [inner for form in forms for inner in form.get("anyOf", [form])]
    described = next(
        ({"description": each["description"]} for each in forms if each.keys() >= {"anyOf", "description"}), {}
    )
    return {"anyOf": [each for place, each in enumerate(flat) if each not in flat[:place]], **described}
