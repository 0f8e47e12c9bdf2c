"""A JSON Schema of the scenario file, for editors. It is made from the definitions that the loader reads by.

It lists one spelling of each name. `desk check` accepts others and checks references, so it has the last word.
"""

from collections.abc import Iterable, Mapping

from engine.core.documents import Kind
from engine.core.documents.document import PLACEHOLDER
from engine.core.documents.fields import Field
from engine.core.domain import Domain
from engine.core.revisions import RULES
from engine.core.session.schemas import DIALECT
from engine.core.values import MERIDIAN, Json
from engine.domains import DOMAINS
from engine.funding.documents import Risk
from scenarios.files.consequences import THEN_KEYS
from scenarios.files.questions import PANEL_TYPES
from scenarios.files.reader import ID, NOT_DOCUMENTS
from scenarios.files.risks import BY_ODDS
from scenarios.files.source import GENERATE
from scenarios.files.timeline import MAX_CHECKPOINTS

_EXAMPLES = {
    "money": "An amount: 150m, 1bn or 412500.",
    "balance": "An amount, which may be negative.",
    "rate": "A rate: 70bp or 4%.",
    "odds": "A share from 0% to 100%.",
    "allowance": "A share or an amount: 5% or 250k.",
    "date": "A date: day 6, day 1 + 5 years or 2027-01-15.",
    "moment": "A date and a time: day 6 16:00.",
    "time": "A time of day: 14:00.",
    "lag": "Business days after the trade, and a time: T+1 15:00.",
    "count": "A whole number.",
    "currency": "A three-letter code.",
}
_SHARED: Json = {
    # YAML readers differ on whether 14:00, no and 2027-01-15 are text, so only the shape is fixed.
    "value": {"not": {"type": ["array", "object"]}},
    "formula": {"type": "string", "pattern": r"\$\{", "description": "A ${...} over the variables."},
    "id": {"type": "string", "pattern": f"^{ID.pattern}$", "description": "Like Q-41."},
}


def _shared(name: str, description: str = "") -> Json:
    return {"$ref": f"#/$defs/{name}"} | ({"description": description} if description else {})


def _or_formula(schema: Json) -> Json:
    return {"anyOf": [schema, _shared("formula"), {"type": "null"}]}


def _list(item: Json, description: str = "") -> Json:
    return {"type": ["array", "null"], "items": item} | ({"description": description} if description else {})


def _one_or_more(item: Json, description: str = "") -> Json:
    return {"anyOf": [_list(item), _shared("value")]} | ({"description": description} if description else {})


def _record(properties: Json, required: Iterable[str] = ()) -> Json:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def _table(value: Json, description: str) -> Json:
    return {"type": ["object", "null"], "additionalProperties": value, "description": description}


def _named(meanings: Mapping[str, str]) -> Json:
    return _or_formula({"anyOf": [{"const": name, "description": meaning} for name, meaning in meanings.items()]})


_WHEN = {"when": _shared("value", "Left out of the draw unless this comes to yes.")}
_REFERENCE = _or_formula(_shared("id"))

_DEAL = _record(
    {
        "cancel": _shared("id", "The quote, lender or request whose deals are cancelled."),
        "amend": _shared("id", "The quote, lender or request whose deals take new terms."),
        "spread": _shared("value", _EXAMPLES["rate"]),
        "settles": _shared("value", _EXAMPLES["moment"]),
        "notice": _shared("value", "Shown only to a desk that has such a deal."),
        **_WHEN,
    }
) | {"oneOf": [{"required": ["cancel"]}, {"required": ["amend"]}]}

_QUESTION = _record(
    {
        **{name: _shared("value") for name in ("question", "title", "unit", "tolerance", "explanation")},
        "choices": _list(_shared("value")),
        "answer": _shared("value", "A figure, or a choice by its words or its number."),
        **_WHEN,
    },
    ["question", "answer", "explanation"],
)


