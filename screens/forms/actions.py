"""An action's form: its fields come from its model, and are filled in from the row under the cursor."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pydantic import ValidationError
from textual.content import Content

from engine.core.batches.batch import Action
from engine.core.batches.models import Names, problems
from engine.core.documents import Document
from engine.core.errors import Problem
from engine.core.grading.plain_words import plainly
from engine.core.values import Json
from screens.forms import pickers
from screens.forms.arithmetic import is_sum
from screens.forms.controls import Picked
from screens.forms.form import Form
from screens.forms.specs import Fault, Spec, named_rows, specs_of
from screens.open_run import OpenRun
from screens.run_views.batch import described, ground_row, meaning, term_words
from screens.text import HEADING, MUTED, joined, text, titled
from screens.widgets.rows import Row, said


def names_in(model: type[Action]) -> dict[str, Names]:
    """The fields that name documents."""
    fields = model.model_fields.items()
    return {name: marker for name, info in fields for marker in info.metadata if isinstance(marker, Names)}


def _takes(marker: Names, document: Document) -> bool:
    return not marker.kinds or document.is_a(*marker.kinds)


def actions_on(open_run: OpenRun, document: Document) -> list[str]:
    """The actions that could name a document."""
    return [
        name
        for name, model in open_run.domain.actions.items()
        if any(_takes(marker, document) for marker in names_in(model).values()) and open_run.lens.suits(name, document)
    ]


def _candidates(open_run: OpenRun, action_type: str, marker: Names) -> list[Document]:
    return [each for each in open_run.of_kinds(marker.kinds) if open_run.lens.suits(action_type, each)]


def _specs(open_run: OpenRun, action_type: str) -> Iterator[Spec]:
    model = open_run.domain.actions[action_type]
    markers = names_in(model)
    for spec in specs_of(model.model_json_schema()):
        if marker := markers.get(spec.name):
            options = partial(_documents, open_run, _candidates(open_run, action_type, marker), spec.name)
            yield replace(spec, options=options, preview=partial(pickers.in_full, open_run))
        elif open_run.lens.names_for({"type": action_type}, spec.name, open_run.book) is not None:
            options = partial(_names, open_run, action_type, spec.name)
            yield replace(spec, options=options, preview=partial(meaning_rows, open_run))
        else:
            yield spec


def _documents(open_run: OpenRun, candidates: list[Document], field: str, values: Json) -> list[Row]:
    """Those that go with what the other fields name come first."""
    given = (value if isinstance(value, list) else [value] for name, value in values.items() if name != field)
    named = [each for items in given for each in items if isinstance(each, str) and each in open_run.book]
    return pickers.id_rows(open_run, candidates, named)


def _names(open_run: OpenRun, action_type: str, field: str, values: Json) -> list[Row]:
    return named_rows(open_run.lens.names_for({"type": action_type, **values}, field, open_run.book) or ())


def meaning_rows(open_run: OpenRun, relation: str) -> list[Row]:
    return [said((titled(relation), "bold")), said(meaning(open_run, relation))]


def prefilled(open_run: OpenRun, action_type: str, pointed: Document | None) -> Json:
    """Fill in the document under the cursor, those it names, and fields with one candidate. Never make a choice."""
    model, book = open_run.domain.actions[action_type], open_run.book
    markers, chosen = names_in(model), dict[str, list[Document]]()
    specs = {spec.name: spec for spec in specs_of(model.model_json_schema())}
    if pointed and (field := next((name for name, each in markers.items() if _takes(each, pointed)), None)):
        chosen[field] = [pointed, *(open_run.lens.goes_with(pointed, book) if specs[field].many else ())]
    if pointed and "rule" in markers and (rule := open_run.lens.rule_for(pointed, book)):
        chosen["rule"] = [rule]
    mentioned = [book[each] for each in pointed.mentions()] if pointed else []
    for name, marker in markers.items():
        used = [each for own in chosen.values() for each in own]
        free = open_run.lens.likeliest(
            [each for each in _candidates(open_run, action_type, marker) if each not in used]
        )
        named = [each for each in free if each in mentioned and each.kind != "party"]
        wanted = specs[name].required or any(each in open_run.sections["requests"] for each in named)
        if name not in chosen and wanted and len(named or free) == 1:
            chosen[name] = named or free
    return {name: [each.id for each in own] if specs[name].many else own[0].id for name, own in chosen.items()}


class ActionForm(Form):
    """The form for one action. It closes with the action as plain data for a batch."""

    button_label = "Add to the batch"

    def __init__(self, open_run: OpenRun, action_type: str, values: Json, key: str = "") -> None:
        self.action_type, self.markers = action_type, names_in(open_run.domain.actions[action_type])
        specs = list(_specs(open_run, action_type))
        typed = {
            spec.name: term_words(spec.name, values[spec.name], open_run.domain)
            for spec in specs
            if spec.name in values and not spec.options
        }
        named = {name: _unversioned(values[name]) for name in self.markers if name in values}
        super().__init__(titled(action_type), open_run, specs, values | typed | named, key)

    def as_it_stands(self) -> Json | None:
        """The action, if the form has nothing left to ask. A list, such as a repo's lots, is always a choice."""
        with suppress(Fault):
            return None if any(spec.many for spec in self.specs) else self.accepted()
        return None

    def above(self) -> Content:
        return text(described(self.open_run.domain.actions[self.action_type]).partition(". ")[0].rstrip(".") + ".")

    def below(self) -> Content:
        try:
            rows = [ground_row(self.open_run, each) for each in self.open_run.grounds(self.accepted())]
            needs = [text(row.mark, row.text) for row in rows]
            if raised := self.open_run.lens.raised([self.accepted()], self.open_run):
                needs += [Content(), text(raised)]
        except Fault:
            needs = [
                text((f"  {titled(name)}", MUTED)) for name in self.open_run.domain.actions[self.action_type].comes_with
            ]
        return joined([text(("It must come with", HEADING)), *needs] if needs else [])

    def in_hand(self) -> list[str]:
        """The documents that the action names, starting with the one in the focused field."""
        focus = [self.focused.spec.name] if isinstance(self.focused, Picked) else []
        given = (self.values.get(name, ()) for name in (*focus, *self.markers) if name in self.markers)
        named = [each for value in given for each in ([value] if isinstance(value, str) else value)]
        return self.open_run.lens.to_hand(named, self.open_run.book)

    def beside(self) -> Sequence[Row]:
        return pickers.in_full(self.open_run, *self.in_hand())

    def misread(self, spec: Spec) -> str:
        model, typed = self.open_run.domain.actions[self.action_type], self.values.get(spec.name, "")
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
                values[name] = self.open_run.book[values[name]].reference
        parsed = self.open_run.parsed({"type": self.action_type, **values})
        if isinstance(parsed, Problem):
            raise Fault(plainly(parsed.message), parsed.path)
        return {"type": self.action_type, **parsed.model_dump(mode="json", exclude_defaults=True)}


def _unversioned(value: str | list[str]) -> str | list[str]:
    return value.partition("@")[0] if isinstance(value, str) else [each.partition("@")[0] for each in value]
