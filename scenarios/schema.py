"""A JSON Schema of the scenario file, for editors. `desk check` remains the judge."""

from engine.core.documents import Kind
from engine.core.schemas import DIALECT
from engine.core.values import Json
from engine.domains import DOMAINS
from scenarios.source import KEYS


def _document(kind: Kind) -> Json:
    fields = {name: {"description": spec.type} for name, spec in kind.fields.items() if not spec.kept}
    return {"properties": {"kind": {"const": kind.name}, **fields}}


def scenario_schema() -> Json:
    kinds = [kind for domain in DOMAINS.values() for kind in domain.kinds.values() if kind.name != "panel"]
    documents = {"type": "array", "items": {"type": "object", "required": ["id"], "anyOf": list(map(_document, kinds))}}
    return {
        "$schema": DIALECT,
        "title": "Funding Desk scenario",
        "type": "object",
        "properties": {key: {} for key in KEYS} | {"documents": documents},
        "additionalProperties": False,
    }
