"""An action in words. They come from what its fields declare, so a new action needs nothing here."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from textual.content import Content

from engine.core.batches.batch import Action
from engine.core.batches.models import Names
from engine.core.book import Book
from engine.core.documents.fields import DATE, MONEY, RATE, split_reference
from engine.core.domain import Domain
from engine.core.values import Json, spaced
from screens.widgets.field_specs import BETWEEN, FieldSpec, specs_of
from screens.widgets.rows import Row, said
from screens.widgets.text import FACT, MUTED, prose, text, titled

_TO_THE_CENT = re.compile(r"-?[0-9]+\.[0-9]{2}")
_TITLED = re.compile(r"“.*?” \((\S+)\)", re.DOTALL)


def names_in(model: type[Action]) -> dict[str, Names]:
    """The fields that name documents."""
    fields = model.model_fields.items()
    return {name: marker for name, info in fields for marker in info.metadata if isinstance(marker, Names)}


@cache
def fields_of(model: type[Action]) -> Mapping[str, FieldSpec]:
    return {spec.name: spec for spec in specs_of(model.model_json_schema())}


def described(model: type[Action]) -> str:
    return prose(model.__doc__ or "")


def form_values(action: Action, domain: Domain) -> Json:
    """An action's fields as its form holds them. Read back, they give the same action."""
    specs, markers, values = fields_of(type(action)), names_in(type(action)), {}
    for name, value in action.to_dict().items():
        if name in markers:
            ids = [split_reference(each)[0] for each in action.references(name)]
            values[name] = ids if specs[name].many else ids[0]
        elif name in specs:
            values[name] = _as_typed(specs[name], value, domain)
    return values


def _as_typed(spec: FieldSpec, value: Any, domain: Domain) -> Any:
    if isinstance(value, list):
        items = [_as_typed(spec, each, domain) for each in value]
        return items if spec.options or spec.parts else f"{BETWEEN} ".join(items)
    if spec.parts:
        return {each.name: _as_typed(each, value[each.name], domain) for each in spec.parts if each.name in value}
    if isinstance(value, bool):
        return "yes" if value else "no"
    if spec.numeric and isinstance(value, str):
        # A schema does not tell a rate from an amount. Either way of writing a number reads back as the same one.
        if any(spec.name in kind.fields and kind.fields[spec.name].type == "rate" for kind in domain.kinds.values()):
            return RATE.words(value)
        return MONEY.words(value) if _TO_THE_CENT.fullmatch(value) else value
    return DATE.words(value) if spec.is_date else value if spec.options else str(value)


def _terms(action: Action, domain: Domain) -> dict[str, str]:
    def words(value: Any, *, is_name: bool) -> str:
        if isinstance(value, list):
            return " and ".join(words(each, is_name=is_name) for each in value)
        if isinstance(value, dict):
            return " ".join(words(each, is_name=False) for each in value.values())
        return spaced(str(value)) if is_name or value in domain.relations else str(value)

    specs = fields_of(type(action))
    return {name: words(each, is_name=bool(specs[name].options)) for name, each in form_values(action, domain).items()}


def action_words(action: Action, domain: Domain) -> Content:
    return text((titled(action.type), "bold"), " ", ", ".join(_terms(action, domain).values()))


def plain_words(action: Action, book: Book, domain: Domain, *, fits: bool, titles: bool = True) -> Content:
    """As a sentence, if the action has words of its own and `fits` today's book."""
    if not (fits and (words := getattr(action, "words", None))):
        return action_words(action, domain)
    told = words(book) if titles else _TITLED.sub(r"\1", words(book))
    return text(told[0].upper() + told[1:])


def term_rows(action: Action, domain: Domain) -> list[Row]:
    return [
        said((f"{titled(name)}: ", MUTED), (each, FACT), mark="  ") for name, each in _terms(action, domain).items()
    ]