def _field(spec: Field) -> Json:
    word = _or_formula({"enum": list(spec.options)})
    target = f" It names a {' or '.join(spec.options)}." if spec.options else ""
    shapes: Json = {
        "choice": word,
        "choices": _one_or_more(word),
        "ref": _REFERENCE | {"description": f"An id.{target}"},
        "refs": _one_or_more(_REFERENCE, f"A list of ids.{target}"),
        "texts": _one_or_more(_shared("value")),
        "rates": _table(_shared("value"), "A rate for each name.") | {"propertyNames": {"enum": list(spec.options)}},
        "flag": _or_formula({"enum": [True, False, "yes", "no"]}),
        "data": {},
    }
    shape: Json = shapes.get(spec.type, _shared("value", _EXAMPLES.get(spec.type, "")))
    return shape if spec.default is None else shape | {"default": spec.default}


def _of_kind(kind: Kind, envelope: Json) -> Json:
    """A kind's fields, each explained by the clause that quotes it."""
    fields = {name: _field(spec) for name, spec in kind.fields.items() if not spec.kept}
    for clause in reversed(kind.clauses):
        for name in {match[1] for match in PLACEHOLDER.finditer(clause)} & fields.keys():
            fields[name] = fields[name] | {"title": MERIDIAN.filled(clause)}
    required = (name for name, spec in kind.fields.items() if spec.required)
    return _record(dict.fromkeys(envelope, True) | fields, required)


def _by_kind(kinds: Mapping[str, Kind], envelope: Json) -> Json:
    envelope = envelope | {"kind": {"enum": list(kinds)}}
    cases = [
        {"if": {"properties": {"kind": {"const": name}}, "required": ["kind"]}, "then": _of_kind(kind, envelope)}
        for name, kind in kinds.items()
    ]
    return {"type": "object", "properties": envelope} | ({"allOf": cases} if cases else {})


def _panel(domain: Domain, change: Json) -> Json:
    panel = _record(
        {
            "ask": _named({name: MERIDIAN.filled(each.question) for name, each in domain.measures.items()})
            if domain.measures
            else False,
            "conclude": _named({name: each.meaning for name, each in domain.relations.items()})
            if domain.relations
            else False,
            "entry": _REFERENCE | {"description": "Asks for the journal entry on this document."},
            "about": _one_or_more(_REFERENCE),
            "suppose": _table(change, "A what-if: by id, the fields to suppose different."),
            **{name: _shared("value") for name in ("title", "case", "tolerance", "weight")},
            **_WHEN,
        }
    )
    return panel | {"oneOf": [{"required": [name]} for name in PANEL_TYPES]}


def _events(domain: Domain) -> Json:
    """The parts of a file that depend on its kind, as definitions."""
    kinds = {name: kind for name, kind in domain.kinds.items() if name not in ("panel", *NOT_DOCUMENTS)}
    envelope = {"id": _shared("id"), "title": _shared("value"), "text": _one_or_more(_shared("value")), **_WHEN}
    names = {name for kind in kinds.values() for name, spec in kind.fields.items() if not spec.kept}
    change, document, panel = (_shared(f"{domain.name}_{name}") for name in ("change", "document", "panel"))
    checks = {name: kind for name, kind in domain.hidden_kinds.items() if name != "response"}
    response = domain.hidden_kinds.get("response")
    day = {
        "day": _shared("value", "The checkpoint, counted from 1."),
        "until": _shared("value", "Repeat this entry each day up to this one."),
        "notices": _one_or_more(_shared("value")),
        "documents": _list(document, "They arrive this morning."),
        "amend": _list(change | {"required": ["id"]}, "By id, the fields that change this morning."),
        "deals": _list(_DEAL, "What happens to a financing, if the desk has booked it and it has not landed."),
        "panels": _list(panel),
        "questions": _list(_QUESTION, "Your own questions. They are marked and explained, and carry no weight."),
        "checks": _list(_by_kind(checks, _WHEN) | {"required": ["kind"]}, "Duties that earn marks, unseen."),
        **_WHEN,
    }
    odds = _shared("value", _EXAMPLES["odds"])
    risk = {
        "id": _shared("id"),
        "title": _shared("value"),
        "odds": odds,
        "given": _table(odds, "By another risk, the odds if that one has happened."),
        "announced": _shared("value", "The checkpoint from which it is on the desk. By default it is the first."),
        "day": _shared("value", "The checkpoint on whose morning it happens or passes."),
        "happens": _or_formula({"enum": [True, False, "yes", "no", BY_ODDS]}) | {"default": BY_ODDS},
        "then": _record({key: day[key] for key in THEN_KEYS})
        | {"type": ["object", "null"], "description": "What it brings if it happens."},
        **_WHEN,
    }
    stress = {"id": _shared("id"), "title": _shared("value"), "risks": _one_or_more(_REFERENCE), **_WHEN}
    has_risks = Risk.kind in domain.kinds
    parts = {
        "risks": has_risks
        and _list(_record(risk, ["id"]), "Events that may happen. An id from a block changes that one."),
        "stresses": has_risks and _list(_record(stress, ["id"]), "The sets of risks that the desk must survive."),
        "documents": _list(document, "On the desk on the first morning. An id from a block changes that document."),
        "days": _list(_record(day, ["day"])),
        "routine": _list(panel, "Asked in turn on days that have no panel."),
        "responses": _list(_of_kind(response, _WHEN), "How approvers and lenders will answer.") if response else False,
    }
    return {
        domain.name: {"properties": parts},
        f"{domain.name}_change": {"type": "object", "propertyNames": {"enum": sorted({*names, *envelope, "kind"})}},
        f"{domain.name}_document": _by_kind(kinds, envelope) | change | {"required": ["id"]},
        f"{domain.name}_panel": _panel(domain, change),
    }


