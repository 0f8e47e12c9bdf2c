"""An action's form: its fields come from its model, and are filled in from the row under the cursor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pydantic import ValidationError
from textual.content import Content

from engine.core.batch import Action
from engine.core.documents import Document
from engine.core.errors import Problem
from engine.core.models import Names, problems
from engine.core.values import Json
from screens.forms import picking
from screens.forms.arithmetic import is_sum
from screens.forms.controls import Picked
from screens.forms.form import Form
from screens.forms.specs import Fault, Spec, named_rows, specs_of
from screens.sitting import Sitting
from screens.text import HEADING, MUTED, joined, text, titled
from screens.views.batch import described, ground_row, meaning, term_words
from screens.widgets.rows import Row, said


def names_in(model: type[Action]) -> dict[str, Names]:
    """The fields that name documents."""
    fields = model.model_fields.items()
    return {name: marker for name, info in fields for marker in info.metadata if isinstance(marker, Names)}


def _takes(marker: Names, document: Document) -> bool:
    return not marker.kinds or document.is_a(*marker.kinds)


def actions_on(sitting: Sitting, document: Document) -> list[str]:
    """The actions that could name a document."""
    return [
        name
        for name, model in sitting.domain.actions.items()
        if any(_takes(marker, document) for marker in names_in(model).values()) and sitting.lens.suits(name, document)
    ]


def _candidates(sitting: Sitting, action_type: str, marker: Names) -> list[Document]:
    return [each for each in sitting.of_kinds(marker.kinds) if sitting.lens.suits(action_type, each)]


def _specs(sitting: Sitting, action_type: str) -> Iterator[Spec]:
    model = sitting.domain.actions[action_type]
    markers = names_in(model)
    for spec in specs_of(model.model_json_schema()):
        if marker := markers.get(spec.name):
            rows = picking.id_rows(sitting, _candidates(sitting, action_type, marker))
            yield replace(spec, options=partial(_fixed, rows), preview=partial(picking.in_full, sitting))
        elif sitting.lens.names_for({"type": action_type}, spec.name, sitting.book) is not None:
            options = partial(_names, sitting, action_type, spec.name)
            yield replace(spec, options=options, preview=partial(meaning_rows, sitting))
        else:
            yield spec


def _fixed(rows: list[Row], values: Json) -> list[Row]:
    return rows


def _names(sitting: Sitting, action_type: str, field: str, values: Json) -> list[Row]:
    return named_rows(sitting.lens.names_for({"type": action_type, **values}, field, sitting.book) or ())


def meaning_rows(sitting: Sitting, relation: str) -> list[Row]:
    return [said((titled(relation), "bold")), said(meaning(sitting, relation))]


def prefilled(sitting: Sitting, action_type: str, pointed: Document | None) -> Json:
    """The document under the cursor, what it names, and whatever has only one candidate. Never a judgement."""
    model, book = sitting.domain.actions[action_type], sitting.book
    markers, chosen = names_in(model), dict[str, list[Document]]()
    specs = {spec.name: spec for spec in specs_of(model.model_json_schema())}
    if pointed and (field := next((name for name, each in markers.items() if _takes(each, pointed)), None)):
        chosen[field] = [pointed, *(sitting.lens.goes_with(pointed, book) if specs[field].many else ())]
    mentioned = [book[each] for each in pointed.mentions()] if pointed else []
    for name, marker in markers.items():
        used = [each for own in chosen.values() for each in own]
        free = sitting.lens.likeliest([each for each in _candidates(sitting, action_type, marker) if each not in used])
        named = [each for each in free if each in mentioned and each.kind != "party"]
        wanted = specs[name].required or any(each in sitting.sections["requests"] for each in named)
        if name not in chosen and wanted and len(named or free) == 1:
            chosen[name] = named or free
    return {name: [each.id for each in own] if specs[name].many else own[0].id for name, own in chosen.items()}


class ActionForm(Form):
    """Gives the action as a batch carries it."""

    button_label = "Add to the batch"

    def __init__(self, sitting: Sitting, action_type: str, values: Json, key: str = "") -> None:
        self.action_type, self.markers = action_type, names_in(sitting.domain.actions[action_type])
        specs = list(_specs(sitting, action_type))
        typed = {
            spec.name: term_words(spec.name, values[spec.name], sitting.domain)
            for spec in specs
            if spec.name in values and not spec.options
        }
        named = {name: _unversioned(values[name]) for name in self.markers if name in values}
        super().__init__(titled(action_type), sitting, specs, values | typed | named, key)

    def above(self) -> Content:
        return text(described(self.sitting.domain.actions[self.action_type]).partition(". ")[0].rstrip(".") + ".")

    def below(self) -> Content:
        try:
            rows = [ground_row(self.sitting, each) for each in self.sitting.grounds(self.accepted())]
            needs = [text(row.mark, row.text) for row in rows]
            if raised := self.sitting.lens.raised([self.accepted()], self.sitting):
                needs += [Content(), text(raised)]
        except Fault:
            needs = [
                text((f"  {titled(name)}", MUTED)) for name in self.sitting.domain.actions[self.action_type].comes_with
            ]
        return joined([text(("It must come with", HEADING)), *needs] if needs else [])

    def in_hand(self) -> list[str]:
        """The documents that it names, the one in focus first."""
        focus = [self.focused.spec.name] if isinstance(self.focused, Picked) else []
        given = (self.values.get(name, ()) for name in (*focus, *self.markers) if name in self.markers)
        named = [each for value in given for each in ([value] if isinstance(value, str) else value)]
        return self.sitting.lens.to_hand(named, self.sitting.book)

    def beside(self) -> Sequence[Row]:
        return picking.in_full(self.sitting, *self.in_hand())

    def misread(self, spec: Spec) -> str:
        model, typed = self.sitting.domain.actions[self.action_type], self.values.get(spec.name, "")
        try:
            model.model_validate({spec.name: "" if spec.numeric and is_sum(typed) else typed})
        except ValidationError as error:
            own = (each for each in problems(error, model) if (each.path, each.code) == (spec.name, "invalid_value"))
            return next((each.message for each in own), "")
        return ""

    def accepted(self) -> Json:
        values = self.worked()
        for name, marker in self.markers.items():
            if marker.versioned and name in values:
                values[name] = self.sitting.book[values[name]].reference
        parsed = self.sitting.parsed({"type": self.action_type, **values})
        if isinstance(parsed, Problem):
            raise Fault(parsed.message, parsed.path)
        return {"type": self.action_type, **parsed.model_dump(mode="json", exclude_defaults=True)}


def _unversioned(value: str | list[str]) -> str | list[str]:
    return value.partition("@")[0] if isinstance(value, str) else [each.partition("@")[0] for each in value]
