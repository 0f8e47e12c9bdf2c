"""JSON Schemas for batches, packets and reports."""

from collections.abc import Sequence

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import models_json_schema

from engine.core.batches.batch import MAX_ACTIONS, Batch
from engine.core.domain import Domain
from engine.core.grading.report import Report
from engine.core.session.packet import SECTIONS
from engine.core.values import Json

SCHEMAS = ("batch", "packet", "report")
DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema(name: str, domains: Sequence[Domain]) -> Json:
    if name == "batch":
        return {"$schema": DIALECT, **_batch(domains)}
    return {"$schema": DIALECT, **(_packet() if name == "packet" else TypeAdapter(Report).json_schema())}


def _batch(domains: Sequence[Domain]) -> Json:
    actions = list(dict.fromkeys(action for domain in domains for action in domain.actions.values()))
    models: list[type[BaseModel]] = [Batch, *actions]
    references, whole = models_json_schema([(model, "validation") for model in models])
    definitions = whole["$defs"]
    for action in actions:
        definition = definitions[action.__name__]
        definition["required"] = ["type", *definition.get("required", ())]
        for field in definition["properties"].values():
            # Behind a validator, pydantic words a list's least length as if it were a string's.
            if field.get("type") == "array" and "minLength" in field:
                field["minItems"] = field.pop("minLength")
    if relations := [name for domain in domains for name in domain.relations]:
        definitions["Conclusion"]["properties"]["relation"]["enum"] = relations
    batch: Json = definitions.pop("Batch")
    choices = [references[action, "validation"] for action in actions]
    batch["properties"]["actions"] = {"type": "array", "maxItems": MAX_ACTIONS, "items": {"anyOf": choices}}
    return {**batch, "$defs": definitions}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _packet() -> Json:
    text, whole, flag = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}
    document = _object(id=text, version=whole, kind=text, title=text, fields={"type": "object"})
    superseded = _object(source=text, version=whole, field=text, was={}, now={}, since=text)
    body = _object(
        state_hash=text,
        title=text,
        kind=text,
        mode={"enum": ["practice", "protected"]},
        checkpoint=whole,
        checkpoints=whole,
        clock=text,
        holidays={"type": "array", "items": text},
        finished=flag,
        finish_reason={"type": ["string", "null"]},
        claimed=flag,
        submissions_left={"type": ["integer", "null"]},
        receipts={"type": "array", "items": _object(id=text, at=text, type=text, summary=text)},
        **{section: {"type": "array", "items": {"$ref": "#/$defs/Document"}} for section in SECTIONS},
        balances={"type": "object", "additionalProperties": text},
        rules=whole,
        guide={"type": "object"},
    )
    # Present unless the run was started with no signposts.
    body["properties"]["failed_premises"] = {"type": "array", "items": superseded}
    # Present only while a flow is pending: by its id, the effects that its settlement will have.
    body["properties"]["on_settlement"] = {"type": "object", "additionalProperties": {"type": "array"}}
    # Present only where the period skips business days.
    body["properties"]["days"] = {"type": "array", "items": text}
    # Present only for a bank other than Meridian, whose books are in USD.
    body["properties"] |= {"bank": text, "currency": text}
    return {"title": "Packet", **body, "$defs": {"Document": document}}