def scenario_schema() -> Json:
    value, values = _shared("value"), _one_or_more(_shared("value"))
    drawn = _record(dict.fromkeys(("value", "from", "to", "step", "pool"), value) | {"one_of": values}, ["value"])
    twin = {"summary": value, "about": _shared("id"), "set": _table(value, "The variables that differ.")}
    top = {
        "id": _shared("value", "The scenario's name. A block has none."),
        "version": _shared("value", "Raise it whenever a seed would draw differently."),
        "rules": {"enum": [RULES], "description": "The rules that it was written for."},
        "title": value,
        "summary": value,
        "bank": _shared("value", "The bank's name, as the papers give it. It is Meridian unless stated."),
        "currency": _shared("value", "The three-letter code of the books' one currency. It is USD unless stated."),
        "aims": values | {"description": "What the case teaches, for the trainer's notes and the debrief."},
        "debrief": values | {"description": "Notes that a learner reads after the claim."},
        "discussion": values | {"description": "Questions for the room, for the trainer's notes."},
        "kind": {"enum": list(DOMAINS), "default": "desk"},
        "family": _shared("value", "Scenarios with one family are relatives. It defaults to the id."),
        "derived_from": values | {"description": "The families that this one was made from."},
        "use": values | {"description": "Blocks: shipped ones, or files in a blocks folder beside this file."},
        "start": _shared("value", "The first day."),
        "checkpoints": _or_formula({"type": "integer", "minimum": 1, "maximum": MAX_CHECKPOINTS}),
        "dates": values | {"description": "Each checkpoint's date, in place of start and checkpoints."},
        "holidays": values,
        "variables": _table({"anyOf": [value, drawn]}, "A value, or one with what a seed may draw in its place."),
        "pools": _table(values, "Lists of names. No two variables draw the same one."),
        "twins": _table(_record(twin, ["set"]), "The same draw with one decisive fact changed."),
        GENERATE: {"type": "object", "description": "The dials of a generated world, as the manual lists them."},
        **dict.fromkeys(("documents", "days", "routine", "responses", "risks", "stresses"), True),
    }
    cases = [
        {
            "if": {"properties": {"kind": {"const": name}}, "required": ["kind"] * (name != "desk")},
            "then": _shared(name),
        }
        for name in DOMAINS
    ]
    return {
        "$schema": DIALECT,
        "title": "Funding Desk scenario",
        **_record(top),
        "minProperties": 1,
        "dependentRequired": {name: ["id"] for name in ("version", "title")},
        "allOf": cases,
        "$defs": _SHARED | {name: each for domain in DOMAINS.values() for name, each in _events(domain).items()},
    }
